"""What the detour model knows of each possible road before any is built."""

from typing import NamedTuple

import numpy as np

from lib.core.compiling import kernel
from lib.highways.cities import Cities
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
    pairs, d = proximity.candidates(cities, n_edges), cities.distance
    k = min(NEIGHBORS, len(d) - 1)
    spacing = np.array([np.partition(row, k)[: k + 1].sum() / k for row in d])
    length = d[*pairs.T]
    stretch = length / np.sqrt(spacing[pairs].prod(axis=1))
    found = Survey(
        pairs, length, _blocking(pairs, d, cities.points), stretch, cities.off_land(pairs)
    )
    for column in found:
        column.flags.writeable = False
    return found


@kernel
def _blocking(pairs: np.ndarray, d: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For each pair, the widest angle under which a city on its left sees it, plus the right's."""
    angles = np.empty(len(pairs))
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        (a, b, c), (u, v, w) = points[i], points[j]
        x, y, z = b * w - c * v, c * u - a * w, a * v - b * u  # points to the left of the road
        left = right = 1.0  # cosines
        for k in range(len(d)):
            if min(d[i, k], d[j, k]) > 1e-4 * d[i, j]:  # not at either end
                cosine = (d[i, k] ** 2 + d[j, k] ** 2 - d[i, j] ** 2) / (2 * d[i, k] * d[j, k])
                if x * points[k, 0] + y * points[k, 1] + z * points[k, 2] > 0:
                    left = min(left, cosine)
                else:
                    right = min(right, cosine)
        angles[pair] = np.arccos(max(left, -1.0)) + np.arccos(max(right, -1.0))
    return angles
