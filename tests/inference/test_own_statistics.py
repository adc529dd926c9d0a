"""A user's own statistics: in a fit, in the test of fit, and against a null."""

import numpy as np
import pytest
from scipy import stats

from lib import airlines, highways, inference

ENGLAND = highways.load("england")


def mean_length(network):
    return network.lengths.mean()


def test_compare_tests_an_own_statistic_but_does_not_fit_on_it():
    grown = highways.gpn(ENGLAND, decay=35, seed=3)
    options = {"replicas": 60, "search_replicas": 8, "seed": 1}
    plain = inference.compare(grown, ["gpn"], **options)
    noise = {"tell": lambda net: mean_length(net) + 100 * (net == grown)}
    told = inference.compare(grown, ["gpn"], measurements=noise, **options)
    assert told.fits["gpn"].parameters == plain.fits["gpn"].parameters
    assert (plain.rejected, told.rejected, told.tests["gpn"].blamed) == ([], ["gpn"], ["tell"])


@pytest.mark.parametrize("unit", [1, 1e-9])
def test_a_fit_on_an_own_statistic_matches_it_whatever_its_unit(unit):
    own = {"length": lambda net: unit * mean_length(net)}
    options = {"measurements": own, "seed": 1}
    alone = inference.fit(ENGLAND, "gpn", fit_on=["length"], replicas=8, **options)
    assert alone.ensemble(30, 1)["length"].mean() == pytest.approx(own["length"](ENGLAND), 0.04)
    within = inference.compare(
        ENGLAND, ["gpn"], fit_on=["length"], replicas=3, search_replicas=8, **options
    )
    assert within.fits["gpn"].parameters == alone.parameters


def test_an_own_statistic_joins_the_objective_in_the_same_way_whatever_its_unit():
    def scores(own):
        found = inference.fit(ENGLAND, "gpn", measurements=own, replicas=3, seed=1)
        return found.trials["score"][:9].to_numpy()

    in_km = scores({"length": mean_length})
    assert scores({"length": lambda net: mean_length(net) / 1e9}) == pytest.approx(in_km)
    assert (in_km > scores(None)).all()


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ([mean_length], "must be a dict"),
        ({"strength": mean_length}, "measured already"),
        ({"all": lambda net: net.lengths}, "gave a ndarray"),
        ({"far": lambda net: np.inf}, "gave inf"),
    ],
)
def test_a_statistic_that_is_not_one_is_refused(own, message):
    with pytest.raises(ValueError, match=message):
        inference.compare(ENGLAND, measurements=own)


def test_z_and_p_of_a_null_test_follow_from_its_values():
    model = inference.given(ENGLAND, "gpn", decay=35)
    grown = model.sample(1)
    tests = {
        side: inference.null_test(grown, mean_length, model, replicas=49, alternative=side, seed=1)
        for side in ("greater", "less")
    }
    real, values = tests["less"].real, tests["less"].values
    assert real == mean_length(grown)
    assert tests["less"].z == pytest.approx(stats.zmap(real, values, ddof=1)[0])
    assert tests["less"].p_value == (1 + np.sum(values <= real)) / 50
    assert tests["greater"].p_value == (1 + np.sum(values >= real)) / 50


def test_p_values_are_uniform_when_the_null_is_true():
    p = [
        inference.null_test(highways.rewire(ENGLAND, seed=k), mean_length, replicas=39, seed=k)
        for k in range(60)
    ]
    assert stats.kstest([test.p_value - 1 / 80 for test in p], "uniform").pvalue > 0.01


def test_real_roads_are_short_for_their_degrees_and_the_plot_says_of_what():
    test = inference.null_test(ENGLAND, mean_length, "rewire", seed=1)
    assert (len(test.values), test.p_value) == (199, 1 / 200)
    assert test.z < -10
    ax = test.plot()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("mean length", "Replicas")
    assert ax.lines[0].get_xdata()[0] == test.real
    assert sum(bar.get_height() for bar in ax.patches) == 199


def test_a_statistic_that_the_null_keeps_is_never_significant():
    test = inference.null_test(airlines.load("us-2014"), "max_degree", replicas=9, seed=1)
    assert (test.z, test.p_value) == (0, 1)
