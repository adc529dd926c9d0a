import numpy as np
import pandas as pd
import pytest

from lib import airlines
from lib.airlines.multiplex import Multiplex
from lib.airlines.percolation import CURVES, STRATEGIES, percolate, removal_order, resilience
from tests.oracles import percolation as oracle

TOY = Multiplex.from_routes(
    pd.DataFrame(
        [("red", "H", "A"), ("red", "H", "B"), ("red", "H", "C"), ("blue", "A", "H")],
        columns=["layer", "source", "target"],
    ),
    pd.DataFrame(index=["idle"]),
)


def scattered(seed):
    """A small multiplex, often with broken layers, repeated pairs and unserved airports."""
    rng = np.random.default_rng(seed)
    n, edges = int(rng.integers(3, 16)), set()
    for layer in range(rng.integers(1, 5)):
        for _ in range(rng.integers(1, 14)):
            edges.add((layer, *sorted(rng.choice(n, 2, replace=False))))
    return Multiplex(sorted(edges), n)


def listed(order):
    routes = isinstance(order, pd.DataFrame)
    return list(order.itertuples(index=False, name=None) if routes else order)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_curves_match_recomputing_the_components(strategy):
    for seed in range(25):
        air = scattered(seed)
        order = removal_order(air, strategy, seed=seed)
        found = percolate(air, strategy, seed=seed)
        assert list(found) == ["removed", *CURVES]
        assert found["removed"].iloc[-1] == 1
        np.testing.assert_allclose(found, oracle.curves(air, listed(order)), atol=1e-12)
        for stop in (0, len(order) // 2, len(order)):
            pd.testing.assert_frame_equal(percolate(air, order[:stop]), found[: stop + 1])


@pytest.mark.parametrize("strategy", [name for name in STRATEGIES if "random" not in name])
def test_orders_follow_their_definitions(strategy):
    for air in [*map(scattered, range(25)), airlines.load("us-2014")]:
        order = listed(removal_order(air, strategy, seed=1))
        steps = np.diff(oracle.scores(air, strategy, order[:: 1 + len(order) // 300]))
        assert ((steps if strategy.endswith("ascending") else -steps) > -1e-12).all()
        assert len(set(order)) == len(order)


def test_closing_three_real_airports():
    air, closed = airlines.load("us-2014"), ["ATL", "ORD", "DEN"]
    np.testing.assert_allclose(percolate(air, closed), oracle.curves(air, closed))


def test_the_seed_breaks_ties_and_nothing_else():
    orders = {tuple(removal_order(TOY, "site-degree-descending", seed=s)) for s in range(60)}
    assert {order[0] for order in orders} == {"H"}
    assert len(orders) == 6
    air = scattered(3)
    assert percolate(air, "bond-random", seed=4).equals(percolate(air, "bond-random", seed=4))


def test_a_pair_stays_linked_until_its_last_route_goes():
    found = percolate(TOY, [("red", "H", "A"), ("blue", "H", "A")])
    assert found["multiplex"].tolist() == [1, 1, 0.75]
    assert found["layer_min"].tolist() == [1, 0.75, 0.5]
    for pairs in ([("H", "A")], pd.DataFrame({"target": ["A"], "source": ["H"]})):
        assert percolate(TOY, pairs).iloc[-1].equals(found.iloc[-1])


def test_closing_an_airport_without_routes_changes_nothing():
    found = percolate(TOY, ["idle", "H"])
    assert found["removed"].tolist() == [0, 0, 0.25]
    assert found["multiplex"].tolist() == [1, 1, 0.25]


def test_numbered_airports_may_be_given_as_numbers():
    air = scattered(1)
    for order in ([2, 0], np.array([2, 0]), pd.Series([2.0, 0.0]), iter([2, 0])):
        assert percolate(air, order).equals(percolate(air, ["2", "0"]))


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ("H", "no strategy 'H'.*list of airports"),
        (["H", "Z"], "entry 1: there is no airport 'Z'"),
        (["H", "A", "H"], "entry 2: 'H' has been removed already"),
        ([("H", "A"), ("A", "H")], "entry 1.*removed already"),
        ([("blue", "H", "B")], "not a route"),
        ([("A", "B")], "not a route"),
        ([("green", "H", "B")], "no layer 'green'"),
        (["H", ("H", "A")], "only airports"),
        ([("red", "H", "A", 1)], "only airports"),
        ({"H", "A"}, "not a set"),
        (None, "not a NoneType"),
        (TOY.airports, "pass its .index"),
    ],
)
def test_bad_orders_are_refused(order, message):
    with pytest.raises(ValueError, match=message):
        percolate(TOY, order)


def test_only_a_multiplex_is_taken():
    with pytest.raises(ValueError, match="takes a Multiplex"):
        percolate(TOY.routes, "site-random")


def test_resilience_puts_each_strategy_on_one_grid():
    air, rng = scattered(7), np.random.default_rng(2)
    found = resilience(air, seed=2)
    for strategy in STRATEGIES:
        steps = percolate(air, strategy, seed=rng)
        for curve in CURVES:
            expected = np.interp(found.index, steps["removed"], steps[curve])
            np.testing.assert_allclose(found[strategy, curve], expected)


def test_the_table_measures_areas_between_curves():
    blank = resilience(TOY, seed=1) * 0
    runs = {
        "flat": [blank + 0.4, blank + 0.6],
        "falling": [blank.add(1 - blank.index.to_numpy(), axis=0)] * 3,
        "high": [blank + 0.6, blank + 1.0],
    }
    found = airlines.resilience_table(runs).xs(("layer_min", "bond-random"), level=[0, 2])
    np.testing.assert_allclose(
        found.loc[list(runs), ["area", "excess", "gap", "margin"]],
        [[0.5, 0, 0, 0.2], [0.5, 0, 0.25, 0.2], [0.8, 0.3, 0.3, 2 * np.hypot(0.1, 0.2)]],
        atol=1e-12,
    )
    with pytest.raises(ValueError, match="at least two runs"):
        airlines.resilience_table({"real": [blank]})
