"""The highway paper's two models that lay one edge at a time: Waxman's and GSF.

Here d is the distance between two cities over the largest such distance, so ``decay``, the
paper's lambda, has no unit.
"""

import math

import numpy as np

from lib.core.arguments import Refusal, Seed, generator, number
from lib.core.compiling import helper, kernel
from lib.core.sampling import passing, pick, total
from lib.highways.cities import Cities
from lib.highways.models import proximity
from lib.highways.models.decay import at_decay, decay_recipe, require_edges
from lib.highways.network import HighwayNetwork
from lib.inference.records import Range, record

AT_ONCE = 2**15
"""So many pairs are worked on together: few enough to stay in the processor's cache."""

BLOCK = 32
"""GSF draws a block of so many cities, and then a city in it."""


@record("Waxman", lambda network: decay_recipe(waxman_limit(network), width=30))
def waxman(network: HighwayNetwork, *, decay: float, seed: Seed = None) -> HighwayNetwork:
    """Link each pair of cities independently, with probability alpha exp(-decay d).

    Alpha makes the expected number of edges the network's own (Waxman 1988).

    Raises
    ------
    Refusal
        If ``decay`` is so large that alpha would exceed 1; see ``waxman_limit``.
    """
    n, (nearness, whole) = network.n_cities, at_decay(_pair_nearness, network.geometry, decay)
    if network.n_edges > whole * (1 + 1e-9):
        raise Refusal(
            f"decay={decay:g} cannot give {network.n_edges:,} edges, as alpha would exceed 1. "
            f"Use a decay of at most {waxman_limit(network):.6g}."
        )
    rng, alpha, found = generator(seed), waxman_alpha(network, decay=decay), []
    for start in range(0, len(nearness), AT_ONCE):
        some = nearness[start : start + AT_ONCE]
        found.append(start + np.flatnonzero(rng.random(len(some)) < alpha * some))
    pairs = np.concatenate(found)
    # Pairs are listed row by row: (0, 1), (0, 2), ..., (1, 2), ...
    row_start = np.arange(n) * (2 * n - np.arange(n) - 1) // 2
    first = np.searchsorted(row_start, pairs, side="right") - 1
    return network.with_edges(np.column_stack([first, pairs - row_start[first] + first + 1]))


def waxman_alpha(network: HighwayNetwork, *, decay: float) -> float:
    """The alpha that gives Waxman's model the network's number of edges, on average."""
    whole = at_decay(_pair_nearness, network.geometry, decay)[1]
    return float(network.n_edges / max(whole, 1e-300))


def waxman_limit(network: HighwayNetwork) -> float:
    """The largest decay that Waxman's model can take on a network: where alpha reaches 1."""
    return _limit(network.geometry, network.n_edges) if network.n_edges else np.inf


def _pair_nearness(cities: Cities, decay: float) -> tuple[np.ndarray, float]:
    """exp(-decay d) for each pair, and its sum."""
    nearness = cities.pair_distance * -decay
    return np.exp(nearness, out=nearness), nearness.sum()


@proximity.remembered
def _limit(cities: Cities, n_edges: int) -> float:
    """Newton's method. The logarithm of alpha is concave, so no step passes the limit."""
    d, decay, step = cities.pair_distance, 0.0, np.inf
    while step > 1e-7 * decay:
        whole = slope = 0.0
        for some in np.split(d, range(AT_ONCE, len(d), AT_ONCE)):
            nearness = np.exp(-decay * some)
            whole += nearness.sum()
            slope += np.einsum("i,i", nearness, some)
        step = float(math.log(whole / n_edges) * whole / slope)
        decay += step
    return decay


@record("GSF", lambda network: decay_recipe(delta=Range(0.1, 1000, log=True)))
def gsf(
    network: HighwayNetwork, *, decay: float, delta: float = 1.0, seed: Seed = None
) -> HighwayNetwork:
    """Link near cities, favouring those that have many roads: the geographical scale-free model.

    Until there are as many edges as in ``network``, an unlinked ordered pair (i, j) is drawn
    with weight exp(-decay d) (k_j + delta), where k_j is the degree of j so far.

    Raises
    ------
    Refusal
        If ``decay`` is so large that too few pairs have any weight.
    """
    if number("delta", delta) <= 0:
        raise Refusal(f"delta must be above 0, or no first edge can be drawn; it is {delta:g}.")
    nearness, blocks = at_decay(_block_nearness, network.geometry, decay)
    draws = generator(seed).random((network.n_edges, 2))
    edges, linked = np.empty(draws.shape, np.int64), np.zeros(blocks.shape, np.uint32)
    appeal, weight = np.full(len(blocks), float(delta)), np.zeros(nearness.shape[1:])
    scratch = np.empty(len(weight)), np.empty(BLOCK)
    made = _attach(nearness, blocks.copy(), linked, appeal, weight, *scratch, draws, edges)
    require_edges(network, made, decay)
    return network.with_edges(edges)


def _block_nearness(cities: Cities, decay: float) -> tuple[np.ndarray, np.ndarray]:
    """exp(-decay d) from each city to each block's cities, and its sum over the block."""
    d, n = cities.distance, len(cities)
    nearness = np.zeros((n, n + -n % BLOCK))
    np.exp(np.multiply(d, -decay, out=nearness[:, :n]), out=nearness[:, :n])
    np.fill_diagonal(nearness, 0.0)
    in_blocks = nearness.reshape(n, -1, BLOCK)
    return in_blocks, np.einsum("ijk->ij", in_blocks)


@kernel(_nrt=False)
def _attach(
    nearness: np.ndarray,
    blocks: np.ndarray,
    linked: np.ndarray,
    appeal: np.ndarray,
    weight: np.ndarray,
    block_weight: np.ndarray,
    unlinked: np.ndarray,
    draws: np.ndarray,
    edges: np.ndarray,
) -> int:
    """Draw j by its total weight, then i by its nearness to j. Returns the number of edges made.

    ``linked`` has a bit for each pair, and ``blocks`` sums the nearness of those not linked.
    """

    def weigh(city: int) -> None:
        block = city // BLOCK
        weight[block, city % BLOCK] = appeal[city] * total(blocks[city])
        block_weight[block] = total(weight[block])

    for city in range(len(appeal)):
        weigh(city)
    for made in range(len(draws)):
        whole = total(block_weight)
        if whole == 0:
            return made
        block, mark = passing(block_weight, draws[made, 0] * whole)
        j = block * BLOCK + pick(weight[block], mark)
        block, mark = passing(blocks[j], draws[made, 1] * total(blocks[j]))
        _without(nearness[j, block], linked[j, block], unlinked)
        i = block * BLOCK + pick(unlinked, mark)
        edges[made, 0], edges[made, 1] = i, j
        for city, other in ((i, j), (j, i)):
            block = other // BLOCK
            linked[city, block] |= 1 << other % BLOCK
            _without(nearness[city, block], linked[city, block], unlinked)
            blocks[city, block] = total(unlinked)
            appeal[city] += 1
            weigh(city)
    return len(draws)


@helper
def _without(values: np.ndarray, bits: int, out: np.ndarray) -> None:
    """Copy a block's values to ``out``, with 0 for those whose bits are set."""
    for k in range(BLOCK):
        out[k] = values[k] * (1 - (bits >> k & 1))
