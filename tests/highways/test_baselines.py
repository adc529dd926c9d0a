from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from lib.highways.models import proximity
from lib.highways.models.baselines import gabriel, gastner_newman, mst, rng
from tests.highways.layouts import LAYOUTS, layout, network


def pairs_of(made):
    return set(map(tuple, made.edges.tolist()))


@pytest.mark.parametrize("kind", LAYOUTS)
def test_proximity_graphs_follow_their_definitions(kind):
    roads = layout(kind)
    d, points = roads.geometry.distance, roads.geometry.points
    lune, circle = set(), set()
    for i, j in combinations(range(30), 2):
        others = [k for k in range(30) if k not in (i, j)]
        middle = (points[i] + points[j]) / np.linalg.norm(points[i] + points[j])
        away = np.linalg.norm(points - middle, axis=1)
        if all(max(d[i, k], d[j, k]) > d[i, j] * (1 - 1e-9) for k in others):
            lune.add((i, j))
        if all(away[k] > away[i] * (1 + 1e-9) for k in others):
            circle.add((i, j))
    assert pairs_of(rng(roads)) == lune
    assert pairs_of(gabriel(roads)) == circle
    tree = nx.minimum_spanning_tree(nx.from_numpy_array(d))
    assert d[*mst(roads).edges.T].sum() == pytest.approx(tree.size("weight"))


def assert_both_graphs_hold_a_shortest_tree(roads, within_km):
    tree, n = mst(roads), roads.n_cities
    km = roads.geometry.km(*np.indices((n, n))) * (1 - np.eye(n))
    least = nx.minimum_spanning_tree(nx.from_numpy_array(km)).size("weight")
    assert nx.is_tree(tree.to_networkx())
    assert tree.lengths.sum() == pytest.approx(least, abs=within_km)
    assert pairs_of(tree) <= pairs_of(rng(roads)) & pairs_of(gabriel(roads))


@pytest.mark.parametrize(("n_lon", "n_lat"), [(4, 3), (3, 5), (6, 7), (12, 5), (8, 9), (12, 7)])
def test_a_lattice_with_both_poles_is_connected(n_lon, n_lat):
    lon, lat = np.meshgrid(np.arange(-180, 180, 360 / n_lon), np.linspace(-90, 90, n_lat))
    assert_both_graphs_hold_a_shortest_tree(network(lon.ravel(), lat.ravel()), 1e-6)


@pytest.mark.parametrize("degrees", [1e-6, 1e-5, 1e-4])
@pytest.mark.parametrize("seed", range(4))
def test_cities_centimetres_apart_are_connected(seed, degrees):
    draw = np.random.default_rng(seed).uniform
    lon, lat = draw(0, 9, (2, 5)).repeat(8, axis=1) + draw(0, degrees, (2, 40))
    assert_both_graphs_hold_a_shortest_tree(network(lon, lat), 0.01)


@pytest.mark.parametrize("model", [mst, rng, gabriel, gastner_newman])
@pytest.mark.parametrize("lon", [[0, 1], [0, 0], [0, 1, 0], [2] * 6, [0, 1, 1, 2, 3, 3, 5]])
def test_cities_at_one_point_stay_connected(model, lon):
    made = model(network(lon, np.zeros(len(lon)), len(lon) - 1), seed=1)
    assert nx.is_tree(made.to_networkx())


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize("n_edges", [0, 10, 29, 45, 200, 435])
def test_gastner_newman_gives_the_edge_count(kind, n_edges):
    made = gastner_newman(layout(kind, n_edges))
    assert made.n_edges == n_edges
    assert nx.number_connected_components(made.to_networkx()) == max(1, 30 - n_edges)


@pytest.mark.parametrize("tradeoff", [0.1, 1, 10])
def test_gastner_newman_follows_its_definition(tradeoff):
    roads, graph = layout("country", 50), nx.empty_graph(1)
    d, pairs = roads.geometry.distance, proximity.candidates(roads.geometry, 50).tolist()
    price = tradeoff * np.sort(d)[:, 1].mean()
    while graph.number_of_edges() < 50:
        by_road = dict(nx.all_pairs_dijkstra_path_length(graph))
        costs = {}
        for i, j in pairs + [pair[::-1] for pair in pairs]:
            if i in graph and j not in graph:
                costs[i, j] = d[i, j] + price * (by_road[0][i] + d[i, j]) / d[0, j]
            elif len(graph) == 30 and not graph.has_edge(i, j):
                costs[i, j] = d[i, j] - price * by_road[i][j] / d[i, j]
        best = min(costs, key=costs.get)
        graph.add_edge(*best, weight=d[best])
    assert gastner_newman(roads, tradeoff=tradeoff) == roads.with_edges(list(graph.edges))


def test_gastner_newman_trades_length_for_directness():
    roads = layout("country", 29)
    cheap, direct = (gastner_newman(roads, tradeoff=tradeoff) for tradeoff in (0, 30))
    assert cheap == mst(roads)

    def to_root(made):
        return sum(nx.shortest_path_length(made.to_networkx(), 0, weight="length").values())

    assert direct.lengths.sum() > cheap.lengths.sum()
    assert to_root(direct) < 0.9 * to_root(cheap)


@pytest.mark.parametrize("model", [mst, rng, gabriel, gastner_newman])
def test_positions_are_needed(model):
    with pytest.raises(ValueError, match="positions"):
        model(network([np.nan] * 5, [np.nan] * 5, 4))
