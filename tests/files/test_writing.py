"""Round trips, and other programs' reading of what we write."""

import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from lib import airlines, highways
from lib.formats import read_network

AWKWARD = ["NA", "NAN", "007", "7", "=1+1", "'=x", "-", "<script>", "$x^2$", "{{ x }}", 'a "b"']
AWKWARD += ["O'Hare", "a,b", "a;b", "#1", "%41", "--x", "東京", "São Paulo", "from", "to", "1.0"]
NAMES = st.sampled_from(AWKWARD) | st.text("abAB01,;'\"é&", min_size=1, max_size=4)
WEIGHTS = st.sampled_from([0.0, 1.0, 1.234, 1e21]) | st.floats(0, 1e6)
SEEDED = settings(max_examples=20, deadline=None, derandomize=True, phases=[Phase.generate])


@st.composite
def multiplexes(draw):
    ids = draw(st.lists(NAMES, min_size=3, max_size=7, unique=True))
    rows = st.tuples(NAMES, st.sampled_from(ids), st.sampled_from(ids))
    rows = draw(st.lists(rows.filter(lambda row: row[1] != row[2]), min_size=1, max_size=8))
    airports = pd.DataFrame(index=ids)
    if draw(st.booleans()):
        lon = [draw(st.floats(-180, 180) | st.just(np.nan)) for _ in ids]
        airports = airports.assign(name=[draw(NAMES) for _ in ids], lon=lon, lat=np.divide(lon, 3))
    frame = pd.DataFrame(rows, columns=["layer", "source", "target"])
    if draw(st.booleans()):
        frame["weight"] = [draw(WEIGHTS) for _ in rows]
    return airlines.Multiplex.from_routes(frame, airports)


@st.composite
def road_networks(draw):
    n = draw(st.integers(2, 6))

    def column(values):
        return draw(st.lists(values, min_size=n, max_size=n))

    people = st.sampled_from([np.nan, 0.0, 1.234, 152_000.0, 1e21])
    cities = pd.DataFrame({"name": column(NAMES), "population": column(people)})
    lon = np.array(column(st.floats(-180, 180))) if draw(st.booleans()) else np.nan
    pairs = [(a, b) for a in range(n) for b in range(a)]
    edges = draw(st.lists(st.sampled_from(pairs), min_size=1, unique=True))
    weights = [draw(WEIGHTS) for _ in edges] if draw(st.booleans()) else None
    return highways.HighwayNetwork(cities.assign(lon=lon, lat=lon / 3), edges, weights=weights)


@pytest.mark.parametrize("ending", ["csv", "graphml", "edges", "mpx"])
@SEEDED
@given(air=multiplexes())
def test_multiplex_round_trip(tmp_path_factory, ending, air):
    path = tmp_path_factory.mktemp("trip") / f"net.{ending}"
    air.write(path)
    assert read_network(path) == air


@pytest.mark.parametrize("ending", ["csv", "graphml", "geojson"])
@SEEDED
@given(roads=road_networks())
def test_highway_round_trip(tmp_path_factory, ending, roads):
    path = tmp_path_factory.mktemp("trip") / f"net.{ending}"
    roads.write(path)
    assert read_network(path) == roads


def test_shipped_and_generated_networks_share_a_folder(tmp_path):
    for air in (airlines.load("us-2014"), airlines.angel(60, 200, 6, seed=1)):
        for ending in ("csv", "edges", "mpx", "graphml"):
            air.write(tmp_path / f"net.{ending}")
            assert airlines.read(tmp_path / f"net.{ending}") == air


def test_a_loss_is_an_error_and_leaves_the_old_file(tmp_path):
    air = airlines.Multiplex([(0, 0, 1)], pd.DataFrame(index=[" padded", "b"]))
    (tmp_path / "net.csv").write_text("old")
    with pytest.raises(ValueError, match="' padded' would change"):
        air.write(tmp_path / "net.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    with pytest.raises(ValueError, match=r"\.mpx"):
        air.write(tmp_path / "net.shp")
    with pytest.raises(ValueError, match="no place has a position"):
        air.write(tmp_path / "net.geojson")


def test_no_file_is_replaced_that_the_user_did_not_name(files):
    cities, links = files(
        uk_cities_csv="name,lat,lon\nA,1,2\nB,3,4\nC,5,6\n", uk_roads_csv="from,to\nA,B\nB,C\n"
    )
    before, roads = cities.read_text(), highways.read(links)
    with pytest.raises(ValueError, match=r"would replace uk_cities\.csv"):
        roads.among(["A", "B"]).write(links.with_name("uk.csv"))
    assert (cities.read_text(), set(links.parent.iterdir())) == (before, {cities, links})
    for network in (roads, roads.among(["A", "B"])):
        network.write(links.with_name("part.csv"))
        assert highways.read(links.with_name("part.csv")) == network


def test_written_links_carry_their_names_and_length(tmp_path):
    roads, air = highways.load("england"), airlines.load("us-2014")
    roads.write(tmp_path / "roads.csv")
    links = pd.read_csv(tmp_path / "roads.csv")
    assert links["target_name"].tolist() == roads.cities["name"][roads.edges[:, 1]].tolist()
    assert links["length_km"].tolist() == roads.lengths.tolist()
    air.write(tmp_path / "air.geojson")
    features = json.loads((tmp_path / "air.geojson").read_text(encoding="utf-8"))["features"]
    assert features[-1]["properties"]["length_km"] == air.lengths[-1]
    assert read_network(tmp_path / "air.geojson") == air


@pytest.fixture(scope="module")
def air():
    rows = [("NA", "007", "São Paulo, SP"), ("B A", "007", "São Paulo, SP"), ("NA", "007", "7")]
    airports = pd.DataFrame(
        {"lon": [1.5, None], "lat": [2.5, None], "name": ["a, b", None], "gates": [1, 2]},
        ["007", "unserved"],
    )
    frame = pd.DataFrame(rows, columns=["layer", "source", "target"])
    return airlines.Multiplex.from_routes(frame, airports)


def test_networkx_and_igraph_open_our_graphml(tmp_path, air):
    path = str(tmp_path / "net.graphml")
    air.write(path)
    graph, other = nx.read_graphml(path), igraph.Graph.Read_GraphML(path)
    assert set(graph) == set(other.vs["id"]) == set(air.airports.index)
    layers = sorted(layer for *_, layer in graph.edges(data="layer"))
    assert layers == sorted(other.es["layer"]) == ["B A", "NA", "NA"]
    roads = highways.load("england")
    roads.write(path)
    other = igraph.Graph.Read_GraphML(path)
    assert sorted(other.get_edgelist()) == list(map(tuple, roads.edges.tolist()))
    assert other.vs["lat"] == roads.cities["lat"].tolist()
    assert nx.read_graphml(path).size("length") == pytest.approx(roads.lengths.sum())


def test_shapely_opens_our_geojson(tmp_path):
    roads = highways.load("england")
    roads.write(tmp_path / "net.geojson")
    text = (tmp_path / "net.geojson").read_text(encoding="utf-8")
    assert len(shapely.from_geojson(text).geoms) == roads.n_cities + roads.n_edges
    assert json.loads(text)["features"][0]["properties"]["name"] == "London"


def test_uunet_opens_our_mpx(tmp_path, air):
    multinet = pytest.importorskip("uunet.multinet", reason="uunet is not installed")
    air.write(tmp_path / "net.mpx")
    theirs = multinet.read(str(tmp_path / "net.mpx"))
    assert (multinet.num_actors(theirs), multinet.num_edges(theirs)) == (4, 3)
    multinet.write(theirs, str(tmp_path / "back.mpx"))
    assert airlines.read(tmp_path / "back.mpx").sizes == air.sizes


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spot", [(-157.9, 21.3), (0, 0)])
def test_a_saved_network_with_one_distant_place_opens_with_no_option(tmp_path, spot):
    england = highways.load("england")
    cities = england.cities.copy()
    cities.loc[5, ["lon", "lat"]] = spot
    roads = highways.HighwayNetwork(cities, england.edges)
    edges = np.insert(england.edges, 0, 0, axis=1)
    rail = airlines.Multiplex(edges, cities.set_axis(cities.index.astype(str)), noun="stations")
    for network, more in ((roads, []), (rail, ["edges", "mpx"])):
        for ending in ["csv", "graphml", "geojson", *more]:
            network.write(path := tmp_path / f"n{len(more)}.{ending}")
            assert read_network(path) == network
