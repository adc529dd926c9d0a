"""The market model's rule on the airports of a real network."""

import numpy as np

from lib.airlines.models.market_recipe import recipe
from lib.airlines.models.market_rule import RULE
from lib.airlines.models.market_steps import USUAL, Setting, routes
from lib.airlines.multiplex import Multiplex
from lib.core import earth
from lib.core.arguments import Refusal, Seed, generator
from lib.inference.records import record

MOST_UNPLACED = 0.1
"""The share of the served airports that may lack a position."""


@record("Market, on the map", recipe)
def market_on(
    network: Multiplex,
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
    """The same airports with new routes, grown by the rule and the keywords of :func:`market`.

    It is told where the served airports lie, their order by total degree (ties are broken by the
    seed), and the numbers of routes and layers. It sees no route. The layers keep their names but
    get them at random, so a layer is no likeness of the airline that it is named after.

    The map's radius is the median distance of an airport from the middle, and sets the reach.
    An airport of unknown position is grown as if it lay at another, chosen at random, and keeps
    its unknown position. If over a tenth of the served airports have none, the network is refused.

    Examples
    --------
    >>> from lib import airlines
    >>> grown = market_on(airlines.load("us-2014"), seed=1)
    >>> grown.n_routes, "JFK" in grown.airports.index
    (4388, True)
    """
    if not isinstance(network, Multiplex):
        raise ValueError("market_on takes a Multiplex. To grow one from its sizes, use market.")
    setting = Setting.among(locals())
    rng, degrees = generator(seed), network.degrees
    order = np.lexsort((rng.random(len(degrees)), -degrees))[: np.count_nonzero(degrees)]
    km = earth.RADIUS_KM * network.points[order]
    unplaced = np.isnan(km[:, 0])
    if unplaced.mean() > MOST_UNPLACED:
        raise Refusal(
            f"market_on needs positions, and {unplaced.sum():,} of the {len(order):,} served "
            f"airports have none, such as {network.ids[order[unplaced][0]]!r}. "
            "Give them lon and lat, or use market, which makes up its own map."
        )
    km[unplaced] = rng.choice(km[~unplaced], unplaced.sum())
    radius = np.median(np.linalg.norm(km - np.median(km, axis=0), axis=1))
    reach = np.sqrt(RULE.reach_km * radius) or RULE.reach_km  # most airports may share one spot
    edges = routes(km / reach, network.n_routes, network.n_layers, setting, rng)
    layer = rng.permutation(network.n_layers)[edges[:, 0]]
    return network.with_edges(np.column_stack([layer, order[edges[:, 1:]]]))
