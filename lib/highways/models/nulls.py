"""Null models for highways. Unlike the other models, they see the real roads."""

import numpy as np

from lib.core.arguments import Seed, generator
from lib.core.gravity import redrawn
from lib.core.rewiring import rewired
from lib.highways.network import HighwayNetwork
from lib.inference.records import record


@record("Rewired")
def rewire(network: HighwayNetwork, *, seed: Seed = None) -> HighwayNetwork:
    """Shuffle the roads, keeping every city's degree. All such networks are equally likely.

    Distance plays no part, and the replica need not be connected.

    Examples
    --------
    >>> from lib import highways
    >>> england = highways.load("england")
    >>> bool((rewire(england, seed=1).degrees == england.degrees).all())
    True
    """
    links = rewired(_one_layer(network), network.n_cities, generator(seed))
    return network.with_edges(links[:, 1:])


@record("Gravity")
def gravity(
    network: HighwayNetwork, *, power: float | None = None, seed: Seed = None
) -> HighwayNetwork:
    """Draw as many roads afresh, each pair with weight degree x degree / distance^power.

    The degrees are the real ones, so a city without roads gets none.

    Parameters
    ----------
    network
        Its cities need positions.
    power
        From -30 to 30. By default, the one at which replicas have the real mean length of a road,
        or come nearest to it.
    seed
        An int or a NumPy generator.
    """
    links = _one_layer(network)
    if not network.located:
        raise ValueError("gravity needs positions: give the cities lon and lat, or use rewire.")
    rng = generator(seed)
    return network.with_edges(redrawn(links, network.geometry.points, power, rng)[:, 1:])


def _one_layer(network: HighwayNetwork) -> np.ndarray:
    if not isinstance(network, HighwayNetwork):
        raise ValueError(f"Give a HighwayNetwork, not a {type(network).__name__}.")
    links = np.zeros((network.n_edges, 3), np.int64)
    links[:, 1:] = network.edges
    return links
