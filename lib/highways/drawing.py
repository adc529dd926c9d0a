"""Weighted draws, as the highway models make them."""

import numpy as np
from numba import njit

from lib.highways.network import HighwayNetwork


@njit(cache=True, fastmath={"reassoc"})
def total(weights: np.ndarray) -> float:
    """The sum of ``weights``, in whatever order is quickest."""
    whole = 0.0
    for place in range(len(weights)):
        whole += weights[place]
    return whole


@njit(cache=True)
def pick(weights: np.ndarray, mark: float) -> int:
    """The place where the running sum of ``weights`` passes ``mark``; never one of weight 0."""
    for place in range(len(weights)):
        mark -= weights[place]
        if mark < 0:
            return place
    while weights[place] == 0:  # rounding left a sliver of the mark over
        place -= 1
    return place


def require_edges(network: HighwayNetwork, made: int, decay: float) -> None:
    """Refuse a replica that fell short of the network's edge count."""
    if made < network.n_edges:
        raise ValueError(
            f"decay={decay:g} reaches only {made:,} of the {network.n_edges:,} edges, as the "
            "other pairs are too unlikely. Use a smaller decay, or a network with fewer edges."
        )
