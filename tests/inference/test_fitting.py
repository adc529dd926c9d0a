import os
import time
from functools import partial, wraps

import joblib
import numpy as np
import pandas as pd
import pytest
from joblib.parallel import LokyBackend

from lib import airlines, highways, inference
from lib.inference import Range, ensembles

ENGLAND = highways.load("england")


@pytest.mark.parametrize(("model", "decay"), [("waxman", 12), ("gsf", 30), ("gpn", 40)])
def test_a_fit_recovers_the_decay_that_a_network_was_grown_with(model, decay):
    held = {"delta": 1.0} if model == "gsf" else {}
    grown = [highways.MODELS[model](ENGLAND, decay=decay, seed=seed) for seed in range(5)]
    found = [
        inference.fit(g, model, replicas=15, seed=1, **held).parameters["decay"] for g in grown
    ]
    assert np.median(found) == pytest.approx(decay, rel=0.2)


def test_a_sample_is_the_model_at_the_fitted_parameters():
    fit = inference.fit(ENGLAND, "gsf", replicas=2, seed=1)
    assert set(fit.parameters) == {"decay", "delta"}
    assert fit.sample(seed=2) == highways.gsf(ENGLAND, **fit.parameters, seed=2)


def test_results_do_not_depend_on_the_number_of_workers():
    work = partial(inference.compare, ENGLAND, replicas=7, search_replicas=3, seed=5)
    alone = work()
    with joblib.parallel_config(n_jobs=3):
        pd.testing.assert_frame_equal(work().table, alone.table, check_exact=True)


def test_small_work_starts_no_worker_and_the_rest_of_larger_work_goes_to_them(monkeypatch):
    def slowly(jobs):
        time.sleep(0.02 * len(jobs))
        return [(job, os.getpid()) for job in jobs]

    monkeypatch.setattr(ensembles, "get_active_backend", lambda: (LokyBackend(), None))
    monkeypatch.setattr(ensembles, "_worked_alone", 0.0)
    monkeypatch.setattr(ensembles, "START_UP", 1e9)
    assert ensembles.batched(slowly, [0, 1, 2]) == [(job, os.getpid()) for job in range(3)]
    monkeypatch.setattr(ensembles, "START_UP", ensembles._worked_alone + 0.01)
    jobs, where = zip(*ensembles.batched(slowly, list(range(9))), strict=True)
    assert jobs == tuple(range(9)) and where[0] == os.getpid()
    assert (os.getpid() not in where[1:]) == (joblib.cpu_count() > 1)


@pytest.mark.parametrize("model", ["gsf", "detour"])
def test_another_objective_gives_the_fit_that_a_new_search_would(model):
    calls = []

    @wraps(highways.MODELS[model])
    def counted(network, **keywords):
        calls.append(1)
        return highways.MODELS[model](network, **keywords)

    search = {"replicas": 5, "budget": 40, "seed": 3}
    anew = inference.fit(ENGLAND, counted, objective="printed", **search)
    needed, first = len(calls), inference.fit(ENGLAND, counted, **search)
    calls.clear()
    again = first.by("printed")
    assert again.parameters == anew.parameters != first.parameters
    pd.testing.assert_frame_equal(again.trials, anew.trials, check_exact=True)
    assert len(calls) < needed
    with pytest.raises(ValueError, match="objective must be"):
        first.by("best")


def test_another_objective_after_a_comparison_with_a_statistic_of_ones_own():
    own = {"longest": lambda roads: roads.lengths.max()}
    verdict = inference.compare(
        ENGLAND, "gpn", replicas=3, search_replicas=5, measurements=own, seed=3
    )
    anew = inference.fit(ENGLAND, "gpn", objective="printed", replicas=5, seed=3)
    assert verdict.fits["gpn"].by("printed").parameters == anew.parameters


def test_an_ensemble_never_repeats_the_seeds_of_the_search():
    used = []

    def spy(network, *, decay, seed):
        used.append(seed)
        return highways.gsf(network, decay=decay, seed=seed)

    fit = inference.fit(ENGLAND, spy, replicas=3, seed=1)
    searched = set(used)
    used.clear()
    fit.ensemble(3, seed=1)
    assert len(searched) == len(used) == 3
    assert searched.isdisjoint(used)


def test_a_users_model_is_searched_where_it_does_not_refuse():
    def mine(network, *, reach, seed=None):
        if reach < 0.05:
            raise inference.Refusal("too short")
        return highways.gsf(network, decay=1 / reach, delta=100, seed=seed)

    fit = inference.fit(ENGLAND, mine, ranges={"reach": (0.001, 0.4)}, replicas=5, seed=1)
    assert 0.05 <= fit.parameters["reach"] < 0.06
    with pytest.raises(ValueError, match=r"refuses every point.*too short"):
        inference.fit(ENGLAND, mine, ranges={"reach": (0.001, 0.01)})
    with pytest.raises(ValueError, match=r"'reach'.*ranges="):
        inference.fit(ENGLAND, mine)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": "gnp"}, "no model 'gnp'"),
        ({"model": "gpn", "objective": "best"}, "objective must be"),
        ({"model": "gpn", "replicas": 0}, "replicas must be"),
        ({"model": "gpn", "delta": 2}, "unexpected keyword"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        inference.fit(ENGLAND, **arguments)


def test_a_bug_in_a_model_surfaces_and_is_not_taken_for_a_refusal():
    def buggy(network, *, decay, seed=None):
        if decay > 20:
            np.ones(3) + np.ones(4)
        return highways.gsf(network, decay=decay, seed=seed)

    with pytest.raises(ValueError, match="broadcast") as caught:
        inference.fit(ENGLAND, buggy, replicas=2, seed=1)
    assert not isinstance(caught.value, inference.Refusal)


@pytest.mark.parametrize(
    ("family", "name", "held"),
    [
        (airlines, "angel", {"point_to_point": 0.2}),
        (airlines, "stargen", {"routes_shift": 5.0}),
        (highways, "detour", {"thrift": 1}),
        (highways, "gsf", {"delta": 2.0}),
        (highways, "gpn", {"measured_from": "current"}),
    ],
)
def test_a_partial_is_fitted_like_its_model_with_those_keywords_held(family, name, held):
    network = ENGLAND if family is highways else airlines.angel(60, 300, 6, seed=1)
    found = inference.fit(network, partial(family.MODELS[name], **held), replicas=2, seed=1)
    assert found.parameters == inference.fit(network, name, replicas=2, seed=1, **held).parameters
    assert found.name == name
    assert found.parameters.items() > held.items()


def test_compare_makes_the_fit_and_the_replicas_that_the_same_seed_gives_alone():
    verdict = inference.compare(ENGLAND, ["gpn"], replicas=5, search_replicas=3, seed=4)
    alone = inference.fit(ENGLAND, "gpn", replicas=3, seed=4)
    pd.testing.assert_frame_equal(verdict.ensembles["gpn"], alone.ensemble(5, seed=4))


def test_an_airline_model_that_takes_the_network_sees_the_real_airports():
    air = airlines.load("us-2014").among(airlines.load("us-2014").airports.index[::4])

    @inference.searched(kept=Range(0.3, 1))
    def thinned(network, *, kept, seed=None):
        first_of_layer = np.diff(network.edges[:, 0], prepend=-1) > 0
        lucky = np.random.default_rng(seed).random(network.n_routes) < kept
        return network.with_edges(network.edges[lucky | first_of_layer])

    found = inference.fit(air, thinned, replicas=3, seed=1)
    assert found.parameters == {"kept": 1.0}
    assert found.sample(1).airports.equals(air.airports)


def test_eq_2_with_lengths_as_shares_divides_them_by_the_largest_distance():
    found = inference.fit(ENGLAND, "gpn", objective="shares", replicas=2, seed=1)
    gaps = found.trial_means.iloc[0] - highways.measure(ENGLAND)
    widest = ENGLAND.with_edges(np.transpose(np.triu_indices(ENGLAND.n_cities, 1))).lengths.max()
    gaps[["strength", "neighbor_strength", "path_length"]] /= widest
    assert found.trials["score"][0] == pytest.approx(np.linalg.norm(gaps))


def test_a_range_and_its_inverse():
    assert Range(1, 100, log=True).at(0.5) == pytest.approx(10)
    assert Range(1, 100, log=True).share(10) == pytest.approx(0.5)
    with pytest.raises(ValueError, match="above 0"):
        Range(0, 1, log=True)


def test_the_error_of_a_worked_example():
    real = highways.measure(ENGLAND)
    ensemble = pd.DataFrame([real, real])
    ensemble["strength"] *= [1.2, 1.4]
    ensemble["strength_assortativity"] -= 0.1
    assert inference.error(ENGLAND, ensemble) == pytest.approx((0.3 + 0.1) / 10)
    signed = inference.errors(ENGLAND, ensemble, signed=True)
    assert signed[["strength", "strength_assortativity"]].tolist() == pytest.approx([0.3, -0.1])


def test_a_real_value_near_zero_is_divided_by_the_floor():
    tree = ENGLAND.with_edges([(0, city) for city in range(1, 136)])
    ensemble = highways.measure(tree).to_frame().T.assign(weighted_clustering=0.01)
    assert inference.errors(tree, ensemble)["weighted_clustering"] == pytest.approx(0.5)
