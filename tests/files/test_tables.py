"""Route tables: headings, messy forms, accounting and refusals."""

import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from lib import airlines, highways
from lib.files import limits
from lib.formats import read_network, write_table

MERGED = "merged as repeats or return legs"


def routes(air):
    return {(layer, *sorted(ends)) for layer, *ends in air.routes.to_numpy().tolist()}


@pytest.mark.parametrize(
    "header",
    [
        "airline,origin,destination",
        "Carrier,From,To",
        "LINE,NODE1,NODE2",
        "layer,u,v",
        "Airline Code,Source airport,Destination airport",
        "OP_UNIQUE_CARRIER,ORIGIN,DEST",
        "operator,station_a,station_b",
        "airline_iata,dep_iata,arr_iata",
        "line_id,from_stop_id,to_stop_id",
        "company,Departure Airport,Arrival Airport",
        "Empresa (sigla),Aeroporto de origem (sigla),Aeroporto de destino (sigla)",
        "# layer,src,dst",
        "layer,V1,V2",
        "LINE_ID,ZONE_FROM,ZONE_TO",
        "line,from_zone,to_zone",
    ],
)
def test_common_headings(files, header):
    air = airlines.read(*files(r_csv=f"{header}\nX,P,Q\nY,Q,R\n"))
    assert routes(air) == {("X", "P", "Q"), ("Y", "Q", "R")}


def test_codes_are_preferred_to_names_numbers_and_times(files):
    text = (
        "DEPARTURE,ARRIVAL,CARRIER,UNIQUE_CARRIER,ORIGIN_AIRPORT_ID,ORIGIN,ORIGIN_CITY_NAME,"
        'DEST_AIRPORT_ID,DEST,DEST_CITY_NAME\n9:00,11:00,PA,PA (1),1,JFK,"New York, NY",2,ORD,C\n'
    )
    assert routes(airlines.read(*files(t_csv=text))) == {("PA (1)", "JFK", "ORD")}


def test_identifiers_stay_text(files):
    air = airlines.read(*files(r_csv="airline,from,to\nNA,NAN,007\nNA,7,null\n1e3,7.0,True\n"))
    assert set(air.airports.index) == {"NAN", "007", "7", "null", "7.0", "True"}
    assert set(air.layers) == {"NA", "1e3"}


def test_every_row_is_accounted_for(files):
    text = (
        "airline,from,to,n\nX,A,B,1\nX,B,A,1\nX,A,B,2\nX,C,C,1\nX,,B,1\n,A,C,1\n,,,9\n\nY,A,B,1\n"
    )
    with pytest.warns(UserWarning, match="2 left out: an end is missing"):
        air = airlines.read(*files(r_csv=text))
    assert air.accounting == {
        "read": 8,
        "kept": 2,
        MERGED: 2,
        "left out: both ends the same": 1,
        "left out: an end is missing": 2,
        "left out: the layer is missing": 1,
    }


def test_unknown_headings_are_listed_with_the_flag_and_can_be_named(files):
    paths = files(r_csv="Dienstregeling\n\nmaatschappij;van;naar\nKL;AMS;LHR\nKL;AMS;CDG\n")
    with pytest.raises(ValueError, match=r"'maatschappij', 'van', 'naar'.*--source"):
        airlines.read(*paths)
    assert airlines.read(*paths, source="van", target="naar").layers == ("1",)
    assert airlines.read(*paths, source="Van", target="naar", layer="maatschappij").layers == (
        "KL",
    )
    with pytest.raises(ValueError, match="--layer 'airline' has no use"):
        airlines.read(*paths, source="van", target="naar", layer="airline")


def test_two_layer_columns_must_agree(files):
    agree = "carrier,airline,from,to\nBA,British,A,B\nAF,French,A,B\n"
    assert airlines.read(*files(r_csv=agree)).layers == ("AF", "BA")
    paths = files(r_csv=agree + "BA,French,A,C\n")
    with pytest.raises(ValueError, match="--layer"):
        airlines.read(*paths)
    assert airlines.read(*paths, layer="").n_layers == 1


def test_several_tables_without_a_layer_column_are_a_layer_each(files):
    air = airlines.read(*files(bus_csv="from,to\nA,B\n", tram_tsv="source\ttarget\nB\tA\n"))
    assert routes(air) == {("bus", "A", "B"), ("tram", "A", "B")}


def test_positions_in_the_route_table(files):
    text = "airline,origin,dest,origin_lat,origin_lon,dest_lat,dest_lon\nX,A,B,1,2,3,4\n"
    air = airlines.read(*files(r_csv=text + "X,B,C,3.01,4,5,6\n"))
    assert air.airports[["lon", "lat"]].to_numpy().tolist() == [[2, 1], [4, 3], [6, 5]]
    with pytest.raises(ValueError, match="two places are called 'B'"):
        airlines.read(*files(r_csv=text + "X,B,C,30,4,5,6\n"))


def test_a_directory_of_airports_gives_positions_but_no_nodes(files):
    rows = "".join(f"{k},K{k},Field {k},A{k},{k / 10},1\n" for k in range(300))
    path, _ = files(
        routes_csv="airline,from,to\nX,A1,A2\nX,A2,ZZZ\n",
        airports_csv="id,ident,name,iata_code,latitude_deg,longitude_deg\n" + rows,
    )
    air = airlines.read(path)
    assert air.airports["lat"].dropna().to_dict() == {"A1": 0.1, "A2": 0.2}
    assert (air.n_airports, airlines.read(path, unlinked="keep").n_airports) == (3, 301)


def test_other_encodings_are_asked_for(files):
    for encoding in ("latin-1", "utf-16"):
        paths = files(r_csv="from,to\nSão Paulo,Belém\n".encode(encoding))
        with pytest.raises(ValueError, match=r"not UTF-8.*--encoding"):
            airlines.read(*paths)
        assert "Belém" in airlines.read(*paths, encoding=encoding).airports.index


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("from,to,origin,destination\nA,B,C,D\n", "could be"),
        ("from,to,to\nA,B,C\n", "could be"),
        ("airline,from,to\nX,A,B\nX,Paris, Texas,B\n", "row 3: there are more cells"),
        ("airline,from,to\nX,A,B\nX,A,B,C,D,E\n", "row 3: there are more cells"),
        ("airline,from,to\nX,A,B\nX,A", "cut short"),
        ('airline,from,to\nX,A,B\nX,A,"B', "cut short"),
        ('airline,from,to\nX,A,"B\nX,A,C"\n', "several lines"),
        ("airline,from,to\nX,A,B\n" + "X,A,C\n" * 50_000 + "\0\0", "not UTF-8"),
        ("airline,from,to\n", "No row links"),
        ("airline,from,to\nX,A,A\n", "no routes"),
        ("0,2,1\n2,0,1\n1,1,0\n", "several ways"),
    ],
    ids=range(11),
)
def test_refusals(files, text, cause):
    with pytest.raises(ValueError, match=cause):
        airlines.read(*files(r_csv=text))


@pytest.mark.parametrize(
    "ending",
    ["csv", "xlsx", "dat", "edges", "txt", "mpx", "graphml", "gml", "net", "geojson", "zip"],
)
@pytest.mark.parametrize("content", [b"", b" \n\n", bytes(range(256)) * 9, b"{[<*#", b"[1]", b";"])
def test_empty_and_binary_files_get_one_line(files, ending, content):
    with pytest.raises(ValueError) as refusal:
        read_network(*files(**{f"x_{ending}": content}))
    assert "\n" not in str(refusal.value)


def test_limits(files, monkeypatch):
    paths = files(r_csv="from,to\n" + "".join(f"a{k},b\n" for k in range(20)))
    monkeypatch.setattr(limits, "ROWS", 20)
    assert airlines.read(*paths).n_routes == 20
    monkeypatch.setattr(limits, "ROWS", 19)
    with pytest.raises(ValueError, match="limit is 19 rows"):
        airlines.read(*paths)
    monkeypatch.setitem(limits.MEGABYTES, "table", 1e-5)
    with pytest.raises(ValueError, match="MB"):
        airlines.read(*paths)


def test_formulas_are_written_as_text(tmp_path):
    write_table(pd.DataFrame({"@a": ["+1", "ok"], "b": [-1.5, 2]}, ["=1+1", "-5"]), tmp_path / "t")
    assert (tmp_path / "t").read_text().split() == ["index,'@a,b", "'=1+1,'+1,-1.5", "-5,ok,2.0"]


CITIES = [
    ["name", "lat", "lon", "population"],
    ["São Paulo", -23.55, -46.633, 12_325_232],
    ["Lima, Peru", -12.046, -77.0, 9_751_717],
    ["NA", 0.5, -1.25, 950],
    ["007", 10.0, 20.125, 152_000],
]
ROADS = [["from", "to"], ["São Paulo", "Lima, Peru"], ["NA", "007"], ["007", "São Paulo"]]
CLEAN = highways.HighwayNetwork(
    pd.DataFrame(CITIES[1:], columns=CITIES[0]), [(0, 1), (2, 3), (3, 0)]
)

FORMS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "case": st.sampled_from([str.lower, str.upper, str.title]),
        "title": st.sampled_from(["", "Roads from Lima to the sea", "Table 1: cities, 2020"]),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "pad": st.sampled_from(["", " ", "\xa0"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    | dict.fromkeys(["bom", "commas", "thousands", "gaps", "margin", "reverse"], st.booleans())
)


def messy_rows(rows, form):
    def cell(value):
        if isinstance(value, str):
            return form["pad"] + value + form["pad"]
        text = f"{value:,}" if form["thousands"] else str(value)
        return text.translate(str.maketrans(",.", ".,")) if form["commas"] else text

    rows = [[cell(form["case"](h)) for h in rows[0]], *([cell(v) for v in r] for r in rows[1:])]
    rows = [[""] * form["margin"] + row[:: -1 if form["reverse"] else 1] for row in rows]
    if form["gaps"]:
        rows = [[], rows[0], rows[1], [], [""] * len(rows[0]), *rows[2:], []]
    return [[form["title"]], *rows] if form["title"] else rows


@settings(max_examples=80, deadline=None, derandomize=True, phases=[Phase.generate])
@given(FORMS)
def test_messy_text_gives_the_clean_network(tmp_path_factory, form):
    folder = tmp_path_factory.mktemp("messy")
    for name, rows in (("cities.csv", CITIES), ("roads.csv", ROADS)):
        text = io.StringIO()
        style = {"lineterminator": form["newline"], "quoting": form["quoting"]}
        csv.writer(text, delimiter=form["separator"], **style).writerows(messy_rows(rows, form))
        (folder / name).write_bytes(text.getvalue().encode("utf-8-sig" if form["bom"] else "utf-8"))
    roads = highways.read(folder / "cities.csv", folder / "roads.csv")
    assert roads == CLEAN
    assert roads.accounting["read"] == 3


@settings(max_examples=12, deadline=None, derandomize=True, phases=[Phase.generate])
@given(FORMS)
def test_messy_workbooks_give_the_clean_network(tmp_path_factory, form):
    book = openpyxl.Workbook()
    book.active.append(["Compiled in 2020"])
    for title, rows in (("Roads", ROADS), ("Towns", CITIES)):
        sheet = book.create_sheet(title)
        for row in messy_rows(rows, form):
            sheet.append(row)
    path = tmp_path_factory.mktemp("messy") / "plan.xlsx"
    book.save(path)
    assert read_network(path) == CLEAN


def test_workbook_numbers_and_sheets(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Tram")):
        sheet.append(["from", "to"])
        sheet.append([7, 7.0])
        sheet["A2"].number_format = "000"
        sheet["E2"] = "check this"
    book.save(tmp_path / "b.xlsx")
    assert airlines.read(tmp_path / "b.xlsx").layers == ("Sheet", "Tram")
    assert routes(airlines.read(tmp_path / "b.xlsx", sheets="Tram")) == {("1", "007", "7")}
    with pytest.raises(ValueError, match="no sheet 'Bus'"):
        airlines.read(tmp_path / "b.xlsx", sheets="Bus")


def test_stray_spellings_are_merged_unless_the_places_are_listed_apart(files):
    paths = files(r_csv="line,from,to\nRed,LHR,São Paulo\nred,lhr,A\nRed,LHR,Sa\u0303o\xa0Paulo\n")
    air = airlines.read(*paths)
    assert (air.layers, air.n_airports, air.n_routes) == (("Red",), 3, 2)
    assert any("'lhr'" in note for note in air.accounting)
    assert airlines.read(*paths, case="keep").n_airports == 5
    listed = files(p_csv="code,lat,lon\nLHR,1,2\nlhr,3,4\n")
    assert airlines.read(*paths, *listed).n_airports == 4


def test_stray_spellings_are_merged_in_a_table_that_carries_its_own_positions(files):
    header = "airline,from,to,from_lat,from_lon,to_lat,to_lon\n"
    rows = "Kea,LHR,A,51,0,1,1\nKEA,lhr,B,51,0,2,2\nKea,LHR,C,51,0,3,3\n"
    air = airlines.read(*files(r_csv=header + rows))
    assert (air.layers, sorted(air.airports.index)) == (("Kea",), ["A", "B", "C", "LHR"])


def test_layers_that_are_kept_apart_by_letter_case_are_noted(tmp_path):
    (tmp_path / "r.csv").write_text("airline,from,to\nKea,A,B\nKEA,A,C\n")
    (tmp_path / "r_airports.csv").write_text("code,lat,lon\nA,1,1\nB,2,2\nC,3,3\n")
    air = airlines.read(tmp_path / "r.csv")
    assert air.n_layers == 2
    assert any("--case merge" in note for note in air.accounting)


@pytest.mark.parametrize(("spare", "name"), [(0, "5000"), (0, "007"), (0, "7.0"), (12, "007")])
def test_numeric_names_past_600_000_rows(files, spare, name):
    rows = "".join(f"{k % 7},{k % 997},{1000 + k % 991}{',' * spare}\n" for k in range(610_000))
    text = f"layer,source,target{',x' * spare}\n{rows}0,{name},1000\n0,1000,7\n"
    air = airlines.read(*files(r_csv=text))
    assert (air.n_airports, air.accounting["read"]) == (997 + 991 + 1, 610_002)


def test_a_footnote_is_not_a_route(files):
    air = airlines.read(
        *files(r_csv="line,from,to\n#1,A,B\n\nSource: ONS, London, 2020\n# a, b, c")
    )
    assert routes(air) == {("#1", "A", "B")}
    assert air.accounting["note: comment lines, skipped"] == 2


def test_rows_that_a_stray_quotation_mark_swallows_are_counted(files):
    air = airlines.read(*files(r_csv='from,to,note\nA,B,"x\nB,C,y\nC,D,z"\nD,A,\n'))
    assert air.accounting["note: line breaks inside quoted cells"] == 2
