"""What a growing multiplex already has: a set of routes, and a count of visits to each layer.

Both are hash tables, as Numba's own set and dictionary are several times slower.
"""

from typing import NamedTuple

import numpy as np

from lib.core.compiling import helper, kernel
from lib.core.sampling import below

TRIES = 64
"""After this many loops or repeats in a row, a model takes ``any_free_route``."""


class RouteSet(NamedTuple):
    """The routes among ``n`` airports, in any layer."""

    n: int
    keys: np.ndarray
    direct: bool


class Visits(NamedTuple):
    """How often each of ``n`` airports has come to each layer."""

    n: int
    keys: np.ndarray
    times: np.ndarray
    direct: bool


@kernel
def no_routes(n: int, layers: int, room: int) -> RouteSet:
    """An empty set with room for so many routes."""
    slots, direct = _size(room, layers * n * n)
    return RouteSet(n, np.zeros(slots, np.int64), direct)


@kernel
def no_visits(n: int, layers: int, room: int) -> Visits:
    """No visits yet, with room for so many different pairs of a layer and an airport."""
    slots, direct = _size(room, layers * n)
    return Visits(n, np.zeros(slots, np.int64), np.zeros(slots, np.int64), direct)


@helper
def add_route(routes: RouteSet, layer: int, u: int, v: int) -> bool:
    """Add a route unless it is a loop or a repeat, and say whether it was added."""
    if u == v:
        return False
    key = (layer * routes.n + min(u, v)) * routes.n + max(u, v)
    place = _slot(routes.keys, key, routes.direct)
    new, routes.keys[place] = routes.keys[place] == 0, key
    return new


@helper
def any_free_route(routes: RouteSet, layer: int, rng: np.random.Generator) -> tuple[int, int]:
    """Add and return any of the routes that the layer lacks. It must lack one."""
    while True:
        u, v = below(routes.n, rng), below(routes.n, rng)
        if add_route(routes, layer, u, v):
            return u, v


@helper
def visit(visits: Visits, layer: int, airport: int) -> int:
    """Count a visit, and return how many the airport has now paid to the layer."""
    key = layer * visits.n + airport + 1
    place = _slot(visits.keys, key, visits.direct)
    visits.keys[place] = key
    visits.times[place] += 1
    return visits.times[place]


@helper
def _size(room: int, possible: int) -> tuple[int, bool]:
    """A table's number of slots, and whether each possible key has one of its own."""
    direct = possible <= 4 * room
    return possible + 1 if direct else 2 * room + 1, direct


@helper
def _slot(keys: np.ndarray, key: int, direct: bool) -> int:
    """Where ``key`` is, or where it would go; 0 is no key, and marks a free slot."""
    if direct:
        return key
    scrambled = (np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
    place = np.int64((scrambled * np.uint64(len(keys))) >> np.uint64(32))
    while keys[place] != key and keys[place] != 0:
        place = place + 1 if place + 1 < len(keys) else np.int64(0)
    return int(place)
