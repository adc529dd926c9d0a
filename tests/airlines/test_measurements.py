import networkx as nx
import numpy as np
import pandas as pd
import pytest

from lib import airlines
from lib.airlines import Multiplex
from lib.core import graphs
from tests.oracles import airlines as oracle


def scattered(seed):
    """Sparse, in pieces and with unserved airports as often as not."""
    rng = np.random.default_rng(seed)
    n, m = rng.integers(4, 200), rng.integers(8, 400)
    rows = rng.integers((rng.integers(1, 7), n, n), size=(m, 3))
    frame = pd.DataFrame(rows, columns=["layer", "source", "target"])
    return Multiplex.from_routes(frame, pd.DataFrame(index=range(n)))


@pytest.mark.parametrize(
    "air", [*map(airlines.load, airlines.available()), *map(scattered, range(40))]
)
def test_measure_agrees_with_igraph(air):
    pd.testing.assert_series_equal(airlines.measure(air), oracle.measure(air), rtol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_tables_agree_with_networkx(seed):
    air = scattered(seed)
    for name, row in airlines.layer_table(air).iterrows():
        graph = nx.from_pandas_edgelist(air.routes[air.routes["layer"] == name])
        expected = (len(graph), nx.density(graph), nx.average_clustering(graph), nx.s_metric(graph))
        ours = (row.airports, row.density, row.clustering, row.s_metric * row.routes**2)
        assert ours == pytest.approx(expected)
    graph, table = nx.from_pandas_edgelist(air.routes), airlines.airport_table(air)
    assert table["neighbors"].to_dict() == dict(graph.degree)
    assert table["clustering"].to_dict() == pytest.approx(nx.clustering(graph))
    largest = graph.subgraph(max(nx.connected_components(graph), key=len))
    closeness = (1 / table["distance"].dropna()).to_dict()
    assert closeness == pytest.approx(nx.closeness_centrality(largest))


def test_a_star_by_hand():
    found = airlines.measure(Multiplex([(0, 0, leaf) for leaf in range(1, 10)], 12))
    expected = {"s_metric": 1, "assortativity": -1, "hubs": 1, "leaf_share": 0.9, "max_core": 1}
    expected |= {"path_length": 1.8, "attack_area": 0.19, "transitivity": 0}
    assert found[list(expected)].to_dict() == pytest.approx(expected)


def test_undefined_values_are_nan():
    found = airlines.measure(Multiplex([(0, 0, 1), (0, 1, 2), (0, 0, 2)], 3))
    assert list(found.index[found.isna()]) == ["assortativity", "layer_overlap"]


def test_distances_along_a_chain_longer_than_a_word():
    n = 300
    chain = np.column_stack([np.arange(n - 1), np.arange(1, n)])
    expected = abs(np.subtract.outer(np.arange(n), np.arange(n))).sum(axis=1)
    assert (graphs.distance_sums(*graphs.adjacency(n, chain)) == expected).all()


@pytest.mark.parametrize(("n", "m"), [(1, 0), (64, 40), (65, 900), (200, 150), (333, 2000)])
def test_the_graph_kernels_agree_with_networkx(n, m):
    graph = nx.gnm_random_graph(n, m, seed=n)
    ours = graphs.adjacency(n, np.array(graph.edges, np.int64).reshape(-1, 2))
    hops = [nx.shortest_path_length(graph, node) for node in graph]
    assert graphs.distance_sums(*ours).tolist() == [sum(one.values()) for one in hops]
    assert graphs.components(*ours).tolist() == [min(one) for one in hops]
    assert graphs.triangles(*ours).tolist() == list(nx.triangles(graph).values())
    assert graphs.max_core(*ours) == max(nx.core_number(graph).values())


def test_renaming_one_result_s_index_leaves_the_next_alone():
    airlines.measure(scattered(0)).index.name = "mine"
    assert airlines.measure(scattered(0)).index.name is None


def test_measure_refuses_other_things():
    with pytest.raises(ValueError, match="takes a Multiplex"):
        airlines.measure(nx.path_graph(3))


def test_a_hub_is_what_equation_2_says():
    routes, degree = np.tril_indices(1500)
    by_the_paper = 10 * degree * (2 * routes - degree) > 3 * routes**2
    assert (airlines.is_hub(degree, routes) == by_the_paper).all()
