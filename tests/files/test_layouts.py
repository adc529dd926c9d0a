"""One small network in the layouts that people publish: read rightly, or refused with a cure."""

import re
from itertools import pairwise

import pytest

from lib import airlines, highways
from lib.formats import read_network

CHAIN = {("Ash", "Birch"), ("Birch", "Cedar"), ("Cedar", "Dale")}
LINKS = "from,to\nAsh,Birch\nBirch,Cedar\nCedar,Dale\n"
SPOTS = [("Ash", -1.5, 50.5), ("Birch", -1.25, 50.75), ("Cedar", -1.0, 51.25), ("Dale", 0.5, 51.5)]


def links(head, row, first=1):
    """A table of the three links, from a template for a row."""
    rows = [
        row.format(k=k, i=k + first, j=k + first + 1, a=a, b=b, x=x, y=y, X=X, Y=Y)
        for k, ((a, x, y), (b, X, Y)) in enumerate(pairwise(SPOTS))
    ]
    return "\n".join([head] * bool(head) + rows) + "\n"


def places(head, row, first=1):
    rows = [row.format(k=k, i=k + first, a=a, x=x, y=y) for k, (a, x, y) in enumerate(SPOTS)]
    return "\n".join([head] * bool(head) + rows) + "\n"


def pairs(network):
    table = network.places
    names = table.get("name", table.index).tolist()
    return {tuple(sorted(names[k] for k in pair)) for pair in network.pairs()[0]}


def positions(network):
    return sorted(map(tuple, network.places[["lon", "lat"]].to_numpy().round(6).tolist()))


def cures(refusal):
    """The keywords that a message offers."""
    offers = re.findall(r"\(in Python, (.*?\")\)", str(refusal.value))
    return [dict(re.findall(r'(\w+)="([^"]*)"', offer)) for offer in offers]


NUMBERED = places("id,name,lon,lat", "{i},{a},{x},{y}")
LOCATED = {
    "tube": (
        links('"station1","station2","line","time"', "{i},{j},1,2"),
        places(
            '"id","latitude","longitude","name","display_name","zone"', '{i},{y},{x},"{a}",NULL,1'
        ),
    ),
    "grid": (
        links(
            "line_id,bus0,bus1,voltage,geometry", "{k},{i},{j},380,'LINESTRING({x} {y},{X} {Y})'"
        ),
        places("bus_id,station_id,name,geometry", "{i},7,{a},POINT({x} {y})"),
    ),
    "hashes": (
        links("l_id#v_id_1#v_id_2#voltage#wkt", "{k}#{i}#{j}#1;2#SRID=4326;LINESTRING(1 5,2 5)"),
        places("v_id#lon#lat#typ#name#source", "{i}#{x}#{y}#plant#{a}#coal"),
    ),
    "stop numbers": (
        links("from_stop_I;to_stop_I;d;n_vehicles;route_I_counts", "{i};{j};5;9;1:2,3:4"),
        places("stop_I;lat;lon;name", "{i};{y};{x};{a}"),
    ),
    "federal": (links("FRAARCID,FRFRANODE,TOFRANODE,MILES", "{k},{i},{j},0.5"), NUMBERED),
    "power flow": (links("fbus\ttbus\tr\tx", "{i}\t{j}\t0.1\t0.2"), NUMBERED),
    "floats": (links("source,target", "{i},{j}.0"), NUMBERED),
    "Gephi": (
        links("Source,Target,Type,Id,Label,Weight", "{i},{j},Directed,{k},,1"),
        places("Id,Label,Latitude,Longitude", "{i},{a},{y},{x}"),
    ),
    "headers as comments": (
        links("# source, target", "{i},{j}", 0),
        places("# index, name, lon, lat, Municipality", "{k},{a},{x},{y},Elm"),
    ),
    "in a town": (LINKS, places("Name,Municipality,lon,lat", "{a},Elm,{x},{y}")),
    "pandas' index": (links(",u,v", "{k},{a},{b}"), places(",lng,lat", "{a},{x},{y}")),
    "R": (
        links('"from" "to"', '"{i}" "{a}" "{b}"'),
        places('"","name","lon","lat"', '"{i}","{a}",{x},{y}'),
    ),
    "DST and Source": (LINKS, places("Name,Latitude,Longitude,DST,Source", "{a},{y},{x},E,Survey")),
    "dates of places": (LINKS, places("name,from,to,lat,lon", "{a},1990-01-01,2001-01-01,{y},{x}")),
    "once for each line": (LINKS, places("station,line,lat,lon", "{a},1,{y},{x}\n{a},2,{y},{x}")),
    "minutes": (
        LINKS,
        "name,lat_deg,lat_min,lon_deg,lon_min\nAsh,50,30,-1,30\nBirch,50,45,-1,15\n"
        "Cedar,51,15,-1,0\nDale,51,30,0,30\n",
    ),
    "hemispheres": (
        LINKS,
        "name,lat,NS,lon,EW\nAsh,50.5,N,1.5,W\nBirch,50.75,N,1.25,W\nCedar,51.25,N,1,W\n"
        "Dale,51.5,N,0.5,E\n",
    ),
    "own positions": (links("from,to,lat1,lon1,lat2,lon2", "{a},{b},{y},{x},{Y},{X}"),),
    "drawn": (links("from,to,wkt", '{a},{b},"LINESTRING ({x} {y}, {X} {Y})"'),),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", LOCATED)
def test_links_with_places(files, name):
    paths = files(**dict(zip(["a_csv", "b_csv"], LOCATED[name], strict=False)))
    for read in (highways.read, airlines.read, read_network):
        network = read(*paths)
        assert (pairs(network), positions(network)) == (CHAIN, [spot[1:] for spot in SPOTS])


ALONE = {
    "matrix": ",Ash,Birch,Cedar,Dale\nAsh,0,1,0,0\nBirch,1,0,1,0\nCedar,0,1,0,1\nDale,0,0,1,0\n",
    "half a matrix": "city;Dale;Ash;Birch;Cedar\nAsh;;;2,5;\nBirch;;;;7\nCedar;4;;;\nDale;;;;\n",
    "NetworkX": links("", "{a} {b} {{'km': 3.5, 'lanes': 2}}"),
    "next": links("station,next_station,km", "{a},{b},1.5"),
    "lettered": links("Line,Direction,Station from (A),Station to (B)", "Red,Up,{a},{b}"),
    "twice": links("u,v,from,to", "{a},{b},{b},{a}"),
    "GML as text": "Creator me\ngraph\n[\n"
    + places("", 'node [ id {k} label "{a}" In-Degree 1 ]')
    + links("", "edge [ source {i} target {j} ]", 0)
    + "]",
    "JSON": '{"nodes": [' + places("", '{{"id": "{a}"}},')[:-2] + '], "links": ['
    + links("", '{{"source": "{a}", "target": "{b}"}},')[:-2] + "]}",
    "measurements after the names": links("", "{a} {b} 15 45 R_1"),
    "rows of JSON": "[" + links("", '{{"from": "{a}", "to": "{b}"}},')[:-2] + "]",
    "backslashes": links('"Source";"Target";"Note"', '"{a}";"{b}";"the \\"old\\"; road"'),
}  # fmt: skip


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ALONE)
def test_links_alone(files, name):
    assert pairs(read_network(*files(x_txt=ALONE[name]))) == CHAIN


BY_NUMBER = {
    "Matrix Market": links("%%MatrixMarket matrix coordinate pattern symmetric\n4 4 3", "{j} {i}"),
    "one percent": links("%MatrixMarket matrix coordinate real general\n% a\n4 4 3", "{j} {i} 2.5"),
    "bare matrix": "0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n",
    "TNTP": links(
        "<NUMBER OF LINKS> 3\n<ORIGINAL HEADER>~ \tInit node \tTerm node \t;\n<END OF METADATA>\n\n"
        "~\tinit_node\tterm_node\tcapacity\t;",
        "\t{i}\t{j}\t900\t;",
    ),
    "sizes first": "4 6\n" + links("", "{i} {j}\n{j} {i}"),
    "numbered edges": "0 1 2 0.5\n1 2 3 0.5\n2 3 4 0.5\n3 4 3 0.5\n4 3 2 0.5\n5 2 1 0.5\n",
    "KONECT": links("% sym unweighted\n% 3 4 4", "{i}\t{j} "),
}  # fmt: skip


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", BY_NUMBER)
def test_links_by_number(files, name):
    roads = read_network(*files(x_txt=BY_NUMBER[name]))
    assert (pairs(roads), roads.n_cities) == ({("1", "2"), ("2", "3"), ("3", "4")}, 4)


CURED = {
    "unknown words": [links("km,van,naar", "1.5,{a},{b}")],
    "dates": [links("from,to,dep_name,arr_name", "2020-01-0{i},2020-01-0{j},{a},{b}")],
    "a source of data": [links("airline,airport,destination,source", "X,{a},{b},OAG")],
    "NULL": [LINKS + "Dale,NULL\n"],
    "row numbers": [links("from,to", "{i},{j}"), places("name,lon,lat", "{a},{x},{y}")],
    "counted from 1": [links("from,to", "{i},{j}"), places(",name,lon,lat", "{k},{a},{x},{y}")],
    "another column": [LINKS, places("id,lon,lat,who", "k{k},{x},{y},{a}")],
    "stops in order": [places("station,line,km,lat,lon", "{a},1,{k},{y},{x}")],
    "timetable": [places("train,seq,station,source,destination", "1,{k},{a},Ash,Dale")],
    "no header": [links("", "{a} {b} R_1 15 x")],
    "ends in later columns": [links("", "R{k} main {a} {b} 1.5")],
    "places without a header": [LINKS, places("", "{a} {y} {x}")],
    "two layers": [links("carrier,airline,from,to", "X,{k},{a},{b}")],
    "two populations": [LINKS, places("name,pop2010,pop2020", "{a},1,2")],
    "encoding": [(LINKS + "# é\n").encode("cp1252")],
}


@pytest.mark.filterwarnings("ignore:Of 4 rows")
@pytest.mark.parametrize("name", CURED)
def test_the_first_cure_that_a_refusal_offers_works(files, name):
    paths = files(**dict(zip(["a_csv", "b_csv"], CURED[name], strict=False)))
    with pytest.raises(ValueError) as refusal:
        read_network(*paths)
    assert pairs(read_network(*paths, **cures(refusal)[0])) == CHAIN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (links("from,to,dep_airport,arr_airport", "2020-01-0{i},2020-01-0{j},{a},{b}"), "could be"),
        (links("from,to", "{x},{X}"), "numbers with decimals"),
        (links("start,end", "0{i}:00,0{j}:00"), "dates or times"),
        (links("from,to", "{a} (1,2)"), "pieces of other text"),
        ("from,to\nA,E\nB,F\nC,G\nD,H\n", "no name in 'from' is also in 'to'"),
        (links("stop1,stop2,stop3", "{a},{b},Elm"), "no links"),
        (",A,B,C\nA,0,5,7\nB,5,0,3\nC,7,3,0\n", "table of distances"),
        ("1 2 10 5\n1 3 12 6\n2 3 7 4\n", "several ways"),
        ("1 2 3 4\n2 1\n3 1 4\n4 1 3\n", "several ways"),
        (links("", "{a} {b} 15 45 R_1,_2"), "--separator space"),
        ("4 3\n" + places("", "{i} {a}") + "9 St Elm Park\n" + links("", "{i} {j} 5"), "in length"),
        ("TMG 1.0 simple\n4 3\n" + places("", "{a} {y} {x}") + links("", "{i} {j} R1"), "TMG"),
        (links("c a comment\np sp 4 3", "a {i} {j} 803"), "DIMACS"),
        ("function mpc = case4\nmpc.branch = [\n" + links("", "{i} {j} 0.1;"), "MATPOWER"),
        ('<network><nodes><node id="1"/></nodes></network>', "Export GraphML"),
        ('{"a": 1}', "is JSON, but has no list of links"),
    ],
    ids=range(16),
)
def test_what_cannot_be_a_network_is_refused(files, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_network(*files(x_csv=text))


@pytest.mark.parametrize(
    "option",
    [{name: "nope"} for name in ("weight", "id", "label", "population", "sheets", "along", "order")]
    + [{"columns": "a,b"}, {"place_columns": "a,b"}, {"crs": "EPSG:4326"}, {"numbered": 1}]
    + [{"lon": "x", "lat": "y"}, {"flights": "all"}, {"codeshares": "drop"}, {"source": "nope"}],
    ids=str,
)
def test_an_option_that_finds_no_use_is_an_error(files, option):
    with pytest.raises(ValueError, match="has no use"):
        read_network(*files(x_csv=LINKS), **option)


def test_options_differ_between_the_links_and_the_places(files):
    paths = files(a_txt=links("", "{a};{b};5"), b_txt=places("", "{a} {y} {x}").encode("utf-16"))
    roads = highways.read(
        *paths,
        columns="source,target,-",
        place_columns="name,lat,lon",
        place_separator="space",
        place_encoding="utf-16",
    )
    assert (pairs(roads), positions(roads)) == (CHAIN, [spot[1:] for spot in SPOTS])


def test_one_position_in_a_row_of_links_is_that_of_its_source(files):
    paths = files(m_csv=links("from,to,lat,lon", "{a},{b},{y},{x}") + "Dale,Cedar,51.5,0.5\n")
    assert positions(highways.read(*paths, lon="lon", lat="lat")) == [s[1:] for s in SPOTS]


def test_links_known_only_by_where_they_run(files):
    text = links("id,geometry", '{k},"LINESTRING ({x} {y}, {X} {Y})"')
    roads = highways.read(*files(m_csv=text))
    assert (roads.n_edges, positions(roads)) == (3, [spot[1:] for spot in SPOTS])
    with pytest.raises(ValueError, match="Name a link's ends"):
        highways.read(*files(m_csv=links("lon1,lat1,lon2,lat2", "{x},{y},{X},{Y}")))


@pytest.mark.parametrize(
    "side",
    [b"\xff\xfe\0", "name,lat,lon\nAsh,1,2\nAsh,50,2\nBirch,3,4\n", "x\n"],
)
def test_a_file_that_lies_nearby_never_stops_a_reading(files, side):
    with pytest.warns(UserWarning, match=r"roads_cities\.csv was not used"):
        roads = highways.read(files(roads_csv=LINKS, roads_cities_csv=side)[0])
    assert (pairs(roads), roads.located) == (CHAIN, False)


@pytest.mark.filterwarnings("error")
def test_a_matrix_that_lies_nearby_is_passed_over(files):
    path, _ = files(airport_pairs_csv=LINKS, airport_pairs_matrix_csv=ALONE["matrix"])
    assert airlines.read(path).n_routes == 3


def test_errors_of_a_spreadsheet_are_missing_values(files):
    with pytest.warns(UserWarning, match="2 left out: an end is missing"):
        assert pairs(read_network(*files(x_csv=LINKS + "Ash,#REF!\n#VALUE!,Dale\n"))) == CHAIN


def test_a_column_that_names_each_link_is_no_layer(files):
    text = "line_id,from,to\n" + "".join(f"{k},n{k},n{k + 1}\n" for k in range(9))
    assert isinstance(read_network(*files(x_csv=text)), highways.HighwayNetwork)


@pytest.mark.parametrize("row", ["{i},{j},AC,Grid {k}", "{i},{j},,Grid {k}"])
def test_a_power_grid_is_no_multiplex(files, row):
    roads = read_network(*files(x_csv=links("bus0,bus1,carrier,note", row)))
    assert (roads.n_cities, roads.n_edges) == (4, 3)


def test_varied_whole_numbers_after_the_ends_are_weights(files):
    paths = files(x_txt="".join(f"{k} {k + 1} {100 * k}\n" for k in range(20)))
    assert airlines.read(*paths, weight="weight").weights.sum() == 19_000


def test_nothing_is_an_airport_without_evidence(files):
    nouns = {"line,from,to": "places", "line,from_station,to_station": "stations"}
    for head, noun in (nouns | {"airline,from,to": "airports"}).items():
        (path,) = files(x_csv=links(head, "{k},{a},{b}"))
        network = read_network(path)
        assert network.noun == noun in repr(network)
        for ending in (".graphml", ".csv"):
            network.write(path.with_name(f"{noun[0]}{ending}"))
            assert read_network(path.with_name(f"{noun[0]}{ending}")).noun == noun


def test_a_network_says_how_it_was_read(files):
    path, _ = files(roads_csv=links("u;v;cars", "{i};{j};5"), nodes_csv=NUMBERED)
    assert highways.read(path, weight="cars").reading == {
        "links": "roads.csv, as a table separated by ';'",
        "source": "column 'u'",
        "target": "column 'v'",
        "weight": "column 'cars'",
        "places": "nodes.csv, as a table separated by ','",
        "lon": "column 'lon'",
        "lat": "column 'lat'",
        "label": "column 'name'",
        "id": "column 'id'",
        "first links": "Ash – Birch; Birch – Cedar; Cedar – Dale",
    }


def test_weights(files):
    (path,) = files(x_csv='from,to,pax\nA,B,"1,200"\nB,A,34\nB,C,\nC,D,5\n')
    assert highways.read(path).weights is None
    assert highways.read(path, weight="pax").weights.tolist() == [1234, 0, 5]
    assert airlines.read(path, weight="pax").routes["weight"].tolist() == [1234, 0, 5]
    (path,) = files(x_csv="from,to,weight\nA,B,1.234\nB,C,2\n")
    assert airlines.read(path).weights.tolist() == [1.234, 2]
    assert airlines.read(path, weight="").weights is None
    (path,) = files(x_txt="1 2 0.125\n2 3 2\n")
    assert airlines.read(path).weights is None
    assert airlines.read(path, weight="weight").weights.tolist() == [0.125, 2]
    (path,) = files(x_csv="from,to,weight\nA,B,heavy\n")
    assert airlines.read(path).weights is None
    with pytest.raises(ValueError, match="row 2: cannot read 'heavy'"):
        airlines.read(path, weight="weight")


def test_a_position_far_from_all_the_rest(files):
    england = highways.load("england")
    cities = england.cities.rename_axis("id")
    text = "from,to\n" + "".join(f"{a},{b}\n" for a, b in england.edges)
    name = cities["name"][5]
    cities.loc[5, ["lon", "lat"]] = 0
    with pytest.warns(UserWarning, match=name):
        roads = highways.read(*files(c_csv=cities.to_csv(), r_csv=text))
    assert roads.n_edges == england.n_edges - england.degrees[5]
    cities.loc[5, ["lon", "lat"]] = england.cities.loc[5, ["lat", "lon"]].tolist()
    paths = files(c_csv=cities.to_csv(), r_csv=text)
    with pytest.raises(ValueError, match=f"'{name}' would lie far"):
        highways.read(*paths)
    assert highways.read(*paths, far="keep").n_edges == england.n_edges
    with pytest.warns(UserWarning, match=name):
        assert highways.read(*paths, far="drop").n_edges == roads.n_edges


def test_thousands_in_projected_coordinates(files):
    text = 'name,easting,northing\nLondon,"530,000","180,000"\nOxford,"451,000","206,000"\n'
    roads = highways.read(*files(c_csv=text, r_csv="from,to\nLondon,Oxford\n"), crs="EPSG:27700")
    assert roads.cities.loc[0, ["lon", "lat"]].tolist() == pytest.approx([-0.13, 51.50], abs=0.01)


def test_too_few_positions(files):
    paths = files(c_csv="name,lat,lon\nAsh,1,2\nBirch,,\nCedar,,\nDale,,\n", r_csv=LINKS)
    with pytest.raises(ValueError, match="no position") as refusal:
        highways.read(*paths)
    assert pairs(highways.read(*paths, **cures(refusal)[0])) == CHAIN


@pytest.mark.parametrize(
    "text",
    [
        "origin,destination\nASHF,BIR\nBIR,CED\n",
        "bus0,bus1,carrier\nASH1,BIR1,AC\nBIR1,CED1,AC\n",
        "bus0,bus1,carrier\nASH,BIR,AC\nBIR,CED,AC\n",
    ],
)
def test_short_codes_are_no_evidence_of_airports(files, text):
    assert isinstance(read_network(*files(x_csv=text)), highways.HighwayNetwork)


def test_na_among_codes_of_two_letters_is_a_place(files):
    assert read_network(*files(x_csv="from,to\nMA,NA\nNA,BE\n")).n_edges == 2


def test_row_numbers_are_not_offered_as_ends(files):
    paths = files(x_csv="k,p,q\n1,1,2\n2,1,3\n3,2,4\n4,3,4\n")
    with pytest.raises(ValueError) as refusal:
        read_network(*paths)
    assert cures(refusal)[0] == {"source": "p", "target": "q"}


def test_an_unusual_separator_is_offered(files):
    paths = files(x_txt=links("", "{a}:{b}:1.5") + "Ash:Birch:1.5\n")
    with pytest.raises(ValueError) as refusal:
        read_network(*paths)
    assert pairs(read_network(*paths, **cures(refusal)[0])) == CHAIN


def test_x_and_y_that_lie_on_land_only_the_other_way_round(files):
    right = [spot[1:] for spot in SPOTS]
    paths = files(a_csv=LINKS, b_csv=places("name,x,y", "{a},{x},{y}"))
    assert positions(highways.read(*paths, crs="EPSG:4326")) == right
    paths = files(a_csv=LINKS, b_csv=places("name,x,y", "{a},{y},{x}"))
    with pytest.raises(ValueError, match="in the sea") as refusal:
        highways.read(*paths, crs="EPSG:4326")
    assert positions(highways.read(*paths, crs="EPSG:4326", **cures(refusal)[0])) == right
