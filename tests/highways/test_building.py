import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

from lib import highways
from lib.core.arguments import Refusal
from lib.highways.models import building, proximity
from lib.highways.models.journeys import journeys
from tests.highways.layouts import network


def half_built(n, candidates, seed):
    """Roads that connect the cities, with some candidates left over, and all distances by them."""
    rng = np.random.default_rng(seed)
    cities = network(*rng.uniform(0, 30, (2, n))).geometry
    pairs = proximity.candidates(cities, candidates)
    roads, graph = building.unbuilt(n, pairs, cities.between(*pairs.T)), nx.empty_graph(n)
    tree = nx.minimum_spanning_tree(nx.Graph(rng.permutation(pairs).tolist()))
    rows = [row for row, pair in enumerate(pairs) if tree.has_edge(*pair) or rng.random() < 0.3]
    building.build_all(roads, np.array(rows))
    graph.add_weighted_edges_from((*pairs[row], roads.length[row]) for row in rows)
    return cities, roads, dijkstra(nx.to_scipy_sparse_array(graph))


def test_a_search_gives_dijkstras_distance_or_its_bound():
    cities, roads, table = half_built(100, 0, seed=1)
    search = building.search_in(roads, cities.scaled_points)
    for bound in (np.inf, 0.1, 0.0):
        found = [building.by_road(roads, search, pair, bound) for pair in range(len(roads.pairs))]
        np.testing.assert_allclose(found, np.minimum(table[*roads.pairs.T], bound), rtol=1e-12)


@pytest.mark.parametrize(("n", "candidates"), [(12, 0), (64, 0), (257, 0), (600, 0), (300, 4000)])
def test_journeys_are_those_of_the_table_of_all_distances(n, candidates):
    _, roads, table = half_built(n, candidates, seed=n)
    (i, j), length = roads.pairs[~roads.built].T, roads.length[~roads.built, None]
    apart, served = (column[~roads.built] for column in journeys(roads))
    np.testing.assert_allclose(apart, table[i, j], rtol=1e-5)
    gap = table[i] - table[j]
    least, most = ((gap > length + e).sum(1) * (-gap > length + e).sum(1) for e in (1e-6, -1e-6))
    assert ((least <= served) & (served <= most)).all()
    assert np.mean(least == most) > 0.9


@pytest.mark.parametrize("model", ["detour", "gastner_newman", "schultz"])
def test_too_many_roads_are_refused(model, monkeypatch):
    monkeypatch.setattr(building, "MOST_WORK", 10 * 20)
    with pytest.raises(Refusal, match="builds up to 20 roads, and the network has 21"):
        highways.MODELS[model](network(np.arange(10.0), np.zeros(10), 21))
