"""Edge betweenness: how many shortest paths use each road.

Brandes' algorithm runs Dijkstra's from every city. Road networks allow better. In a contraction
hierarchy every shortest path climbs and descends again, in an order that is the same for all
sources. So no priority queue is needed, and many sources are followed at once, one in each lane.
"""

import math

import numpy as np

from lib.core.arguments import Refusal
from lib.core.compiling import kernel
from lib.core.hierarchy import contract, tied_with
from lib.core.lanes import WIDTH, full, load, only, store, table, total


def edge_betweenness(
    start: np.ndarray, neighbors: np.ndarray, edges: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How many pairs of cities use each edge, and how many other cities each one can reach.

    A pair with several equally short paths gives each an equal share. ``start`` and ``neighbors``
    are the edges' ``graphs.adjacency``.
    """
    if hierarchy := contract(start, neighbors, edges, lengths):
        rank, n_hanging, parent, first, top, length, ways, arc_of_road, shortcuts = hierarchy
        mass, reach, flow = np.ones(len(rank) + WIDTH), np.zeros(len(start)), np.zeros(len(ways))
        _weigh_trees(n_hanging, parent, first, mass, reach, flow)
        _climb_and_descend(n_hanging, parent, first, top, length, ways, mass, flow)
        _unpack(shortcuts, ways, flow)
        traffic, reach = flow.take(arc_of_road), reach.take(rank)
    else:
        traffic, reach = _by_dijkstra(len(start) - 1, edges, lengths)
    if not math.isfinite(traffic.sum()):
        raise Refusal(
            "Some cities are joined by over 1e308 equally short paths, too many to count. "
            "Move the cities by a metre or so at random, to break the ties."
        )
    return traffic, reach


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


@kernel
def _climb_and_descend(
    n_hanging: int,
    parent: np.ndarray,
    first: np.ndarray,
    top: np.ndarray,
    length: np.ndarray,
    ways: np.ndarray,
    mass: np.ndarray,
    flow: np.ndarray,
) -> None:
    """Add to ``flow`` the traffic on each path of each arc, by Brandes' two passes.

    Each pair is counted from its lower city, so nothing below the sources matters. The bits of
    ``up``, ``down`` and ``turning`` say which lanes' shortest paths take an arc or peak at a city.
    """
    n = len(parent)
    distance, climbs, paths, onward = table(n), table(n), table(n), table(n)
    up, down = np.empty(len(top), np.uint32), np.empty(len(top), np.uint32)
    turning, climbed = np.empty(n, np.uint32), np.empty(n, np.uint32)
    for city in range(n):
        turning[city] = 0
    for start in range(n_hanging, n, WIDTH):
        # The sources climb only to one another, and to the ancestors of the last.
        n_climbed, city = 0, start
        while city < n:
            store(distance, city, full(np.inf))
            store(climbs, city, full(0.0))
            climbed[n_climbed] = last = city
            n_climbed += 1
            if city < start + WIDTH:
                own = city * WIDTH + city - start
                distance[own], climbs[own], turning[city] = 0.0, 1.0, 1
            city = city + 1 if city + 1 < start + WIDTH else int(parent[city])
        n_ancestors, n_climbed = n_climbed, 0
        for k in range(n_ancestors):
            u = climbed[k]
            if turning[u]:
                climbed[n_climbed], here = u, load(distance, u)
                n_climbed += 1
                for arc in range(first[u], first[u + 1]):
                    store(distance, top[arc], min(load(distance, top[arc]), here + length[arc]))
                    turning[top[arc]] = 1
        for k in range(n_climbed):
            u = climbed[k]
            here, count = load(distance, u), load(climbs, u)
            for arc in range(first[u], first[u + 1]):
                v = top[arc]
                up[arc] = bits = here + length[arc] <= tied_with(load(distance, v))
                store(climbs, v, load(climbs, v) + only(bits, count * ways[arc]))

        sources = load(mass[start:], 0)
        for step in range(last + 1 - start):
            u = np.uint32(last - step)
            here = load(distance, u) if turning[u] else full(np.inf)
            least, count = here, full(0.0)
            for arc in range(first[u], first[u + 1]):
                least = min(least, load(distance, top[arc]) + length[arc])
            limit = tied_with(least)
            if turning[u]:
                turning[u] = bits = here <= limit
                count = only(bits, load(climbs, u))
            for arc in range(first[u], first[u + 1]):
                down[arc] = bits = load(distance, top[arc]) + length[arc] <= limit
                count += only(bits, load(paths, top[arc]) * ways[arc])
            store(distance, u, least)
            store(paths, u, count)
            wanted = (count > 0.0) & ((1 << min(last - step - start, WIDTH)) - 1)
            # The last term is 0, but turns a count that overflowed into NaN.
            store(onward, u, only(wanted, sources * mass[u] / count + count * 0.0))

        for u in range(np.uint32(start), np.uint32(last + 1)):
            here = load(onward, u)
            for arc in range(first[u], first[u + 1]):
                v, share = top[arc], only(down[arc], here)
                store(onward, v, load(onward, v) + share * ways[arc])
                flow[arc] += total(load(paths, v) * share)
        for k in range(n_climbed - 1, -1, -1):
            u = climbed[k]
            here, count = only(turning[u], load(onward, u)), load(climbs, u)
            for arc in range(first[u], first[u + 1]):
                share = only(up[arc], load(onward, top[arc]))
                here += share * ways[arc]
                flow[arc] += total(count * share)
            store(onward, u, here)
            turning[u] = 0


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
