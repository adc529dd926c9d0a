"""The three sizes that every airline model is given, and how routes and numbers are dealt."""

import numpy as np

from lib.airlines.multiplex import within_limits
from lib.core.arguments import count
from lib.core.compiling import kernel


def checked_sizes(n_airports: int, n_routes: int, n_layers: int) -> tuple[int, int, int]:
    """The three sizes as integers, if any multiplex can have them."""
    n, m = count("n_airports", n_airports, least=2), count("n_routes", n_routes)
    layers = count("n_layers", n_layers)
    within_limits(n_airports=n, n_routes=m, n_layers=layers)
    if m < layers:
        raise ValueError(
            f"{layers:,} layers need at least {layers:,} routes, not {m:,}. "
            "Raise n_routes or lower n_layers."
        )
    if m > layers * pairs_among(n):
        raise ValueError(
            f"{n:,} airports in {layers:,} layers hold at most {layers * pairs_among(n):,} routes, "
            f"not {m:,}. Lower n_routes, or raise n_airports or n_layers."
        )
    return n, m, layers


def pairs_among(n: int) -> int:
    """How many routes fit in a layer of ``n`` airports."""
    return n * (n - 1) // 2


def increments(running_total: np.ndarray) -> np.ndarray:
    """The inverse of ``cumsum``, several times quicker than ``np.diff`` on a short array."""
    steps = running_total.copy()
    steps[1:] -= running_total[:-1]
    return steps


def share_out(amount: int, room: np.ndarray) -> np.ndarray:
    """Whole numbers in proportion to ``room`` that add up to ``amount``, or fill all the room."""
    total = int(room.sum())
    return increments(room.cumsum() * min(amount, total) // max(total, 1))


def confined(
    routes: np.ndarray, total: int, least: np.ndarray | int, most: np.ndarray | int
) -> np.ndarray:
    """Layers' route counts kept between ``least`` and ``most``, then brought to ``total``."""
    most = np.minimum(most, total)
    routes = np.minimum(np.maximum(routes, least), most)
    surplus = int(routes.sum()) - total
    if surplus > 0:
        return routes - share_out(surplus, routes - least)
    return routes + share_out(-surplus, most - routes) if surplus else routes


def renumber(routes: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """Number the layers and the ``n`` airports at random, in place, so that no number is favoured.

    Returns the airports' new numbers.
    """
    layers, airports = rng.permutation(routes[:, 0].max() + 1), rng.permutation(n)
    _replace(routes, layers, airports)
    return airports


@kernel
def _replace(routes: np.ndarray, layers: np.ndarray, airports: np.ndarray) -> None:
    for row in range(len(routes)):
        routes[row, 0] = layers[routes[row, 0]]
        routes[row, 1], routes[row, 2] = airports[routes[row, 1]], airports[routes[row, 2]]
