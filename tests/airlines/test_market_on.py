"""The market model on real airports."""

from lib import airlines


def test_it_keeps_the_airports_and_the_counts():
    air = airlines.load("us-2014")
    grown = airlines.market_on(air, seed=1)
    assert grown.airports.equals(air.airports)
    assert grown.sizes == air.sizes
    assert grown == airlines.market_on(air, seed=1) != air
