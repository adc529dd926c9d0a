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
    new, scratch, first = links.copy(), np.zeros(n, np.int64), 0
    for last in range(1, len(links) + 1):
        if last == len(links) or links[last, 0] != links[first, 0]:
            nodes, stubs = _cut(links[first:last], scratch)
            _trade(stubs, max(ROUNDS, LEAST_TRADES // len(nodes)), rng)
            for u in range(len(nodes)):
                for stub in range(stubs.start[u], stubs.start[u + 1]):
                    if u < stubs.far[stub]:
                        new[first, 1], new[first, 2] = nodes[u], nodes[stubs.far[stub]]
                        first += 1
    return new


@kernel
def _cut(links: np.ndarray, scratch: np.ndarray) -> tuple[np.ndarray, _Stubs]:
    """One layer's nodes, the busiest first, and its stubs. ``scratch`` is all 0, and is left so."""
    nodes, n, degree = np.empty(2 * len(links), np.int64), 0, scratch
    for link in range(len(links)):
        for node in (links[link, 1], links[link, 2]):
            nodes[n] = node
            n += degree[node] == 0
            degree[node] += 1
    nodes = nodes[np.argsort(-degree[nodes[:n]], kind="mergesort")]
    start, number = np.zeros(n + 1, np.uint32), scratch
    for u, node in enumerate(nodes):
        start[u + 1], number[node] = start[u] + degree[node], u
    mate, far = np.empty(start[n], np.uint32), np.empty(start[n], np.uint32)
    free = start.copy()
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
    pool, offered = np.empty(2 * n, np.uint32), np.full(n, -1)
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
                offered[far[stub]] = -1
            if share == 0:
                continue
            offered[quiet], size = -1, share
            for stub in range(start[busy], start[busy + 1]):
                pool[size] = stub
                size += offered[far[stub]] == trade

            for k in range(share):  # the quiet node draws its share
                s, t = pool[k], pool[k + below(size - k, rng)]
                p, q = mate[s], mate[t]
                mate[s], mate[t], mate[p], mate[q] = q, p, t, s
                far[s], far[t], far[p], far[q] = far[t], far[s], far[q], far[p]
