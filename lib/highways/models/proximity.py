"""Which cities are neighbours, by geometry alone: the candidates for roads.

Pairs are listed in the order of ``by_position``, so the order of the table's rows settles no tie.
"""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from scipy.spatial import Delaunay, KDTree

from lib.highways.cities import Cities

T = TypeVar("T")

DIGITS = 8
"""Unit vectors that agree to so many decimals, a few centimetres, are one point."""

_ORDERS: WeakKeyDictionary[Cities, np.ndarray] = WeakKeyDictionary()


def remembered(function: Callable[[Cities, int], T]) -> Callable[[Cities, int], T]:
    """Keep a function's latest result for as long as its cities exist, for the next replica."""
    latest: WeakKeyDictionary[Cities, tuple[int, T]] = WeakKeyDictionary()

    @wraps(function)
    def recall(cities: Cities, count: int) -> T:
        known = latest.get(cities)
        if known is None or known[0] != count:
            known = latest[cities] = count, function(cities, count)
        return known[1]

    return recall


def by_position(cities: Cities) -> np.ndarray:
    """The rows in order of position; at one point, the largest city first, and then by name."""
    cities.require_positions()
    if cities not in _ORDERS:
        keys = cities.table["name"].to_numpy(str), -cities.table["population"].to_numpy()
        _ORDERS[cities] = np.lexsort((*keys, *cities.points.round(DIGITS).T))
    return _ORDERS[cities]


def delaunay(cities: Cities) -> np.ndarray:
    """Pairs that include every edge of the cities' Delaunay triangulation on the sphere.

    Of several cities at one point the first stands for all, and the others are paired with it.
    """
    order, twin = by_position(cities), first_at_point(cities)
    sites = order[twin[order] == order]
    pairs = sites[_triangulate(cities.points[sites])]
    twins = np.column_stack([twin, np.arange(len(cities))])
    return _distinct(np.vstack([pairs, twins]), order)


def first_at_point(cities: Cities) -> np.ndarray:
    """For each city, the first ``by_position`` that lies at the same point."""
    order = by_position(cities)
    new = np.diff(cities.points[order].round(DIGITS), axis=0, prepend=np.inf).any(axis=1)
    first = np.empty_like(order)
    first[order] = order[new][np.cumsum(new) - 1]
    return first


@remembered
def candidates(cities: Cities, at_least: int) -> np.ndarray:
    """Delaunay neighbours, and pairs that share two of them: about five pairs per city.

    If those are fewer than ``at_least``, each city's nearest others are added.
    """
    n, order, pairs = len(cities), by_position(cities), delaunay(cities)
    one_way = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(n, n))
    adjacent = one_way + one_way.T
    across = np.column_stack((adjacent @ adjacent >= 2).nonzero())
    pairs = _distinct(np.vstack([pairs, across]), order)
    if len(pairs) < at_least:
        k = min(n, 2 + 2 * at_least // n)
        nearest = order[KDTree(cities.points[order]).query(cities.points, k)[1]]
        more = np.column_stack([np.repeat(np.arange(n), k), nearest.ravel()])
        pairs = _distinct(np.vstack([pairs, more]), order)
    pairs.flags.writeable = False
    return pairs


def _distinct(pairs: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Each pair of two different cities once, with both ends and pairs sorted by ``order``."""
    first, second = np.sort(np.argsort(order)[pairs], axis=1).T
    keys = np.sort((first * len(order) + second)[first != second])
    keys = keys[np.diff(keys, prepend=-1) > 0]  # np.unique hashes, which is slower
    return order[np.column_stack(np.divmod(keys, len(order)))]


def _triangulate(points: np.ndarray) -> np.ndarray:
    if len(points) < 4:
        return np.column_stack(np.triu_indices(len(points), 1))
    # The stereographic projection keeps circles, and so keeps the triangulation.
    axes = np.linalg.eigh(points.T @ points).eigenvectors
    x, y, up = (points @ axes).T
    up, turns = up if up.sum() > 0 else -up, 0
    while up.min() < 1e-6 - 1:  # a city is where we project from, so turn the globe
        turns += 1
        x, y, up = (points @ np.linalg.qr(np.random.default_rng(turns).normal(size=(3, 3))).Q).T
    plane = np.column_stack([x, y]) / (1 + up)[:, None]
    # QJ settles ties, such as cities on a line or a grid, by a tiny and repeatable jitter.
    mesh = Delaunay(plane, qhull_options="QJ")
    pairs = mesh.simplices[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2)
    if up.min() > 0:
        return pairs
    # Beyond a hemisphere, the cities on the rim may also be neighbours round the back.
    rim = np.unique(mesh.convex_hull)
    return np.vstack([pairs, rim[np.column_stack(np.triu_indices(len(rim), 1))]])
