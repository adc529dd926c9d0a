"""Formats with a signature, archives and workbooks."""

import gzip
import json
import shutil
import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pyogrio
import pyproj
import pytest
import scipy.io
import shapely

from lib import airlines, highways
from lib.files import limits
from lib.formats import read_network

FEED = {
    "stops_txt": "stop_id,stop_name,stop_lat,stop_lon,parent_station\nA,Ash,50,10,\n"
    "B,Birch,50.1,10,\nB1,Birch 1,50.1,10,B\nB2,Birch 2,50.1,10,B\nC,Cedar,50.2,10,\nX,X,51,9,\n",
    "stop_times_txt": "trip_id,stop_id,stop_sequence\nt1,C,10\nt1,A,1\nt1,B1,2\nt2,B2,1\nt2,A,2\n"
    "t3,A,1\nt3,C,2\n",
    "trips_txt": "route_id,trip_id\nr1,t1\nr1,t2\nr2,t3\n",
    "routes_txt": "route_id,agency_id,route_short_name\nr1,a,Red\nr2,a,Blue\n",
    "agency_txt": "agency_id,agency_name\na,Town buses\n",
    "frequencies_txt": "trip_id,start_time,end_time,headway_secs\nt3,24:00:00,25:00:00,600\n",
}


def test_gtfs(files, tmp_path, tmp_path_factory):
    paths = files(**FEED)
    packed = shutil.make_archive(tmp_path_factory.mktemp("zip") / "feed", "zip", tmp_path)
    metro = read_network(packed)
    assert metro == read_network(tmp_path) == read_network(*paths)
    expected = [["Blue", "A", "C", 6], ["Red", "A", "B", 2], ["Red", "B", "C", 1]]
    assert (metro.routes.to_numpy().tolist(), metro.noun) == (expected, "stations")
    assert read_network(packed, layer="agency").layers == ("Town buses",)
    assert highways.read(packed).cities["name"].tolist() == ["Ash", "Birch", "Cedar"]


def test_gtfs_saved_again_by_a_spreadsheet(files, tmp_path):
    files(**FEED)
    metro = read_network(tmp_path)
    files(stops_txt="Stops\n" + FEED["stops_txt"].replace(",", ";").replace("stop_id", "Stop ID"))
    assert read_network(tmp_path) == metro
    with pytest.raises(ValueError, match="no rows"):
        read_network(*files(stop_times_txt=""))


def test_t100_counts_scheduled_passenger_flights_that_were_flown(files):
    paths = files(
        t_csv="DEPARTURES_PERFORMED,PASSENGERS,UNIQUE_CARRIER,ORIGIN,DEST,CLASS,\n"
        "2.00,100.00,AA,JFK,LAX,F,\n1.00,50.00,AA,LAX,JFK,F,\n0.00,0.00,AA,JFK,SFO,F,\n"
        "5.00,0.00,FX,MEM,JFK,G,\n"
    )
    air = airlines.read(*paths, weight="PASSENGERS")
    assert air.routes.to_numpy().tolist() == [["AA", "JFK", "LAX", 150]]
    assert sum(air.accounting.values()) == 2 * 4
    assert airlines.read(*paths, flights="all").n_routes == 3


def test_codeshares_are_counted_and_can_be_dropped(files):
    paths = files(routes_dat="AA,1,JFK,2,LAX,3,,0,737\nBA,4,JFK,2,LAX,3,Y,0,737\n")
    assert [n for note, n in airlines.read(*paths).accounting.items() if "codesh" in note] == [1]
    assert airlines.read(*paths, codeshares="drop").layers == ("AA",)


def test_muxviz_lists_node_layer_node_layer(files):
    path, *_ = files(
        config_txt="all.edges;names.txt;where.txt\n",
        all_edges="1 1 2 1\n3 1 4 1\n2 2 4 2\n4 2 1 2\n",
        names_txt="layerLabel layerID\nRed 1\nBlue 2\n",
        where_txt="nodeLabel nodeID\nP 1\nQ 2\nR 3\nS 4\n",
    )
    routes = ["".join(row) for row in airlines.read(path).routes.to_numpy()]
    assert routes == ["BluePS", "BlueQS", "RedPQ", "RedRS"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("packing", ["", "gz", "zip"])
@pytest.mark.parametrize(
    "form", ["graphml", "gexf", "gml", "pajek", "edgelist", "json", "mtx", "csv"]
)
def test_what_other_programs_write(tmp_path, form, packing, seed):
    graph = nx.relabel_nodes(
        nx.connected_watts_strogatz_graph(12, 4, 0.3, seed=seed), lambda k: str(k + 1)
    )
    rng = np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {e: rng.integers(1, 99) / 8 + 0.0 for e in graph.edges}, "weight")
    nx.set_edge_attributes(
        graph, {(u, v): float(w) for u, v, w in graph.edges(data="weight")}, "weight"
    )
    path = tmp_path / f"g.{form}"
    if form == "json":
        path.write_text(json.dumps(nx.node_link_data(graph, edges="links")))
    elif form == "mtx":
        scipy.io.mmwrite(path, nx.to_scipy_sparse_array(graph), symmetry="symmetric")
    elif form == "csv":
        pd.DataFrame(np.triu(nx.to_numpy_array(graph)), list(graph), list(graph)).to_csv(path)
    else:
        getattr(nx, f"write_{form}")(graph, path)
    content, path = path.read_bytes(), tmp_path / f"g.{form}.{packing}".rstrip(".")
    if packing == "gz":
        path.write_bytes(gzip.compress(content))
    elif packing == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(f"data/g.{form}", content)
            archive.writestr("README.txt", "From here, to there\n")
    air = airlines.read(path, weight="value" if form in ("pajek", "mtx", "csv") else None)
    found = {(frozenset((u, v)), w) for _, u, v, w in air.routes.to_numpy()}
    assert found == {(frozenset((u, v)), w) for u, v, w in graph.edges(data="weight")}


def test_archives_stop_at_the_limit_and_ask_which_file(files, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../old.csv", "from,to\n" + "A,B\n" * 9000)
        archive.writestr("new.csv", "from,to\nA,B\nB,C\n")
    with pytest.raises(ValueError, match=r"--sheets new\.csv"):
        read_network(tmp_path / "a.zip")
    assert read_network(tmp_path / "a.zip", sheets="new.csv").n_edges == 2
    monkeypatch.setitem(limits.MEGABYTES, "table", 0.01)
    with pytest.raises(ValueError, match="too large"):
        read_network(tmp_path / "a.zip")
    with pytest.raises(ValueError, match="cut short"):
        read_network(*files(x_gz=gzip.compress(b"from,to\nA,B\n")[:-9]))


@pytest.mark.parametrize("ending", ["shp", "gpkg", "zip"])
def test_gis_files_in_a_national_grid(tmp_path, ending):
    towns = pd.DataFrame({"lon": [-1.0, -0.5, 0.0], "lat": 52.0, "population": [3, 2, 1]})
    grid = pyproj.Transformer.from_crs(4326, 27700, always_xy=True)
    xy = np.column_stack(grid.transform(towns["lon"], towns["lat"]))
    lines = shapely.to_wkb(shapely.linestrings([xy[:2], xy[1:]]))
    (tmp_path / "in").mkdir()
    path = tmp_path / "in" / f"roads.{ending.replace('zip', 'shp')}"
    about = {"geometry_type": "LineString", "crs": "EPSG:27700"}
    pyogrio.raw.write(path, lines, [np.array([5, 7])], ["cars"], **about)
    if ending == "zip":
        path = shutil.make_archive(tmp_path / "roads", "zip", tmp_path / "in")
    roads = read_network(path, weight="cars")
    assert roads.cities["lon"].tolist() == pytest.approx([-1, -0.5, 0], abs=1e-5)
    assert (roads.edges.tolist(), roads.weights.tolist()) == ([[0, 1], [1, 2]], [5, 7])
    assert highways.from_roads(path, towns).edges.tolist() == [[0, 1], [1, 2]]


def line(*points):
    return {"type": "LineString", "coordinates": points}


def collection(*geometries):
    return {"type": "GeometryCollection", "geometries": geometries}


@pytest.mark.parametrize(
    ("document", "degrees"),
    [
        (line((1, 2, 3, 4), (2, 3, 4, 5)), [1, 1]),
        (collection(line((1, 2), (2, 2)), line((2.000001, 2), (3, 2))), [1, 1, 2]),
        (collection(line((1, 2), (3, 2)), line((2, 2), (2, 3))), [1, 1, 1, 3]),
        (
            collection(
                {"type": "MultiLineString", "coordinates": [[(1, 2), (2, 2)], [(5, 2), (6, 2)]]}
            ),
            [1] * 4,
        ),
        (
            {
                "type": "MultiLineString",
                "coordinates": [[(179, 2), (180, 2)], [(-180, 2), (-179, 2)]],
            },
            [1, 1],
        ),
    ],
)
def test_geojson_geometries(files, document, degrees):
    assert sorted(read_network(*files(g_json=json.dumps(document))).degrees) == degrees


def test_named_ends_are_not_overruled_by_position(files):
    features = [
        {"geometry": line((k, 0), (k + 1, 0)), "properties": {"sid": a, "tid": b}}
        for k, (a, b) in enumerate([(1, 2), (2, 9), (9, 3)])
    ]
    sites = "id,lon,lat\n1,0,0\n2,1,0\n3,3,0\n"
    paths = files(g_geojson=json.dumps({"features": features}), s_csv=sites)
    with pytest.warns(UserWarning, match="2 left out"):
        assert highways.read(*paths, source="sid", target="tid").edges.tolist() == [[0, 1]]


def test_graphml_of_graph_tool_with_defaults_for_all_and_mixed_directions(files):
    text = """<graphml><key id="p" for="node" attr.name="_pos" attr.type="vector_float"/>
    <key id="l" for="all" attr.name="line" attr.type="string"><default>red</default></key>
    <key id="w" for="edge" attr.name="weight" attr.type="double"/><graph edgedefault="undirected">
    <node id="a"><data key="p">0.5, 2.5</data></node><node id="b"/><node id="c"/>
    <edge source="a" target="b" directed="true"><data key="w">0x1.8p+1</data></edge>
    <edge source="b" target="c"><data key="l">blue</data></edge></graph></graphml>"""
    routes = airlines.read(*files(g_graphml=text)).routes.to_numpy().tolist()
    assert routes == [["blue", "b", "c", 1], ["red", "a", "b", 3]]


def test_gml_with_exponents_and_a_prefixed_system(files):
    text = """graph [ crs "<CRS>_EPSG:4326" node [ id 0 x -5e-05 y 50 population 2e+06 ]
    node [ id 1 x 1 y 50 population 7 ] edge [ source 0 target 1 ] ]"""
    cities = highways.read(*files(g_gml=text)).cities
    assert cities.loc[0, ["lon", "population"]].tolist() == [-5e-05, 2e6]


def test_pajek_projects_two_modes_and_drawings(files):
    text = (
        '*Partition kinds\n*Vertices 3\n1\n1\n2\n*Network n\n*Vertices 3 2\n1 "A" 0.1 0.2\n'
        '2 "B" 0.3 0.4\n3 "C" 0.5 0.6\n*Matrix\n1\n1\n*Permutation p\n*Vertices 3\n3\n2\n1\n'
        "*Cluster c\n1\n"
    )
    roads = highways.read(*files(g_paj=text), crs="EPSG:4326")
    assert (roads.cities["name"].tolist(), roads.located) == (["A", "B", "C"], False)
    assert roads.edges.tolist() == [[0, 2], [1, 2]]


def test_tntp_nodes_are_degrees_only_if_they_can_be_nothing_else(files):
    net = "<NUMBER OF LINKS> 1\n<END OF METADATA>\n~ a b ;\n1 2 9 ;\n"
    for nodes, located in (("1 -96.7 43.6 ;\n2 -96.8 43.5 ;", True), ("1 1.5 2 ;\n2 4 0 ;", False)):
        path, _ = files(t_net_tntp=net, t_node_tntp=f"Node X Y ;\n{nodes}\n")
        assert read_network(path).located == located
    with pytest.raises(ValueError, match="1 of its 2 links"):
        read_network(*files(t_net_tntp=net.replace("> 1", "> 2")))


def test_merged_cells_and_formulas_without_a_value(tmp_path):
    book = openpyxl.Workbook()
    for row in [("airline", "from", "to"), ("X", "A", "B"), (None, "B", "C"), (None, "C", "D")]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.save(tmp_path / "b.xlsx")
    assert airlines.read(tmp_path / "b.xlsx").routes["layer"].tolist() == ["X"] * 3
    book.active["A2"] = '=UPPER("x")'
    book.save(tmp_path / "b.xlsx")
    with pytest.raises(ValueError, match="A2 has no stored value"):
        airlines.read(tmp_path / "b.xlsx")


def test_open_document_workbook(tmp_path):
    ends = [np.array(names, dtype=object) for names in (["A", "007"], ["007", "7"])]
    pyogrio.raw.write(tmp_path / "b.ods", None, ends, ["from", "to"], driver="ODS")
    assert highways.read(tmp_path / "b.ods").cities["name"].tolist() == ["007", "7", "A"]


def test_packed_files_go_together_as_unpacked_ones_do(files, tmp_path, tmp_path_factory):
    world = "iata,lat,lon\n" + "".join(f"A{k},{k / 10},1\n" for k in range(300))
    routes, _ = files(routes_csv="airline,from,to\nX,A1,A2\n", airports_csv=world)
    packed = shutil.make_archive(tmp_path_factory.mktemp("zip") / "all", "zip", tmp_path)
    air = airlines.read(routes)
    assert air.n_airports == 2 and air == airlines.read(packed) == airlines.read(tmp_path)
    routes.with_suffix(".csv.gz").write_bytes(gzip.compress(routes.read_bytes()))
    assert airlines.read(routes.with_suffix(".csv.gz")) == air


def test_gtfs_named_in_capitals(files, tmp_path):
    paths = files(**{name.replace("_txt", "_TXT"): text for name, text in FEED.items()})
    assert read_network(tmp_path) == read_network(*paths)
    assert read_network(tmp_path).layers == ("Blue", "Red")
