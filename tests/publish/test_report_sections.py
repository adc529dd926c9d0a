"""The sections that both reports share, run without a notebook."""

import html
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from lib import airlines, flows, highways, inference
from lib.core.words import Noun
from lib.publish import page
from lib.publish.sections import Report, Travel, Trial, introduce, models, opening, outbreak
from lib.publish.sections.verdicts import answer, headline

ENGLAND = highways.load("england")


@pytest.fixture
def printed(monkeypatch):
    """Gives all that has been printed, with a map as its tag and a picture as its alt text."""
    shown = []
    monkeypatch.setattr(page, "display", lambda output: shown.append(output.data))
    monkeypatch.setattr(page, "embedded", lambda figure, *_: page.mpl.pyplot.close(figure) or "")
    monkeypatch.setattr(page, "_send_script", lambda cell: None)
    return lambda: html.unescape(re.sub(r'data-map="[^"]*"|</?strong>', "", "\n".join(shown)))


def towns(graph, placed=True, **columns):
    lon, lat = np.random.default_rng(0).random((2, len(graph))) if placed else (np.nan, np.nan)
    cities = pd.DataFrame({"name": [f"T{k}" for k in graph], "lon": lon, "lat": lat, **columns})
    return highways.HighwayNetwork(cities, list(graph.edges))


def lines(rows, places=None, **options):
    routes = pd.DataFrame(rows, columns=["layer", "source", "target"])
    return airlines.Multiplex.from_routes(routes, places, **options)


def whole(report):
    travel = Travel(report)
    introduce(report, travel)
    Trial(report).explain()
    for section in (travel.loads, travel.closures, travel.new_links):
        section()
    outbreak(report)
    report.about()


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("towns", ("town", "towns")),
        ("city", ("city", "cities")),
        ("bus stops", ("bus stop", "bus stops")),
        ("ferries", ("ferry", "ferries")),
        ("駅, 駅", ("駅", "駅")),
    ],
)
def test_a_users_word_has_both_forms(text, forms):
    assert Noun.of(text) == forms


@pytest.mark.parametrize(
    "text", ["<b>", "$x$", "a,b,c", "a,", "towns.csv", "*a*", "a\nb", "x" * 31]
)
def test_a_word_that_could_be_markup_is_refused(text):
    with pytest.raises(ValueError, match="cannot stand in a sentence"):
        Noun.of(text)


@pytest.mark.parametrize(
    ("network", "reading", "words"),
    [
        (ENGLAND, {}, "cities roads"),
        (ENGLAND, {"places": "towns.csv, as CSV"}, "towns roads"),
        (ENGLAND, {"source": "column 'from_station'"}, "stations links"),
        (ENGLAND, {"links": "kansas_city_metro.csv, as CSV"}, "stations links"),
        (towns(nx.path_graph(3)), {"links": "graph.graphml"}, "places links"),
        (towns(nx.path_graph(3)), {"links": "streets.csv"}, "places roads"),
        (lines([("X", "A", "B")]), {"source": "column 'origin_city'"}, "airports routes"),
        (lines([("Tube", "A", "B")], noun="places"), {}, "stations links"),
    ],
)
def test_the_words_are_those_of_the_users_files(network, reading, words):
    place, link, _ = Report(network, reading=reading).words
    assert f"{place.many} {link.many}" == words


def test_places_go_by_their_names_and_namesakes_are_told_apart():
    stops = pd.DataFrame({"name": ["Mill", "Mill", "Inn", None]}, ["1", "2", "3", "4"])
    buses = lines([("X", "1", "2"), ("X", "3", "4")], stops, noun="stations")
    assert list(Report(buses).names) == ["Mill (1)", "Mill (2)", "Inn", "station 4"]
    assert Report(airlines.load("us-2014")).names["ATL"] == "Atlanta (ATL)"


@pytest.mark.parametrize("placed", [True, False])
def test_the_opening_names_the_hub_and_the_link_that_strands_most(printed, placed):
    graph = nx.wheel_graph(6)  # T0 is joined to a ring, and a tail of two hangs from T3
    graph.add_edges_from([(3, 6), (6, 7)])
    report = Report(towns(graph, placed))
    introduce(report, Travel(report))
    assert re.search("hubs are T0, T3 and T[1245], with 5, 4 and 3 roads", printed())
    assert "cannot be bypassed is T3 – T6" in printed() and "2 would strand some" in printed()
    if not placed:  # all 28 pairs travel alike, and 2 x 6 of them need that road
        assert f"strand {12 / 28:.0%} of all trips" in printed()


def test_the_opening_gives_the_length_of_the_way_round(printed):
    cities = {"name": list("ABC"), "lon": [0, 1, 0.5], "lat": [0, 0, 1], "population": [9, 9, 0]}
    roads = highways.HighwayNetwork(pd.DataFrame(cities), [(0, 1), (0, 2), (1, 2)])
    report = Report(roads)
    introduce(report, Travel(report))
    further = roads.lengths.sum() - 2 * roads.lengths[0]
    assert f"is A – B: it carries 100% of all trips, which would go {further:.0f} km" in printed()
    assert "It has no hubs" in printed() and "No single road is vital" in printed()


def test_beyond_the_limit_of_moving_maps_the_map_is_still(printed, monkeypatch):
    monkeypatch.setattr(opening, "MOST_LINKS", ENGLAND.n_edges - 1)
    report = Report(ENGLAND)
    introduce(report, Travel(report))
    assert "<img" in printed() and "<network-map" not in printed()


def test_withheld_names_appear_nowhere(printed):
    air = airlines.load("us-2014")
    whole(Report(air, size="quick", withheld="Its terms forbid it."))
    assert not re.search(r"Atlanta|\bATL\b|\bDL\b|<network-map", printed())
    assert "**Market** (our own)" in printed()


PARTLY = pd.DataFrame({"lon": [0, 3, 5, np.nan], "lat": [0, 1, 4, np.nan]}, list("ABCD"))


@pytest.mark.parametrize(
    "network",
    [
        towns(nx.path_graph(2)),
        towns(nx.disjoint_union(nx.cycle_graph(4), nx.empty_graph(2))),
        towns(nx.complete_graph(6), population=[5, 0, np.nan, 1, 2, 3]),
        towns(nx.star_graph(5), placed=False, population=100),
        towns(nx.path_graph(6), lon=0.0, lat=0.0, name=["Same"] * 6),
        lines([("X", "A", "B")]),
        lines([("X", "A", "B"), ("X", "B", "C"), ("Y", "C", "D")], PARTLY),
        lines([("X", "A", "D"), ("Y", "C", "D")], PARTLY, noun="stations"),
        lines([("X", "A", "B"), ("Y", "B", "C")], PARTLY, noun="stations"),
    ],
    ids=repr,
)
def test_an_awkward_network_gets_every_section(printed, network):
    whole(Report(network, size="quick"))
    assert "This report ran at size" in printed()
    assert not re.search(r"\bnan\b|\binf\b|\de-\d|\b1 (cities|airports|routes|roads)", printed())


def test_without_populations_our_model_is_tried_and_comes_closest(printed):
    bare = highways.HighwayNetwork(ENGLAND.cities.drop(columns="population"), ENGLAND.edges)
    trial = Trial(Report(bare))
    trial.explain()
    assert list(trial.verdict.fits) == ["waxman", "gsf", "detour"]
    assert "Left out: GPN" in printed() and "**Detour comes closest.**" in printed()


@pytest.mark.parametrize("size", ["quick", "standard"])
def test_the_verdict_does_not_flip_with_the_seed(size):
    roads = highways.load("portugal")  # on which the test's own outcome does
    verdicts = [Trial(Report(roads, size=size, seed=seed)).verdict for seed in (1, 2, 3)]
    assert len({headline(verdict, size) for verdict in verdicts}) == 1
    for model in verdicts[0].fits:
        answers = {answer(verdict, model) for verdict in verdicts}
        assert "yes" not in answers or answers <= {"yes", "cannot tell"}


def test_a_lead_that_luck_explains_names_no_winner():
    twins = {name: inference.given(ENGLAND, "gpn", decay=k) for name, k in (("a", 40), ("b", 40.1))}
    for seed in range(4):
        verdict = inference.compare(ENGLAND, twins, replicas=40, seed=seed)
        assert headline(verdict, "standard") == "No one model is clearly the closest."


def test_a_network_that_is_too_large_gets_no_models_and_says_so(printed):
    trial = Trial(Report(airlines.angel(12_000, 20_000, 3, seed=1), size="quick"))
    trial.explain()
    assert trial.verdict is None and "too large for a report of size quick" in printed()


def test_many_roads_without_positions_get_a_whole_diagram(printed):
    report = Report(towns(nx.cycle_graph(opening.MOST_SKETCHED + 1), placed=False))
    introduce(report, Travel(report))
    assert "This diagram" in printed() and "<network-map" not in printed()


def test_a_city_too_large_for_trips_gets_its_betweenness(printed, monkeypatch):
    monkeypatch.setattr(flows, "MAX_PLACES", 10)
    monkeypatch.setattr(models, "_load", lambda network: 100)
    city = towns(nx.barbell_graph(5, 1), street_count=3)
    whole(Report(city))
    text = printed()
    assert "11 junctions and 22 streets" in text
    assert "Left out: trips.** Trips are worked out for up to 10 junctions" in text
    assert "One of size full would try them" in text
    # Of the 45 pairs of others, 25 lie on opposite sides of the middle junction.
    assert re.search(r"<th>T\d+</th>(\s*<td>0\.\d{5}</td>){2}\s*<td>55\.6</td>", text)


def test_shortest_ways_are_counted_on_large_roads_but_not_on_a_large_tangle():
    lon, lat = np.divmod(np.arange(150**2), 150)
    cities = pd.DataFrame({"lon": lon / 100, "lat": lat / 100})
    grid = np.array(nx.convert_node_labels_to_integers(nx.grid_2d_graph(150, 150)).edges)
    roads = highways.HighwayNetwork(cities, grid)
    tangle = roads.with_edges(np.random.default_rng(0).permutation(len(cities))[grid])
    assert Report(roads, size="quick").measurable is roads
    assert not Report(tangle, size="quick").measurable.located
    assert Report(tangle, size="full").measurable is tangle
