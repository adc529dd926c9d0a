"""Links that cross on the globe, away from any place."""

import numpy as np

from lib.core.compiling import helper, kernel

ON_THE_LINE = 1e-14
"""A place this near a link's great circle lies on neither side of it."""


def crossings(points: np.ndarray, pairs: np.ndarray) -> int:
    """How many two of ``pairs`` cross. They are positions in unit ``points``."""
    return _crossings(no_lines(len(pairs)), points, np.array(pairs, np.uint32, order="C"))


def no_lines(room: int) -> np.ndarray:
    """A table with a column for each link: its two ends, and the pole of its great circle."""
    return np.empty((9, room))


@helper
def draw(lines: np.ndarray, column: int, points: np.ndarray, i: int, j: int) -> None:
    """Enter the link from i to j in a column of ``lines``."""
    for axis in range(3):
        a, b = (axis + 1) % 3, (axis + 2) % 3
        lines[axis, column], lines[3 + axis, column] = points[i, axis], points[j, axis]
        lines[6 + axis, column] = points[i, a] * points[j, b] - points[i, b] * points[j, a]


@kernel(_nrt=False)
def crossed(lines: np.ndarray, column: int) -> int:
    """How many of the links in earlier columns the one in ``column`` crosses."""
    found = 0
    for other in range(column):
        a, b = _side(lines, column, other, 0), _side(lines, column, other, 3)
        c, d = _side(lines, other, column, 3), _side(lines, other, column, 0)
        # The signs also rule out two links that face each other from opposite sides of Earth.
        e = ON_THE_LINE
        found += (a > e) & (b < -e) & (c > e) & (d < -e) | (a < -e) & (b > e) & (c < -e) & (d > e)
    return found


@kernel(_nrt=False)
def _crossings(lines: np.ndarray, points: np.ndarray, pairs: np.ndarray) -> int:
    found = 0
    for pair in range(len(pairs)):
        draw(lines, pair, points, pairs[pair, 0], pairs[pair, 1])
        found += crossed(lines, pair)
    return found


@kernel(inline="always")
def _side(lines: np.ndarray, link: int, other: int, end: int) -> float:
    """Positive if an end of ``other`` lies to the left of ``link``, and negative to the right."""
    return (
        lines[6, link] * lines[end, other]
        + lines[7, link] * lines[end + 1, other]
        + lines[8, link] * lines[end + 2, other]
    )
