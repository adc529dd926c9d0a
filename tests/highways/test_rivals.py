from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import ConvexHull

from lib import highways, inference
from lib.highways import greedy_spanner, random_delaunay, schultz
from lib.highways.models import proximity
from tests.highways.layouts import LAYOUTS, layout, network

RIVALS = [random_delaunay, greedy_spanner, schultz]


def pairs_of(edges):
    return {tuple(sorted(pair)) for pair in np.asarray(list(edges)).tolist()}


def scattered(seed, n_edges=48):
    """Cities, their minimum spanning tree and their candidate pairs."""
    roads = network(*np.random.default_rng(seed).uniform(0, 8, (2, 30)), n_edges)
    tree = nx.minimum_spanning_tree(nx.from_numpy_array(roads.geometry.distance))
    return roads, tree, pairs_of(proximity.candidates(roads.geometry, n_edges))


def test_random_delaunay_is_the_tree_and_a_uniform_draw_of_the_other_delaunay_edges():
    roads, tree, _ = scattered(1)
    # On a sphere, the Delaunay triangles are the outer faces of the cities' convex hull.
    faces = ConvexHull(np.vstack([roads.geometry.points, [0, 0, 0]])).simplices
    delaunay = pairs_of(p for face in faces for p in combinations(face, 2) if 30 not in p)
    seen = Counter(
        p for seed in range(600) for p in pairs_of(random_delaunay(roads, seed=seed).edges)
    )
    assert set(seen) == delaunay
    assert {seen.pop(pair) for pair in pairs_of(tree.edges)} == {600}
    assert np.array(list(seen.values())) / 600 == pytest.approx(19 / len(seen), abs=0.08)


def test_random_delaunay_refuses_more_edges_than_a_triangulation_has():
    with pytest.raises(ValueError, match="far from planar"):
        random_delaunay(layout("country", 100))


@pytest.mark.parametrize(("seed", "stretch"), [(1, 1.1), (2, 1.6), (3, 3)])
def test_the_greedy_spanner_follows_its_definition(seed, stretch):
    roads, _, candidates = scattered(seed)
    d, graph = roads.geometry.distance, nx.empty_graph(30)
    for i, j in sorted(candidates, key=d.__getitem__):
        if j not in nx.single_source_dijkstra_path_length(graph, i, cutoff=stretch * d[i, j]):
            graph.add_edge(i, j, weight=d[i, j])
    assert pairs_of(greedy_spanner(roads, stretch=stretch).edges) == pairs_of(graph.edges)


def test_the_greedy_spanner_with_a_huge_stretch_is_the_spanning_tree():
    roads, tree, _ = scattered(4)
    assert pairs_of(greedy_spanner(roads, stretch=1e6).edges) == pairs_of(tree.edges)


@pytest.mark.parametrize(("seed", "redundancy"), [(1, 0), (2, 1 / 3), (3, 1.8), (4, 8)])
def test_schultz_follows_its_definition(seed, redundancy):
    roads, graph, candidates = scattered(seed)
    d = roads.geometry.distance

    def worth(pair):
        return (nx.shortest_path_length(graph, *pair) + 1) ** redundancy / d[pair]

    while graph.number_of_edges() < 48:
        graph.add_edge(*max(candidates - pairs_of(graph.edges), key=worth))
    assert pairs_of(schultz(roads, redundancy=redundancy).edges) == pairs_of(graph.edges)


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize(
    ("model", "n_edges"),
    [
        *((model, m) for model in (random_delaunay, schultz) for m in (0, 10, 29, 45)),
        (schultz, 435),
    ],
)
def test_the_edge_count_is_the_networks(kind, model, n_edges):
    made = model(layout(kind, n_edges), seed=1)
    assert made.n_edges == n_edges
    assert nx.number_connected_components(made.to_networkx()) == max(1, 30 - n_edges)


@pytest.mark.parametrize("model", RIVALS)
@pytest.mark.parametrize("lon", [[0, 1], [0, 0], [0, 1, 0], [2] * 6, [0, 1, 1, 2, 3, 3, 5]])
def test_cities_at_one_point_stay_connected(model, lon):
    assert nx.is_connected(model(network(lon, np.zeros(len(lon)), len(lon) - 1)).to_networkx())


@pytest.mark.parametrize("model", RIVALS)
def test_positions_are_needed(model):
    with pytest.raises(ValueError, match="positions"):
        model(network([np.nan] * 5, [np.nan] * 5, 4))


@pytest.mark.parametrize(
    ("model", "planted"), [("greedy_spanner", {"stretch": 2.0}), ("schultz", {"redundancy": 1.0})]
)
def test_a_fit_finds_a_planted_parameter(model, planted):
    made = highways.MODELS[model](highways.load("england"), **planted)
    assert inference.fit(made, model, replicas=2).parameters == pytest.approx(planted, rel=0.1)
