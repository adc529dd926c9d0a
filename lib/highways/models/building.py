"""A network under construction: which candidate roads are built, and how far it is by them."""

import math
from typing import NamedTuple

import numpy as np

from lib.core.arguments import Refusal
from lib.core.compiling import helper, kernel
from lib.core.queues import Queue, empty_queue, pop, push
from lib.highways.network import HighwayNetwork

MOST_WORK = 10_000_000_000
"""Cities times roads. Past this, a replica that is built road by road takes minutes."""


class Roads(NamedTuple):
    """The candidates go by their row in ``pairs``.

    Those built at city c are ``road[start[c]:stop[c]]``, and lead to the same places of ``to``.
    """

    pairs: np.ndarray
    length: np.ndarray
    built: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    road: np.ndarray
    to: np.ndarray


class Search(NamedTuple):
    """What ``by_road`` works with. No road is shorter than the line between its ``points``."""

    points: np.ndarray
    so_far: np.ndarray
    seen: np.ndarray
    queue: Queue


def require_size(network: HighwayNetwork) -> None:
    """Refuse a network that is too large to build road by road."""
    n, m = network.n_cities, network.n_edges
    if n * m > MOST_WORK:
        raise Refusal(
            f"Among {n:,} cities this model builds up to {MOST_WORK // n:,} roads, and the network "
            f"has {m:,}. Keep a region or the largest cities."
        )


def unbuilt(n: int, pairs: np.ndarray, length: np.ndarray) -> Roads:
    """``n`` cities and no roads, with room for all of ``pairs``."""
    start = np.append(0, np.bincount(pairs.ravel(), minlength=n).cumsum())
    road, to = np.empty((2, pairs.size), np.uint32)
    built = np.zeros(len(pairs), bool)
    return Roads(pairs.astype(np.uint32), length.copy(), built, start, start[:-1].copy(), road, to)


def search_in(roads: Roads, points: np.ndarray) -> Search:
    """Room to search ``roads``, with the cities' ``points`` on the scale of its lengths."""
    room = len(roads.to) + 1
    return Search(
        points, np.full(len(points), np.inf), np.empty(room, np.uint32), empty_queue(room)
    )


@helper
def build(roads: Roads, pair: int) -> None:
    """Build one of the candidates."""
    roads.built[pair] = True
    for end in range(2):
        city = roads.pairs[pair, end]
        roads.road[roads.stop[city]] = pair
        roads.to[roads.stop[city]] = roads.pairs[pair, 1 - end]
        roads.stop[city] += 1


@kernel(_nrt=False)
def build_all(roads: Roads, rows: np.ndarray) -> None:
    """Build several of the candidates."""
    for pair in rows:
        build(roads, pair)


@kernel(_nrt=False)
def by_road(roads: Roads, search: Search, pair: int, bound: float) -> float:
    """The distance by road between a candidate's ends, or ``bound`` if that is less.

    This is the A* search. It looks only at cities by which the way could be under ``bound``.
    """
    points, so_far, seen, queue = search
    origin, goal = roads.pairs[pair, 0], roads.pairs[pair, 1]
    x, y, z = points[goal, 0], points[goal, 1], points[goal, 2]
    so_far[origin], seen[0], n_seen = 0.0, origin, 1
    size = push(queue, np.int64(0), 0.0, np.int64(origin))
    while size and queue.keys[0] < bound:
        city = queue.items[0]
        size, here = pop(queue, size), so_far[city]
        if here < 0:
            continue
        so_far[city] = -1.0  # settled
        for place in range(roads.start[city], roads.stop[city]):
            other, way = roads.to[place], here + roads.length[roads.road[place]]
            if way < so_far[other]:
                dx, dy, dz = points[other, 0] - x, points[other, 1] - y, points[other, 2] - z
                at_least = way + math.sqrt(dx * dx + dy * dy + dz * dz)
                if other == goal:
                    bound = min(bound, way)
                elif at_least < bound:
                    so_far[other], seen[n_seen] = way, other
                    n_seen += 1
                    size = push(queue, size, at_least, np.int64(other))
    for k in range(n_seen):
        so_far[seen[k]] = np.inf
    return bound
