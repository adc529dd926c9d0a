"""Compiled kernels on a simple graph, given as the neighbours of each node.

The neighbours of node ``u`` are ``neighbors[start[u]:start[u + 1]]``.
"""

import numpy as np

from lib.core.compiling import kernel


@kernel
def adjacency(n: int, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """``start`` and ``neighbors`` for ``n`` nodes and an (m, 2) array of links."""
    start = np.zeros(n + 1, np.int64)
    for link in range(len(pairs)):
        start[pairs[link, 0]] += 1
        start[pairs[link, 1]] += 1
    for u in range(n):
        start[u + 1] += start[u]
    neighbors = np.empty(2 * len(pairs), np.uint32)
    for link in range(len(pairs)):
        for end in range(2):
            u = pairs[link, end]
            start[u] -= 1
            neighbors[start[u]] = pairs[link, 1 - end]
    return start, neighbors


@kernel
def triangles(start: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """The number of triangles at each node."""
    n = len(start) - 1
    twice, next_to = np.zeros(n, np.int64), np.full(n, -1)
    for u in range(n):
        around = neighbors[start[u] : start[u + 1]]
        for v in around:
            next_to[v] = u
        for v in around:
            degree = start[v + 1] - start[v]
            if degree < len(around) or (degree == len(around) and v < u):  # scan the shorter list
                common = 0
                for k in range(start[v], start[v + 1]):
                    common += next_to[neighbors[k]] == u
                twice[u] += common
                twice[v] += common
    return twice // 2


@kernel
def components(start: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """For each node, the lowest node of its connected component."""
    n = len(start) - 1
    label, stack = np.full(n, -1), np.empty(n, np.int64)
    for root in range(n):
        if label[root] < 0:
            label[root], stack[0], height = root, root, 1
            while height:
                height -= 1
                u = stack[height]
                for v in neighbors[start[u] : start[u + 1]]:
                    if label[v] < 0:
                        label[v], stack[height] = root, v
                        height += 1
    return label


@kernel(inline="always")
def _count_bits(word: np.uint64) -> np.int64:
    # The compiler turns these four lines into the processor's one instruction.
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    fours = np.uint64(0x3333333333333333)
    word = (word & fours) + ((word >> np.uint64(2)) & fours)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel
def distance_sums(start: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """For each node, the sum of its distances in hops to all the nodes that it can reach.

    Runs 64 breadth-first searches at once, one in each bit of a word.
    """
    n = len(start) - 1
    total = np.zeros(n, np.int64)
    seen, fresh, arriving = np.zeros(n, np.uint64), np.zeros(n, np.uint64), np.zeros(n, np.uint64)
    front, touched = np.empty(n, np.uint32), np.empty(n + 1, np.uint32)
    for first in range(0, n, 64):
        width = min(64, n - first)
        low, high = first, first + width - 1
        for bit in range(width):
            front[bit] = first + bit
            seen[first + bit] = fresh[first + bit] = np.uint64(1) << np.uint64(bit)
        hops = 0
        while width:
            hops += 1
            reached = 0
            for u in front[:width]:
                searches = fresh[u]
                for k in range(start[u], start[u + 1]):
                    v = neighbors[k]
                    touched[reached] = v
                    reached += arriving[v] == 0
                    arriving[v] |= searches
            width = 0
            for v in touched[:reached]:
                fresh[v], arriving[v] = arriving[v] & ~seen[v], 0
                if fresh[v]:
                    seen[v] |= fresh[v]
                    total[v] += hops * _count_bits(fresh[v])
                    front[width] = v
                    width += 1
                    low, high = min(low, int(v)), max(high, int(v))
        seen[low : high + 1] = 0
    return total


@kernel
def max_core(start: np.ndarray, neighbors: np.ndarray) -> int:
    """The largest k for which some nodes all have k neighbours among themselves."""
    n = len(start) - 1
    degree, stack = np.empty(n, np.int64), np.empty(n, np.int64)
    for u in range(n):
        degree[u] = start[u + 1] - start[u]
    k, left = -1, n
    while left:  # peel off every node with at most k neighbours left, then raise k
        k += 1
        height = 0
        for u in range(n):
            if degree[u] == k:
                stack[height] = u
                height += 1
        while height:
            height, left = height - 1, left - 1
            u = stack[height]
            for v in neighbors[start[u] : start[u + 1]]:
                degree[v] -= 1
                if degree[v] == k:
                    stack[height] = v
                    height += 1
    return k
