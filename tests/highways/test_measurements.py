import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lib import highways
from lib.core import betweenness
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
def test_the_path_for_tangled_networks_matches_igraph(roads):
    import igraph

    expected = igraph.Graph(roads.n_cities, roads.edges.tolist()).edge_betweenness(
        weights=roads.lengths
    )
    found = betweenness._by_dijkstra(roads.n_cities, roads.edges, roads.lengths)
    np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_contraction_stops_at_its_limit_of_arcs():
    roads = oracle.scattered(200, 1000, seed=1)
    done, _, _, upward, *_ = betweenness._contract(200, roads.edges, roads.lengths, 1500)
    assert not done
    assert len(upward) <= 1500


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
