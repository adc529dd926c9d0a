"""Outbreaks on the bare graph, where a place is either infected or not."""

import math

import numpy as np

from lib.airlines.multiplex import MAX_AIRPORTS
from lib.core.arguments import Seed, count, generator, number
from lib.core.compiling import helper, kernel
from lib.flows.places import Network, check_network, row_of

MAX_RUNS = 10_000_000
BATCH = 53
"""The outbreaks that are followed at once, one in each bit of a random float."""
LARGE = 0.04
"""Batches are the quicker way once the transmission times the mean share infected is this."""


def outbreaks(
    network: Network,
    *,
    transmission: float,
    runs: int = 1000,
    source: str | int | None = None,
    seed: Seed = None,
) -> np.ndarray:
    """The share of all places that each of ``runs`` outbreaks infects, its first place included.

    An infected place has one chance to infect each neighbour, and is then immune: the discrete SIR
    model. Two airports are one pair of neighbours however many airlines link them, and weights are
    ignored. An outbreak stays in the piece of the network where it began.

    Parameters
    ----------
    network
        Of either family, with up to 100,000 places. It need have no positions.
    transmission
        The probability that a linked pair passes the infection on.
    runs
        Up to 10,000,000.
    source
        The name or row of the first place. By default each run draws one, all equally likely.

    Examples
    --------
    >>> from lib import airlines
    >>> outbreaks(airlines.Multiplex([(0, 0, 1)], 4), transmission=1, runs=2, source=0)
    array([0.5, 0.5])
    """
    check_network(network, MAX_AIRPORTS, "outbreaks are followed")
    chance = number("transmission", transmission, 0, 1)
    if count("runs", runs) > MAX_RUNS:
        raise ValueError(f"{runs:,} runs are too many. Ask for up to {MAX_RUNS:,} at a time.")
    n, rng = network.n_places, generator(seed)
    firsts = (
        rng.integers(n, size=runs) if source is None else np.full(runs, row_of(network, source))
    )
    scale = -1 / math.log1p(-chance) if 0 < chance < 1 else 0.0 if chance else math.inf
    ends = network.pairs()[0].ravel()
    order = np.argsort(ends, kind="stable")  # entries 2k and 2k + 1 are the ends of link k
    start, neighbors, links = (
        np.searchsorted(ends[order], np.arange(n + 1)),
        ends[order ^ 1],
        order // 2,
    )
    sizes = _one_by_one(start, neighbors, firsts[:BATCH], scale, rng)
    if chance * sizes.mean() < LARGE * n:
        rest = _one_by_one(start, neighbors, firsts[BATCH:], scale, rng)
    else:
        rest = _in_batches(start, neighbors, links, firsts[BATCH:], chance, rng)
    return np.concatenate([sizes, rest]) / n


@kernel
def _one_by_one(
    start: np.ndarray,
    neighbors: np.ndarray,
    firsts: np.ndarray,
    scale: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """The size of the outbreak from each of ``firsts``, by breadth-first search.

    Most tries fail, so we draw how many do before the next success, and jump over them. That
    number is geometric: the whole part of an exponential draw with this ``scale``.
    """
    n = len(start) - 1
    sizes, queue = np.zeros(len(firsts), np.int64), np.zeros(n + 1, np.int64)
    last_run = np.zeros(n, np.int64)
    failures = np.floor(scale * rng.standard_exponential())
    for run in range(1, len(firsts) + 1):
        queue[0], last_run[firsts[run - 1]], done, size = firsts[run - 1], run, 0, 1
        while done < size:
            begin, end = start[queue[done]], start[queue[done] + 1]
            done += 1
            while failures < end - begin:
                begin += int(failures) + 1
                place = neighbors[begin - 1]
                queue[size] = place
                size += last_run[place] != run
                last_run[place] = run
                failures = np.floor(scale * rng.standard_exponential())
            failures -= end - begin
        sizes[run - 1] = size
    return sizes


@kernel
def _in_batches(
    start: np.ndarray,
    neighbors: np.ndarray,
    links: np.ndarray,
    firsts: np.ndarray,
    chance: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """The same sizes. Bit k of ``ill[u]`` says that u is infected in run k of the batch."""
    n = len(start) - 1
    sizes, queue = np.zeros(len(firsts), np.int64), np.zeros(n + 1, np.int64)
    passes = np.zeros(len(links) // 2, np.int64)
    for low in range(0, len(firsts), BATCH):
        for link in range(len(passes)):
            passes[link] = _coins(chance, rng)
        ill, told, head, tail = np.zeros(n, np.int64), np.zeros(n, np.int64), 0, 0
        batch = sizes[low : low + BATCH]
        for bit in range(len(batch)):
            first = queue[tail] = firsts[low + bit]
            tail += ill[first] == 0
            ill[first] |= 1 << bit
        while head != tail:  # the queue is a ring, of the places with news for their neighbours
            u, head = queue[head], head + 1 if head < n else 0
            news = told[u] = ill[u]
            for arc in range(start[u], start[u + 1]):
                v = queue[tail] = neighbors[arc]
                before = ill[v]
                ill[v] = after = before | news & passes[links[arc]]
                tail += (before == told[v]) & (before != after)  # v has news, and is not waiting
                tail = tail if tail <= n else 0
        for word in ill:
            for bit in range(len(batch)):
                batch[bit] += word >> bit & 1
    return sizes


@helper
def _coins(chance: float, rng: np.random.Generator) -> int:
    """A word of ``BATCH`` bits, each of which is 1 with this chance.

    Each bit compares a uniform number with ``chance``, binary digit by digit, until they differ.
    """
    heads, undecided = 0, 2**BATCH - 1
    while undecided:
        differ = int(rng.random() * 2.0**BATCH) & undecided
        undecided ^= differ
        chance *= 2
        if chance >= 1:
            heads, chance = heads | differ, chance - 1
    return heads
