import networkx as nx
import numpy as np
import pytest

from lib import highways, inference
from lib.highways import HighwayNetwork, detour
from lib.highways.models.detour import Rule, growth
from lib.highways.models.surveying import survey
from tests.highways.layouts import LAYOUTS, layout, network
from tests.oracles import detour as oracle

ENGLAND = highways.load("england")


@pytest.mark.parametrize("kind", ["country", "date line", "pole"])
@pytest.mark.parametrize(
    ("seed", "thrift", "through", "triangle"), [(0, 1.8, 0.6, 0.5), (1, 0, 3, 1), (2, 4, 0, 0.05)]
)
def test_it_follows_its_definition(kind, seed, thrift, through, triangle):
    roads = layout(kind, 52)
    made = detour(roads, thrift=thrift, through=through, triangle=triangle, seed=seed)
    assert made == oracle.detour(roads, thrift, through, triangle, seed)


def test_blocking_on_a_square():
    found = survey(network([0, 0.1, 0.1, 0], [0, 0, 0.1, 0.1]).geometry, 6)
    diagonal = found.length > 0.9
    np.testing.assert_allclose(np.degrees(found.blocking), np.where(diagonal, 180, 45), atol=0.01)
    assert diagonal.sum() == 2


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize("n_edges", [0, 10, 29, 30, 45, 200, 435])
def test_the_edge_count_is_exact_and_none_is_wasted(kind, n_edges):
    made = detour(layout(kind, n_edges), seed=1)
    assert made.n_edges == n_edges
    assert nx.number_connected_components(made.to_networkx()) == max(1, 30 - n_edges)


@pytest.mark.parametrize("lon", [[0, 1], [0, 0], [0, 1, 0], [2] * 9, [0, 1, 1, 2, 3, 3, 3, 5]])
def test_cities_at_one_point(lon):
    n = len(lon)
    for n_edges in range(n - 1, n * (n - 1) // 2 + 1):
        made = detour(network(lon, np.zeros(n), n_edges), seed=n_edges)
        assert made.n_edges == n_edges
        assert nx.is_connected(made.to_networkx())


def test_it_sees_only_the_cities_the_edge_count_and_the_seed():
    other_roads = highways.gsf(ENGLAND, decay=5, seed=1).edges
    assert detour(HighwayNetwork(ENGLAND.cities, other_roads), seed=3) == detour(ENGLAND, seed=3)
    assert detour(ENGLAND, seed=3) != detour(ENGLAND, seed=4)


def test_growth_starts_with_a_tree():
    edges = growth(ENGLAND, Rule(), seed=1)
    assert nx.is_tree(ENGLAND.with_edges(edges[:135]).to_networkx())
    assert ENGLAND.with_edges(edges) == detour(ENGLAND, seed=1)


@pytest.mark.parametrize(
    ("falling", "low", "high"),
    [
        ("strength", {"thrift": 0}, {"thrift": 4}),
        ("path_length", {"through": 0}, {"through": 1.5}),
        ("weighted_clustering", {"triangle": 1}, {"triangle": 0.1}),
    ],
)
def test_each_parameter_does_what_it_says(falling, low, high):
    before, after = (inference.given(ENGLAND, "detour", **at).ensemble(20, 1) for at in (low, high))
    assert after[falling].mean() < before[falling].mean() - 3 * before[falling].sem()


@pytest.mark.parametrize(
    "wrong", [{"thrift": -1}, {"through": np.nan}, {"triangle": 0}, {"triangle": 2}, {"seed": 0.5}]
)
def test_bad_parameters_are_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        detour(ENGLAND, **wrong)


def test_populations_are_needed():
    with pytest.raises(ValueError, match="population"):
        detour(HighwayNetwork(ENGLAND.cities.drop(columns="population"), ENGLAND.edges))
