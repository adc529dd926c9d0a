import numpy as np
import pytest

from lib import airlines, flows
from tests.flows.networks import on_the_equator, some_airlines, some_roads, some_trips
from tests.oracles import flows as oracle


def costs(air, routes):
    km = oracle.shortest(oracle.crow(air), routes[:, 1:])
    return km, *oracle.legs_and_changes(air.n_airports, routes)


@pytest.mark.parametrize("seed", range(12))
def test_impact_equals_dense_algebra(seed):
    air = some_airlines(seed)
    trips, (layer, u, v) = some_trips(air, seed), air.edges.T
    link = tuple(air.routes.loc[0, ["target", "source"]])
    found = flows.impact(air, close=["E", link], fail=["B"], merge=[("C", "D")], demand=trips)
    lost = (u == 4) | (v == 4) | (layer == 1) | (u == u[0]) & (v == v[0])
    left = np.column_stack([np.minimum(layer, 2), u, v])[~lost]
    names = ("extra_km", "extra_legs", "extra_changes")
    for name, before, after in zip(names, costs(air, air.edges), costs(air, left), strict=True):
        expected = oracle.harm(before, after, trips)
        assert (found.summary[name], found.stranded) == pytest.approx(expected, abs=1e-9)
        own = np.zeros_like(trips)
        own[2] = trips[2] + trips[:, 2]
        at_c = found.places.loc["C", [name, "stranded"]].tolist()
        assert at_c == pytest.approx(oracle.harm(before, after, own), abs=1e-9)
    others = trips.copy()
    others[4] = others[:, 4] = 0
    cut = oracle.harm(before, after, others)[1] * others.sum() / trips.sum()
    assert found.stranded_others == pytest.approx(cut)
    assert found.displaced == pytest.approx(air.weights[lost].sum() / air.weights.sum())


@pytest.mark.parametrize("seed", range(5))
def test_no_closure_or_failure_improves_any_figure(seed):
    air = some_airlines(seed)
    scenarios = [{"close": name} for name in air.airports.index]
    for scenario in scenarios + [{"fail": name} for name in air.layers] + [{"fail": air.layers}]:
        found = flows.impact(air, **scenario)
        assert (found.summary >= 0).all() and (found.places.astype(float) >= 0).all(axis=None)
    assert found.displaced == 1 and found.stranded > 0.5


def test_closing_one_road_agrees_with_critical_links():
    roads = some_roads("country", 35)
    for link in flows.critical_links(roads).itertuples():
        found = flows.impact(roads, close=[(link.source, link.target)])
        assert (found.extra_km, found.stranded) == pytest.approx((link.extra_km, link.stranded))
        assert found.extra_changes == 0


def test_losing_southwest_does_harm():
    found = flows.impact(airlines.load("us-2026"), fail=["WN"])
    assert found.stranded == 0  # all that counting airports can see
    assert found.extra_km > 10 and found.extra_legs > 0.02 and found.displaced > 0.1


def test_mergers_chain_and_need_no_positions():
    air = airlines.Multiplex([(0, 0, 1), (1, 1, 2), (2, 2, 3)], 4, "ABC")
    trips = np.eye(4, k=3)
    assert flows.impact(air, merge=[("A", "C")], demand=trips).extra_changes == 0
    found = flows.impact(air, merge=[("A", "B"), ("C", "B")], demand=trips)
    assert (found.extra_changes, found.extra_legs) == (-2, 0) and np.isnan(found.extra_km)


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ({"close": ["ATLA"]}, "no place called 'ATLA'. Did you mean 'ATL'"),
        ({"close": [9999]}, "no place in row 9999"),
        ({"close": [-1]}, "no place in row -1"),
        ({"close": [("JFK", "LGA")]}, "no link between 'JFK', 'LGA'"),
        ({"close": [("JFK", "ATL", "ORD")]}, "no link between"),
        ({"fail": ["Southwest"]}, "no layer 'Southwest'. The layers are 'AA'"),
        ({"merge": [("F9", "ZZ")]}, "no layer 'ZZ'"),
        ({"merge": ["F9", "B6"]}, "two different layers"),
        ({"merge": [("F9", "F9")]}, "two different layers"),
    ],
)
def test_an_unknown_name_is_refused(scenario, cause):
    with pytest.raises(ValueError, match=cause):
        flows.impact(airlines.load("us-2026"), **scenario)


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ({"close": ["Newport"]}, "Rows 0, 2 are all called 'Newport'"),
        ({"close": [3]}, "may mean the place of that name"),
        ({"fail": ["0"]}, "Roads have no airlines"),
    ],
)
def test_an_unclear_name_is_refused(scenario, cause):
    roads = on_the_equator(
        [0, 1, 2, 3], [(0, 1)], name=["Newport", "3", "Newport", "2"], population=1
    )
    with pytest.raises(ValueError, match=cause):
        flows.impact(roads, **scenario)
    assert flows.impact(roads, close=[2]).places["closed"].argmax() == 2  # it has no other handle
