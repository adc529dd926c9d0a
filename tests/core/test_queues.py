import heapq

import numpy as np
import pytest

from lib.core import queues


@pytest.mark.parametrize("seed", range(20))
def test_the_highest_are_those_of_a_full_sort(seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([-np.inf, np.inf, *rng.normal(size=30)], rng.integers(1, 60))
    for k in range(1, len(values) + 1):
        found = queues.highest(values, k)
        assert len(set(found)) == k
        assert values[found].tolist() == sorted(values, reverse=True)[:k]


def test_the_queue_serves_as_heapq_does():
    rng, queue, size, heap = np.random.default_rng(1), queues.empty_queue(600), 0, []
    for key, item, move in rng.integers([20, 50, 5], size=(600, 3)).tolist():
        if move < 3 or not heap:
            size = queues.push(queue, size, float(key), item)
            heapq.heappush(heap, (key, item))
        elif move == 3:
            queues.replace(queue, size, float(key), item)
            heapq.heapreplace(heap, (key, item))
        else:
            size = queues.pop(queue, size)
            heapq.heappop(heap)
        assert size == len(heap)
        assert not heap or (queue.keys[0], queue.items[0]) == heap[0]
