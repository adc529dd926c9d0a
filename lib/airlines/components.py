"""The largest component after every removal, found by putting things back in reverse.

This is Newman and Ziff's method: taking a link away can split a component, which is slow to
detect, but adding one can only merge two, which union-find does in nearly constant time.
"""

import numpy as np

from lib.core.compiling import kernel
from lib.core.graphs import root


def removal_steps(n: int, order: np.ndarray) -> np.ndarray:
    """The step, from 1, at which each of ``n`` items goes; one past the last for those left."""
    step = np.full(n, len(order) + 1)
    step[order] = np.arange(1, len(order) + 1)
    return step


@kernel
def largest_curves(
    part: np.ndarray, node_gone: np.ndarray, links: np.ndarray, link_gone: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, least and greatest, over some graphs, of the share in the largest component.

    Node ``i`` belongs to graph ``part[i]``, in rising order, and goes at step ``node_gone[i]``,
    counted from 1, or stays if that is ``steps + 1``. So do the ``links``, an (m, 2) array, none
    later than its ends. Each curve runs from 0 to ``steps`` removals.
    """
    n, graphs = len(part), part[-1] + 1
    parent, size = np.empty(n, np.uint32), np.empty(n, np.int64)
    nodes, largest = np.zeros(graphs, np.int64), np.zeros(graphs, np.int64)
    for node in range(n):
        parent[node], size[node] = node, 1
        nodes[part[node]] += 1

    # Chain together what goes at each step. Items count from 1: the nodes, then the links.
    first, following = np.zeros(steps + 2, np.int64), np.empty(n + len(links) + 1, np.int64)
    for item in range(1, len(following)):
        step = node_gone[item - 1] if item <= n else link_gone[item - n - 1]
        following[item], first[step] = first[step], item

    mean, least, greatest = np.empty(steps + 1), np.empty(steps + 2), np.empty(steps + 1)
    total, top, least[0] = 0.0, 0.0, 1.0
    for step in range(steps, -1, -1):
        item, least[step + 1] = first[step + 1], 1.0
        while item:
            if item <= n:  # a node comes back as a link to itself
                a = b = root(parent, item - 1)
            else:
                a, b = root(parent, links[item - n - 1, 0]), root(parent, links[item - n - 1, 1])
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
            item = following[item]
        mean[step], greatest[step] = total / graphs, top
    # Components only shrink, so the least share so far is the least share now.
    for graph in range(graphs):
        least[0] = min(least[0], largest[graph] / nodes[graph])
    for step in range(steps + 1):
        least[step + 1] = min(least[step + 1], least[step])
        mean[step] = min(max(mean[step], least[step]), greatest[step])  # rounding in the total
    return mean, least[:-1], greatest
