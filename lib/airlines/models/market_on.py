"""The market model's rule on the airports of a real network."""

import numpy as np

from lib.airlines.models.market import market, routes
from lib.airlines.multiplex import Multiplex
from lib.core import earth
from lib.core.arguments import Refusal, Seed, generator
from lib.inference.records import record

MOST_UNPLACED = 0.1
"""The share of the served airports that may lack a position."""


@record("Market, on the map", market.__dict__["recipe"])
def market_on(network: Multiplex, *, seed: Seed = None, **parameters: float) -> Multiplex:
    """The same airports with new routes, grown by the rule and the keywords of ``market``."""
    rng = generator(seed)
    order = np.lexsort((rng.random(network.n_airports), -network.degrees))
    order = order[: network.sizes["n_airports"]]
    lon, lat = network.airports.reindex(columns=["lon", "lat"]).to_numpy()[order].T
    points, unplaced = earth.unit_vectors(lon, lat), np.isnan(lon)
    if unplaced.mean() > MOST_UNPLACED:
        raise Refusal(
            f"market_on needs positions, and {unplaced.sum():,} of the {len(order):,} served "
            "airports have none. Give them lon and lat, or use market, which makes up its own map."
        )
    points[unplaced] = rng.choice(points[~unplaced], unplaced.sum())
    spread = np.median(np.linalg.norm(points - np.median(points, axis=0), axis=1))
    points *= 0.4 / (spread or 1)
    keywords = {**(market.__kwdefaults__ or {}), **parameters}
    del keywords["seed"]
    centers = rng.choice(points, network.n_layers)
    edges = routes(points, centers, network.n_routes, **keywords, rng=rng)
    layer = rng.permutation(network.n_layers)[edges[:, 0]]
    return network.with_edges(np.column_stack([layer, order[edges[:, 1:]]]))
