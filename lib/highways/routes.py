"""A table of distances by road that is kept up to date while roads are laid."""

import numpy as np
from numba import njit


@njit(cache=True)
def no_roads(n: int) -> np.ndarray:
    """The table before any road is laid: no city can reach another."""
    by_road = np.full((n, n), np.inf, np.float32)
    np.fill_diagonal(by_road, 0.0)
    return by_road


@njit(cache=True)
def lay_road(by_road: np.ndarray, i: int, j: int, length: float, sides: np.ndarray) -> None:
    """Shorten every journey that gains from a new road. ``sides`` is (2, n) integers of scratch.

    Such a journey runs from a city that now gets to j sooner to one that now gets to i sooner.
    """
    left = right = 0
    for city in range(len(by_road)):
        sides[0, left] = sides[1, right] = city
        left += by_road[i, city] + length < by_road[j, city]
        right += by_road[j, city] + length < by_road[i, city]
    for start in sides[0, :left]:
        to_j = by_road[i, start] + length
        for end in sides[1, :right]:
            if to_j + by_road[j, end] < by_road[start, end]:
                by_road[start, end] = by_road[end, start] = to_j + by_road[j, end]
