"""What the detour model knows of each possible road before any is built."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from lib.core.compiling import helper, kernel
from lib.core.earth import RADIUS_KM
from lib.highways.cities import LEAST_KM, Cities
from lib.highways.models import proximity

NEIGHBORS = 5
"""A city's spacing is its mean distance to this many nearest others."""


class Survey(NamedTuple):
    """The candidate roads, a row for each."""

    pairs: np.ndarray
    """The two cities."""
    length: np.ndarray
    """The distance between them, as a share of the largest distance."""
    blocking: np.ndarray
    """In radians, the widest angle that the road fills in the view from a city on its left,
    plus the same on its right. It is large when other cities lie in the way."""
    stretch: np.ndarray
    """The length over the geometric mean of the two cities' spacings."""
    off_land: np.ndarray
    """The share of the road that is at sea, or in a country that has none of the cities."""


@proximity.remembered
def survey(cities: Cities, n_edges: int) -> Survey:
    """Measure up the ``proximity.candidates`` for a network of ``n_edges`` roads."""
    pairs, points = proximity.candidates(cities, n_edges), cities.points
    nearest = KDTree(points).query(points, min(NEIGHBORS + 1, len(cities)))[1][:, 1:]
    spacing = cities.between(np.arange(len(cities))[:, None], nearest).mean(axis=1)
    length = cities.between(*pairs.T)
    stretch = length / np.sqrt(spacing[pairs].prod(axis=1))
    found = Survey(pairs, length, _blocking(points, pairs), stretch, cities.off_land(pairs))
    for column in found:
        column.flags.writeable = False
    return found


def _blocking(points: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """For each pair, the widest angle under which a city on its left sees it, plus the right's."""
    axis = int(np.ptp(points, axis=0).argmax())
    order, cosines = np.argsort(points[:, axis]), np.ones((len(pairs), 2))
    left = np.cross(points[pairs[:, 0]], points[pairs[:, 1]])
    _widest(points[order], axis, np.argsort(order)[pairs], left, cosines)
    return np.arccos(np.maximum(cosines, -1.0)).sum(axis=1)


@kernel(_nrt=False)
def _widest(
    points: np.ndarray, axis: int, pairs: np.ndarray, left: np.ndarray, cosines: np.ndarray
) -> None:
    """Lower ``cosines`` to those of the widest angles on each pair's right and ``left``.

    A city sees a road under an angle whose sine is at most the road's length over the city's
    distance from an end. So each angle found limits how far off a wider one can be, and as
    ``points`` are sorted along ``axis``, the search goes outwards and stops there.
    """
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        x, y, z = left[pair, 0], left[pair, 1], left[pair, 2]
        road = _arc(_squared_chord(points, i, j))
        on_left = on_right = np.inf  # the squares of those limits
        for step in range(1, len(points)):
            within = False
            for k in (i - step, i + step):
                if not 0 <= k < len(points):
                    continue
                within |= (points[k, axis] - points[i, axis]) ** 2 <= max(on_left, on_right)
                side = int(x * points[k, 0] + y * points[k, 1] + z * points[k, 2] > 0)
                to_i, to_j = _squared_chord(points, i, k), _squared_chord(points, j, k)
                if max(to_i, to_j) > (on_left if side else on_right):
                    continue
                a, b = _arc(to_i), _arc(to_j)
                cosine = (a * a + b * b - road * road) / (2 * a * b)
                if k != j and min(a, b) > 1e-4 * road and cosine < cosines[pair, side]:
                    cosines[pair, side] = cosine
                    limit = road * road / (1 - max(cosine, 0.0) ** 2)
                    on_left, on_right = (limit, on_right) if side else (on_left, limit)
            if not within:
                break


@helper
def _squared_chord(p: np.ndarray, i: int, j: int) -> float:
    x, y, z = p[i, 0] - p[j, 0], p[i, 1] - p[j, 1], p[i, 2] - p[j, 2]
    return x * x + y * y + z * z


@helper
def _arc(squared_chord: float) -> float:
    """In radians, and no shorter than a road can be."""
    return max(2 * math.asin(min(math.sqrt(squared_chord) / 2, 1.0)), LEAST_KM / RADIUS_KM)
