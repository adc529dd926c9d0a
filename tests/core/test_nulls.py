"""The null models of both families, against enumeration."""

import pickle
from collections import Counter
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lib import airlines, highways
from lib.core import earth, gravity
from lib.core.arguments import Refusal
from lib.core.rewiring import rewired
from tests.highways.layouts import layout, network

ENGLAND, US = highways.load("england"), airlines.load("us-2014")
every_null = pytest.mark.parametrize(
    ("null", "real"),
    [(null, ENGLAND) for null in highways.NULLS.values()]
    + [(null, US) for null in airlines.NULLS.values()],
)


def layer(pairs):
    return np.array([(0, u, v) for u, v in pairs])


def as_set(links):
    return frozenset((min(u, v), max(u, v)) for *_, u, v in links.tolist())


@pytest.mark.parametrize(
    "pairs",
    [
        [(0, 1), (2, 3)],
        [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)],
        [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 5), (5, 6)],
        [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 5), (2, 4), (4, 5)],
    ],
)
def test_rewiring_makes_all_graphs_with_those_degrees_equally_likely(pairs):
    ends, n, rng = sorted(sum(pairs, ())), np.max(pairs) + 1, np.random.default_rng(1)
    graphs = combinations(combinations(range(n), 2), len(pairs))
    every = {frozenset(graph) for graph in graphs if sorted(sum(graph, ())) == ends}
    seen = Counter(as_set(rewired(layer(pairs), n, rng)) for _ in range(20_000))
    assert set(seen) == every
    assert stats.chisquare(list(seen.values())).pvalue > 1e-3


@pytest.mark.parametrize("kind", ["star", "complete"])
def test_rewiring_moves_the_few_links_that_can_move(kind):
    """Only a hexagon is free: 70 graphs of degree 2 on six nodes, each pair linked in 2 of 5."""
    free = {(u, v) for u, v in combinations(range(1, 7), 2) if v - u in (1, 5)}
    if kind == "star":
        pairs, chance = {(0, v) for v in range(1, 500)} | free, 2 / 5
    else:
        pairs, chance = set(combinations(range(40), 2)) - free, 3 / 5
    links, rng = layer(sorted(pairs)), np.random.default_rng(1)
    kept = [len(free & as_set(rewired(links, 500, rng))) / 6 for _ in range(1000)]
    assert np.mean(kept) == pytest.approx(chance, abs=0.02)


@pytest.mark.parametrize("name", ["AA", "G4", "7H"])
def test_one_rewiring_forgets_a_real_layer_as_well_as_a_long_chain_of_them(name):
    real = chain = US.layer(name)
    fresh, chained, rng = [], [], np.random.default_rng(1)
    for _ in range(400):
        chain = airlines.rewire(chain, seed=rng)
        for one, kept in ((airlines.rewire(real, seed=rng), fresh), (chain, chained)):
            products = real.degrees[one.edges[:, 1:]].prod(axis=1).sum()
            kept.append((len(as_set(one.edges) & as_set(real.edges)), products))
    assert abs(stats.ttest_ind(fresh, chained).statistic).max() < 3.5


def test_rewiring_keeps_each_degree_in_each_layer():
    before, after = (
        {key: dict(nx.from_pandas_edgelist(part).degree) for key, part in routes.groupby("layer")}
        for routes in (US.routes, airlines.rewire(US, seed=1).routes)
    )
    assert before == after


@pytest.mark.parametrize("power", [-1, 0, 2.5])
def test_gravity_draws_pairs_one_after_another_by_weight(power):
    roads = network([0, 1, 3, 0, 9], [0, 0, 1, 2, 9]).with_edges([(0, 1), (0, 2), (0, 3)])
    weight = {
        (u, v): roads.degrees[[u, v]].prod() / roads.geometry.distance[u, v] ** power
        for u, v in combinations(range(4), 2)
    }
    chance = Counter()
    for order in permutations(weight, 3):
        left = sum(weight.values()) - np.cumsum([0, weight[order[0]], weight[order[1]]])
        chance[frozenset(order)] += np.prod([weight[pair] for pair in order] / left)
    rng = np.random.default_rng(1)
    seen = Counter(
        as_set(highways.gravity(roads, power=power, seed=rng).edges) for _ in range(5000)
    )
    assert set(seen) <= set(chance)
    expected = 5000 * np.array(list(chance.values()))
    assert stats.chisquare([seen[graph] for graph in chance], expected).pvalue > 1e-3


@pytest.mark.parametrize(
    ("null", "real"),
    [
        (highways.gravity, ENGLAND),
        (highways.gravity, layout("globe", 60)),
        (highways.gravity, layout("date line", 200)),
        (airlines.gravity, US),
    ],
)
def test_gravity_matches_the_mean_length(null, real):
    lengths = [null(real, seed=seed).lengths.mean() for seed in range(150)]
    assert np.mean(lengths) == pytest.approx(real.lengths.mean(), rel=0.015)


def test_gravity_keeps_each_layer_to_its_airports_and_its_number_of_routes():
    replica = airlines.gravity(US, seed=1)
    for name in US.layers:
        assert replica.layer(name).n_routes == US.layer(name).n_routes
        assert set(replica.layer(name).airports.index) <= set(US.layer(name).airports.index)


def test_gravity_is_calibrated_once_even_for_a_copy_sent_to_a_worker(monkeypatch):
    first = highways.gravity(ENGLAND, seed=1)
    monkeypatch.delattr(gravity, "_calibrate")
    assert highways.gravity(pickle.loads(pickle.dumps(ENGLAND)), seed=1) == first


def test_gravity_leaves_the_routes_of_an_unplaced_airport_alone():
    airports = US.airports
    airports.loc["ATL", ["lon", "lat"]] = np.nan
    air = airlines.Multiplex(US.edges, airports, US.layers)
    replica = airlines.gravity(air, seed=1)
    before, after = (one.edges[np.isnan(one.lengths)] for one in (air, replica))
    assert len(before) > 100
    assert np.array_equal(before, after)
    assert np.nanmean(replica.lengths) == pytest.approx(np.nanmean(air.lengths), rel=0.03)


@pytest.mark.parametrize("null", highways.NULLS.values())
@pytest.mark.parametrize("lon", [[0, 1, 2, 3], [0, 0, 0, 0], [0, 0, 180, 180]])
@pytest.mark.parametrize("n_edges", [0, 1, 4, 6])
def test_empty_complete_and_coincident_networks(null, lon, n_edges):
    assert null(network(lon, [0] * 4, n_edges), seed=1).n_edges == n_edges


def test_the_shortest_links_get_the_steepest_power():
    links = layer([(0, 1), (1, 2), (2, 3)])
    points = earth.unit_vectors([0, 1, 2, 3], [0] * 4)
    assert gravity.calibrated_power(links, points) > 15


@every_null
def test_a_null_is_seeded_and_keeps_the_places(null, real):
    replica = null(real, seed=1)
    assert replica == null(real, seed=np.random.default_rng(1)) != null(real, seed=2)
    assert replica.places.equals(real.places)
    with pytest.raises(ValueError, match="Give a"):
        null(US if real is ENGLAND else ENGLAND)


def test_what_gravity_refuses():
    with pytest.raises(ValueError, match="needs positions"):
        highways.gravity(network([np.nan] * 4, [np.nan] * 4, 3))
    with pytest.raises(ValueError, match="needs positions"):
        airlines.gravity(airlines.angel(20, 40, 2, seed=1))
    with pytest.raises(Refusal, match="power"):
        airlines.gravity(US, power=100)
    airports = pd.DataFrame({"lon": np.linspace(0, 90, 20_000), "lat": 0})
    star = airlines.Multiplex(layer((0, v) for v in range(1, 20_000)), airports)
    with pytest.raises(ValueError, match="at most 100,000,000 pairs"):
        airlines.gravity(star)
