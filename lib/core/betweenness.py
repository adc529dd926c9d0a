"""Edge betweenness: how many shortest paths use each road.

Brandes' algorithm runs Dijkstra's from every city. Road networks allow better. In a contraction
hierarchy every shortest path climbs and descends again, in an order that is the same for all
sources. So no priority queue is needed, and many sources are followed at once, one in each lane.
"""

import math

import numpy as np

from lib.core.arguments import Refusal
from lib.core.compiling import helper, kernel
from lib.core.hierarchy import Hierarchy, contract, tied_with
from lib.core.sweeping import LANES, sweep, table


def edge_betweenness(
    start: np.ndarray, neighbors: np.ndarray, edges: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How many pairs of cities use each edge, and how many other cities each one can reach.

    A pair with several equally short paths gives each an equal share. ``start`` and ``neighbors``
    are the edges' ``graphs.adjacency``.
    """
    if hierarchy := contract(start, neighbors, edges, lengths):
        traffic, reach = _by_hierarchy(hierarchy)
    else:
        traffic, reach = _by_dijkstra(len(start) - 1, edges, lengths)
    if not math.isfinite(traffic.sum()):
        raise Refusal(
            "Some cities are joined by over 1e308 equally short paths, too many to count. "
            "Move the cities by a metre or so at random, to break the ties."
        )
    return traffic, reach


def _by_hierarchy(hierarchy: Hierarchy) -> tuple[np.ndarray, np.ndarray]:
    rank, n_hanging, parent, first, top, length, ways, arc_of_road, shortcuts = hierarchy
    n, arcs = len(rank), (first, top, length)
    mass, reach, flow = np.ones(n + LANES), np.zeros(n + 1), np.zeros(len(ways))
    _weigh_trees(n_hanging, parent, first, mass, reach, flow)
    tables, climbed = table(4 * n).reshape(4, n, LANES), np.empty(n, bool)
    away, climbs, paths, onward = tables[0], tables[1], tables[2], tables[3]
    roots = (parent == n).nonzero()[0]  # the highest city of each piece of the network
    for start in range(n_hanging, n, LANES):
        # Each pair is counted from its lower city, so nothing below the sources matters.
        stop = int(roots[roots.searchsorted(min(start + LANES, n) - 1)]) + 1
        sweep(*arcs, start, start, stop, away, climbed)
        _add_traffic(*arcs, ways, mass, start, stop, away, climbed, climbs, paths, onward, flow)
    _unpack(shortcuts, ways, flow)
    return flow.take(arc_of_road), reach.take(rank)


@kernel(_nrt=False)
def _weigh_trees(
    n_hanging: int,
    parent: np.ndarray,
    first: np.ndarray,
    mass: np.ndarray,
    reach: np.ndarray,
    flow: np.ndarray,
) -> None:
    """Add to each city's mass the trees that hang from it. Fill in its reach, and the trees' flow.

    A tree's road carries the pairs with one city behind it, so no search need enter a tree.
    """
    n = len(parent)
    for city in range(n):
        reach[parent[city]] += reach[city] + 1
        if city < n_hanging:
            mass[parent[city]] += mass[city]
    for city in range(n - 1, -1, -1):
        if parent[city] < n:
            reach[city] = reach[parent[city]]
            if city < n_hanging:
                flow[first[city]] = mass[city] * (reach[city] + 1 - mass[city])


@kernel(_nrt=False, error_model="numpy")
def _add_traffic(
    first: np.ndarray,
    top: np.ndarray,
    length: np.ndarray,
    ways: np.ndarray,
    mass: np.ndarray,
    start: int,
    stop: int,
    away: np.ndarray,
    climbed: np.ndarray,
    climbs: np.ndarray,
    paths: np.ndarray,
    onward: np.ndarray,
    flow: np.ndarray,
) -> None:
    """Add to ``flow`` the traffic on each path of each arc, by Brandes' two passes after a sweep.

    ``paths`` counts the shortest paths from each source to each city, and ``climbs`` those that
    only climb. ``onward`` is the traffic that one such path brings, for the city and beyond.
    """
    for row in range(start, stop):
        u = np.uint32(row)  # unsigned, which spares Numba a check at each use
        if climbed[u]:
            for k in range(LANES):
                climbs[u, k] = u == start + k
    for row in range(start, stop):
        u = np.uint32(row)
        if climbed[u]:
            for arc in range(first[u], first[u + 1]):
                _count(away, climbs, u, top[arc], length[arc], ways[arc])
    for row in range(stop - 1, start - 1, -1):
        u = np.uint32(row)
        for k in range(LANES):
            paths[u, k] = climbs[u, k] if climbed[u] else 0.0
        for arc in range(first[u], first[u + 1]):
            _count(away, paths, top[arc], u, length[arc], ways[arc])
        for k in range(LANES):
            count = paths[u, k]
            # The last term is 0, but turns a count that overflowed into NaN.
            share = mass[np.uint64(start + k)] * mass[u] / count + count * 0.0
            onward[u, k] = share if (count > 0) & (start + k < u) else 0.0

    for row in range(start, stop):
        u = np.uint32(row)
        for arc in range(first[u], first[u + 1]):
            flow[arc] += _carry(away, paths, onward, top[arc], u, length[arc], ways[arc])
    for row in range(stop - 1, start - 1, -1):
        u = np.uint32(row)
        if climbed[u]:
            for arc in range(first[u], first[u + 1]):
                flow[arc] += _carry(away, climbs, onward, u, top[arc], length[arc], ways[arc])


@helper
def _count(
    away: np.ndarray, paths: np.ndarray, tail: int, head: int, km: float, ways: float
) -> None:
    """Extend the paths that end at ``tail`` to ``head``, in the lanes where they stay shortest."""
    for k in range(LANES):
        more = paths[tail, k] * ways
        paths[head, k] += more if away[tail, k] + km <= tied_with(away[head, k]) else 0.0


@kernel(_nrt=False, forceinline=True, fastmath={"reassoc"})  # lanes may be summed in any order
def _carry(
    away: np.ndarray,
    paths: np.ndarray,
    onward: np.ndarray,
    tail: int,
    head: int,
    km: float,
    ways: float,
) -> float:
    """Hand the traffic of ``head`` back to ``tail`` in those lanes, and give the arc's total."""
    total = 0.0
    for k in range(LANES):
        beyond = onward[head, k]
        share = beyond if away[tail, k] + km <= tied_with(away[head, k]) else 0.0
        total += paths[tail, k] * share
        onward[tail, k] += share * ways
    return total


@kernel(_nrt=False)
def _unpack(shortcuts: np.ndarray, ways: np.ndarray, flow: np.ndarray) -> None:
    """Hand each shortcut's traffic down to the arcs that it stands for, and so to the roads."""
    for row in range(len(shortcuts)):
        a, b, across = shortcuts[row, 0], shortcuts[row, 1], shortcuts[row, 2]
        flow[a] += flow[across] * ways[b]
        flow[b] += flow[across] * ways[a]
    flow[-1] = 0.0


def _by_dijkstra(n: int, edges: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same for the largest tangles, one source at a time, in the order of SciPy's distances."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    tail, head = np.concatenate([edges, edges[:, ::-1]]).T
    graph = csr_array((np.tile(lengths, 2), (tail, head)), shape=(n, n))
    flow, reach = np.zeros(len(tail)), np.empty(n)
    for source in range(n):
        km = dijkstra(graph, indices=source)
        reach[source] = np.isfinite(km).sum() - 1
        order = np.argsort(km)[: int(reach[source]) + 1]
        _from_source(km, order, graph.indptr, graph.indices, graph.data, flow)
    both_ways = csr_array((flow, graph.indices, graph.indptr), shape=(n, n))
    return (both_ways + both_ways.T)[edges[:, 0], edges[:, 1]] / 2, reach


@kernel(error_model="numpy")
def _from_source(
    km: np.ndarray,
    order: np.ndarray,
    start: np.ndarray,
    head: np.ndarray,
    length: np.ndarray,
    flow: np.ndarray,
) -> None:
    """Add one source's traffic to ``flow``, given its distances and the cities, nearest first."""
    paths, onward = np.zeros(len(km)), np.zeros(len(km))
    paths[order[0]] = 1.0
    for u in order:
        for arc in range(start[u], start[u + 1]):
            if km[u] + length[arc] <= tied_with(km[head[arc]]):
                paths[head[arc]] += paths[u]
    for u in order[::-1]:
        onward[u] = 1 / paths[u] + 0 * paths[u]
        for arc in range(start[u], start[u + 1]):
            if km[u] + length[arc] <= tied_with(km[head[arc]]):
                onward[u] += onward[head[arc]]
                flow[arc] += paths[u] * onward[head[arc]]
