import json

import numpy as np
import pandas as pd
import pytest
import shapely
from scipy.sparse.csgraph import connected_components
from shapely import LineString

from lib.highways import from_roads


def towns(**places):
    """Cities from name=(lon, lat) or name=(lon, lat, population)."""
    rows = [(name, *place, 10_000)[:4] for name, place in places.items()]
    return pd.DataFrame(rows, columns=["name", "lon", "lat", "population"])


def links(network):
    return {"".join(sorted(pair)) for pair in network.cities["name"].to_numpy()[network.edges]}


ROW = towns(A=(0, 0), B=(1, 0), C=(2, 0))
STRAIGHT = [LineString([(0, 0), (2, 0)])]


def test_only_neighbours_along_a_road_are_linked():
    assert links(from_roads(STRAIGHT, ROW)) == {"AB", "BC"}


def test_a_crossing_belongs_to_the_nearest_city():
    cross = [LineString([(-1, 0), (1, 0)]), LineString([(0, -1), (0, 0.3)])]
    cities = towns(W=(-1, 0), E=(1, 0), S=(0, -1), N=(0, 0.3))
    assert links(from_roads(cross, cities)) == {"EN", "NS", "NW"}


def test_nearness_is_by_road_and_not_by_air():
    horseshoe = [LineString([(0, 0), (0, 2), (0.3, 2), (0.3, 0)])]
    assert links(from_roads(horseshoe, towns(A=(0, 0), B=(0.15, 2), C=(0.3, 0)))) == {"AB", "BC"}


@pytest.mark.parametrize(("population", "expected"), [(4e6, {"AB", "BC"}), (1e4, {"AB", "AC"})])
def test_a_large_city_takes_the_road_that_skirts_it(population, expected):
    # B's own road leads only to A; the road from A to C passes 11 km from B's centre.
    lines = [LineString([(0, 0), (3, 0)]), LineString([(0, 0), (0, 1), (1, 1), (1, 0.1)])]
    cities = towns(A=(0, 0), B=(1, 0.1, population), C=(3, 0))
    assert links(from_roads(lines, cities)) == expected


@pytest.mark.parametrize(
    ("lat", "expected"), [(0.18, {"AB", "BC", "BD"}), (0.24, {"AB", "AC", "BD"})]
)
def test_a_city_between_two_roads_takes_both_if_they_are_about_as_near(lat, expected):
    # B is 9 km from the road to D, and 11 km or 18 km from the road to C.
    lines = [LineString([(2, 0), (0, 0), (0, lat), (3, lat)])]
    cities = towns(A=(0, lat), B=(1, 0.08), C=(3, lat), D=(2, 0))
    assert links(from_roads(lines, cities)) == expected


@pytest.mark.parametrize(("bulge", "expected"), [(0.6, {"AB", "AC", "BC"}), (0.9, {"AB", "BC"})])
def test_a_back_road_makes_no_link(bulge, expected):
    # The second road from A to C is 17% or 35% longer than the way through B.
    lines = [*STRAIGHT, LineString([(0, 0), (1, bulge), (2, 0)])]
    assert links(from_roads(lines, ROW)) == expected


def test_a_winding_road_makes_a_link_if_there_is_no_shorter_way():
    lines = [LineString([(0, 0), (1, 0), (1.5, 4), (2, 0)])]
    assert links(from_roads(lines, ROW)) == {"AB", "BC"}


def test_back_roads_are_found_among_many_links():
    # A row of 600 cities, in which every tenth has a back road to the next but one.
    lon = np.arange(600) / 10
    loops = [LineString([(x, 0), (x + 0.1, 0.3), (x + 0.2, 0)]) for x in lon[::10]]
    cities = pd.DataFrame({"lon": lon, "lat": 0.0, "population": 5000})
    network = from_roads([LineString([(0, 0), (60, 0)]), *loops], cities)
    assert network.edges.tolist() == [[k, k + 1] for k in range(599)]


@pytest.mark.parametrize(("gap_km", "expected"), [(5, {"AB", "BC"}), (3, {"AB"}), (0, {"AB"})])
def test_small_gaps_are_closed(gap_km, expected):
    broken = [LineString([(0, 0), (1.5, 0)]), LineString([(1.54, 0), (2, 0)])]  # 4.4 km apart
    assert links(from_roads(broken, ROW, gap_km=gap_km)) == expected


def test_the_piece_kept_is_the_one_with_most_people_not_most_road():
    lines = [LineString([(0, 0), (9, 0)]), LineString([(0, 3), (1, 3)])]
    cities = towns(A=(0, 0), B=(4, 0), C=(9, 0), D=(0, 3, 1e6), E=(1, 3))
    assert links(from_roads(lines, cities)) == {"DE"}


def test_every_city_is_accounted_for():
    lines = [*STRAIGHT, LineString([(0, 3), (1, 3)])]
    cities = towns(
        A=(0, 0, 4e6), suburb=(0.1, 0, 5e5), B=(1, 0, 9e4), C=(2, 0), remote=(1, 1), island=(0, 3)
    )
    network = from_roads(lines, cities, n_cities=2, name="toy")
    assert (links(network), network.name) == ({"AB"}, "toy")
    assert network.accounting == {
        "read": 6,
        "kept": 2,
        "left out: no road within reach": 1,
        "left out: on a separate piece of road": 1,
        "left out: too near a larger city": 1,
        "left out: smaller than those kept": 1,
    }
    assert "suburb" in set(from_roads(lines, cities).cities["name"])


def test_of_two_cities_at_one_point_the_larger_stays():
    network = from_roads(STRAIGHT, towns(a=(0, 0), A=(0, 0, 5e4), B=(2, 0)))
    assert links(network) == {"AB"}
    assert network.accounting["left out: too near a larger city"] == 1


@pytest.mark.parametrize(
    "lines",
    [
        [LineString([(178, -17), (-178, -17)])],
        [LineString([(178, -17), (180, -17)]), LineString([(-180, -17), (-178, -17)])],
        [LineString([(178, -17), (182, -17)])],
    ],
)
def test_across_the_date_line(lines):
    cities = towns(A=(178, -17), B=(179.5, -17), C=(-178, -17))
    assert links(from_roads(lines, cities, gap_km=0)) == {"AB", "BC"}


def test_files_and_generators_give_the_same_network(tmp_path):
    halves = LineString([(0, 0), (1, 0)]), shapely.MultiLineString([[(1, 0, 9), (2, 0, 9)]])
    features = [
        {"type": "Feature", "properties": {}, "geometry": h.__geo_interface__} for h in halves
    ]
    collection = {"type": "FeatureCollection", "features": features}
    (tmp_path / "roads.geojson").write_text(json.dumps(collection))
    ROW.to_csv(tmp_path / "cities.csv", index=False)
    network = from_roads(tmp_path / "roads.geojson", tmp_path / "cities.csv")
    assert links(network) == links(from_roads(iter(STRAIGHT), ROW)) == {"AB", "BC"}


@pytest.mark.parametrize("seed", range(4))
def test_random_roads_give_one_piece(seed):
    rng = np.random.default_rng(seed)
    lines = shapely.linestrings(rng.uniform(0, 3, (25, 2, 2)))
    cities = pd.DataFrame(rng.uniform(0, 3, (120, 2)), columns=["lon", "lat"])
    network = from_roads(lines, cities.assign(population=rng.integers(5e3, 1e6, 120)), n_cities=30)
    adjacent = np.zeros((30, 30))
    adjacent[*network.edges.T] = 1
    assert connected_components(adjacent)[0] == 1
    assert sum(network.accounting.values()) == 2 * 120
    assert network.cities["population"].is_monotonic_decreasing


@pytest.mark.parametrize(
    ("lines", "cities", "options", "message"),
    [
        ([], ROW, {}, "holds no road"),
        ([shapely.Point(0, 0)], ROW, {}, "row 0: a Point is not a road"),
        ([LineString([(0, 0), (5e5, 4e6)])], ROW, {}, "in degrees"),
        ("absent.geojson", ROW, {}, "absent.geojson"),
        (STRAIGHT, ROW.drop(columns="population"), {}, "row 0 .* needs a position and a pop"),
        (STRAIGHT, ROW, {"n_cities": 4}, "Only 3 cities .* Lower n_cities"),
        (STRAIGHT, ROW.assign(lat=40), {"n_cities": 2}, "Only 0 cities .* swapped"),
        (STRAIGHT, ROW, {"reach_km": -1}, "reach_km"),
    ],
)
def test_bad_input_names_its_cause(lines, cities, options, message):
    with pytest.raises(ValueError, match=message):
        from_roads(lines, cities, **options)


def test_lines_too_dense_to_mend_are_refused(monkeypatch):
    monkeypatch.setattr("lib.highways.roadbed.MAX_SEARCHED", 20)
    ends = towns(A=(0, 0), B=(1, 0))
    lines = [LineString([(0, 0), (1, 0)])]
    with pytest.raises(ValueError, match="too dense to look for gaps of 5 km at 2 dead ends"):
        from_roads(lines, ends)
    assert from_roads(lines, ends, gap_km=0.1).n_edges == 1
