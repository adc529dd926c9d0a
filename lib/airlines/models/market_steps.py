"""The market model's steps in order, on any map."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from lib.airlines.models import market_kernels as kernels
from lib.airlines.models.market_rule import RULE
from lib.airlines.models.sizes import confined, increments
from lib.core.arguments import number

MAX_CHOICES = 200_000_000
"""Every airline weighs every airport, so airports times layers may not pass this."""


class Setting(NamedTuple):
    """The nine parameters, which ``market`` describes, at their defaults."""

    coverage: float = 0.45
    airport_spread: float = 0.55
    route_spread: float = 0.85
    steepness: float = 7.0
    hub_breadth: float = 1.1
    remote_share: float = 0.2
    partner_share: float = 0.2
    variety: float = 0.6
    centralization: float = 2.0

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """The nine, picked by name from a model's arguments."""
        return cls(*[arguments[name] for name in cls._fields])


USUAL = Setting()
_LEAST = Setting(0, 0, 0, 0, 0.01, 0, 0, 0, -100)
_MOST = Setting(2, math.inf, math.inf, 100, 1e6, 1, 1, 10, 100)


def routes(
    points: np.ndarray, m: int, layers: int, setting: Setting, rng: np.random.Generator
) -> np.ndarray:
    """Rows (layer, airport, airport). ``points`` are in reaches, the largest airport first."""
    n = len(points)
    if n * layers > MAX_CHOICES:
        raise ValueError(
            f"market takes at most {MAX_CHOICES:,} airports times layers, not {n * layers:,}. "
            "Lower n_airports or n_layers."
        )
    given = Setting(*map(number, Setting._fields, setting, _LEAST, _MOST))
    size = -given.steepness * np.sqrt(np.arange(2, n + 2) / n)

    # Partners are evenly spaced. Each shares the home and the style of the airline it follows.
    marks = np.floor(rng.random() + given.partner_share * np.arange(layers))
    partner = increments(marks) > 0
    leader = np.maximum.accumulate(np.where(partner, 0, np.arange(layers)))
    evenly = (rng.permutation(layers) + rng.random(layers)) / layers
    style = math.sqrt(12) * (evenly - 0.5)  # mean 0, variance 1
    places = _places(n, m, layers, given.coverage, given.airport_spread, rng)
    budgets = _budgets(m, places, given.route_spread, given.variety * style[leader], rng)

    takers = 1 + rng.permutation(layers - 1)
    n_remote = min(round(n * given.remote_share), n - 1)
    first, regional, heart = kernels.outback(
        points, places, takers[~partner[takers]], n_remote, rng.random(layers)
    )
    regional, luck = regional[leader], rng.random(layers)
    towns = size[: n - n_remote]
    home = kernels.homes(
        points, towns, budgets / m, regional, heart, partner, given.centralization, luck
    )
    kernels.deal(points, first, home, places, regional, rng.random(n))
    return kernels.grow(
        points, size, home, first, places, budgets, regional, partner, given.hub_breadth, rng
    )


def _places(
    n: int, m: int, layers: int, coverage: float, spread: float, rng: np.random.Generator
) -> np.ndarray:
    """How many airports each airline serves, falling steeply from the largest and then gently."""
    most = min(m + layers, n * layers)  # every layer a tree, or every airline everywhere
    total = min(max(round(coverage * m), n + layers, 2 * layers), most)
    trend = -(((np.arange(layers) + 0.5) / layers) ** RULE.skew)
    zeros, offset = np.zeros(layers), rng.random()
    while True:
        shares = kernels.unequal_shares(total, trend, zeros, zeros, spread * total / layers, 0.0)
        places = confined(_whole(shares, offset), total, 2, n)
        if (places * (places - 1) // 2).sum() >= m:  # true at the latest when total is most
            return -np.sort(-places)
        total = min(math.ceil(RULE.widening * total), most)


def _budgets(
    m: int, places: np.ndarray, spread: float, noise: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """How many routes each airline flies: a tree's worth, and more the larger it is."""
    tree, trend = places - 1, np.log(places / places[0])
    sd, spare = spread * m / len(places), int(m - tree.sum())
    extra = kernels.unequal_shares(spare, trend, noise, tree.astype(float), sd, RULE.least_slope)
    room = tree * (tree - 1) // 2
    modest = (RULE.fullest * room).astype(np.int64)
    if modest.sum() >= spare:  # no airline links all its airports needlessly
        room = modest
    return confined(tree + _whole(extra, rng.random()), m, tree, tree + room)


def _whole(shares: np.ndarray, offset: float) -> np.ndarray:
    """Shares rounded up or down, with the same total."""
    return increments(np.floor(shares.cumsum() + offset).astype(np.int64))
