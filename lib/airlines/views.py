"""Views of a multiplex's routes: as keys to sort, as layers side by side, and as one graph.

``edges`` are sorted rows (layer, lower airport, higher airport) among ``n`` airports.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lib.core.compiling import kernel

_SHIFT = 20  # a key holds up to three numbers, each in so many bits
_LOW = (1 << _SHIFT) - 1


class Copies(NamedTuple):
    """An airport has a copy in each layer that serves it. Sorted by layer, then by airport."""

    layer: np.ndarray
    airport: np.ndarray
    degree: np.ndarray
    """The number of routes at each copy: the airport's degree within that layer."""
    ends: np.ndarray
    """For each route, the positions of the two copies that it links."""

    def largest_degrees(self, n: int) -> np.ndarray:
        """The largest degree in any one layer, for each of ``n`` airports."""
        largest = np.zeros(n, np.int64)
        # Without the view, NumPy does not know a kernel's integers as its own, and is slow.
        np.maximum.at(largest, self.airport, self.degree.view(np.int64))
        return largest


def route_keys(routes: ArrayLike) -> np.ndarray:
    """One integer for each route, in any order, and the same whichever way round it is written."""
    return _route_keys(np.array(routes, np.int64, order="C"))


@kernel
def _route_keys(routes: np.ndarray) -> np.ndarray:
    keys = np.empty(len(routes), np.int64)
    for row in range(len(routes)):
        layer, u, v = routes[row, 0], routes[row, 1], routes[row, 2]
        keys[row] = (((layer << _SHIFT) | min(u, v)) << _SHIFT) | max(u, v)
    return keys


@kernel
def from_keys(keys: np.ndarray) -> np.ndarray:
    """The routes that have these ``route_keys``."""
    edges = np.empty((len(keys), 3), np.int64)
    for row in range(len(keys)):
        rest = keys[row] >> _SHIFT
        edges[row, 0], edges[row, 1], edges[row, 2] = rest >> _SHIFT, rest & _LOW, keys[row] & _LOW
    return edges


def side_by_side(edges: np.ndarray, n: int) -> Copies:
    """One graph in which each layer has its own copies of its airports."""
    keys = _copy_keys(edges, n)
    keys.sort()
    layer, airport = keys >> _SHIFT, keys & _LOW
    return Copies(layer, airport, *_link_copies(edges, n, layer, airport))


def merged(edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each linked pair of airports once, in order, and how many layers link it."""
    keys = (edges[:, 1] << _SHIFT) | edges[:, 2]
    keys.sort()
    return _count_pairs(keys)


@kernel
def _copy_keys(edges: np.ndarray, n: int) -> np.ndarray:
    keys, found = np.empty(2 * len(edges), np.int64), 0
    next_layer = np.zeros(n, np.int64)  # the first in which an airport has no copy yet
    for route in range(len(edges)):
        for end in range(1, 3):
            layer, airport = edges[route, 0], edges[route, end]
            keys[found] = (layer << _SHIFT) | airport
            found += next_layer[airport] <= layer
            next_layer[airport] = layer + 1
    return keys[:found]


@kernel
def _link_copies(
    edges: np.ndarray, n: int, layer: np.ndarray, airport: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    degree, ends = np.zeros(len(layer), np.int64), np.empty((len(edges), 2), np.int64)
    copy_of, copy = np.empty(n, np.uint32), 0
    for route in range(len(edges)):
        while copy < len(layer) and layer[copy] == edges[route, 0]:  # a new layer begins
            copy_of[airport[copy]] = copy
            copy += 1
        for end in range(2):
            own = ends[route, end] = copy_of[edges[route, 1 + end]]
            degree[own] += 1
    return degree, ends


@kernel
def _count_pairs(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pairs, times = np.empty((len(keys), 2), np.int64), np.zeros(len(keys), np.int64)
    found, last = 0, -1
    for key in keys:
        found += key != last
        pairs[found - 1, 0], pairs[found - 1, 1], last = key >> _SHIFT, key & _LOW, key
        times[found - 1] += 1
    return pairs[:found], times[:found]
