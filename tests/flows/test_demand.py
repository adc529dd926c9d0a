import time

import numpy as np
import pandas as pd
import pytest

from lib import airlines, flows, highways
from tests.flows.networks import on_the_equator, some_airlines, some_roads, some_trips
from tests.oracles.flows import crow

ROADS = some_roads("country", 50)
TAKE_DEMAND = [
    flows.loads,
    flows.critical_links,
    flows.impact,
    lambda network, **given: flows.best_new_links(network, 2, **given),
]
EVERY = [*TAKE_DEMAND, flows.gravity, flows.radiation, flows.accessibility, flows.distances]


@pytest.mark.parametrize("power", [0, 1, 2.5])
def test_gravity_is_its_formula(power):
    people = ROADS.cities["population"].to_numpy()
    expected = np.outer(people, people) / crow(ROADS) ** power * (1 - np.eye(30))
    np.testing.assert_allclose(flows.gravity(ROADS, power=power), expected / expected.sum())


def test_radiation_is_the_published_formula_with_its_finite_size_factor():
    m, km, expected = ROADS.cities["population"].to_numpy(), crow(ROADS), np.zeros((30, 30))
    for i, j in np.argwhere(1 - np.eye(30)):
        s = m[km[i] < km[i, j]].sum() - m[i]
        share = m[i] * m[j] / ((m[i] + s) * (m[i] + m[j] + s))
        expected[i, j] = m[i] / m.sum() * share / (1 - m[i] / m.sum())
    np.testing.assert_allclose(flows.radiation(ROADS), expected)


def test_radiation_treats_equally_far_places_alike():
    trips = flows.radiation(on_the_equator([10, 11, 12], [], population=5))
    assert trips[1, 0] == pytest.approx(trips[1, 2])


@pytest.mark.parametrize("model", [flows.gravity, flows.radiation])
def test_twin_and_empty_cities_have_finite_trips(model):
    trips = model(on_the_equator([0, 0, 1, 2], [], population=[5, 5, 0, 5]))
    assert trips.sum() == pytest.approx(1) and trips[0, 3] > 1e-3
    assert not trips[2].any() and not trips[:, 2].any()


@pytest.mark.parametrize("model", [flows.gravity, flows.radiation])
def test_nobody_flies_across_town_unless_a_route_does(model):
    air = airlines.load("us-2026")
    trips = pd.DataFrame(model(air), air.airports.index, air.airports.index)
    assert trips.loc["JFK", "LGA"] == 0
    assert trips.loc["ORD", "MKE"] > 0


def test_an_airport_weighs_its_real_traffic_or_else_the_estimate():
    star = [(0, 0, 1), (0, 0, 2), (1, 0, 2), (0, 0, 3), (0, 0, 4)]
    weighed = airlines.Multiplex(star, 6, weights=[1, 2, 3, 4, 5])
    assert flows.masses(weighed).tolist() == [15, 1, 5, 4, 5, 0]
    assert flows.masses(airlines.Multiplex(star, 6)).tolist() == [10, 2, 4, 2, 2, 0]


def test_labelled_input_is_matched_by_name():
    air = some_airlines(1)
    trips = pd.DataFrame(some_trips(air), air.airports.index, air.airports.index)
    assert flows.loads(air, demand=trips.iloc[::-1]).equals(flows.loads(air, demand=trips.values))
    with pytest.raises(ValueError, match="must name each place once"):
        flows.loads(air, demand=trips.rename(index={"A": "nowhere"}))


@pytest.mark.parametrize("function", TAKE_DEMAND)
@pytest.mark.parametrize(
    ("demand", "cause"),
    [
        (np.ones((29, 29)), "shape"),
        (np.ones(30), "shape"),
        (1 - 2 * np.eye(30, k=3), "is -1 for '0' to '3'"),
        (np.full((30, 30), np.nan), "missing"),
        (np.full((30, 30), np.inf), "infinite"),
        (np.eye(30), "no trip"),
        ("gravity", "array of numbers"),
    ],
)
def test_a_bad_demand_is_refused(function, demand, cause):
    with pytest.raises(ValueError, match=cause):
        function(ROADS, demand=demand)


@pytest.mark.parametrize("function", TAKE_DEMAND)
def test_a_demand_is_left_as_it_was(function):
    trips = some_trips(ROADS)
    function(ROADS, demand=trips)
    assert (trips == some_trips(ROADS)).all()


@pytest.mark.parametrize("function", EVERY[:-1])
def test_a_missing_population_is_named(function):
    roads = on_the_equator([0, 1, 2], [(0, 1)], name=list("ABC"), population=[1, None, 1])
    with pytest.raises(ValueError, match="no population for 'B'"):
        function(roads)


@pytest.mark.parametrize("function", EVERY)
def test_a_missing_position_is_named_unless_the_place_plays_no_part(function):
    table = pd.DataFrame({"lon": [0, 5, 9, None], "lat": [0, 5, 0, None]}, index=list("ABCD"))
    function(airlines.Multiplex([(0, 0, 1), (0, 1, 2)], table))
    with pytest.raises(ValueError, match="no position for 'D'"):
        function(airlines.Multiplex([(0, 0, 1), (0, 1, 3)], table))
    with pytest.raises(ValueError, match="positions"):
        function(airlines.Multiplex([(0, 0, 1), (0, 1, 3)], 4))


@pytest.mark.parametrize("function", EVERY)
def test_too_large_a_network_is_refused_at_once(function):
    roads = on_the_equator(np.linspace(0, 90, flows.MAX_PLACES + 1), [(0, 1)], population=1)
    start = time.process_time()
    with pytest.raises(ValueError, match="5,001 places are too many"):
        function(roads)
    assert time.process_time() - start < 0.2
    with pytest.raises(ValueError, match="not a Graph"):
        function(ROADS.to_networkx())


def test_too_many_links_are_refused():
    cities = highways.load("brazil")
    with pytest.raises(ValueError, match="links are too many"):
        flows.critical_links(cities.with_edges(np.transpose(np.triu_indices(cities.n_cities, 1))))


def test_a_hop_across_town_counts_as_a_short_flight():
    table = pd.DataFrame({"lon": [0, 0.1, 10], "lat": 0})
    air = airlines.Multiplex([(0, 0, 1), (0, 0, 2)], table)
    trips = flows.gravity(air, mass=[1, 1, 1])
    assert trips[0, 1] / trips[0, 2] == pytest.approx(crow(air)[0, 2] / 150)
    assert flows.best_new_links(air.with_edges([(0, 0, 2), (0, 1, 2)]), 1).empty
