import re

import networkx as nx
import pytest
import shapely

from lib import maps
from lib.core.locations import BOOK
from lib.highways.datasets import SHIPPED, available, catalog, load


def by_name(country, source="natural-earth"):
    network = load(country, source=source)
    return nx.Graph(network.cities["name"].to_numpy()[network.edges].tolist())


@pytest.mark.parametrize("source", ["natural-earth", "openstreetmap"])
def test_the_papers_city_counts(source):
    names = ["brazil", "united-states", "england"]
    assert [load(name, source=source).n_cities for name in names] == [487, 244, 136]


@pytest.mark.parametrize(("source", "name"), [(s, n) for s in SHIPPED for n in available(s)])
def test_every_network_is_whole_and_at_home(source, name):
    network = load(name, source=source)
    cities, accounting = network.cities, network.accounting
    assert network.name == name
    assert nx.is_connected(network.to_networkx())
    assert network.n_cities < network.n_edges < 3 * network.n_cities
    assert accounting["kept"] == network.n_cities >= (57 if source == "random-lines" else 60)
    assert sum(accounting.values()) == 2 * accounting["read"]
    sites = shapely.points(cities["lon"], cities["lat"])
    assert shapely.dwithin(maps.outlines()[name], sites, 0.25).mean() > 0.98


def test_the_catalog_lists_what_is_shipped():
    table = catalog()
    assert sorted(table.index) == available()
    assert len(table) >= 30
    assert table["continent"].nunique() == 6
    design = table.index[table["split"] == "design"]
    assert {"brazil", "united-states", "england", "poland"} <= set(design)
    assert 3 * len(design) == len(table)
    for source in SHIPPED:
        assert sorted(table.index[table[source]]) == available(source)
    assert table[["openstreetmap", "random-lines"]].all(axis=None)
    assert table["railways"].sum() >= 15
    assert catalog(dropped=True)["reason"].notna().all()


@pytest.mark.parametrize(
    ("country", "first", "second"),
    [
        ("england", "London", "Slough"),  # M4
        ("england", "Leeds", "Bradford"),
        ("england", "Bristol", "Bath"),
        ("england", "Derby", "Nottingham"),
        ("united-states", "Dallas", "Fort Worth"),  # I-30
        ("united-states", "Phoenix", "Tucson"),  # I-10
        ("united-states", "San Antonio", "Laredo"),  # I-35
        ("united-states", "Louisville", "Bowling Green"),  # I-65
        ("united-states", "Albuquerque", "Amarillo"),  # I-40
        ("brazil", "Manaus", "Boa Vista"),  # BR-174
    ],
)
def test_well_known_roads_are_there(country, first, second):
    assert nx.shortest_path_length(by_name(country), first, second) <= 1 + (country == "brazil")


@pytest.mark.parametrize(
    ("country", "first", "second"),
    [
        ("united-states", "Milwaukee", "Grand Rapids"),  # Lake Michigan
        ("united-states", "Detroit", "Buffalo"),  # the short way is through Canada
        ("united-states", "Phoenix", "Las Vegas"),  # no Interstate
        ("brazil", "Manaus", "Belém"),  # by river only
        ("england", "Southend-on-Sea", "Gillingham"),  # the Thames estuary
    ],
)
def test_well_known_gaps_are_left(country, first, second):
    assert nx.shortest_path_length(by_name(country), first, second) > 1


@pytest.mark.parametrize(
    ("source", "first", "second"),
    [
        ("openstreetmap", "Manchester", "Bolton"),  # M61
        ("openstreetmap", "Birmingham", "Dudley"),
        ("railways", "Leeds", "York"),
        ("railways", "Bristol", "Bath"),
    ],
)
def test_the_other_sources_have_englands_plain_links(source, first, second):
    assert by_name("england", source).has_edge(first, second)


def test_places_without_a_road_to_the_rest_are_left_out():
    assert {"Honolulu", "Anchorage"}.isdisjoint(by_name("united-states"))
    assert "Macapá" not in by_name("brazil")
    assert "Hobart" not in by_name("australia")


def test_interstates_are_fewer_than_all_roads():
    assert load("united-states").n_edges < 0.7 * load("united-states", source="all-roads").n_edges


def test_unknown_names_list_the_choices():
    with pytest.raises(ValueError, match=r"'atlantis'.*brazil"):
        load("atlantis")
    with pytest.raises(ValueError, match="Use one of united-states;"):
        load("brazil", source="all-roads")
    with pytest.raises(ValueError, match="openstreetmap"):
        load("brazil", source="osm")


def test_every_country_has_its_section_in_the_atlas():
    text = (BOOK / "beyond" / "countries.md").read_text("utf-8")
    sections = re.findall(r'(?s)\n### (.*?)\n.*?present\("(.*?)"\)', text)
    assert {name: title for title, name in sections} == catalog()["title"].to_dict()
