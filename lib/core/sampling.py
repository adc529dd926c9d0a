"""Random draws, as the models of both families make them."""

import numpy as np

from lib.core.compiling import kernel


@kernel(inline="always")
def below(k: int, rng: np.random.Generator) -> int:
    """A whole number from 0 to k - 1, all equally likely."""
    return int(rng.random() * k)


@kernel(fastmath={"reassoc"})
def total(weights: np.ndarray) -> float:
    """The sum of ``weights``, in whatever order is quickest."""
    whole = 0.0
    for place in range(len(weights)):
        whole += weights[place]
    return whole


@kernel
def pick(weights: np.ndarray, mark: float) -> int:
    """The place where the running sum of ``weights`` passes ``mark``; never one of weight 0."""
    for place in range(len(weights)):
        mark -= weights[place]
        if mark < 0:
            return place
    while weights[place] == 0:  # rounding left a sliver of the mark over
        place -= 1
    return place
