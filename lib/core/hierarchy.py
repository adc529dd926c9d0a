"""A contraction hierarchy: shortcuts with which every shortest path climbs, and then descends.

Cities are taken out one at a time, those with few neighbours first, and arcs between each one's
neighbours keep the distances among the rest. Cities then go by rank: the later out, the higher.
The steps are those of Dibbelt, Strasser and Wagner's customizable contraction hierarchies.
"""

from typing import NamedTuple

import numpy as np

from lib.core.compiling import kernel
from lib.core.graphs import root

MOST_ARCS = 16_000_000
"""A tangle that needs more is quicker to search from each city. So many take under 1 GB."""

_MOST_SLACK = 1e-7
_NONE = 2**32 - 1  # positions are unsigned, which spares Numba a check at each use


class Hierarchy(NamedTuple):
    """The arcs that are shortest paths. Those from rank r are ``first[r]`` to ``first[r + 1]``."""

    rank: np.ndarray
    """Each city's rank. The lowest ``n_hanging`` are in trees, which hang by one road or none."""
    n_hanging: int
    parent: np.ndarray
    """The lowest neighbour that each rank had when it was taken out, or n if it had none.

    Arcs lead only to ancestors. Above the trees, a rank's descendants come just before it.
    """
    first: np.ndarray
    top: np.ndarray
    """The rank that each arc climbs to."""
    length: np.ndarray
    ways: np.ndarray
    """How many equally short paths each arc stands for."""
    arc_of_road: np.ndarray
    """The arc that each road is. One past the last arc, with no ways, stands for none."""
    shortcuts: np.ndarray
    """Rows (a, b, c), highest first: arcs a and b from one city add up to c, across their tops."""


def contract(
    start: np.ndarray, neighbors: np.ndarray, edges: np.ndarray, lengths: np.ndarray
) -> Hierarchy | None:
    """The hierarchy of a network, given also as ``graphs.adjacency``; None if it is too tangled."""
    n = len(start) - 1
    room = np.empty(min(n * (n - 1) // 2, MOST_ARCS) + n, np.uint32)
    n_taken, n_hanging, turn, first = _take_out(start, neighbors, room)
    if n_taken < n:
        return None
    rank, parent, first, top = _arrange(n_hanging, turn, first, room, *_arriving(first, room, 0))
    arcs = rank, first, top, *_arriving(first, top, 1), edges, lengths
    length, best, arc_of_road = (
        np.empty(len(top)),
        np.empty(len(top)),
        np.empty(len(edges), np.uint32),
    )
    measured, n_shortcuts = (length, best, arc_of_road), len(top)
    while True:
        shortcuts = np.empty((n_shortcuts + 1, 3), np.uint32)
        n_shortcuts = _measure(*arcs, *measured, shortcuts, np.empty(n), np.empty(n, np.uint32))
        if n_shortcuts < len(shortcuts):  # only ties make more shortcuts than arcs
            break
        if n_shortcuts > 4 * MOST_ARCS:
            return None
    shortcuts, ways = shortcuts[:n_shortcuts], np.zeros(len(top) + 1)
    m = _prune(first, top, lengths, *measured, shortcuts, ways, room)
    kept = first, top[:m], length[:m], ways[: m + 1]
    return Hierarchy(rank, n_hanging, parent, *kept, arc_of_road, shortcuts)


@kernel(_nrt=False, forceinline=True, fastmath=False)  # or it would take its caller's fastmath
def tied_with(km: float) -> float:
    """The greatest length that equals this one within rounding.

    The slack is igraph's, but at least the rounding of a position, and below the shortest road.
    """
    return km + min(km * 2e-10 + 1e-11, _MOST_SLACK)


@kernel
def _take_out(start: np.ndarray, neighbors: np.ndarray, top: np.ndarray) -> tuple:
    """Choose each city's turn, and write its neighbours at that time to ``top``, while they fit.

    No arcs are laid meanwhile. The cities that are out form patches, and all the cities around
    a patch are neighbours: they are those of the patch's ``leader``, the last one taken out.
    """
    n = len(start) - 1
    turn, first = np.empty(n, np.uint32), np.empty(n + 1, np.uint32)
    leader, patches = np.empty(n, np.uint32), np.empty(n, np.uint32)
    waiting, seen = np.empty(n, np.uint32), np.empty(n, np.int64)
    at_least = np.empty(n, np.int64)  # a city's neighbours are counted only when they may be few
    for city in range(n):
        waiting[city] = leader[city] = city
        turn[city], seen[city], at_least[city] = _NONE, 0, start[city + 1] - start[city]
    first[0] = n_taken = n_hanging = visit = 0
    few = 1
    while n_taken < n:
        n_waiting, n_left = n - n_taken, 0
        for place in range(n_waiting):
            city = waiting[place]
            if at_least[city] <= few:
                begin = end = np.int64(first[n_taken])
                if begin + n > len(top):
                    return n_taken, n_hanging, turn, first
                visit += 1
                seen[city], n_patches = visit, 0
                for k in range(start[city], start[city + 1]):
                    other = root(leader, neighbors[k])
                    if seen[other] == visit:
                        continue
                    seen[other] = visit
                    if turn[other] == _NONE:
                        top[end] = other
                        end += 1
                        continue
                    patches[n_patches] = other
                    n_patches += 1
                    for arc in range(first[turn[other]], first[turn[other] + 1]):
                        top[end] = beside = top[arc]
                        end += seen[beside] != visit
                        seen[beside] = visit
                at_least[city] = end - begin
                if end - begin <= few:
                    for k in range(n_patches):
                        leader[patches[k]] = city
                    for arc in range(begin, end):
                        at_least[top[arc]] = max(at_least[top[arc]], end - begin) - 1
                    turn[city] = n_taken
                    n_taken += 1
                    first[n_taken] = end
                    continue
            waiting[n_left] = city
            n_left += 1
        if few == 1:
            n_hanging = n_taken
        if 64 * n_left > 63 * n_waiting:  # a round that takes out next to nothing is not repeated
            few += 1 + few // 8
    return n_taken, n_hanging, turn, first


@kernel
def _arriving(first: np.ndarray, top: np.ndarray, skipped: int) -> tuple:
    """Each arc's bottom, and the arcs that climb to u: ``latest[u]``, its ``previous``, etc.

    The last ``skipped`` arcs of each city are left out.
    """
    n = len(first) - 1
    n_arcs = np.int64(first[n])
    bottom, previous = np.empty(n_arcs, np.uint32), np.empty(n_arcs, np.uint32)
    latest = np.empty(n, np.uint32)
    for city in range(n):
        latest[city] = _NONE
    for city in range(n):
        for arc in range(first[city], first[city + 1] - skipped):
            bottom[arc], previous[arc] = city, latest[top[arc]]
            latest[top[arc]] = arc
    return bottom, latest, previous


@kernel
def _arrange(
    n_hanging: int,
    turn: np.ndarray,
    old_first: np.ndarray,
    old_top: np.ndarray,
    bottom: np.ndarray,
    latest: np.ndarray,
    previous: np.ndarray,
) -> tuple:
    """Ranks in which cities that climb alike are together, and each one's arcs, lowest first."""
    n = len(turn)
    above, size = np.empty(n, np.uint32), np.empty(n + 1, np.uint32)  # these go by turn
    free = np.empty(n + 1, np.uint32)
    for t in range(n + 1):
        size[t], free[t] = 1, n
    for t in range(n):
        above[t] = n
        for arc in range(old_first[t], old_first[t + 1]):
            above[t] = min(above[t], turn[old_top[arc]])
        size[above[t]] += size[t] * (t >= n_hanging)
    new, city_of = np.empty(n + 1, np.uint32), np.empty(n, np.uint32)
    parent, first = np.empty(n, np.uint32), np.empty(n + 1, np.uint32)
    new[n], first[0] = n, 0
    for t in range(n - 1, -1, -1):
        new[t] = t
        if t >= n_hanging:
            new[t] = free[t] = free[above[t]] - 1
            free[above[t]] -= size[t]
        parent[new[t]], first[new[t] + 1] = new[above[t]], old_first[t + 1] - old_first[t]
    rank, top = np.empty(n, np.uint32), np.empty(len(bottom), np.uint32)
    for city in range(n):
        rank[city] = new[turn[city]]
        city_of[rank[city]] = city
        first[city + 1] += first[city]
    for t in range(n):
        free[t] = first[new[t]]
    for r in range(n):
        arc = latest[city_of[r]]
        while arc != _NONE:
            top[free[bottom[arc]]] = r
            free[bottom[arc]] += 1
            arc = previous[arc]
    return rank, parent, first, top


@kernel(_nrt=False)
def _measure(
    rank: np.ndarray,
    first: np.ndarray,
    top: np.ndarray,
    bottom: np.ndarray,
    latest: np.ndarray,
    previous: np.ndarray,
    edges: np.ndarray,
    roads: np.ndarray,
    length: np.ndarray,
    best: np.ndarray,
    arc_of_road: np.ndarray,
    shortcuts: np.ndarray,
    across: np.ndarray,
    arc_across: np.ndarray,
) -> int:
    """Fill in each arc's ``length`` through lower cities, and the ``best`` through any.

    Both passes go over the triangles of arcs a and b from one city, and the arc across their tops.
    Gives the number of shortcuts, which are written down while they fit.
    """
    n, n_shortcuts = len(rank), 0
    for arc in range(len(top)):
        length[arc] = np.inf
    for road in range(len(roads)):
        u, v = rank[edges[road, 0]], rank[edges[road, 1]]
        place = np.int64(first[min(u, v)])
        while top[place] != max(u, v):
            place += 1
        arc_of_road[road], length[place] = place, roads[road]
    for u in range(n):
        for arc in range(first[u], first[u + 1]):
            across[top[arc]] = length[arc]
        a = latest[u]
        while a != _NONE:
            km = length[a]
            for b in range(np.uint32(a + 1), first[bottom[a] + 1]):
                across[top[b]] = min(across[top[b]], km + length[b])
            a = previous[a]
        for arc in range(first[u], first[u + 1]):
            best[arc] = length[arc] = across[top[arc]]
    for u in range(n - 1, -1, -1):
        for arc in range(first[u], first[u + 1]):
            across[top[arc]], arc_across[top[arc]] = best[arc], arc
        a = latest[u]
        while a != _NONE:
            km, least = length[a], best[a]
            for b in range(np.uint32(a + 1), first[bottom[a] + 1]):
                between, through = across[top[b]], km + length[b]
                least, best[b] = min(least, length[b] + between), min(best[b], km + between)
                if through <= between + _MOST_SLACK:  # a quicker test, which few pass
                    row = np.uint32(min(n_shortcuts, len(shortcuts) - 1))
                    shortcuts[row, 0], shortcuts[row, 1] = a, b
                    shortcuts[row, 2] = arc_across[top[b]]
                    n_shortcuts += through <= tied_with(between)
            best[a] = least
            a = previous[a]
    return n_shortcuts


@kernel(_nrt=False)
def _prune(
    first: np.ndarray,
    top: np.ndarray,
    roads: np.ndarray,
    length: np.ndarray,
    best: np.ndarray,
    arc_of_road: np.ndarray,
    shortcuts: np.ndarray,
    ways: np.ndarray,
    before: np.ndarray,
) -> int:
    """Keep the arcs that are shortest paths, number them anew in place, and count their ways."""
    n_kept = 0
    for arc in range(len(top)):
        before[arc], top[n_kept], length[n_kept] = n_kept, top[arc], length[arc]
        n_kept += length[arc] <= tied_with(best[arc])
    before[len(top)] = n_kept
    for city in range(len(first)):
        first[city] = before[first[city]]
    for road in range(len(roads)):
        arc = arc_of_road[road]
        arc_of_road[road] = before[arc] if roads[road] <= tied_with(best[arc]) else n_kept
        ways[arc_of_road[road]] = arc_of_road[road] < n_kept
    for row in range(len(shortcuts) - 1, -1, -1):
        for side in range(3):
            arc = shortcuts[row, side]
            shortcuts[row, side] = before[arc] if before[arc + 1] > before[arc] else n_kept
        ways[shortcuts[row, 2]] += ways[shortcuts[row, 0]] * ways[shortcuts[row, 1]]
    return n_kept
