"""What each candidate road would do for the journeys between all cities, with no table of them.

Cities are taken out one by one, those with fewest roads first, and bypasses keep the distances
between the rest. A shortest path then climbs to cities taken out later, and descends again. So
two sweeps give all distances from a city, and serve many cities at once.
"""

import numpy as np

from lib.core.compiling import helper, kernel
from lib.highways.models.building import Roads

LANES = 256
"""The most cities served by one pair of sweeps."""


def journeys(roads: Roads) -> tuple[np.ndarray, np.ndarray]:
    """For each candidate not yet built, the distance by road between its ends, and its journeys.

    Those are the cities that it would bring nearer to one end, times those nearer to the other.
    Distances have the precision of float32.
    """
    n, room = len(roads.stop), 2 * len(roads.to)
    order, rank = np.arange(n), np.empty(n, np.int64)
    while True:
        start, stop, end = roads.start[:-1].copy(), roads.stop.copy(), roads.start[1:].copy()
        to, length = np.empty(room, np.uint32), np.empty(room, np.float32)
        if _take_out(roads, start, stop, end, to, length, order, np.zeros(n, np.int64)):
            break
        room *= 4
    rank[order] = np.arange(n)
    apart, nearer = np.zeros(len(roads.pairs)), np.zeros((2, len(roads.pairs)), np.int64)
    away, reached = _whole_lines(n, min(n, LANES)), np.empty(n, bool)
    for first in range(0, n, LANES):
        _sweep(start, stop, to, length, order, first, away, reached)
        _count(roads, rank, first, away, apart, nearer)
    return apart, nearer[0] * nearer[1]


def _whole_lines(rows: int, columns: int) -> np.ndarray:
    """An empty table of at least that size, whose rows suit the processor's widest instructions."""
    columns += -columns % 64
    block = np.empty(rows * columns + 16, np.float32)
    return block[-block.ctypes.data % 64 // 4 :][: rows * columns].reshape(rows, columns)


@kernel(_nrt=False)
def _take_out(
    roads: Roads,
    start: np.ndarray,
    stop: np.ndarray,
    end: np.ndarray,
    to: np.ndarray,
    length: np.ndarray,
    order: np.ndarray,
    place_of: np.ndarray,
) -> bool:
    """Put the cities in ``order``, and leave each with its links to later ones; False if no room.

    A city's links are those from ``start`` to ``stop`` in ``to`` and ``length``, and may grow up
    to ``end``.
    """
    n, free = len(order), len(roads.to)
    for city in range(n):
        for k in range(start[city], stop[city]):
            to[k], length[k] = roads.to[k], roads.length[roads.road[k]]
    taken, most = 0, 2
    while taken < n:
        fewest = n
        for waiting in range(taken, n):
            city = order[waiting]
            links = stop[city] - start[city]
            if links > most:
                fewest = min(fewest, links)
                continue
            order[waiting], order[taken] = order[taken], city
            taken += 1
            for a in range(start[city], stop[city]):
                u = to[a]
                old, need = start[u], stop[u] - start[u] + links - 2
                if old + need > end[u]:  # move its links to where there is room
                    start[u], end[u], free = free, free + 2 * need, free + 2 * need
                    if free > len(to):
                        return False
                last = start[u]
                for k in range(old, stop[u]):
                    if to[k] != city:
                        to[last], length[last], place_of[to[k]] = to[k], length[k], last
                        last += 1
                for b in range(start[city], stop[city]):
                    v, bypass = to[b], length[a] + length[b]
                    k = place_of[v]
                    if start[u] <= k < last and to[k] == v:
                        length[k] = min(length[k], bypass)
                    elif v != u:
                        to[last], length[last] = v, bypass
                        last += 1
                stop[u] = last
        most = max(fewest, 2)
    return True


@kernel(_nrt=False)
def _sweep(
    start: np.ndarray,
    stop: np.ndarray,
    to: np.ndarray,
    length: np.ndarray,
    order: np.ndarray,
    first: int,
    away: np.ndarray,
    reached: np.ndarray,
) -> None:
    """Fill column k of ``away`` with each city's distance from city ``order[first + k]``."""
    n, lanes = away.shape
    for city in range(n):
        reached[city] = False
        for lane in range(lanes):
            away[city, lane] = np.inf
    for lane in range(min(lanes, n - first)):
        away[order[first + lane], lane], reached[order[first + lane]] = 0.0, True
    for rank in range(first, n):
        city = order[rank]
        if reached[city]:
            for k in range(start[city], stop[city]):
                _follow(away, city, np.int64(to[k]), length[k])
                reached[to[k]] = True
    for rank in range(n - 1, -1, -1):
        city = order[rank]
        for k in range(start[city], stop[city]):
            _follow(away, np.int64(to[k]), city, length[k])


@helper
def _follow(away: np.ndarray, tail: int, head: int, length: float) -> None:
    for lane in range(away.shape[1]):
        new, old = away[tail, lane] + length, away[head, lane]
        away[head, lane] = new if new < old else old


@kernel(_nrt=False)
def _count(
    roads: Roads,
    rank: np.ndarray,
    first: int,
    away: np.ndarray,
    apart: np.ndarray,
    nearer: np.ndarray,
) -> None:
    """Add what one pair of sweeps has found to ``apart`` and ``nearer``."""
    for pair in range(len(apart)):
        if roads.built[pair]:
            continue
        i, j, length = roads.pairs[pair, 0], roads.pairs[pair, 1], np.float32(roads.length[pair])
        left = right = np.int32(0)
        for lane in range(away.shape[1]):
            left = np.int32(left + (away[i, lane] + length < away[j, lane]))
            right = np.int32(right + (away[j, lane] + length < away[i, lane]))
        nearer[0, pair] += left
        nearer[1, pair] += right
        if 0 <= rank[i] - first < away.shape[1]:
            apart[pair] = away[j, rank[i] - first]
