"""A table of distances by road that is kept up to date while roads are laid."""

import numpy as np

from lib.core.compiling import kernel


@kernel
def no_roads(n: int) -> np.ndarray:
    """The table before any road is laid: no city can reach another."""
    by_road = np.full((n, n), np.inf, np.float32)
    np.fill_diagonal(by_road, 0.0)
    return by_road


@kernel
def lay_road(by_road: np.ndarray, i: int, j: int, length: float) -> None:
    """Shorten every journey that gains from a new road between i and j.

    Such a journey runs from a city that now gets to j sooner to one that now gets to i sooner.
    """
    to_i, to_j, road = by_road[i], by_road[j], np.float32(length)
    starts = np.flatnonzero(to_i + road < to_j)
    ends = np.flatnonzero(to_j + road < to_i).astype(np.uint32)  # unsigned indexes are quicker
    onward = to_j[ends]
    for start in starts:
        so_far, row = to_i[start] + road, by_road[start]
        for k in range(len(ends)):
            if so_far + onward[k] < row[ends[k]]:
                row[ends[k]] = by_road[ends[k], start] = so_far + onward[k]
