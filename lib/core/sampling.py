"""Random draws, as the models of both families make them."""

import numpy as np

from lib.core.compiling import helper, kernel


@helper
def below(k: int, rng: np.random.Generator) -> int:
    """A whole number from 0 to k - 1, all equally likely."""
    return int(rng.random() * k)


@kernel(fastmath={"reassoc"}, _nrt=False)
def total(weights: np.ndarray) -> float:
    """The sum of ``weights``, in whatever order is quickest."""
    whole = 0.0
    for place in range(len(weights)):
        whole += weights[place]
    return whole


@helper
def pick(weights: np.ndarray, mark: float) -> int:
    """The place where the running sum of ``weights`` passes ``mark``; never one of weight 0."""
    return passing(weights, mark)[0]


@helper
def passing(weights: np.ndarray, mark: float) -> tuple[int, float]:
    """The same, and how far into that place's weight the mark lies."""
    for place in range(len(weights)):
        if mark < weights[place]:
            return place, mark
        mark -= weights[place]
    while weights[place] == 0:  # rounding left a sliver of the mark over
        place -= 1
    return place, weights[place]


@helper
def by_weight(running_total: np.ndarray, rng: np.random.Generator) -> int:
    """A position drawn in proportion to its weight, given the running total of the weights."""
    mark = rng.random() * running_total[-1]
    low, high = 0, len(running_total) - 1
    while low < high:
        middle = (low + high) // 2
        if running_total[middle] > mark:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def shuffled(values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """``values`` in a random order: ``rng.permutation``, but compiled and quicker."""
    new = np.empty_like(values)
    for place in range(len(values)):
        other = below(place + 1, rng)
        new[place] = new[other]
        new[other] = values[place]
    return new
