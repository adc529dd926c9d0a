"""The highest of many scores, for kernels. Numba's own sorts take seconds to compile.

A heap is an array of ``scores`` and one of ``items``. It fills from the back, and once it is full
its weakest entry is at the front.
"""

import numpy as np

from lib.core.compiling import helper, kernel


@helper
def offer(scores: np.ndarray, items: np.ndarray, room: int, score: float, item: int) -> int:
    """Keep an item if the heap has ``room``, or in place of a weaker one. Gives the room left."""
    if room or score > scores[0]:
        room = max(room - 1, 0)
        _sink(scores, items, room, len(scores), score, item)
    return room


@kernel
def highest(values: np.ndarray, k: int) -> np.ndarray:
    """The positions of the ``k`` highest values, the highest first. ``k`` is at least 1."""
    scores, items, room = np.empty(k), np.empty(k, np.int64), k
    for place in range(len(values)):
        room = offer(scores, items, room, values[place], place)
    for last in range(k - 1, 0, -1):  # move the weakest behind the rest
        weakest = items[0]
        _sink(scores, items, np.int64(0), last, scores[last], items[last])
        items[last] = weakest
    return items


@helper
def _sink(
    scores: np.ndarray, items: np.ndarray, start: int, size: int, score: float, item: int
) -> None:
    """Put an item at ``start``, or below it, moving weaker ones up."""
    one, place, end = np.uint64(1), np.uint64(start), np.uint64(size)
    while place + place + one < end:
        child = place + place + one
        child += np.uint64(scores[min(child + one, end - one)] < scores[child])
        if scores[child] >= score:
            break
        scores[place], items[place], place = scores[child], items[child], child
    scores[place], items[place] = score, item
