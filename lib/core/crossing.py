"""Links that cross on the globe, away from any place."""

import numpy as np

from lib.core.compiling import kernel

ON_THE_LINE = 1e-14
"""A place this near a link's great circle lies on neither side of it."""


@kernel
def crossed(points: np.ndarray, i: int, j: int, pairs: np.ndarray) -> int:
    """How many of ``pairs`` the link from i to j crosses. All are positions in unit ``points``."""
    side = np.empty(len(points))
    for k in range(len(points)):
        side[k] = _turn(points, i, j, k)
    found = 0
    for pair in range(len(pairs)):
        u, v = pairs[pair, 0], pairs[pair, 1]
        if side[u] * side[v] < 0:
            # The signs also rule out two links that face each other from opposite sides of Earth.
            found += side[u] * _turn(points, u, v, j) > 0 > side[u] * _turn(points, u, v, i)
    return found


@kernel
def crossings(points: np.ndarray, pairs: np.ndarray) -> int:
    """How many two of ``pairs`` cross."""
    found = 0
    for pair in range(len(pairs)):
        found += crossed(points, pairs[pair, 0], pairs[pair, 1], pairs[:pair])
    return found


@kernel(inline="always")
def _turn(p: np.ndarray, i: int, j: int, k: int) -> float:
    """Positive if k lies to the left of the way from i to j, and negative to the right."""
    volume = (
        (p[i, 1] * p[j, 2] - p[i, 2] * p[j, 1]) * p[k, 0]
        + (p[i, 2] * p[j, 0] - p[i, 0] * p[j, 2]) * p[k, 1]
        + (p[i, 0] * p[j, 1] - p[i, 1] * p[j, 0]) * p[k, 2]
    )
    return volume if abs(volume) > ON_THE_LINE else 0.0
