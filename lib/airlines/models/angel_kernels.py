"""The loops within ANGEL's steps, compiled. Positions are complex numbers, x + iy."""

import numpy as np

from lib.airlines.models.tallies import TRIES, add_route, any_free_route, no_routes
from lib.core.compiling import helper, kernel
from lib.core.sampling import below, by_weight


@kernel
def choose_layers(counts: np.ndarray, appeal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each airport in turn, ``counts[airport]`` different layers drawn by ``appeal``."""
    chosen, last_joined = np.empty(counts.sum(), np.int64), np.full(len(appeal), -1)
    everywhere, place = np.cumsum(appeal), 0
    for airport in range(len(counts)):
        running_total = everywhere
        for _ in range(counts[airport]):
            layer, tries = by_weight(running_total, rng), 1
            while last_joined[layer] == airport:
                if tries % TRIES == 0:  # little is left to join: leave the rest out of the draw
                    running_total = np.cumsum(appeal * (last_joined != airport))
                layer, tries = by_weight(running_total, rng), tries + 1
            chosen[place], last_joined[layer] = layer, airport
            place += 1
    return chosen


@helper
def _squared(step: complex) -> float:
    return step.real**2 + step.imag**2


@kernel
def lengths(where: np.ndarray, pairs: np.ndarray, luck: np.ndarray) -> np.ndarray:
    """The pairs' lengths. Many tie on a grid, so each gets a trace of its ``luck`` added."""
    found = 1e-6 * luck
    for row in range(len(pairs)):
        found[row] += np.sqrt(_squared(where[pairs[row, 0]] - where[pairs[row, 1]]))
    return found


@kernel
def prim(where: np.ndarray) -> np.ndarray:
    """The Euclidean minimum spanning tree: keep adding the airport that is nearest to it."""
    n = len(where)
    links = np.empty((n - 1, 2), np.int64)
    outside, gap, anchor = np.arange(n), np.full(n, np.inf), np.zeros(n, np.int64)
    newest = n - 1
    for left in range(n - 1, 0, -1):
        best, least = 0, np.inf
        for k in range(left):
            squared = _squared(where[outside[k]] - where[newest])
            if squared < gap[k]:
                gap[k], anchor[k] = squared, newest
            if gap[k] < least:
                best, least = k, gap[k]
        newest = outside[best]
        links[n - 1 - left, 0], links[n - 1 - left, 1] = anchor[best], newest
        outside[best], gap[best], anchor[best] = outside[left - 1], gap[left - 1], anchor[left - 1]
    return links


@kernel
def sweep(tree: np.ndarray, n: int, degree_swept: int) -> np.ndarray:
    """The tree after contracting, in turn, each airport that still has the degree swept.

    To contract an airport is to hand its other neighbours to its busiest one, and leave it a leaf.
    """
    ends = tree.copy().reshape(-1)  # the far end of ends[e] is ends[e ^ 1]
    degree, first, following = np.zeros(n, np.int64), np.full(n, -1), np.empty_like(ends)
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
def rehome(
    links: np.ndarray, where: np.ndarray, degree: np.ndarray, hubs: np.ndarray
) -> np.ndarray:
    """The links after moving each leaf to its nearest hub."""
    moved, is_leaf = links.copy(), degree == 1
    for hub in hubs:
        is_leaf[hub] = False
    for link in range(len(links)):
        for end in range(2):
            leaf, least = links[link, end], np.inf
            if is_leaf[leaf]:
                for hub in hubs:
                    squared = _squared(where[hub] - where[leaf])
                    if squared < least:
                        moved[link, 1 - end], least = hub, squared
    return moved


@kernel
def pairs_by_degree(
    links: np.ndarray, degree: np.ndarray, among: np.ndarray, wanted: int, rng: np.random.Generator
) -> np.ndarray:
    """Up to ``wanted`` new links within ``among``, both ends drawn by current degree."""
    n = len(among)
    place, urn, balls = np.full(len(degree), -1), np.empty(2 * (len(links) + wanted), np.int64), 0
    for k, airport in enumerate(among):
        place[airport] = k
        urn[balls : balls + degree[airport]] = k
        balls += degree[airport]
    flown, room = no_routes(n, 1, len(links) + wanted), n * (n - 1) // 2
    for link in range(len(links)):
        u, v = place[links[link, 0]], place[links[link, 1]]
        if u >= 0 and v >= 0:
            room -= add_route(flown, 0, u, v)
    wanted = min(wanted, room)
    new = np.empty((wanted, 2), np.int64)
    for link in range(wanted):
        for _ in range(TRIES if wanted < room else 0):  # to take every pair needs no weights
            u, v = urn[below(balls, rng)], urn[below(balls, rng)]
            if add_route(flown, 0, u, v):
                break
        else:
            u, v = any_free_route(flown, 0, rng)
        new[link, 0], new[link, 1] = among[u], among[v]
        urn[balls], urn[balls + 1] = u, v
        balls += 2
    return new
