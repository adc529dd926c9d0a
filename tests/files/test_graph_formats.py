"""GraphML, GML, Pajek and GeoJSON."""

import json

import igraph
import networkx as nx
import pytest

from lib import airlines, highways
from lib.files import graphs, limits
from lib.formats import read_network


def street_graph(crs, *points):
    graph = nx.MultiDiGraph(crs=crs)
    graph.add_nodes_from((f"9{k}", {"x": str(x), "y": str(y)}) for k, (x, y) in enumerate(points))
    graph.add_edges_from([("90", "91"), ("91", "90"), ("90", "90")], osmid="1", layer="-1")
    return graph


@pytest.mark.parametrize(
    "graph",
    [
        street_graph("epsg:4326", (3, 0), (3, 1)),
        street_graph("{'init': 'epsg:4326'}", (3, 0), (3, 1)),
        street_graph("+proj=utm +zone=31 +ellps=WGS84 +units=m", (5e5, 0), (5e5, 110530)),
    ],
)
def test_osmnx(tmp_path, graph):
    nx.write_graphml(graph, tmp_path / "g.graphml")
    roads = read_network(tmp_path / "g.graphml")
    assert roads.cities[["lon", "lat"]].to_numpy().ravel() == pytest.approx([3, 0, 3, 1], abs=1e-4)
    assert list(roads.accounting.values()) == [3, 1, 1, 1]


@pytest.mark.parametrize("ending", ["graphml", "gml", "pajek"])
def test_layers_and_drawings_from_networkx(tmp_path, ending):
    graph = nx.MultiGraph()
    graph.add_nodes_from(["007", "7", "São Paulo"], x=0.5, y=0.25)
    graph.add_edges_from([("007", "7", {"airline": "NA"}), ("007", "7", {"airline": "B A"})])
    path = tmp_path / f"g.{ending}"
    getattr(nx, f"write_{ending}")(graph, path)
    air = read_network(path)
    assert set(air.airports.index) == set(graph)
    assert (air.layers, air.located) == (("B A", "NA"), False)


@pytest.mark.parametrize("ending", ["graphml", "gml"])
def test_files_from_igraph(tmp_path, ending):
    facts = {"name": ["A", "B", "B"], "Longitude": [1.0, 2, 3], "Latitude": [4.0, 5, 6]}
    path = tmp_path / f"g.{ending}"
    igraph.Graph([(0, 1), (0, 1), (1, 2)], vertex_attrs=facts).write(str(path))
    roads = highways.read(path)
    assert roads.cities[["name", "lon"]].to_numpy().tolist() == [["A", 1], ["B", 2], ["B", 3]]
    assert roads.edges.tolist() == [[0, 1], [1, 2]]


def test_graphml_defaults_shared_edge_ids_and_damage(files, monkeypatch):
    text = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
    <key id="k" for="edge" attr.name="Layer" attr.type="string"><default>bus</default></key>
    <graph edgedefault="undirected"><node id="a"/><node id="b"/><!-- <edge a> -->
    <edge id="0" source="a" target="b"/>
    <edge id="0" source="a" target="b"><data key="k">tram</data></edge></graph></graphml>"""
    assert airlines.read(*files(g_graphml=text)).layers == ("bus", "tram")
    with pytest.raises(ValueError, match="cut short"):
        airlines.read(*files(g_graphml=text[:-30]))
    second = '<graph><edge source="c" target="d"/></graph></graphml>'
    with pytest.raises(ValueError, match="one graph"):
        airlines.read(*files(g_graphml=text.replace("</graphml>", second)))
    monkeypatch.setattr(limits, "GRAPH_EDGES", 1)
    with pytest.raises(ValueError, match="too large"):
        airlines.read(*files(g_graphml=text))


def test_pajek_relations_lists_and_shared_labels(files):
    text = (
        '% comment\n*Vertices 4\n1 "Springfield" 0.1 0.2 0.5\n2 "Springfield"\n3 "O\'Hare"\n'
        '*Arcs :1 "bus"\n1 2 1\n*Edgeslist :2 "tram"\n1 2 3\n*Matrix :3 "boat"\n'
        "0 0 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0\n"
    )
    air = airlines.read(*files(g_net=text))
    assert air.routes.to_numpy().tolist() == [
        ["boat", "2", "3"],
        ["bus", "1", "2"],
        ["tram", "1", "2"],
        ["tram", "1", "3"],
    ]
    assert (air.n_airports, air.located) == (4, False)
    with pytest.raises(ValueError, match="the line '1 5'"):
        airlines.read(*files(g_net="*Vertices 2\n*Edges\n1 5\n"))
    with pytest.raises(ValueError, match="too large"):
        airlines.read(*files(g_net="*Vertices 9999999999\n"))


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


def line(*points, **properties):
    geometry = {"type": "LineString", "coordinates": points}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def town(name, *point):
    geometry = {"type": "Point", "coordinates": point}
    return {"type": "Feature", "geometry": geometry, "properties": {"name": name}}


TOWNS = [town("A", 0, 0), town("B", 1, 0), town("C", 2, 0, 99)]


def test_geojson_lines_are_matched_by_name_or_by_position(files):
    named = collection(*TOWNS, line((5, 5), (6, 6), **{"from": "A", "to": "C"}))
    assert read_network(*files(g_geojson=named)).edges.tolist() == [[0, 2]]
    drawn = collection(*TOWNS, line((0, 0), (1, 0), (1.5, 1), (2, 0), **{"from": "x", "to": "y"}))
    assert read_network(*files(g_geojson=drawn)).edges.tolist() == [[0, 1], [1, 2]]


def test_lines_alone_meet_at_shared_vertices(files):
    text = collection(line((0, 0), (0.5, 0), (1, 0), (2, 0)), line((1, 0), (1, 1)))
    assert sorted(highways.read(*files(g_geojson=text)).degrees) == [1, 1, 1, 3]


def test_lines_that_pass_cities_by_go_through_from_roads(files):
    paths = files(
        g_geojson=collection(line((-1, 0.02), (3, 0.02))),
        c_csv="name,lon,lat\nA,0,0\nB,1,0\nC,2,0\nFar,9,9\n",
    )
    roads = read_network(*paths)
    assert roads.edges.tolist() == [[0, 1], [1, 2]]
    assert roads.cities["population"].isna().all()
    assert roads.accounting["left out: no road within reach"] == 1


def test_projected_geojson(files):
    road = line((500000, 0), (500000, 110530))
    with pytest.raises(ValueError, match="--crs"):
        highways.read(*files(g_geojson=collection(road)))
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32631"}}
    roads = highways.read(*files(g_geojson=collection(road, crs=crs)))
    assert roads.lengths == pytest.approx([111.2], abs=0.1)


def test_named_lines_alone_meet_although_roughly_drawn(files):
    text = collection(line((0, 0), (1, 0), u="A", v="B"), line((1.01, 0), (2, 0), u="B", v="C"))
    roads = highways.read(*files(g_geojson=text))
    assert dict(zip(roads.cities["name"], roads.degrees, strict=True)) == {"A": 1, "B": 2, "C": 1}


def test_graphml_is_read_in_pieces_and_may_declare_its_keys_last(files, monkeypatch):
    text = """<graphml><graph>
    <node id="Zoë"><data key="x">1.5</data><data key="y">50</data></node>
    <node id="b"><data key="x">2.5</data><data key="y">51</data></node>
    <edge source="Zoë" target="b"><data key="w">7</data></edge></graph>
    <key id="x" for="node" attr.name="lon" attr.type="double"/>
    <key id="y" for="node" attr.name="lat" attr.type="double"/>
    <key id="w" for="edge" attr.name="weight" attr.type="int"/></graphml>"""
    monkeypatch.setattr(graphs, "_PIECE", 1)
    roads = highways.read(*files(g_graphml=text))
    assert roads.cities.iloc[:, :3].to_numpy().tolist() == [["Zoë", 1.5, 50], ["b", 2.5, 51]]
    assert roads.weights.tolist() == [7]


def test_too_many_nodes_are_refused_before_the_file_is_parsed(files):
    nodes = "".join(f'<node id="{k}"/>' for k in range(limits.GRAPH_NODES + 1))
    with pytest.raises(ValueError, match="the limit is 100,000 nodes"):
        highways.read(*files(g_graphml=f"<graphml><graph>{nodes}"))


def test_a_large_network_is_one_of_roads_if_it_has_positions(files, monkeypatch):
    monkeypatch.setattr("lib.formats.MAX_TABLE_CITIES", 2)
    (links,) = files(g_csv="source,target\na,b\nb,c\n")
    assert isinstance(read_network(links), airlines.Multiplex)
    (places,) = files(p_csv="id,lon,lat\na,1,50\nb,2,50\nc,3,50\n")
    assert isinstance(read_network(links, places), highways.HighwayNetwork)
