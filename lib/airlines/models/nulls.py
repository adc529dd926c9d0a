"""Null models for airlines. Unlike the other models, they see the real routes."""

import numpy as np

from lib.airlines.multiplex import Multiplex
from lib.core.arguments import Seed, generator
from lib.core.gravity import redrawn
from lib.core.rewiring import rewired
from lib.inference.records import record


@record("Rewired")
def rewire(network: Multiplex, *, seed: Seed = None) -> Multiplex:
    """Shuffle each layer's routes, keeping every airport's degree in every layer.

    All such multiplexes are equally likely. A layer need not stay connected.

    Examples
    --------
    >>> from lib import airlines
    >>> air = airlines.load("us-2014")
    >>> bool((rewire(air, seed=1).copies().degree == air.copies().degree).all())
    True
    """
    return network.with_edges(rewired(_routes(network), network.n_airports, generator(seed)))


@record("Gravity")
def gravity(network: Multiplex, *, power: float | None = None, seed: Seed = None) -> Multiplex:
    """Draw each layer's routes afresh among its airports, by degree x degree / distance^power.

    The degrees are the real ones in that layer, and each layer keeps its number of routes. A route
    to an airport of unknown position has no length, so it stays as it is and adds to no degree.

    Parameters
    ----------
    network
        Its airports need ``lon`` and ``lat``. Its layers may hold 100 million pairs of airports.
    power
        From -30 to 30, and the same for all layers. By default, the one at which replicas have the
        real mean length of a route, or come nearest to it.
    seed
        An integer or a NumPy generator.
    """
    routes = _routes(network)
    points = network.points
    known = np.isfinite(points[:, 0])[routes[:, 1:]].all(axis=1)
    if not known.any():
        raise ValueError("gravity needs positions: give the airports lon and lat, or use rewire.")
    routes[known] = redrawn(routes[known], points, power, generator(seed))
    return network.with_edges(routes)


def _routes(network: Multiplex) -> np.ndarray:
    if not isinstance(network, Multiplex):
        raise ValueError(f"Give a Multiplex, not a {type(network).__name__}.")
    return network.edges.copy()
