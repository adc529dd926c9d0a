"""The market model: airlines of unequal size choose their airports, then their hubs and routes."""

import numpy as np

from lib.airlines.models.market_recipe import recipe
from lib.airlines.models.market_rule import RULE
from lib.airlines.models.market_steps import USUAL, Setting, routes
from lib.airlines.models.sizes import checked_sizes, renumber
from lib.airlines.multiplex import Multiplex
from lib.core.arguments import Seed, generator
from lib.inference.records import record


@record("Market", recipe)
def market(
    n_airports: int,
    n_routes: int,
    n_layers: int,
    *,
    coverage: float = USUAL.coverage,
    airport_spread: float = USUAL.airport_spread,
    route_spread: float = USUAL.route_spread,
    steepness: float = USUAL.steepness,
    hub_breadth: float = USUAL.hub_breadth,
    remote_share: float = USUAL.remote_share,
    partner_share: float = USUAL.partner_share,
    variety: float = USUAL.variety,
    centralization: float = USUAL.centralization,
    seed: Seed = None,
) -> Multiplex:
    """Grow a multiplex airline by airline, each choosing its airports before its routes.

    1. Airports are scattered on a square. The i-th largest has size
       ``exp(-steepness * sqrt((i + 1) / n))``.
    2. Each airline gets a number of airports to serve and a number of routes.
    3. The smallest airports are remote and go, in blocks of neighbours, to regional airlines.
    4. Each airline picks a large airport as its home: if it is regional, one near its block.
       Every other airport gets a first airline, most likely a large one based nearby.
    5. The largest first, each airline fills up with large airports near its home and with other
       airlines' homes. It lists them: its home, then the large and uncrowded ones.
    6. A route is likelier the higher one end is on the list, the larger and less crowded the
       other, and the shorter it is. Each airport gets one route up the list; the rest are drawn
       from all pairs. A partner shares the home of the airline before it, and follows its choices.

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
    centralization
        How strongly airlines flock to a home at which others are based; below 0 they shun it.
    seed
        An integer or a NumPy generator.

    Examples
    --------
    >>> market(n_airports=417, n_routes=3588, n_layers=37, seed=1)
    <Multiplex 'market': 417 airports, 3,588 routes, 37 layers>
    """
    n, m, layers = checked_sizes(n_airports, n_routes, n_layers)
    setting = Setting.among(locals())
    rng = generator(seed)
    xy = rng.random((n, 2))
    edges = routes(np.column_stack([xy / RULE.reach, np.zeros(n)]), m, layers, setting, rng)
    xy[renumber(edges, n, rng)] = xy.copy()
    return Multiplex(edges, n, name="market", xy=xy)
