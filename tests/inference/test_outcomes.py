"""Three outcomes, and a winner only when it is firm."""

import numpy as np
import pandas as pd
import pytest

from lib import airlines, highways, inference, style
from lib.inference import plots

ENGLAND = highways.load("england")


def grid(side):
    x, y = np.divmod(np.arange(side**2), side)
    cities = pd.DataFrame({"lon": x / 10, "lat": 50 + y / 10, "population": 10_000})
    edges = [(k, k + 1) for k in range(side**2) if k % side < side - 1]
    return highways.HighwayNetwork(cities, edges + [(k, k + side) for k in range(side**2 - side)])


@pytest.mark.parametrize("seed", range(6))
def test_a_weak_test_never_passes_a_wrong_model_and_says_what_to_raise(seed):
    poland = highways.load("poland")
    verdict = inference.compare(poland, ["gpn"], replicas=30, search_replicas=5, seed=seed)
    assert verdict.fitting == []
    assert verdict.rejected or "raise replicas to 120 and search_replicas" in str(verdict)


def test_a_strong_test_passes_a_true_model_most_of_the_time():
    model = inference.given(ENGLAND, "gpn", decay=35)
    outcomes = [
        inference.compare(model.sample(k), [model], seed=k).table.loc["gpn", "fits"]
        for k in range(15)
    ]
    assert outcomes.count(True) >= 11
    assert outcomes.count(False) <= 2


def test_the_bias_of_a_recipe_does_not_condemn_a_true_model():
    grown = [airlines.angel(100, 600, 8, seed=600 + k) for k in range(20)]
    verdicts = [inference.compare(air, "angel", replicas=39, seed=k) for k, air in enumerate(grown)]
    assert sum(bool(verdict.rejected) for verdict in verdicts) <= 2


@pytest.mark.parametrize("seed", range(3))
def test_a_network_of_eight_links_never_passes(seed):
    air = airlines.binball(7, 8, 2, seed=seed)
    roads = highways.mst(ENGLAND.among(ENGLAND.cities["name"][seed : seed + 9]))
    for network, models in ((air, None), (roads, ["waxman", "gpn", "mst"])):
        verdict = inference.compare(network, models, search_replicas=10, seed=seed)
        assert verdict.fitting == []
        assert all("8 links are too" in verdict.table["advice"][m] for m in verdict.undecided)
    assert "mst" in verdict.undecided


def test_a_model_that_gives_the_network_exactly_fits():
    verdict = inference.compare(
        highways.mst(ENGLAND), ["mst", "waxman", "gabriel"], search_replicas=5, seed=1
    )
    assert (verdict.fitting, verdict.best) == (["mst"], "mst")
    assert verdict.table.loc["gabriel", "fits"] is False
    assert "gsf" in inference.compare(grid(7), search_replicas=5, seed=1).fitting


def test_a_model_that_often_gives_the_network_exactly_fits():
    def half_the_time(network, *, seed):
        return highways.mst(network) if seed % 2 else highways.gpn(network, decay=30, seed=seed)

    assert inference.compare(highways.mst(ENGLAND), half_the_time, seed=1).fitting


@pytest.mark.parametrize("model", ["gpn", "gabriel"])
def test_an_exact_tie_has_no_winner(model):
    twins = {"first": model, "second": model}
    verdict = inference.compare(ENGLAND, twins, replicas=30, search_replicas=3, seed=1)
    assert verdict.best is None
    assert str(verdict).endswith("No model is firmly the closest.")


def test_the_winner_does_not_flip_with_the_seed_and_is_never_the_more_distant():
    us = airlines.load("us-2014")
    verdicts = [inference.compare(us, replicas=50, seed=seed) for seed in range(3)]
    assert len({verdict.best for verdict in verdicts} - {None}) <= 1
    for verdict in verdicts:
        assert verdict.best in (None, verdict.table["distance"].idxmin())
        assert str(verdict).startswith("None of these models fits")


def test_what_is_printed_and_drawn_is_what_is_tested():
    grown = airlines.angel(60, 300, 6, seed=1)
    verdict = inference.compare(grown, ["angel"], replicas=80, seed=1)
    row, test = verdict.table.loc["angel"], verdict.tests["angel"]
    assert row["p_value"] == (1 + np.sum(test.own_distances >= row["distance"])) / 81
    assert row["own_distance"] == np.median(test.own_distances)
    assert test.plain_distance != pytest.approx(test.distance, rel=0.05)
    _, (ax,) = style.panels(1)
    plots.distances(test, ax, "angel")
    assert ax.lines[0].get_xdata()[0] == row["distance"]
    assert sum(bar.get_height() for bar in ax.patches) == 80


def test_a_fit_made_for_other_places_is_refused():
    us, later = airlines.load("us-2014"), airlines.load("us-2026")
    for network, foreign in (
        (ENGLAND, inference.given(highways.load("france"), "gpn", decay=35)),
        (us, inference.given(later, "angel")),
        (ENGLAND, inference.given(us, "angel")),
    ):
        with pytest.raises(ValueError, match="was set up for"):
            inference.compare(network, [foreign])
        with pytest.raises(ValueError, match="was set up for"):
            inference.null_test(network, lambda net: net.n_edges, foreign)


def test_a_fit_on_the_same_places_is_told_the_size_of_the_network_under_test():
    tree = highways.mst(ENGLAND)
    verdict = inference.compare(tree, [inference.given(ENGLAND, "gsf", decay=30)], replicas=5)
    assert verdict.fits["gsf"].sample(1).n_edges == tree.n_edges
