import numpy as np
import pytest
import shapely
from pyproj import Geod

from lib import highways
from lib.core import earth, land


@pytest.mark.parametrize("name", ["england", "brazil", "portugal", "united-states", "vietnam"])
def test_a_countrys_cities_find_that_country_alone(name):
    cities = highways.load(name).cities
    assert land.countries(cities["lon"], cities["lat"]) == (name,)


def test_cities_of_two_countries_find_both():
    assert land.countries([-9.1, -3.7, 2.2], [38.7, 40.4, 41.4]) == ("portugal", "spain")


def test_places_at_sea_have_no_coast():
    lon, lat = [-30, -31, -32, -9.1], [30, 31, 30, 38.7]
    assert land.countries(lon, lat) == ()
    assert land.off_land(lon, lat, np.array([[0, 1], [2, 3]])).tolist() == [0, 0]


def test_the_share_off_the_land_agrees_with_cutting_the_line():
    cities = highways.load("italy").cities
    pairs = np.random.default_rng(1).choice(len(cities), (40, 2), replace=False)
    at, italy = cities[["lon", "lat"]].to_numpy(), land.outlines()["italy"].buffer(0.1)
    lines = [shapely.LineString(Geod(a=1, f=0).npts(*a, *b, 200)) for a, b in at[pairs]]
    exact = np.array([(line - italy).length / line.length for line in lines])
    assert exact.max() > 0.4
    assert land.off_land(*at.T, pairs) == pytest.approx(exact, abs=0.1)


def test_a_link_across_the_date_line_goes_the_short_way():
    lon, lat = [177.5, -178.0], [67.5, 67.0]  # both in Chukotka
    assert land.off_land(lon, lat, np.array([[0, 1]]))[0] < 0.1


@pytest.mark.parametrize("names", [("italy",), ("united-states",), ("chile", "russia", "japan")])
def test_the_grid_settles_no_point_otherwise_than_the_outline(names):
    shape = shapely.union_all(shapely.buffer([land.outlines()[name] for name in names], 0.1))
    rng, coast = np.random.default_rng(1), shapely.get_coordinates(shapely.segmentize(shape, 0.1))
    at = rng.choice(coast, 30_000) + rng.normal(size=(30_000, 2)) * rng.lognormal(
        -1, 2, (30_000, 1)
    )
    at = at[(abs(at) < [180, 90]).all(axis=1)]
    ends = earth.unit_vectors(*at.T)[:, None].repeat(2, axis=1)
    assert np.array_equal(land.off(names, ends), ~shapely.contains_xy(shape, at))
