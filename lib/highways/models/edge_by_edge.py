"""The highway paper's two models that lay one edge at a time: Waxman's and GSF.

Here d is the distance between two cities over the largest such distance, so ``decay``, the
paper's lambda, has no unit.
"""

import numpy as np
from scipy.optimize import brentq

from lib.core.arguments import Refusal, Seed, generator, number
from lib.core.compiling import kernel
from lib.core.sampling import pick, total
from lib.highways.models.decay import decay_recipe, require_edges
from lib.highways.network import HighwayNetwork
from lib.inference.records import Range, record


@record("Waxman", lambda network: decay_recipe(waxman_limit(network), width=30))
def waxman(network: HighwayNetwork, *, decay: float, seed: Seed = None) -> HighwayNetwork:
    """Link each pair of cities independently, with probability alpha exp(-decay d).

    Alpha makes the expected number of edges the network's own (Waxman 1988).

    Raises
    ------
    Refusal
        If ``decay`` is so large that alpha would exceed 1; see ``waxman_limit``.
    """
    n = network.n_cities
    chance = network.geometry.pair_distance * -number("decay", decay, 0)
    np.exp(chance, out=chance)
    whole = chance.sum()
    if network.n_edges > whole * (1 + 1e-9):
        raise Refusal(
            f"decay={decay:g} cannot give {network.n_edges:,} edges, as alpha would exceed 1. "
            f"Use a decay of at most {waxman_limit(network):.6g}."
        )
    pairs = np.flatnonzero(generator(seed).random(len(chance)) * whole < chance * network.n_edges)
    # Pairs are listed row by row: (0, 1), (0, 2), ..., (1, 2), ...
    row_start = np.arange(n) * (2 * n - np.arange(n) - 1) // 2
    first = np.searchsorted(row_start, pairs, side="right") - 1
    return network.with_edges(np.column_stack([first, pairs - row_start[first] + first + 1]))


def waxman_alpha(network: HighwayNetwork, *, decay: float) -> float:
    """The alpha that gives Waxman's model the network's number of edges, on average."""
    whole = np.exp(-number("decay", decay, 0) * network.geometry.pair_distance).sum()
    return float(network.n_edges / max(whole, 1e-300))


def waxman_limit(network: HighwayNetwork) -> float:
    """The largest decay that Waxman's model can take on a network: where alpha reaches 1."""
    if network.n_edges == 0:
        return np.inf

    def excess(decay: float) -> float:
        return 1 - 1 / waxman_alpha(network, decay=decay)

    high = 1.0
    while excess(high) < 0:
        high *= 8
    return float(brentq(excess, 0, high, xtol=1e-12))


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
    nearness = network.geometry.distance * -number("decay", decay, 0)
    np.exp(nearness, out=nearness)
    np.fill_diagonal(nearness, 0.0)
    edges = _attach(nearness, float(delta), generator(seed).random((network.n_edges, 2)))
    require_edges(network, len(edges), decay)
    return network.with_edges(edges)


@kernel(fastmath={"reassoc"})
def _attach(nearness: np.ndarray, delta: float, draws: np.ndarray) -> np.ndarray:
    """Draw j by its total weight, then i by its nearness to j. A linked pair's nearness is 0."""
    n = len(nearness)
    appeal = np.full(n, delta)
    weight = np.array([delta * total(nearness[city]) for city in range(n)])
    edges = np.empty((len(draws), 2), np.int64)
    for made in range(len(draws)):
        whole = total(weight)
        if whole == 0:
            return edges[:made]
        j = pick(weight, draws[made, 0] * whole)
        i = pick(nearness[j], draws[made, 1] * total(nearness[j]))
        edges[made, 0], edges[made, 1] = i, j
        nearness[i, j] = nearness[j, i] = 0.0
        for city in (i, j):
            appeal[city] += 1
            weight[city] = appeal[city] * total(nearness[city])
    return edges
