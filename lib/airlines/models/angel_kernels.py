"""The loops within ANGEL's steps, compiled. Positions are complex numbers, x + iy."""

import numpy as np

from lib.airlines.hubs import HUB_SHARE
from lib.airlines.models.tallies import TRIES, add_route, any_free_route, no_routes
from lib.core.compiling import helper, kernel
from lib.core.sampling import below, by_weight

_ONLY = np.int64(0)  # a layer by itself; a plain 0 would have its helpers compiled once more
_FAR = np.iinfo(np.int64).max


@kernel
def choose_layers(counts: np.ndarray, appeal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each airport in turn, ``counts[airport]`` different layers drawn by ``appeal``."""
    joins, place = 0, 0
    for count in counts:
        joins += count
    chosen, next_to_join = np.empty(joins, np.int64), np.zeros(len(appeal), np.int64)
    everywhere, elsewhere = np.empty(len(appeal)), np.empty(len(appeal))

    def add_up(running_total: np.ndarray, airport: int) -> np.ndarray:
        whole = 0.0
        for layer in range(len(appeal)):
            whole += appeal[layer] * (next_to_join[layer] <= airport)
            running_total[layer] = whole
        return running_total

    add_up(everywhere, 0)
    for airport in range(len(counts)):
        running_total = everywhere
        for _ in range(counts[airport]):
            layer, tries = by_weight(running_total, rng), 1
            while next_to_join[layer] > airport:
                if tries % TRIES == 0:  # little is left to join: leave the rest out of the draw
                    running_total = add_up(elsewhere, airport)
                layer, tries = by_weight(running_total, rng), tries + 1
            chosen[place], next_to_join[layer] = layer, airport + 1
            place += 1
    return chosen


@helper
def _squared(step: complex) -> float:
    return step.real**2 + step.imag**2


@kernel
def lengths(where: np.ndarray, pairs: np.ndarray, luck: np.ndarray) -> np.ndarray:
    """The pairs' lengths. Many tie on a grid, so each gets a trace of its ``luck`` added."""
    found = np.empty(len(pairs))
    for row in range(len(pairs)):
        step = where[pairs[row, 0]] - where[pairs[row, 1]]
        found[row] = 1e-6 * luck[row] + np.sqrt(_squared(step))
    return found


@kernel
def prim(where: np.ndarray) -> np.ndarray:
    """The Euclidean minimum spanning tree: keep adding the airport that is nearest to it."""
    n = len(where)
    links = np.empty((n - 1, 2), np.int64)
    outside, anchor, gap = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n, np.int64)
    x, y = np.empty(n, np.int64), np.empty(n, np.int64)  # whole numbers, as on a grid
    for k in range(n):
        outside[k], gap[k], x[k], y[k] = k, _FAR, where[k].real, where[k].imag
    best = n - 1
    for left in range(n - 1, 0, -1):
        newest, x_new, y_new = outside[best], x[best], y[best]
        outside[best], anchor[best], gap[best] = outside[left], anchor[left], gap[left]
        x[best], y[best] = x[left], y[left]
        least = _FAR  # the gap and the place in one number, so that the loop has no branch
        for k in range(left):
            squared = (x[k] - x_new) ** 2 + (y[k] - y_new) ** 2
            anchor[k] = newest if squared < gap[k] else anchor[k]
            gap[k] = min(squared, gap[k])
            least = min(least, gap[k] * n + k)
        best = least % n
        links[n - 1 - left, 0], links[n - 1 - left, 1] = anchor[best], outside[best]
    return links


@kernel
def sweep(tree: np.ndarray, n: int, degree_swept: int) -> np.ndarray:
    """The tree after contracting, in turn, each airport that still has the degree swept.

    To contract an airport is to hand its other neighbours to its busiest one, and leave it a leaf.
    """
    ends = np.empty(2 * len(tree), np.int64)  # the far end of ends[e] is ends[e ^ 1]
    for e in range(len(ends)):
        ends[e] = tree[e // 2, e % 2]
    degree, first = np.zeros(n, np.int64), np.empty(n, np.int64)
    following = np.empty(len(ends), np.int64)
    for airport in range(n):
        first[airport] = -1
    for e in range(len(ends) - 1, -1, -1):  # chain each airport's ends together
        degree[ends[e]] += 1
        following[e], first[ends[e]] = first[ends[e]], e
    for airport in range(n):
        if degree[airport] != degree_swept:
            continue
        kept = e = first[airport]
        while e >= 0:
            if degree[ends[e ^ 1]] > degree[ends[kept ^ 1]]:
                kept = e
            e = following[e]
        heir, e = ends[kept ^ 1], first[airport]
        while e >= 0:
            after = following[e]
            if e != kept:
                ends[e], following[e], first[heir] = heir, first[heir], e
            e = after
        first[airport], following[kept] = kept, -1
        degree[heir] += degree_swept - 1
        degree[airport] = 1
    return ends.reshape(-1, 2)


@kernel
def contract_to_hubs(tree: np.ndarray, n: int, aim: int) -> tuple[np.ndarray, np.ndarray]:
    """The tree and its hubs, after sweeping until Eq. 2 finds from one to ``aim`` of them."""
    hubs = np.empty(n, np.int64)
    while True:
        degree = _degrees(tree, n)
        found, busiest, least = 0, 0, n
        for airport in range(n):
            hubs[found] = airport
            found += degree[airport] > HUB_SHARE * len(tree)
            if degree[airport] > degree[busiest]:
                busiest = airport
            if degree[airport] > 1:
                least = min(least, degree[airport])
        if 1 <= found <= aim:
            return tree, hubs[:found]
        if degree[busiest] == n - 1:  # a star so small that its leaves pass Eq. 2 as well
            hubs[0] = busiest
            return tree, hubs[:1]
        # A sweep leaves no airport of the degree swept, so the next is at the least one above 1.
        tree = sweep(tree, n, least)


@kernel
def rehome(links: np.ndarray, where: np.ndarray, hubs: np.ndarray) -> None:
    """Move each leaf to its nearest hub."""
    degree = _degrees(links, len(where))
    for hub in hubs:
        degree[hub] = 0  # a hub is no leaf
    for link in range(len(links)):
        for end in range(2):
            leaf, least = links[link, end], np.inf
            if degree[leaf] == 1:
                for hub in hubs:
                    squared = _squared(where[hub] - where[leaf])
                    if squared < least:
                        links[link, 1 - end], least = hub, squared


@kernel
def _degrees(links: np.ndarray, n: int) -> np.ndarray:
    degree = np.zeros(n, np.int64)
    for link in range(len(links)):
        degree[links[link, 0]] += 1
        degree[links[link, 1]] += 1
    return degree


@kernel
def missing(links: np.ndarray, n: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Those of the distinct pairs (first, second) that are not among the ``links``."""
    flown = no_routes(n, _ONLY + 1, len(links) + len(first))
    for link in range(len(links)):
        add_route(flown, _ONLY, links[link, 0], links[link, 1])
    pairs, found = np.empty((len(first), 2), np.int64), 0
    for k in range(len(first)):
        pairs[found, 0], pairs[found, 1] = first[k], second[k]
        found += add_route(flown, _ONLY, first[k], second[k])
    return pairs[:found]


@kernel
def link_hubs(
    ends: np.ndarray,
    start: np.ndarray,
    by_hub: np.ndarray,
    airports: np.ndarray,
    hubs: np.ndarray,
    room: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Use up to ``room`` links from a layer's hubs to other hubs that it does not serve yet.

    The far end of ``ends[e]`` is ``ends[e ^ 1]``, or -1 once the link is used. The ends at a hub
    are ``by_hub[start[hub]:start[hub + 1]]``. Gives the newcomers, and the layer's links to them.
    """
    served = np.zeros(len(start), np.bool_)
    for airport in airports:
        served[airport] = True
    newcomers, links, found = np.empty(room, np.int64), np.empty((room, 2), np.int64), 0
    for own in hubs:
        for k in range(start[airports[own]], start[airports[own] + 1]):
            e = by_hub[k]
            partner = ends[e ^ 1]
            if partner >= 0 and not served[partner] and found < room:
                newcomers[found], served[partner] = partner, True
                links[found, 0], links[found, 1] = own, len(airports) + found
                ends[e] = ends[e ^ 1] = -1
                found += 1
    return newcomers[:found], links[:found]


@kernel
def pairs_by_degree(
    links: np.ndarray, size: int, among: np.ndarray, wanted: int, rng: np.random.Generator
) -> np.ndarray:
    """Up to ``wanted`` new links within ``among``, both ends drawn by current degree."""
    n, degree, place = len(among), _degrees(links, size), np.zeros(size, np.int64)
    urn, balls = np.empty(2 * (len(links) + wanted), np.int64), np.int64(0)
    for k in range(n):
        place[among[k]] = k + 1
        for _ in range(degree[among[k]]):
            urn[balls] = k
            balls += 1
    flown, room = no_routes(n, _ONLY + 1, len(links) + wanted), n * (n - 1) // 2
    for link in range(len(links)):
        u, v = place[links[link, 0]] - 1, place[links[link, 1]] - 1
        if u >= 0 and v >= 0:
            room -= add_route(flown, _ONLY, u, v)
    wanted = min(wanted, room)
    new = np.empty((wanted, 2), np.int64)
    for link in range(wanted):
        for _ in range(TRIES if wanted < room else 0):  # to take every pair needs no weights
            u, v = urn[below(balls, rng)], urn[below(balls, rng)]
            if add_route(flown, _ONLY, u, v):
                break
        else:
            u, v = any_free_route(flown, _ONLY, rng)
        new[link, 0], new[link, 1] = among[u], among[v]
        urn[balls], urn[balls + 1] = u, v
        balls += 2
    return new
