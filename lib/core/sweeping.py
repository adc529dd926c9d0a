"""Distances from many cities at once, by one sweep up a contraction hierarchy and one down.

A table has a row for each city, by rank, and a column, or lane, for each source. Every lane takes
the same steps, so Numba turns the loops over lanes into the processor's vector instructions.
"""

import numpy as np

from lib.core.compiling import helper, kernel

LANES = 64
"""Sources in a sweep. With fewer, more of the time goes on Numba's checks before each loop."""


def table(rows: int, lanes: int = LANES, dtype: type = np.float64) -> np.ndarray:
    """An empty table that starts where a line of the processor's cache does."""
    block: np.ndarray = np.empty(rows * lanes + 64, dtype)
    return np.ndarray((rows, lanes), dtype, block, -block.ctypes.data % 64)


@kernel(_nrt=False)
def sweep(
    first: np.ndarray,
    top: np.ndarray,
    length: np.ndarray,
    start: int,
    low: int,
    high: int,
    away: np.ndarray,
    climbed: np.ndarray,
) -> None:
    """Fill lane k of ``away`` with the distances from city ``start + k``, in rows low to high - 1.

    No arc may lead from those rows to a higher one. ``climbed`` marks where the sources climb to.
    """
    lanes = away.shape[1]
    for row in range(low, high):
        city = np.uint32(row)  # unsigned, which spares Numba a check at each use
        for k in range(lanes):
            away[city, k] = np.inf
        climbed[city] = start <= city < start + lanes
        if climbed[city]:
            away[city, city - start] = 0.0
    for row in range(start, high):
        city = np.uint32(row)
        if climbed[city]:
            for arc in range(first[city], first[city + 1]):
                _follow(away, city, top[arc], length[arc])
                climbed[top[arc]] = True
    for row in range(high - 1, low - 1, -1):
        city = np.uint32(row)
        for arc in range(first[city], first[city + 1]):
            _follow(away, top[arc], city, length[arc])


@helper
def _follow(away: np.ndarray, tail: int, head: int, length: float) -> None:
    for k in range(away.shape[1]):
        new, old = away[tail, k] + length, away[head, k]
        away[head, k] = new if new < old else old
