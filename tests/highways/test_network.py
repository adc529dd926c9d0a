import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from lib.highways import MAX_CITIES, HighwayNetwork
from tests.oracles import highways as oracle


def cities(**changes):
    table = {"name": ["A", "B", "C"], "lon": [0, 1, 2], "lat": [0, 0, 1], "population": [3, 2, 1]}
    return pd.DataFrame({**table, **changes})


@pytest.mark.parametrize(
    ("table", "edges", "message"),
    [
        (cities(lat=[0, 151.2, 0]), [], r"row 1: latitude 151.2 .* swapped"),
        (cities(lon=[0, 0, 5e5]), [], r"row 2: longitude .* degrees"),
        (cities(lon=[0, None, 2]), [], r"row 1 \('B'\): lon or lat is missing"),
        (cities(lat=[0, "north", 2]), [], r"row 1: 'north'"),
        (cities(population=[1, 2, -3]), [], r"row 2: '-3' cannot be a population"),
        (cities().drop(columns="lat"), [], "needs one lon and one lat"),
        (cities(), [(0, 1), (1, 3)], "row 1: there is no city 3"),
        (cities(), [(0, -1)], "row 0: there is no city -1"),
        (cities(), [(0, 1.5)], "row 0: there is no city 1.5"),
        (cities(), [(0, 1), (2, 2)], "row 1: city 2 is linked to itself"),
        (cities(), [(0, 1), (1, 2), (1, 0)], "row 2: repeats row 0"),
        (cities(), [("A", "B")], "pairs of row positions"),
        (pd.DataFrame({"lon": np.zeros(MAX_CITIES + 1), "lat": 0}), [], "100,000 cities"),
    ],
)
def test_bad_input_names_the_row_and_the_cause(table, edges, message):
    with pytest.raises(ValueError, match=message):
        HighwayNetwork(table, edges)


def test_a_network_cannot_be_changed_from_outside():
    table, edges = cities(), np.array([(1, 0)])
    roads = HighwayNetwork(table, edges)
    table.loc[0, "lon"], edges[0, 0] = 99, 2
    handed_out = roads.cities
    handed_out.loc[0, "lon"] = 99
    with pytest.raises(ValueError, match="read-only"):
        roads.edges[0, 0] = 2
    with pytest.raises(AttributeError):
        roads.edges = edges
    assert roads == HighwayNetwork(cities(), [(0, 1)])


def test_round_trips_through_networkx_and_pickle():
    roads = oracle.scattered(30, 20, seed=1)
    assert HighwayNetwork.from_networkx(roads.to_networkx()) == roads
    assert roads.geometry.distance.max() == 1
    assert pickle.loads(pickle.dumps(roads)) == roads
    assert "distance" not in pickle.loads(pickle.dumps(roads)).geometry.__dict__


def test_opposite_edges_and_loops_are_accounted_for():
    graph = nx.MultiDiGraph([("a", "b"), ("b", "a"), ("b", "b")])
    nx.set_node_attributes(graph, {"a": {"lon": 0, "lat": 0}, "b": {"lon": 1, "lat": 0}})
    roads = HighwayNetwork.from_networkx(graph)
    assert list(roads.cities["name"]) == ["a", "b"]
    assert list(roads.accounting.values()) == [3, 1, 1, 1]


def test_lengths_cross_the_date_line_the_short_way():
    roads = oracle.network([179.5, -179.5], [0, 0], [(0, 1)])
    assert roads.lengths[0] == pytest.approx(111.195, abs=1e-3)


def test_a_map_draws_every_road_and_prints_names_as_text():
    roads = HighwayNetwork(cities(name=["$x^$", "B", "C"]), [(0, 1), (1, 2)])
    ax = roads.plot(labels=3)
    ax.figure.canvas.draw()
    assert len(ax.collections[-1].get_segments()) == 2
    assert r"\$x^\$" in [text.get_text() for text in ax.texts]


def test_among_keeps_the_named_cities_and_the_roads_between_them():
    roads = HighwayNetwork(cities(), [(0, 1), (1, 2), (0, 2)])
    assert roads.among(["C", "B"]) == HighwayNetwork(cities().iloc[1:], [(0, 1)])
    with pytest.raises(ValueError, match="no city called 'D'"):
        roads.among(["A", "D"])


def test_weights_follow_their_roads():
    cities = pd.DataFrame({"name": list("ABC"), "lon": [0.0, 1, 2], "lat": 0.0})
    roads = HighwayNetwork(cities, [(2, 1), (2, 0), (0, 1)], weights=[12, 2, 1])
    assert roads.weights.tolist() == [1, 2, 12]
    assert roads.among(["B", "C"]).weights.tolist() == [12]
    assert roads.with_edges(roads.edges).weights is None
    assert HighwayNetwork.from_networkx(roads.to_networkx()) == roads
    assert roads != roads.with_edges(roads.edges)
    both_ways = roads.to_networkx().to_directed()
    assert HighwayNetwork.from_networkx(both_ways).weights.tolist() == [2, 4, 24]
    with pytest.raises(ValueError, match="one number for each"):
        HighwayNetwork(cities, [(0, 1)], weights=[1, 2])
