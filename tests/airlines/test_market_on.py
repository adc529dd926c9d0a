"""The market model on real airports: what it keeps, what it may see, and missing positions."""

import inspect

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from lib import airlines, benchmark, inference
from tests.airlines.test_market import assert_promises

AIR = airlines.load("us-2014")


def with_airports(table):
    return airlines.Multiplex(AIR.edges, table, AIR.layers)


def unplaced(count):
    table = AIR.airports
    table.loc[table.index[:count], ["lon", "lat"]] = np.nan
    return with_airports(table)


def test_it_keeps_the_airports_and_the_counts():
    grown = airlines.market_on(AIR, seed=1)
    assert_promises(grown, *AIR.sizes.values())
    assert grown.airports.equals(AIR.airports)
    assert grown == airlines.market_on(AIR, seed=np.random.default_rng(1))
    assert grown != airlines.market_on(AIR, seed=2)


def test_it_has_the_keywords_and_defaults_of_market():
    ours, theirs = (
        list(inspect.signature(model).parameters.values())
        for model in (airlines.market_on, airlines.market)
    )
    assert ours[1:] == theirs[3:]


def test_it_sees_no_route():
    shuffled = airlines.rewire(AIR, seed=1)
    assert airlines.market_on(shuffled, seed=3) == airlines.market_on(AIR, seed=3)


def test_large_airports_stay_large_and_routes_have_about_their_real_length():
    grown = [airlines.market_on(AIR, seed=seed) for seed in range(10)]
    assert min(spearmanr(one.degrees, AIR.degrees).statistic for one in grown) > 0.5
    length = np.mean([np.median(one.lengths) for one in grown])
    assert length == pytest.approx(np.median(AIR.lengths), rel=0.25)


def test_the_date_line_is_no_border():
    turned = AIR.airports.assign(lon=lambda table: table["lon"] % 360 - 180)
    grown = airlines.market_on(with_airports(turned), seed=1)
    assert np.array_equal(grown.edges, airlines.market_on(AIR, seed=1).edges)


def test_an_airport_without_routes_gets_none_and_needs_no_position():
    idle = pd.DataFrame(index=[f"idle {k}" for k in range(100)])
    grown = airlines.market_on(with_airports(pd.concat([AIR.airports, idle])), seed=1)
    assert grown.sizes == AIR.sizes
    assert not grown.degrees[-100:].any()


def test_a_few_airports_of_unknown_position_are_served_and_stay_unknown():
    grown = airlines.market_on(unplaced(42), seed=1)
    assert grown.sizes == AIR.sizes
    assert grown.airports["lon"].isna().sum() == 42


@pytest.mark.parametrize("count", [43, AIR.n_airports])
def test_more_are_refused(count):
    with pytest.raises(inference.Refusal, match=f"{count} of the 420 served airports have none"):
        airlines.market_on(unplaced(count))


def test_airports_may_all_lie_at_one_spot():
    grown = airlines.market_on(with_airports(AIR.airports.assign(lon=5.0, lat=50.0)), seed=1)
    assert_promises(grown, *AIR.sizes.values())


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="takes a Multiplex"):
        airlines.market_on(420)
    with pytest.raises(ValueError, match="steepness"):
        airlines.market_on(AIR, steepness=-1)


def test_it_is_fitted_and_scored_by_name():
    fit = inference.fit(AIR, "market_on", budget=40, replicas=2, seed=1)
    assert fit.sample(2) == airlines.market_on(AIR, **fit.parameters, seed=2)
    scored = benchmark.score("market_on", split="design", size="quick")
    assert scored.loc[("airlines", "us-2014", "market_on", "fitted"), "ratio"] < 1
