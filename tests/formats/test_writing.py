"""Round trips, and other programs' reading of what we write."""

import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from lib import airlines, highways
from lib.formats import read_network

AWKWARD = ["NA", "NAN", "007", "7", "=1+1", "'=x", "-", "<script>", "$x^2$", "{{ x }}", 'a "b"']
AWKWARD += ["O'Hare", "a,b", "a;b", "#1", "%41", "--x", "東京", "São Paulo", "from", "to", "1.0"]
NAMES = st.sampled_from(AWKWARD) | st.text("abAB01,;'\"é&", min_size=1, max_size=4)
SEEDED = settings(max_examples=20, deadline=None, derandomize=True)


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
    return highways.HighwayNetwork(cities.assign(lon=lon, lat=lon / 3), edges)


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
        air.write(tmp_path / "net.geojson")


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
