"""What each candidate road would do for the journeys between all cities, with no table of them."""

import numpy as np

from lib.core.arguments import Refusal
from lib.core.compiling import kernel
from lib.core.graphs import adjacency
from lib.core.hierarchy import contract
from lib.core.sweeping import LANES, sweep, table
from lib.highways.models.building import Roads

SOURCES = 256
"""The most cities served by one sweep."""


def journeys(roads: Roads) -> tuple[np.ndarray, np.ndarray]:
    """For each candidate not yet built, the distance by road between its ends, and its journeys.

    Those are the cities that it would bring nearer to one end, times those nearer to the other.
    Distances have the precision of float32.
    """
    n, built = len(roads.stop), np.flatnonzero(roads.built)
    edges = roads.pairs.take(built, axis=0).astype(np.int64)
    edges.flags.writeable = False  # as a network's are, so that the kernels are compiled once
    first, neighbors = adjacency(n, edges)
    hierarchy = contract(first, neighbors, edges, roads.length[built])
    if hierarchy is None:
        raise Refusal(f"{len(built):,} roads are too tangled for this model. Use fewer roads.")
    arcs = hierarchy.first, hierarchy.top, hierarchy.length.astype(np.float32)
    ends, climbed = hierarchy.rank.take(roads.pairs), np.empty(n, bool)
    away = table(n, min(n + -n % LANES, SOURCES), np.float32)
    apart, nearer = np.zeros(len(ends)), np.zeros((2, len(ends)), np.int64)
    for start in range(0, n, SOURCES):
        sweep(*arcs, start, 0, n, away, climbed)
        _count(ends, roads.length, roads.built, start, away, apart, nearer)
    return apart, nearer[0] * nearer[1]


@kernel(_nrt=False)
def _count(
    ends: np.ndarray,
    length: np.ndarray,
    built: np.ndarray,
    start: int,
    away: np.ndarray,
    apart: np.ndarray,
    nearer: np.ndarray,
) -> None:
    """Add what one sweep has found to ``apart`` and ``nearer``."""
    for pair in range(len(ends)):
        if built[pair]:
            continue
        i, j, road = ends[pair, 0], ends[pair, 1], np.float32(length[pair])
        left = right = np.int32(0)
        for source in range(away.shape[1]):
            left = np.int32(left + (away[i, source] + road < away[j, source]))
            right = np.int32(right + (away[j, source] + road < away[i, source]))
        nearer[0, pair] += left
        nearer[1, pair] += right
        if start <= i < start + away.shape[1]:
            apart[pair] = away[j, i - start]
