"""Loads, closures of single links and new links, against igraph."""

import igraph
import numpy as np
import pytest

from lib import flows, highways
from lib.core.land import off_land
from tests.flows.networks import on_the_equator, some_airlines, some_roads, some_trips
from tests.highways.layouts import LAYOUTS
from tests.oracles import flows as oracle

NETWORKS = [some_roads(kind, n_edges) for kind in LAYOUTS for n_edges in (20, 45, 120)]
NETWORKS += [some_airlines(seed) for seed in range(3)]
NETWORKS += [on_the_equator([0, 0, 0, 1, 2], [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (0, 4)])]


@pytest.mark.parametrize("network", [*NETWORKS, highways.load("ghana")])
def test_critical_links_equal_igraph_recomputing(network):
    trips = some_trips(network)
    found = flows.critical_links(network, demand=trips)
    assert (found[["source", "target"]] == network.pairs()[0]).all(axis=None)
    expected = oracle.critical_links(network, trips)
    np.testing.assert_allclose(found[["extra_km", "stranded"]], expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("network", NETWORKS)
def test_loads_carry_every_possible_trip_its_whole_way(network):
    trips, straight, pairs = some_trips(network), oracle.crow(network), network.pairs()[0]
    km, found = oracle.shortest(straight, pairs), flows.loads(network, demand=trips)
    np.testing.assert_allclose(flows.distances(network), km)
    possible = np.isfinite(km)
    assert found["load"] @ straight[*pairs.T] == pytest.approx(trips[possible] @ km[possible])
    assert found.attrs["impossible"] == pytest.approx(trips[~possible].sum() / trips.sum())


@pytest.mark.parametrize("kind", ["country", "line", "grid"])
def test_even_loads_are_igraphs_betweenness_with_its_ties(kind):
    roads = some_roads(kind, 70)
    expected = igraph.Graph(30, roads.edges.tolist()).edge_betweenness(weights=roads.lengths)
    found = flows.loads(roads, demand=np.triu(np.ones((30, 30))))
    np.testing.assert_allclose(found["load"], expected)


def test_each_trip_loads_its_own_path():
    roads = some_roads("country", 70)
    trips, expected = some_trips(roads), np.zeros(70)
    graph = igraph.Graph(30, roads.edges.tolist())
    for origin, end in np.ndindex(30, 30):
        path = graph.get_shortest_path(origin, end, weights=roads.lengths, output="epath")
        expected[path] += trips[origin, end]
    np.testing.assert_allclose(flows.loads(roads, demand=trips)["load"], expected)


def test_no_closure_raises_accessibility():
    roads = some_roads("country", 35)
    km = oracle.shortest(oracle.crow(roads), roads.edges) + np.diag(np.full(30, np.inf))
    before = flows.accessibility(roads)
    np.testing.assert_allclose(before, (1 / km) @ roads.cities["population"])
    for link in range(35):
        after = flows.accessibility(roads.with_edges(np.delete(roads.edges, link, axis=0)))
        assert (after <= before + 1e-9).all()


def test_a_network_without_links_has_empty_tables():
    bare = some_roads("country", 0)
    assert flows.critical_links(bare).empty and flows.loads(bare).attrs[
        "impossible"
    ] == pytest.approx(1)


@pytest.mark.parametrize("kind", LAYOUTS)
def test_each_new_link_is_the_best_of_all(kind):
    roads = highways.mst(some_roads(kind, 29))
    trips, pairs, straight = some_trips(roads), roads.edges.tolist(), oracle.crow(roads)
    plan = flows.best_new_links(roads, 3, demand=trips, on_land=False)
    assert len(plan) == (0 if kind == "line" else 3)  # a straight road cannot be bettered
    for link in plan.itertuples():
        saved = oracle.savings(roads, pairs, trips)
        assert link.saved_km == pytest.approx(saved[link.source, link.target])
        best = max(km / straight[pair] for pair, km in saved.items())
        assert link.saved_km / link.km == pytest.approx(best)
        pairs.append([link.source, link.target])


def test_new_roads_keep_to_the_land():
    italy = highways.load("italy")
    lon, lat = italy.cities["lon"], italy.cities["lat"]
    trips = np.zeros((italy.n_cities,) * 2)
    ends = tuple(italy.cities["name"].tolist().index(name) for name in ("Genoa", "Naples"))
    trips[ends] = 1
    for on_land in (None, False):
        plan = flows.best_new_links(italy, 30, demand=trips, on_land=on_land)
        wet = off_land(lon, lat, plan[["source", "target"]].to_numpy()) > 0
        assert len(plan) and wet.any() == (on_land is False)


def test_pieces_are_joined_first_and_that_saves_no_kilometres():
    roads = some_roads("country", 22)
    pieces = len(igraph.Graph(30, roads.edges.tolist()).connected_components())
    plan = flows.best_new_links(roads, pieces, on_land=False)
    assert (plan["joined"] > 0).tolist() == [True] * (pieces - 1) + [False]
    assert (plan["saved_km"] > 0).tolist() == [False] * (pieces - 1) + [True]
    assert plan["joined"].sum() == pytest.approx(flows.loads(roads).attrs["impossible"])


def test_the_first_join_allows_most_trips_for_each_km():
    roads = on_the_equator([0, 1, 2, 4], [(0, 1)], population=[1, 1, 1, 5])
    plan = flows.best_new_links(roads, 1, demand=flows.gravity(roads, power=0), on_land=False)
    assert plan.loc[0, ["source", "target", "joined"]].tolist() == [1, 3, pytest.approx(10 / 18)]


@pytest.mark.parametrize("count", [-1, 2.5, "ten", None])
def test_a_bad_count_is_refused(count):
    with pytest.raises(ValueError, match="count must be"):
        flows.best_new_links(NETWORKS[1], count)
