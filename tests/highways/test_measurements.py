import math

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lib import highways
from lib.core import graphs, hierarchy
from tests.oracles import highways as oracle


def agree(roads):
    pd.testing.assert_series_equal(
        highways.measure(roads), oracle.measure(roads), rtol=1e-9, atol=1e-12
    )


def grid(side, step, west=0.0):
    """A lattice that mirrors about the equator, so that many paths tie."""
    lattice = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side), label_attribute="at")
    x, y = np.array([lattice.nodes[node]["at"] for node in lattice]).T
    lon = (west + x * step + 180) % 360 - 180
    return oracle.network(lon, (y - (side - 1) / 2) * step, list(lattice.edges))


@pytest.mark.parametrize(
    ("n", "m"), [(2, 0), (2, 1), (3, 3), (30, 0), (70, 40), (100, 160), (65, 700), (40, 780)]
)
def test_random_disconnected_and_dense_networks(n, m):
    agree(oracle.scattered(n, m, seed=n + m))


def test_across_the_date_line():
    agree(oracle.scattered(50, 90, seed=1, lon=(170, 190)))


@pytest.mark.parametrize(
    ("side", "step", "west"), [(3, 1, 0), (8, 1, 0), (9, 2, 171), (7, 0.1, 20)]
)
def test_grids(side, step, west):
    agree(grid(side, step, west))


@pytest.mark.parametrize("graph", [nx.cycle_graph(12), nx.complete_graph(12), nx.wheel_graph(12)])
def test_equal_lengths_around_the_equator(graph):
    agree(oracle.network(np.arange(12) * 30.0 - 180, np.zeros(12), list(graph.edges)))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10**6), st.integers(3, 40), st.floats(0.5, 3))
def test_cities_that_share_points(seed, n, density):
    rng = np.random.default_rng(seed)
    edges = list(nx.gnm_random_graph(n, int(n * density), seed=seed).edges)
    agree(oracle.network(rng.integers(0, 3, n) * 0.5, rng.integers(-1, 2, n) * 0.5, edges))


@pytest.mark.parametrize("model", ["waxman", "gsf", "gpn"])
def test_england_and_its_replicas(model):
    england = highways.load("england")
    agree(england)
    agree(highways.MODELS[model](england, decay=15, seed=1))


@pytest.mark.parametrize("roads", [grid(8, 1), oracle.scattered(70, 60, seed=3)])
def test_a_tangle_past_the_limit_of_arcs_is_searched_from_each_city(roads, monkeypatch):
    monkeypatch.setattr(hierarchy, "MOST_ARCS", 20)
    neighbors = graphs.adjacency(roads.n_cities, roads.edges)
    assert hierarchy.contract(*neighbors, roads.edges, roads.lengths) is None
    agree(roads)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10**6), st.integers(2, 120), st.floats(0.2, 2))
def test_trees_and_pieces_in_any_order(seed, n, density):
    roads = oracle.scattered(n, int(n * density), seed)
    twin = igraph.Graph(n, roads.edges.tolist())
    expected = np.array(twin.betweenness(weights=roads.lengths if roads.n_edges else None))
    found = highways.measure_cities(roads)["betweenness"] * max((n - 1) * (n - 2), 1) / 2
    np.testing.assert_allclose(found, expected, atol=1e-8)


def test_streets_of_a_few_metres_tie_in_spite_of_rounding():
    roads = grid(12, 2e-5, west=150)
    expected = igraph.Graph(144, roads.edges.tolist()).betweenness()
    found = highways.measure_cities(roads)["betweenness"] * 143 * 142 / 2
    np.testing.assert_allclose(found, expected, rtol=1e-9)


@pytest.mark.parametrize("step", [1e-3, 3e-3, 1e-2])
def test_no_traffic_is_lost_where_paths_all_but_tie(step):
    roads = grid(25, step)
    twin = igraph.Graph(625, roads.edges.tolist())
    found = highways.measure(roads)
    assert found["path_length"] == pytest.approx(
        twin.average_path_length(weights=roads.lengths), rel=1e-9
    )
    assert found["betweenness"] * 623 == pytest.approx(twin.average_path_length() - 1, rel=1e-12)


def test_a_ring_road_of_many_places_with_a_dead_end_at_each():
    n, around = 8001, np.arange(8001)
    ring, spurs = (
        np.column_stack([around, np.roll(around, 1)]),
        np.column_stack([around, around + n]),
    )
    roads = oracle.network(
        np.tile(around * 360 / n - 180, 2), np.repeat([0, 1], n), [*ring, *spurs]
    )
    passing = (n // 2) * (n // 2 - 1) / 2
    expected = np.repeat([4 * passing + 2 * (n - 1), 0], n) / math.comb(2 * n - 1, 2)
    np.testing.assert_allclose(highways.measure_cities(roads)["betweenness"], expected, atol=1e-12)


def diamonds(count):
    """A chain along the equator, in which each link doubles the number of shortest paths."""
    place = np.arange(3 * count + 1)
    lon, lat = (place // 3 + (place % 3 > 0) / 2) / 100, np.array([0, 0.01, -0.01])[place % 3]
    edges = place[:-1:3, None, None] + np.array([(0, 1), (0, 2), (1, 3), (2, 3)])
    return oracle.network(lon, lat, edges.reshape(-1, 2))


@pytest.mark.parametrize("most_arcs", [hierarchy.MOST_ARCS, 0])
def test_paths_are_counted_until_a_float_cannot_hold_them(most_arcs, monkeypatch):
    monkeypatch.setattr(hierarchy, "MOST_ARCS", most_arcs)
    roads = diamonds(100)
    np.testing.assert_allclose(
        highways.measure_cities(roads)["betweenness"] * 300 * 299 / 2,
        igraph.Graph(301, roads.edges.tolist()).betweenness(),
    )
    with pytest.raises(ValueError, match="too many to count"):
        highways.measure(diamonds(1024))


def test_a_line_of_four_cities_by_hand():
    step = 2 * np.pi * 6371.0088 / 360
    line = oracle.network([0, 1, 2, 3], [0, 0, 0, 0], [(0, 1), (1, 2), (2, 3)])
    expected = [1.5 * step, 1.75 * step, -0.5, 0, 10 / 6 * step, 1 / 3, 4 / 9, 0.5, 0, 1]
    np.testing.assert_allclose(highways.measure(line), expected, atol=1e-12)
    np.testing.assert_allclose(highways.measure_cities(line)["betweenness"], [0, 2 / 3, 2 / 3, 0])


def test_without_positions_only_the_concentric_measurements_are_defined():
    located = oracle.scattered(20, 30, seed=1)
    found = highways.measure(oracle.network([np.nan] * 20, np.nan, located.edges))
    pd.testing.assert_series_equal(
        found.dropna(), oracle.measure(located).filter(like="concentric")
    )
