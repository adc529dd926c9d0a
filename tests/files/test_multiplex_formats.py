"""OpenFlights, lists of edges, muxViz and multinet."""

import pytest

from lib import airlines
from lib.formats import read_network

NODES = "nodeID nodeLabel nodeLong nodeLat\n1 Kings Cross 0.5 51\n2 Bank 1.5 52\n3 Unused 2.5 53\n"


def routes(air):
    return {(layer, *sorted(ends)) for layer, *ends in air.routes.to_numpy()[:, :3].tolist()}


def test_openflights(files):
    airport = '{0},"{1}, Intl","Town","Land",{2},"K{1}",{0}.5,-3.5,10,0,"U","Zone","airport","X"\n'
    path, _ = files(
        routes_dat="ID,\\N,NAN,1,BBB,2,,0,\nID,\\N,BBB,2,NAN,1,Y,0,737\nNA,7,BBB,2,C,\\N,,0,\n",
        airports_dat="".join(
            airport.format(*row) for row in [(1, "A", '"NAN"'), (2, "B", '"BBB"'), (3, "D", "\\N")]
        ),
    )
    air = read_network(path)
    assert routes(air) == {("ID", "BBB", "NAN"), ("NA", "BBB", "C")}
    assert air.n_airports == 3
    assert air.airports.loc["NAN", ["name", "lon", "lat"]].tolist() == ["A, Intl", -3.5, 1.5]


def test_edge_list_with_side_files(files):
    path, *_ = files(
        t_multiplex_edges="% a comment\n1 1 2 1\n2  2\t1 0.5 \n",
        t_nodes_txt=NODES,
        t_layers_txt="layerID layerLabel\n1 Tube (all lines)\n2 Bus\n3 Ferry\n",
    )
    air = airlines.read(path)
    assert routes(air) == {(layer, "Bank", "Kings Cross") for layer in ("Tube (all lines)", "Bus")}
    assert air.airports.loc["Unused"].to_dict() == {"lon": 2.5, "lat": 53}
    assert air.accounting["note: listed layers without a link"] == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2\n2 3\n", {("1", "1", "2"), ("1", "2", "3")}),
        ("1 2 0.5\n2 3 2\n", {("1", "1", "2"), ("1", "2", "3")}),
        ("1 2 {}\n2 3 {'weight': 2}\n", {("1", "1", "2"), ("1", "2", "3")}),
        ("n1 n2\nn2 n3\n", {("1", "n1", "n2"), ("1", "n2", "n3")}),
        ("a b 5\nb c 7\n", {("1", "a", "b"), ("1", "b", "c")}),
        ("red a b\nred b c\n", {("red", "a", "b"), ("red", "b", "c")}),
        ("a b red\nb c red\n", {("red", "a", "b"), ("red", "b", "c")}),
        ("AA JFK LAX 1\nAA JFK SFO 1\n", {("AA", "JFK", "LAX"), ("AA", "JFK", "SFO")}),
        ("1 1 2 1\n2 2 3 1\n2 3 1 1\n", {("1", "1", "2"), ("2", "2", "3"), ("2", "1", "3")}),
        ("1 7 2 7 1\n1 7 1 8 1\n", {("7", "1", "2")}),
        ("# Some graph\n# FromNodeId\tToNodeId\n1\t2\n", {("1", "1", "2")}),
    ],
)
def test_lists_without_a_header(files, text, expected):
    assert routes(airlines.read(*files(x_edges=text))) == expected


def test_three_whole_numbers_are_ambiguous(files):
    paths = files(x_edges="1 2 3\n1 3 4\n")
    with pytest.raises(ValueError, match="--columns"):
        airlines.read(*paths)
    assert routes(airlines.read(*paths, columns="layer,source,target")) == {
        ("1", "2", "3"),
        ("1", "3", "4"),
    }


def test_muxviz_with_a_file_for_each_layer(files):
    path, *_ = files(
        config_txt="data/x/a.edges;Red line;data/x/l.txt\nC:\\mux\\b.edges;Blue;data/x/l.txt\n",
        a_edges="1 2 3\n",
        b_edges="2 1\n",
        l_txt="nodeID nodeLabel nodeX nodeY\n1 P 0.1 0.2\n2 Q 0.3 0.4\n3 R 0 0\n",
    )
    air = read_network(path)
    assert routes(air) == {("Red line", "P", "Q"), ("Blue", "P", "Q")}
    assert (air.n_airports, air.located) == (3, False)


def test_muxviz_with_one_extended_list(files):
    path, *_ = files(
        config_txt="all.edges;names.txt;where.txt\n",
        all_edges="1 1 2 1 1\n1 1 1 2 1\n2 2 3 2 1\n",
        names_txt="layerID layerLabel\n1 Red\n2 Blue\n",
        where_txt=NODES,
    )
    air = airlines.read(path)
    assert routes(air) == {("Red", "Bank", "Kings Cross"), ("Blue", "Bank", "Unused")}
    assert air.accounting["left out: a link between layers"] == 1


def test_multinet(files):
    text = (
        "-- a comment\n#TYPE multiplex\n#LAYERS\nwork,DIRECTED\n#ACTOR ATTRIBUTES\nlat, NUMERIC\n"
        "lon,NUMERIC\n#ACTORS\nNA,1,2\nlone,3,4\n\n#EDGES\nNA, 007,work,5\n007,NA,work,2\n"
    )
    air = airlines.read(*files(a_mpx=text))
    assert routes(air) == {("work", "007", "NA")}
    assert air.airports.loc["lone"].to_dict() == {"lon": 4, "lat": 3}
    assert routes(airlines.read(*files(b_mpx="a,b,x\n"))) == {("x", "a", "b")}
    air = airlines.read(*files(c_mpx="#TYPE\nmultilayer\n#EDGES\na,x,b,x\na,x,a,y\n"))
    assert routes(air) == {("x", "a", "b")}
    with pytest.raises(ValueError, match="cut short"):
        airlines.read(*files(d_mpx="#EDGES\na,b,x\na,c"))
