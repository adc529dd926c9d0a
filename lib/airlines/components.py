"""The largest component after every removal, found by putting things back in reverse.

This is Newman and Ziff's method: taking a link away can split a component, which is slow to
detect, but adding one can only merge two, which union-find does in nearly constant time.
"""

import numpy as np

from lib.core.compiling import kernel


def largest_curves(
    part: np.ndarray, node_gone: np.ndarray, links: np.ndarray, link_gone: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, least and greatest, over some graphs, of the share in the largest component.

    Node ``i`` belongs to graph ``part[i]`` and goes at step ``node_gone[i]``, counted from 1, or
    stays if that is ``steps + 1``. So do the ``links``, an (m, 2) array, none later than its ends.
    Each curve runs from 0 to ``steps`` removals.
    """
    nodes = np.arange(len(part))  # a node comes back as a link to itself
    source, target = np.concatenate([nodes, links[:, 0]]), np.concatenate([nodes, links[:, 1]])
    gone = np.concatenate([node_gone, link_gone])
    back = np.argsort(-gone)
    return _put_back(part, source[back], target[back], gone[back], steps)


def largest_after_closures(
    n: int, source: np.ndarray, target: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """The share of ``n`` nodes in the largest component, as those in ``order`` are removed."""
    closed = removal_steps(n, order)
    links, cancelled = np.column_stack([source, target]), np.minimum(closed[source], closed[target])
    return largest_curves(np.zeros(n, np.int64), closed, links, cancelled, len(order))[2]


def removal_steps(n: int, order: np.ndarray) -> np.ndarray:
    """The step, from 1, at which each of ``n`` items goes; one past the last for those left."""
    step = np.full(n, len(order) + 1)
    step[order] = np.arange(1, len(order) + 1)
    return step


@kernel
def _put_back(
    part: np.ndarray, source: np.ndarray, target: np.ndarray, gone: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    parent, size = np.arange(len(part)), np.ones(len(part), np.int64)
    nodes = np.bincount(part)
    largest = np.zeros(len(nodes), np.int64)
    mean, least, greatest = np.empty(steps + 1), np.ones(steps + 2), np.empty(steps + 1)
    total, top, link = 0.0, 0.0, 0
    for step in range(steps, -1, -1):
        while link < len(gone) and gone[link] > step:
            a, b = _root(parent, source[link]), _root(parent, target[link])
            if a != b:
                if size[a] < size[b]:
                    a, b = b, a
                parent[b] = a
                size[a] += size[b]
            graph = part[a]
            if size[a] > largest[graph]:
                before, after = largest[graph] / nodes[graph], size[a] / nodes[graph]
                largest[graph] = size[a]
                total += after - before
                top = max(top, after)
                least[step + 1] = min(least[step + 1], before)  # what the next step leaves
            link += 1
        mean[step], greatest[step] = total / len(nodes), top
    # Components only shrink, so the least share so far is the least share now.
    for graph in range(len(nodes)):
        least[0] = min(least[0], largest[graph] / nodes[graph])
    for step in range(steps + 1):
        least[step + 1] = min(least[step + 1], least[step])
        mean[step] = min(max(mean[step], least[step]), greatest[step])  # rounding in the total
    return mean, least[:-1], greatest


@kernel
def _root(parent: np.ndarray, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node
