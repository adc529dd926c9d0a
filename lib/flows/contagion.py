"""Outbreaks on the bare graph, where a place is either infected or not."""

import math

import numpy as np

from lib.airlines.multiplex import MAX_AIRPORTS
from lib.core.arguments import Seed, count, generator, number
from lib.core.compiling import kernel
from lib.core.graphs import adjacency
from lib.flows.places import Network, check_network, row_of

MAX_RUNS = 10_000_000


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
    return _spread(*adjacency(n, network.pairs()[0]), firsts, scale, rng) / n


@kernel
def _spread(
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
    sizes, queue, last_run = np.empty_like(firsts), np.empty(n + 1, np.int64), np.full(n, -1)
    failures = np.floor(scale * rng.standard_exponential())
    for run, first in enumerate(firsts):
        queue[0], last_run[first], done, size = first, run, 0, 1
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
        sizes[run] = size
    return sizes
