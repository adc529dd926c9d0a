"""What each candidate road would do for the journeys between all cities, with no table of them.

In a contraction hierarchy every shortest path climbs, and then descends. So two sweeps give all
the distances from a city, and serve many cities at once.
"""

import numpy as np

from lib.core.arguments import Refusal
from lib.core.compiling import helper, kernel
from lib.core.graphs import adjacency
from lib.core.hierarchy import contract
from lib.highways.models.building import Roads

SOURCES = 256
"""The most cities served by one pair of sweeps."""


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
    arcs = hierarchy.first, hierarchy.top, hierarchy.length
    ends, away = hierarchy.rank.take(roads.pairs), _whole_lines(n, min(n, SOURCES))
    apart, nearer = np.zeros(len(ends)), np.zeros((2, len(ends)), np.int64)
    for start in range(0, n, SOURCES):
        away.fill(np.inf)
        _sweep(*arcs, start, away, np.zeros(n, bool))
        _count(ends, roads.length, roads.built, start, away, apart, nearer)
    return apart, nearer[0] * nearer[1]


def _whole_lines(rows: int, columns: int) -> np.ndarray:
    """An empty table of at least that size, whose rows suit the processor's widest instructions."""
    columns += -columns % 64
    block = np.empty(rows * columns + 16, np.float32)
    return block[-block.ctypes.data % 64 // 4 :][: rows * columns].reshape(rows, columns)


@kernel(_nrt=False)
def _sweep(
    first: np.ndarray,
    top: np.ndarray,
    length: np.ndarray,
    start: int,
    away: np.ndarray,
    reached: np.ndarray,
) -> None:
    """Lower column k of ``away`` to the distances from city ``start + k``. Cities go by rank."""
    n, sources = away.shape
    for city in range(start, n):
        if city < start + sources:
            away[city, city - start], reached[city] = 0.0, True
        if reached[city]:
            for arc in range(first[city], first[city + 1]):
                _follow(away, city, np.int64(top[arc]), np.float32(length[arc]))
                reached[top[arc]] = True
    for city in range(n - 1, -1, -1):
        for arc in range(first[city], first[city + 1]):
            _follow(away, np.int64(top[arc]), city, np.float32(length[arc]))


@helper
def _follow(away: np.ndarray, tail: int, head: int, length: float) -> None:
    for source in range(away.shape[1]):
        new, old = away[tail, source] + length, away[head, source]
        away[head, source] = new if new < old else old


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
    """Add what one pair of sweeps has found to ``apart`` and ``nearer``."""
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
