"""The market model: airlines of unequal size choose their airports, then their hubs and routes."""

import math

import numpy as np

from lib.airlines.measurements import measure
from lib.airlines.models import market_kernels as kernels
from lib.airlines.models.market_rule import RULE
from lib.airlines.models.sizes import checked_sizes, confined, renumber
from lib.airlines.multiplex import Multiplex
from lib.core.arguments import Seed, generator, number
from lib.inference.records import Range, Recipe, record

MAX_CHOICES = 200_000_000
"""Every airline weighs every airport, so airports times layers may not pass this."""


def _recipe(air: Multiplex) -> Recipe:
    """Three keywords are fitting statistics, rescaled, and so are read off; five are searched."""
    real, n, m, layers = measure(air), air.sizes["n_airports"], air.n_routes, air.n_layers
    copies = real["layers_per_airport"] * n
    return Recipe(
        parameters={
            "coverage": round(copies) / m,
            "airport_spread": float(real["layer_airports_sd"] * layers / copies),
            "route_spread": float(real["layer_routes_sd"] * layers / m),
        },
        ranges={
            "steepness": Range(2, 35, log=True),
            "hub_breadth": Range(0.4, 7, log=True),
            "remote_share": Range(0, 0.7),
            "partner_share": Range(0, 0.7),
            "variety": Range(0, 1.6),
        },
        free={"coverage": Range(0, 2), "airport_spread": Range(0, 3), "route_spread": Range(0, 3)},
    )


@record("Market", _recipe)
def market(
    n_airports: int,
    n_routes: int,
    n_layers: int,
    *,
    coverage: float = 0.45,
    airport_spread: float = 0.55,
    route_spread: float = 0.85,
    steepness: float = 10.0,
    hub_breadth: float = 0.9,
    remote_share: float = 0.25,
    partner_share: float = 0.13,
    variety: float = 0.5,
    seed: Seed = None,
) -> Multiplex:
    """Grow a multiplex airline by airline, each choosing its airports before its routes.

    1. Airports are scattered on a square. The i-th largest has size
       ``exp(-steepness * sqrt((i + 1) / n))``.
    2. Each airline gets a centre, a number of airports to serve and a number of routes.
    3. The smallest airports are remote and go, in blocks, to regional airlines. Every other
       airport gets a first airline, most likely a large one nearby.
    4. The largest first, each airline fills up with large airports near its centre, and lists
       them, large and uncrowded ones on top. A partner copies the list of the airline before it.
    5. A route is likelier the higher one end is on the list, the larger the other, and the
       shorter it is. Each airport gets one route up the list; the rest are drawn from all pairs.

    Every layer is connected, and every airport is served if there are as many routes as airports.
    Airports and layers are numbered at random. The constants are in ``market_rule.RULE``.
    ``inference.fit`` reads the first three keywords off the real network and searches the rest.

    Parameters
    ----------
    n_airports, n_routes, n_layers
        The sizes. Airports times layers may be at most 200 million.
    coverage
        The airports of all layers, added up, per route: near 1 if the layers are trees. It is
        moved to the nearest value that the sizes allow.
    airport_spread, route_spread
        The standard deviation over the mean of the layers' numbers of airports, and of routes,
        as nearly as the sizes allow.
    steepness
        How unequal airports are; 0 makes them all alike.
    hub_breadth
        How far down its list an airline's hubs reach.
    remote_share
        The share of airports that are remote. The largest airline and partners take none.
    partner_share
        The share of airlines, after the largest, that are partners of the next larger one.
    variety
        How much airlines with equally many airports differ in their numbers of routes.
    seed
        An integer or a NumPy generator.

    Examples
    --------
    >>> market(n_airports=417, n_routes=3588, n_layers=37, seed=1)
    <Multiplex 'market': 417 airports, 3,588 routes, 37 layers>
    """
    n, m, layers = checked_sizes(n_airports, n_routes, n_layers)
    rng = generator(seed)
    xy, centers = rng.random((n, 2)), rng.random((layers, 2))
    shape = coverage, airport_spread, route_spread, steepness, hub_breadth
    edges = routes(xy, centers, m, *shape, remote_share, partner_share, variety, rng)
    xy[renumber(edges, n, rng)] = xy.copy()
    return Multiplex(edges, n, name="market", xy=xy)


def routes(
    xy: np.ndarray,
    centers: np.ndarray,
    m: int,
    coverage: float,
    airport_spread: float,
    route_spread: float,
    steepness: float,
    hub_breadth: float,
    remote_share: float,
    partner_share: float,
    variety: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Rows (layer, airport, airport), for airports at ``xy`` that are listed from the largest."""
    n, layers = len(xy), len(centers)
    if n * layers > MAX_CHOICES:
        raise ValueError(
            f"market takes at most {MAX_CHOICES:,} airports times layers, not {n * layers:,}. "
            "Lower n_airports or n_layers."
        )
    coverage = number("coverage", coverage, 0, 2)
    airport_spread = number("airport_spread", airport_spread, 0)
    route_spread = number("route_spread", route_spread, 0)
    steepness = number("steepness", steepness, 0, 100)
    hub_breadth = number("hub_breadth", hub_breadth, 0.01, 1e6)
    n_remote = int(n * number("remote_share", remote_share, 0, 1))
    partner_share = number("partner_share", partner_share, 0, 1)
    variety = number("variety", variety, 0, 10)

    size = -steepness * np.sqrt(np.arange(2, n + 2) / n)

    # Partners are evenly spaced. Each shares the centre and the style of the airline it follows.
    partner = np.diff(np.floor(rng.random() + partner_share * np.arange(layers)), prepend=0) > 0
    leader = np.maximum.accumulate(np.where(partner, 0, np.arange(layers)))
    evenly = (rng.permutation(layers) + rng.random(layers)) / layers
    style = math.sqrt(12) * (evenly - 0.5)  # mean 0, variance 1
    places = _places(n, m, layers, coverage, airport_spread, rng)
    budgets = _budgets(m, places, route_spread, variety * style[leader], rng)

    takers = 1 + rng.permutation(layers - 1)
    first, regional = kernels.first_airlines(
        xy, centers[leader], places, leader, takers[~partner[takers]], n_remote, rng.random(n)
    )
    return kernels.grow(
        xy, size, centers[leader], first, places, budgets, regional, partner, hub_breadth, rng
    )


def _places(
    n: int, m: int, layers: int, coverage: float, spread: float, rng: np.random.Generator
) -> np.ndarray:
    """How many airports each airline serves, falling exponentially from the largest."""
    most = min(m + layers, n * layers)  # every layer a tree, or every airline everywhere
    total = min(max(round(coverage * m), n + layers, 2 * layers), most)
    trend, zeros, offset = -np.arange(layers) / layers, np.zeros(layers), rng.random()
    while True:
        shares = kernels.unequal_shares(total, trend, zeros, zeros, spread * total / layers, 0.0)
        places = confined(_whole(shares, offset), total, np.full(layers, 2), np.full(layers, n))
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
    return np.diff(np.floor(np.cumsum(shares) + offset).astype(np.int64), prepend=0)
