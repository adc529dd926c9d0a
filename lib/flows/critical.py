"""The harm of closing each link in turn, without searching the network again for each.

Seen from one origin, the shortest ways form a tree, and a closure matters only to the branch
beyond it. A trip to that branch must enter it by some other link. Both the way to that link and
the way on from it are old shortest ways, which never used the closed one (Malik, Mittal and
Gupta 1989). So the table of old distances is all that is needed.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import dijkstra

from lib.core.compiling import kernel
from lib.flows.demand import checked_demand
from lib.flows.places import Network, link_table
from lib.flows.routing import by_link, checked_pairs, km_graph


def critical_links(network: Network, *, demand: ArrayLike | None = None) -> pd.DataFrame:
    """What closing each link alone would do to trips that take the shortest way in km.

    The arguments and the rows are those of :func:`loads`. A link of a multiplex closes for all its
    airlines at once. Read the two figures together: a link with no way round lengthens no trip.

    Returns
    -------
    DataFrame
        ``stranded`` is the share of all trips that the closure makes impossible. ``extra_km`` is
        the mean lengthening of the trips that remain possible. Trips that were impossible already
        are not blamed on any link.

    Examples
    --------
    >>> from lib import highways
    >>> harm = critical_links(highways.load("england"))
    >>> bool((harm[["extra_km", "stranded"]] >= 0).all(axis=None))
    True
    """
    pairs = checked_pairs(network)
    graph, trips = km_graph(network, pairs), checked_demand(network, demand)
    km, parents = dijkstra(graph, return_predecessors=True)
    on_arcs = _close_each(graph.indptr, graph.indices, graph.data, km, parents, trips + trips.T)
    extra, stranded = (by_link(graph, on_arc) for on_arc in on_arcs)
    possible = trips.sum(where=np.isfinite(km)) or 1.0  # a link with a way round strands nobody
    return link_table(network, pairs, extra_km=extra / possible, stranded=stranded / trips.sum())


@kernel
def _close_each(
    start: np.ndarray,
    heads: np.ndarray,
    length: np.ndarray,
    km: np.ndarray,
    parents: np.ndarray,
    both_ways: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For each arc, the trips x extra km of its closure, and the trips that it strands."""
    n = len(km)
    extra, stranded = np.zeros(len(heads)), np.zeros(len(heads))
    entry, new = np.empty(n), np.empty(n)
    for origin in range(n):
        old, parent, trips = km[origin], parents[origin], both_ways[origin]
        order, first, size = _branches(origin, start, heads, parent)
        for top in order[1:]:
            above, low, high = parent[top], first[top], first[top] + size[top]
            if above > top:  # these trips are counted from their other end
                continue
            branch, closed = order[low:high], 0
            for v in branch:
                least = np.inf
                for arc in range(start[v], start[v + 1]):
                    u = heads[arc]
                    if v == top and u == above:
                        closed = arc
                    elif not low <= first[u] < high:
                        least = min(least, old[u] + length[arc])
                entry[v], new[v] = least, np.inf
            for v in branch:
                if entry[v] < new[v]:  # or else an earlier entry serves every place as well
                    for end in branch:
                        new[end] = min(new[end], entry[v] + km[v, end])
            for end in branch:
                if new[end] < np.inf:
                    extra[closed] += trips[end] * max(new[end] - old[end], 0.0)
                else:
                    stranded[closed] += trips[end]
    return extra, stranded


@kernel
def _branches(
    origin: int, start: np.ndarray, heads: np.ndarray, parent: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A tree in depth-first order: the branch of v is the ``size[v]`` places from ``first[v]``."""
    n = len(parent)
    order, stack = np.empty(n, np.uint32), np.empty(n, np.uint32)
    first, size = np.zeros(n, np.int64), np.ones(n, np.int64)
    stack[0], height, reached = origin, 1, 0
    while height:
        height -= 1
        u = stack[height]
        order[reached], first[u] = u, reached
        reached += 1
        for arc in range(start[u], start[u + 1]):
            if parent[heads[arc]] == u:
                stack[height] = heads[arc]
                height += 1
    for v in order[1:reached][::-1]:
        size[parent[v]] += size[v]
    return order[:reached], first, size
