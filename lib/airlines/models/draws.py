"""Small compiled helpers that the three generators share."""

import numpy as np

from lib.core.compiling import kernel

TRIES = 64
"""Every redraw is bounded: after this many, a model takes the first choice that is still free."""


@kernel
def below(k: int, rng: np.random.Generator) -> int:
    """A whole number from 0 to k - 1, all equally likely."""
    return int(rng.random() * k)


@kernel
def by_weight(running_total: np.ndarray, rng: np.random.Generator) -> int:
    """A position drawn in proportion to its weight, given the running total of the weights."""
    mark = rng.random() * running_total[-1]
    low, high = 0, len(running_total) - 1
    while low < high:
        middle = (low + high) // 2
        if running_total[middle] > mark:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def route_key(layer: int, u: int, v: int, n: int) -> int:
    """One integer for a route among ``n`` airports, the same in both directions."""
    return (layer * n + min(u, v)) * n + max(u, v)


@kernel
def hash_table(capacity: int) -> np.ndarray:
    """Room for ``capacity`` keys of 0 and above. Numba's own set is several times slower, and
    more so as it grows."""
    return np.full(2 * capacity + 1, -1)


@kernel(inline="always")
def slot(table: np.ndarray, key: int) -> int:
    """Where ``key`` is in a hash table, or where it would go."""
    scrambled = (np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
    place = np.int64((scrambled * np.uint64(len(table))) >> np.uint64(32))
    while table[place] != key and table[place] >= 0:
        place = place + 1 if place + 1 < len(table) else np.int64(0)
    return int(place)


@kernel(inline="always")
def claim(table: np.ndarray, key: int) -> bool:
    """Enter ``key`` in a hash table, and say whether it is new."""
    place = slot(table, key)
    new, table[place] = table[place] < 0, key
    return new


@kernel
def claim_next_pair(taken: np.ndarray, layer: int, n: int, cursor: int) -> int:
    """Claim and return the first ``u * n + v`` from ``cursor`` on that the layer still lacks.

    A caller that keeps the cursor passes each taken route only once.
    """
    while cursor < n * n:
        u, v = cursor // n, cursor % n
        if u < v and claim(taken, route_key(layer, u, v, n)):
            break
        cursor = u * n + max(u, v) + 1
    return cursor
