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
    extra, stranded, new = np.zeros(len(heads)), np.zeros(len(heads)), np.empty(len(km))
    for origin in range(len(km)):
        old, parent, trips = km[origin], parents[origin], both_ways[origin]
        order, rank, size, arc_to = _tree(origin, start, heads, parent)
        before, outer, inner, entry = _side_links(order, rank, start, heads, length, parent, old)
        for top in order[1:]:
            if parent[top] > top:  # these trips are counted from their other end
                continue
            low, high, entered = rank[top], np.uint32(rank[top] + size[top]), False
            for k in range(before[low], before[high]):
                if low <= outer[k] < high or (entered and entry[k] >= new[inner[k]]):
                    continue  # it is inside the branch, or an earlier entry serves everybody better
                from_there = km[order[inner[k]]]
                for place in range(low, high):
                    way = entry[k] + from_there[order[place]]
                    new[place] = min(new[place], way) if entered else way
                entered = True
            total = 0.0
            for place in range(low, high):
                end = order[place]
                total += trips[end] * (max(new[place] - old[end], 0.0) if entered else 1.0)
            (extra if entered else stranded)[arc_to[top]] += total
    return extra, stranded


@kernel
def _tree(
    origin: int, start: np.ndarray, heads: np.ndarray, parent: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The places in depth-first order; and each one's rank in it, branch's size and arc from above.

    The branch of v is then the ``size[v]`` places from ``rank[v]`` on.
    """
    n = len(parent)
    order, stack, rank = np.empty(n, np.uint32), np.empty(n, np.uint32), np.empty(n, np.uint32)
    size, arc_to = np.ones(n, np.uint32), np.empty(n, np.uint32)
    stack[0], height, reached = origin, 1, 0
    while height:
        height -= 1
        u = stack[height]
        order[reached], rank[u] = u, reached
        reached += 1
        for arc in range(start[u], start[u + 1]):
            if parent[heads[arc]] == u:
                stack[height], arc_to[heads[arc]] = heads[arc], arc
                height += 1
    for v in order[1:reached][::-1]:
        size[parent[v]] += size[v]
    return order[:reached], rank, size, arc_to


@kernel
def _side_links(
    order: np.ndarray,
    rank: np.ndarray,
    start: np.ndarray,
    heads: np.ndarray,
    length: np.ndarray,
    parent: np.ndarray,
    old: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """The arcs that are not in the tree, sorted by the rank of the place that they lead to.

    Gives how many come before each rank, the ranks of their two ends, and the km to arrive by each.
    """
    before, entry = np.zeros(len(order) + 1, np.uint32), np.empty(len(heads))
    outer, inner, count = np.empty(len(heads), np.uint32), np.empty(len(heads), np.uint32), 0
    for v in order:
        for arc in range(start[v], start[v + 1]):
            u = heads[arc]
            outer[count], inner[count], entry[count] = rank[u], rank[v], old[u] + length[arc]
            count += (parent[u] != v) & (parent[v] != u)
        before[rank[v] + 1] = count
    return before, outer, inner, entry
