"""A table of cities with a table of roads."""

import pytest

from lib import highways
from lib.airlines import Multiplex
from lib.formats import read_cities, read_network

ROADS = "from,to\nA,B\n"


def test_the_links_find_their_places(files):
    cities, roads = files(uk_cities_csv="city,lat,lng\nA,1,2\nB,3,4\nC,5,6\n", uk_roads_csv=ROADS)
    both = highways.read(cities, roads)
    assert both.cities["name"].tolist() == ["A", "B", "C"]
    assert both == highways.read(roads, cities) == highways.read(roads)


def test_an_unrelated_side_file_is_not_used(files):
    roads, _ = files(roads_csv=ROADS, cities_csv="name,lat,lon\nX,1,2\nY,3,4\n")
    network = highways.read(roads)
    assert not network.geometry.located
    assert any("cities.csv" in note for note in network.accounting)


def test_two_cities_may_share_a_name(files):
    cities = "id,name,lat,lon\n007,Springfield,1,2\n7,Springfield,3,4\n8,Salem,5,6\n"
    network = highways.read(*files(c_csv=cities, r_csv="from,to\n007,8\n"))
    assert network.edges.tolist() == [[0, 2]]
    with pytest.raises(ValueError, match="rows 2 and 3: two places are called 'Springfield'"):
        highways.read(*files(c_csv=cities, r_csv="from,to\nSpringfield,Salem\n"))


def test_a_slip_does_not_pick_another_key(files):
    cities = "id,number,lat,lon\n1,2,1,1\n2,3,2,2\n3,4,3,3\n5,1,4,4\n"
    with pytest.raises(ValueError, match="--id"):
        highways.read(*files(c_csv=cities, r_csv="from,to\n1,2\n3,4\n"))


def test_roads_to_unknown_or_unplaced_cities_are_accounted_for(files):
    paths = files(
        c_csv="name,lat,lon\nOxford,1,2\nBath,3,4\nAtlantis,,\n",
        r_csv="from,to\nOXFORD,bath\nOxfrod,Bath\nBath,Atlantis\n",
    )
    with pytest.warns(UserWarning, match="Oxfrod"):
        network = highways.read(*paths)
    assert (network.n_cities, network.n_edges) == (2, 1)
    assert network.accounting["left out: an end is not among the cities ('Oxfrod')"] == 1
    assert network.accounting["left out: an end has no position ('Atlantis')"] == 1


def test_x_and_y_are_degrees_only_when_declared(files):
    paths = files(c_csv="name,x,y\nA,0.1,0.2\nB,0.3,0.4\n", r_csv=ROADS)
    assert not highways.read(*paths).geometry.located
    assert highways.read(*paths, lon="x", lat="y").cities["lon"].tolist() == [0.1, 0.3]
    paths = files(c_csv="name,easting,northing\nA,500000,0\nB,500000,110530\n", r_csv=ROADS)
    assert not highways.read(*paths).geometry.located
    cities = highways.read(*paths, crs="EPSG:32631").cities
    assert cities[["lon", "lat"]].to_numpy().ravel() == pytest.approx([3, 0, 3, 1], abs=1e-4)


@pytest.mark.parametrize(
    ("cities", "cause"),
    [
        ("name,lat,lon\nA,1,2\nB,151.2,-33\n", "c.csv, row 3: latitude 151.2 .* swapped"),
        ("name,lat,lon\nA,180000,530000\nB,1,2\n", "--crs"),
        ("name,lat,lon\nA,1,2\nB,north,2\n", "row 3: cannot read 'north'"),
        ("name,lat,lon\nA,1,2\nB,3 E,2\n", "cannot read '3 E'"),
        ("name,lat,lengte\nA,1,2\nB,3,4\n", "'lengte'.*--lon"),
        ("name,breedte,lengte\nA,51.5,2.5\nB,53.5,4.5\n", "'breedte', 'lengte'.*--lon"),
        ("name,lat,lon,pop2010,pop2020\nA,1,2,3,4\nB,3,4,5,6\n", "--population"),
        ("name,lat,lon,pop\nA,1.5,2,1.234\nB,3,4,950\n", "--decimal"),
        ("name,lat,lon,pop\nA,1.5,2,many\nB,3,4,950\n", "cannot read 'many'"),
        ("name,lat,lon\nX,1,2\nY,3,4\n", "--id"),
    ],
)
def test_refusals(files, cities, cause):
    with pytest.raises(ValueError, match=cause):
        highways.read(*files(c_csv=cities, r_csv=ROADS))


@pytest.mark.parametrize(
    ("written", "people"),
    [
        (("1,234", "950"), [1234, 950]),
        (("1.234.567", "2.000"), [1234567, 2000]),
        (("1 234", "12'345"), [1234, 12345]),
        (("1,23,456", "1.2e3"), [123456, 1200]),
        (("1,234.5", "7"), [1234.5, 7]),
        (("1.234,5", "7"), [1234.5, 7]),
        (("8,9", "1,234"), [8.9, 1.234]),
    ],
)
def test_populations(files, written, people):
    text = "name;lat;lon;population\nA;1.5;2;{}\nB;3;4;{}\n".format(*written)
    assert read_cities(*files(c_csv=text))["population"].tolist() == people


def test_angles(files):
    text = "name;Latitude (°N);Longitude\nA;51°30′N;0°7'30''W\nB;33.5 S;−70,25\n"
    cities = read_cities(*files(c_csv=text))
    assert cities[["lat", "lon"]].to_numpy().tolist() == [[51.5, -0.125], [-33.5, -70.25]]


def test_the_family_is_worked_out_or_told(files):
    cities, links, flights = files(
        c_csv="name,lat,lon\nA,1,2\nB,3,4\n", l_csv=ROADS, f_csv="airline,from,to\nX,A,B\n"
    )
    assert isinstance(read_network(cities, links), highways.HighwayNetwork)
    assert isinstance(read_network(cities, flights), Multiplex)
    assert isinstance(read_network(links), highways.HighwayNetwork)
    assert read_network(links, family="airlines").noun == "places"
    operated = files(roads_csv="operator,from,to\nState,A,B\n")
    assert isinstance(read_network(cities, *operated), highways.HighwayNetwork)


def test_a_row_of_totals_and_ids_turned_to_floats(files):
    cities = "id,lat,lon,pop\n1,50,100,5\n2,60,100,6\nTotal,110,200,11\n"
    network = highways.read(*files(c_csv=cities, r_csv="from,to\n1.0,2.0\n"))
    assert (network.n_cities, network.n_edges) == (2, 1)
