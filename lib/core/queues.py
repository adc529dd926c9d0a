"""A priority queue for kernels: a binary heap in two arrays, which compiles quicker than heapq.

The item with the least key is at the front, ``items[0]``; of equal keys, the least item. The
caller keeps the queue's size, which ``push`` and ``pop`` return.
"""

from typing import NamedTuple

import numpy as np

from lib.core.compiling import helper, kernel


class Queue(NamedTuple):
    """Whole numbers, each waiting under a key."""

    keys: np.ndarray
    items: np.ndarray


def empty_queue(room: int) -> Queue:
    """A queue that can hold ``room`` items."""
    return Queue(np.empty(room), np.empty(room, np.int64))


@helper
def push(queue: Queue, size: int, key: float, item: int) -> int:
    """Add an item."""
    keys, items = queue
    place = size
    while place:
        parent = (place - 1) >> 1
        if _before(keys[parent], items[parent], key, item):
            break
        keys[place], items[place] = keys[parent], items[parent]
        place = parent
    keys[place], items[place] = key, item
    return size + 1


@helper
def pop(queue: Queue, size: int) -> int:
    """Drop the item at the front."""
    replace(queue, size - 1, queue.keys[size - 1], queue.items[size - 1])
    return size - 1


@helper
def replace(queue: Queue, size: int, key: float, item: int) -> None:
    """Drop the item at the front and add this one, which may be the same under a new key."""
    keys, items = queue
    place, child = 0, 1
    while child < size:
        other = min(child + 1, size - 1)
        child += _before(keys[other], items[other], keys[child], items[child])
        if _before(key, item, keys[child], items[child]):
            break
        keys[place], items[place] = keys[child], items[child]
        place, child = child, 2 * child + 1
    keys[place], items[place] = key, item


@kernel
def shortlist(room: int, floor: float) -> Queue:
    """A queue for ``offer``, full of stand-ins whose key is ``floor``."""
    keys, items = np.empty(room), np.empty(room, np.int64)
    for place in range(room):
        keys[place], items[place] = floor, -1
    return Queue(keys, items)


@helper
def offer(queue: Queue, key: float, item: int) -> None:
    """Keep an item in place of the front one if its key is higher, so that the highest remain."""
    if _before(queue.keys[0], queue.items[0], key, item):
        replace(queue, len(queue.keys), key, item)


@kernel
def highest(values: np.ndarray, k: int) -> np.ndarray:
    """The positions of the ``k`` highest values, the highest first. ``k`` is at least 1."""
    queue = shortlist(k, -np.inf)
    for place in range(len(values)):
        offer(queue, values[place], place)
    for size in range(k, 1, -1):  # move the front behind the rest
        front = queue.items[0]
        queue.items[pop(queue, size)] = front
    return queue.items


@helper
def _before(key: float, item: int, other_key: float, other_item: int) -> bool:
    return item < other_item if key == other_key else key < other_key
