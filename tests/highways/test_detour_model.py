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
    ("seed", "thrift", "through", "triangle"), [(0, 1.4, 0.45, 1), (1, 0, 3, 0.5), (2, 4, 0, 0.05)]
)
def test_it_follows_its_definition(kind, seed, thrift, through, triangle):
    roads = layout(kind, 52)
    made = detour(roads, thrift=thrift, through=through, triangle=triangle, seed=seed)
    assert made == oracle.detour(roads, thrift, through, triangle, seed)


@pytest.mark.parametrize("span", [0.01, 10, 85])
def test_blocking_counts_every_city(span):
    lon, lat = np.random.default_rng(1).uniform(-1, 1, (2, 120)) ** 3 * [[2 * span], [span]]
    cities = network(lon, lat).geometry
    found = survey(cities, 0)
    expected = [oracle.blocking(cities, i, j) for i, j in found.pairs[::4]]
    np.testing.assert_allclose(found.blocking[::4], expected, atol=1e-5)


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


def test_it_keeps_to_the_land_whatever_the_network_is_called():
    italy = highways.load("italy")
    unnamed = HighwayNetwork(italy.cities, italy.edges)
    assert detour(unnamed, seed=1) == detour(italy, seed=1)

    def off_land(rule):
        grown = (unnamed.with_edges(growth(unnamed, rule, seed)) for seed in range(10))
        return np.mean([highways.appearance(one)["off_land"] for one in grown])

    real = highways.appearance(italy)["off_land"]
    assert off_land(Rule()) < real + 0.005 < off_land(Rule(off_land=0)) - 0.02


def test_no_road_cuts_across_bolivia():
    brazil = highways.load("brazil")
    for seed in range(20):
        made = detour(brazil, seed=seed)
        assert (made.lengths * brazil.geometry.off_land(made.edges)).max() < 600


def test_cities_at_sea_grow_as_if_there_were_no_land():
    roads = layout("country", 52)
    afloat = HighwayNetwork(roads.cities.assign(lon=roads.cities["lon"] - 35), roads.edges)
    assert afloat.geometry.countries == () != roads.geometry.countries
    assert detour(afloat, seed=1).edges.tolist() == (
        roads.with_edges(growth(roads, Rule(off_land=0), 1)).edges.tolist()
    )


def test_only_the_ratios_of_populations_count_and_equal_ones_will_do():
    cities = ENGLAND.cities
    in_thousands = HighwayNetwork(cities.eval("population = population / 1000"), ENGLAND.edges)
    assert np.array_equal(detour(in_thousands, seed=1).edges, detour(ENGLAND, seed=1).edges)
    equal = HighwayNetwork(cities.assign(population=7777), ENGLAND.edges)
    assert np.array_equal(growth(equal, Rule(), 1), growth(ENGLAND, Rule(size=0), 1))
