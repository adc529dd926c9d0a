import gc
import random
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest

from lib import highways
from lib.highways.models.decay import at_decay
from tests.oracles import highways as oracle

RUNS = 4000
PUBLISHED = [highways.waxman, highways.gsf, highways.gpn]


def frequencies(edge_sets):
    counts = Counter(tuple(edge) for edges in edge_sets for edge in edges)
    return {pair: times / RUNS for pair, times in counts.items()}


def assert_alike(model, roads, expected, samples=1, **parameters):
    """Every pair's frequency lies within four standard errors of its chance."""
    found = frequencies(model(roads, **parameters, seed=s).edges.tolist() for s in range(RUNS))
    for pair in combinations(range(roads.n_cities), 2):
        p = expected.get(pair, 0)
        error = np.sqrt(samples * max(p * (1 - p), 1e-3) / RUNS)
        assert found.get(pair, 0) == pytest.approx(p, abs=4 * error), pair


def test_waxman_matches_its_exact_chances():
    roads = oracle.scattered(6, 4, seed=1)
    assert_alike(highways.waxman, roads, oracle.waxman_chances(roads, 2), decay=2)


@pytest.mark.parametrize("delta", [0.2, 3])
def test_gsf_matches_its_exact_chances(delta):
    roads = oracle.scattered(5, 4, seed=2)
    assert_alike(highways.gsf, roads, oracle.gsf_chances(roads, 3, delta), decay=3, delta=delta)


@pytest.mark.parametrize(("reading", "m"), [("origin", 11), ("current", 11), ("origin", 3)])
def test_gpn_matches_a_transcription_of_its_definition(reading, m):
    roads = oracle.scattered(7, m, seed=3)
    d, people, rng = (
        oracle.distances(roads).tolist(),
        list(roads.cities["population"]),
        random.Random(1),
    )
    expected = frequencies(oracle.gpn_edges(d, people, m, 4, reading, rng) for _ in range(RUNS))
    assert_alike(highways.gpn, roads, expected, samples=2, decay=4, measured_from=reading)


def test_growth_lists_the_edges_of_the_same_replica():
    roads = oracle.scattered(40, 70, seed=1)
    growth = highways.gpn_growth(roads, decay=8, seed=5)
    assert roads.with_edges(growth[["source", "target"]]) == highways.gpn(roads, decay=8, seed=5)
    assert growth["path"].is_monotonic_increasing


def test_a_path_visits_the_towns_on_the_way_and_no_others():
    roads = oracle.network([0, 1, 2, 3, 5], [0] * 5)
    assert highways.gpn_path(roads, 0, 3, decay=500, seed=1) == [0, 1, 2, 3]
    assert {tuple(highways.gpn_path(roads, 3, 1, decay=0, seed=s)) for s in range(30)} == {
        (3, 1),
        (3, 2, 1),
    }


@pytest.mark.parametrize("model", PUBLISHED)
def test_a_model_is_seeded_and_reads_only_cities_and_edge_count(model):
    roads = oracle.scattered(40, 60, seed=1)
    rewired = roads.with_edges(oracle.scattered(40, 60, seed=2).edges)
    replica = model(roads, decay=5, seed=7)
    assert replica == model(rewired, decay=5, seed=np.random.default_rng(7))
    assert replica != model(roads, decay=5, seed=8)
    assert replica.cities.equals(roads.cities)


@pytest.mark.parametrize("model", PUBLISHED)
@pytest.mark.parametrize("decay", [1e5, 1e300])
def test_an_unreachable_edge_count_is_an_error(model, decay):
    with pytest.raises(ValueError, match=r"decay=.*Use a"):
        model(oracle.scattered(40, 80, seed=1), decay=decay, seed=1)


@pytest.mark.parametrize("model", PUBLISHED)
@pytest.mark.parametrize("decay", [-1, np.nan, "5", None])
def test_a_decay_that_is_no_positive_number_is_refused(model, decay):
    with pytest.raises(ValueError, match="decay must be"):
        model(oracle.scattered(5, 4, seed=1), decay=decay)


def test_the_limits_can_be_reached():
    roads = oracle.scattered(60, 100, seed=4)
    limit = highways.waxman_limit(roads)
    assert highways.waxman_alpha(roads, decay=limit) == pytest.approx(1)
    assert highways.waxman(roads, decay=limit, seed=1).n_edges == pytest.approx(100, abs=30)
    decay = highways.gpn_limit(roads)
    assert all(highways.gpn(roads, decay=decay, seed=s).n_edges >= 100 for s in range(100))


@pytest.mark.parametrize("model", PUBLISHED)
def test_cities_at_one_point_and_a_complete_network(model):
    roads = oracle.network([0, 0, 0, 1], [0, 0, 0, 1], list(combinations(range(4), 2)))
    assert model(roads, decay=0, seed=1).n_edges == 6


def test_gpn_names_the_city_without_a_population():
    roads = oracle.network([0, 1, 2], [0, 0, 0], [(0, 1)], population=[5, np.nan, 5])
    assert highways.gsf(roads, decay=1, seed=1).n_edges == 1
    with pytest.raises(ValueError, match=r"row 1.*population"):
        highways.gpn(roads, decay=1)


def test_waxman_spends_one_draw_on_each_pair_in_turn():
    roads, pairs = oracle.scattered(300, 450, seed=1), np.transpose(np.triu_indices(300, 1))
    nearness = np.exp(-9 * oracle.distances(roads)[*pairs.T])
    drawn = np.random.default_rng(2).random(len(pairs)) < 450 * nearness / nearness.sum()
    assert highways.waxman(roads, decay=9, seed=2) == roads.with_edges(pairs[drawn])


@pytest.mark.parametrize(("n", "m", "decay"), [(32, 496, 0), (33, 60, 5), (100, 300, 400)])
def test_gsf_by_blocks_equals_a_draw_from_all_pairs(n, m, decay):
    roads = oracle.scattered(n, m, seed=n)
    nearness, degrees, edges = np.exp(-decay * oracle.distances(roads)), np.zeros(n), []
    np.fill_diagonal(nearness, 0)
    for first, second in np.random.default_rng(1).random((m, 2)):
        running = np.cumsum((degrees + 0.5) * nearness.sum(axis=1))
        j = running.searchsorted(first * running[-1])
        i = nearness[j].cumsum().searchsorted(second * nearness[j].sum())
        nearness[i, j] = nearness[j, i] = 0
        degrees[[i, j]] += 1
        edges.append((i, j))
    assert highways.gsf(roads, decay=decay, delta=0.5, seed=1) == roads.with_edges(edges)


def test_a_path_goes_on_where_the_far_towns_weights_underflow():
    roads = oracle.network(np.arange(40.0), np.zeros(40))
    assert highways.gpn_path(roads, 0, 39, decay=5000, seed=1) == list(range(40))


def test_gpns_first_stage_may_lay_far_more_edges_than_asked_for():
    growth = highways.gpn_growth(oracle.scattered(200, 1, seed=1), decay=0, seed=1)
    assert len(growth) > 450
    assert growth["path"].max() == 199
    assert len(np.unique(np.sort(growth[["source", "target"]]), axis=0)) == len(growth)


def test_a_replica_depends_neither_on_earlier_calls_nor_on_threads():
    jobs = [(model, m, decay) for model in PUBLISHED for m in (50, 60) for decay in (2, 5)]
    alone = {
        job: job[0](oracle.scattered(40, job[1], seed=1), decay=job[2], seed=1) for job in jobs
    }
    shared = oracle.scattered(40, 60, seed=1)

    def grow(job):
        return job[0](shared.with_edges(shared.edges[: job[1]]), decay=job[2], seed=1)

    mixed = random.Random(1).choices(jobs, k=200)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(grow, mixed)) == [alone[job] for job in mixed]


def test_only_the_latest_table_is_kept_and_not_past_its_cities():
    def table(cities, decay):
        return np.full(len(cities), decay)

    first, second = (oracle.scattered(5, 4, seed).geometry for seed in (1, 2))
    old = weakref.ref(at_decay(table, first, 1))
    assert at_decay(table, first, 1) is old()
    new = weakref.ref(at_decay(table, second, 1))
    assert old() is None
    assert new() is not None
    del second
    gc.collect()
    assert new() is None
