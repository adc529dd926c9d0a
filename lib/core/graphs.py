"""Compiled kernels on a simple graph, given as the neighbours of each node.

The neighbours of node ``u`` are ``neighbors[start[u]:start[u + 1]]``.
"""

import numpy as np

from lib.core.compiling import helper, kernel


@helper
def root(leader: np.ndarray, start: int) -> np.uint32:
    """The node that stands for a node's whole group, in a union-find forest of ``leader``s."""
    node = np.uint32(start)
    while leader[node] != node:
        leader[node] = leader[leader[node]]
        node = leader[node]
    return node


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


@helper
def _around(start: np.ndarray, u: int) -> range:
    """The places of a node's neighbours. Unsigned, they need no check for counting from the end."""
    return range(np.uint64(start[u]), np.uint64(start[u + 1]))


@helper
def _count_bits(word: np.uint64) -> np.int64:
    # The compiler turns these four lines into the processor's one instruction.
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    fours = np.uint64(0x3333333333333333)
    word = (word & fours) + ((word >> np.uint64(2)) & fours)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel
def components(start: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """For each node, the lowest node of its connected component."""
    n = len(start) - 1
    label, stack = np.empty(n, np.int64), np.empty(n, np.uint32)
    for u in range(n):
        label[u] = -1
    for root in range(n):
        if label[root] < 0:
            label[root], stack[0], height = root, root, 1
            while height:
                height -= 1
                for k in _around(start, stack[height]):
                    v = neighbors[k]
                    if label[v] < 0:
                        label[v], stack[height] = root, v
                        height += 1
    return label


@kernel
def triangles(start: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """The number of triangles at each node.

    Takes 64 corners at a time, one in each bit of a word. A link closes a triangle with each
    corner that is next to both its ends.
    """
    n = len(start) - 1
    found, next_to = np.zeros(n, np.int64), np.zeros(n, np.uint64)
    near = np.empty(n + 1, np.uint32)
    for first in range(0, n, 64):
        width = 0
        for corner in range(first, min(first + 64, n)):
            for k in _around(start, np.uint32(corner)):
                v = near[width] = neighbors[k]
                width += not next_to[v]
                next_to[v] |= np.uint64(1) << np.uint64(corner - first)
        for place in range(width):
            u, closed = near[place], 0
            for k in _around(start, u):
                closed += _count_bits(next_to[u] & next_to[neighbors[k]])
            found[u] += closed
        for place in range(width):
            next_to[near[place]] = 0
    for node in range(n):
        found[node] //= 2  # either of the other two was once the corner
    return found


@kernel
def distance_sums(start: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """For each node, the sum of its distances in hops to all the nodes that it can reach.

    Runs 64 breadth-first searches at once, one in each bit of a word.
    """
    n, one = len(start) - 1, np.uint64(1)
    total = np.zeros(n, np.int64)
    seen, arriving = np.zeros(n, np.uint64), np.zeros(n, np.uint64)
    front, fresh = np.empty(n + 1, np.uint32), np.zeros(n + 1, np.uint64)  # who has just got there
    touched = np.empty(len(neighbors), np.uint32)
    for first in range(0, n, 64):
        width = np.uint64(min(64, n - first))
        for bit in range(width):
            front[bit] = np.uint64(first) + bit
            seen[front[bit]] = fresh[bit] = one << bit
        low, high, hops = front[0], front[width - one], 0
        while width:
            hops += 1
            reached = np.uint64(0)
            for place in range(width):
                searches = fresh[place]
                for k in _around(start, front[place]):
                    v = touched[reached] = neighbors[k]
                    arriving[v] |= searches
                    reached += one
            for place in range(reached):
                low, high = min(low, touched[place]), max(high, touched[place])
            if reached > high - low:  # so many repeats that listing all from low to high is shorter
                reached = high - low + one
                for place in range(reached):
                    touched[place] = low + place
            width = np.uint64(0)
            for place in range(reached):
                v = touched[place]
                new, arriving[v] = arriving[v] & ~seen[v], 0
                seen[v] |= new
                total[v] += hops * _count_bits(new)
                front[width], fresh[width] = v, new
                width += np.uint64(new != 0)
        for node in range(low, high + one):
            seen[node] = 0
    return total


@kernel
def max_core(start: np.ndarray, neighbors: np.ndarray) -> int:
    """The largest k for which some nodes all have k neighbours among themselves."""
    n = len(start) - 1
    degree, stack = np.empty(n, np.int64), np.empty(n, np.uint32)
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
            for place in _around(start, stack[height]):
                v = neighbors[place]
                degree[v] -= 1
                if degree[v] == k:
                    stack[height] = v
                    height += 1
    return k
