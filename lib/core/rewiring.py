"""A uniformly random simple graph with given degrees, by Curveball trades.

In a trade, two nodes pool the neighbours that they do not share, and deal them out again at
random (Strona et al. 2014; Carstens et al. 2018). A trade is as likely as its reverse,
and one that changes nothing still counts as a step, so all graphs become equally likely.

Who trades with whom may follow any rule that looks only at the degrees. Here each node trades with
a busier one in one round, and with a quieter one in the next. That finds the few links that can
move in a near-star or a nearly complete graph, where swaps of random links are almost all refused.
"""

from typing import NamedTuple

import numpy as np

from lib.core.compiling import kernel
from lib.core.queues import highest
from lib.core.sampling import below

ROUNDS = 8
"""Twice as many as real networks need to forget their links."""
LEAST_TRADES = 200
"""A small graph gets more rounds, so as to make about this many trades."""


class _Stubs(NamedTuple):
    """A link is two stubs, one at each end. Nodes are numbered from the busiest."""

    start: np.ndarray  # node u has the stubs from start[u] to start[u + 1]
    mate: np.ndarray  # the other stub of the link
    far: np.ndarray  # the node that has the mate


@kernel
def rewired(links: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """New rows (layer, u, v) with the same degrees in each layer. Rows come sorted by layer."""
    new, scratch, first = np.empty((len(links), 3), np.int64), np.zeros(n, np.int64), 0
    for last in range(1, len(links) + 1):
        if last == len(links) or links[last, 0] != links[first, 0]:
            nodes, stubs = _cut(links[first:last], scratch)
            _trade(stubs, max(ROUNDS, LEAST_TRADES // len(nodes)), rng)
            for u in range(len(nodes)):
                for stub in range(stubs.start[u], stubs.start[u + 1]):
                    if u < stubs.far[stub]:
                        new[first, 0] = links[first, 0]
                        new[first, 1], new[first, 2] = nodes[u], nodes[stubs.far[stub]]
                        first += 1
    return new


@kernel
def _cut(links: np.ndarray, scratch: np.ndarray) -> tuple[np.ndarray, _Stubs]:
    """One layer's nodes, the busiest first, and its stubs. ``scratch`` is all 0, and is left so."""
    met, n, degree = np.empty(2 * len(links), np.int64), np.int64(0), scratch
    for link in range(len(links)):
        for end in range(1, 3):
            node = met[n] = links[link, end]
            n += degree[node] == 0
            degree[node] += 1
    standing = np.empty(n)
    for u in range(n):
        standing[u] = degree[met[u]] - u / n  # of two equally busy, the one met first
    nodes, number = highest(standing, n), scratch
    start, free = np.empty(n + 1, np.uint32), np.empty(n, np.uint32)
    start[0] = 0
    for u in range(n):
        node = nodes[u] = met[nodes[u]]
        free[u], start[u + 1], number[node] = start[u], start[u] + degree[node], u
    mate, far = np.empty(2 * len(links), np.uint32), np.empty(2 * len(links), np.uint32)
    for link in range(len(links)):
        u, v = number[links[link, 1]], number[links[link, 2]]
        mate[free[u]], mate[free[v]], far[free[u]], far[free[v]] = free[v], free[u], v, u
        free[u] += 1
        free[v] += 1
    for node in nodes:
        scratch[node] = 0
    return nodes, _Stubs(start, mate, far)


@kernel
def _trade(stubs: _Stubs, rounds: int, rng: np.random.Generator) -> None:
    start, mate, far = stubs
    n = len(start) - 1
    pool, offered = np.empty(2 * n, np.uint32), np.zeros(n, np.int64)
    for turn in range(rounds):
        for step in range(1, n):
            other, trade = below(step, rng), turn * n + step
            busy, quiet = (n - 1 - step, n - 1 - other) if turn % 2 else (other, step)

            # Pool the quiet node's stubs, then the busy one's, except to each other or to both.
            for stub in range(start[busy], start[busy + 1]):
                offered[far[stub]] = trade
            offered[busy], share = trade, 0
            for stub in range(start[quiet], start[quiet + 1]):
                pool[share] = stub
                share += offered[far[stub]] != trade
                offered[far[stub]] = 0
            if share == 0:
                continue
            offered[quiet], size = 0, share
            for stub in range(start[busy], start[busy + 1]):
                pool[size] = stub
                size += offered[far[stub]] == trade

            for k in range(share):  # the quiet node draws its share
                s, t = pool[k], pool[k + below(size - k, rng)]
                p, q = mate[s], mate[t]
                mate[s], mate[t], mate[p], mate[q] = q, p, t, s
                far[s], far[t], far[p], far[q] = far[t], far[s], far[q], far[p]
