import numpy as np
import pytest

from lib import highways
from lib.core import hierarchy
from lib.highways import HighwayNetwork, appearance
from tests.highways.layouts import layout, network
from tests.oracles import appearance as oracle


@pytest.mark.parametrize("kind", ["country", "village", "date line", "pole"])
@pytest.mark.parametrize("n_edges", [20, 60])
def test_it_agrees_with_other_libraries(kind, n_edges):
    roads = highways.gsf(layout(kind, n_edges), decay=3, seed=1)
    expected = oracle.appearance(roads)
    assert expected["crossings"] > 0
    assert appearance(roads)[list(expected)].to_dict() == pytest.approx(expected)


def test_efficiency_in_a_tangle_past_the_limit_of_arcs(monkeypatch):
    monkeypatch.setattr(hierarchy, "MOST_ARCS", 0)
    roads = highways.gsf(layout("country", 35), decay=3, seed=1)
    assert appearance(roads)["efficiency"] == pytest.approx(oracle.appearance(roads)["efficiency"])


def test_too_many_cities_for_a_table_of_distances_are_refused():
    cities = network([0, 1], [0, 0]).cities.sample(12_001, replace=True, random_state=1)
    with pytest.raises(ValueError, match="up to 12,000 cities"):
        appearance(HighwayNetwork(cities, [(0, 1)]))


def test_a_square_with_one_diagonal_and_with_two():
    square = network([-30, -29.9, -29.9, -30], [0, 0, 0.1, 0.1], 6)
    assert appearance(square)[["crossings", "sharp_angles", "off_land"]].tolist() == [1 / 6, 0, 0]
    found = appearance(square.with_edges([(0, 1), (1, 2), (2, 3), (0, 3), (0, 2)]))
    lengths = np.array([1, 1, 1, 1, 2**0.5])
    assert found["crossings"] == 0
    assert found["longest"] == pytest.approx(11.12 * 2**0.5, rel=1e-3)
    assert found["length_spread"] == pytest.approx(lengths.std() / lengths.mean(), rel=1e-3)
    assert found["degree_spread"] == 0.5
    assert found["efficiency"] == pytest.approx((5 + 2**0.5 / 2) / 6, rel=1e-3)
    assert found["population"] == pytest.approx(
        np.corrcoef([3, 2, 3, 2], np.log([4, 3, 2, 1]))[0, 1]
    )


def test_links_on_opposite_sides_of_the_globe_or_along_one_line_do_not_cross():
    apart = network([-5, 5, 180, 180], [0, 0, -5, 5]).with_edges([(0, 1), (2, 3)])
    assert appearance(apart)["crossings"] == 0
    assert appearance(network([7] * 5, [1, 2, 3, 4, 5], 10))["crossings"] == 0


def test_what_cannot_be_seen_is_undefined():
    england = highways.load("england")
    blind = HighwayNetwork(
        england.cities.assign(lon=np.nan, lat=np.nan, population=1), england.edges
    )
    degrees = ["dead_ends", "degree_spread", "largest_degree"]
    assert appearance(blind).dropna().equals(appearance(england)[degrees])
    assert appearance(england.with_edges([])).dropna().tolist() == [0, 0, 0]
