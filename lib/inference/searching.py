"""Two searches for the lowest point of a noisy function on the unit cube.

Both hand ``score`` many points at once, so that it can share them among workers.
"""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

Point = tuple[float, ...]
Score = Callable[[Sequence[Point]], Sequence[float]]

REFINEMENTS = 4


def refine(score: Score, dimensions: int) -> Point:
    """The highway paper's search: a coarse grid, then ever finer ones around the best point."""
    coarse = 9 if dimensions == 1 else 5
    step = 1 / (coarse - 1)
    axes = [[k * step for k in range(coarse)]] * dimensions
    seen: dict[Point, float] = {}
    for _ in range(1 + REFINEMENTS):
        points = [point for point in product(*axes) if point not in seen]
        seen.update(zip(points, score(points), strict=True))
        best = min(seen, key=seen.__getitem__)
        step /= 2
        axes = [[x for x in (at - step, at, at + step) if 0 <= x <= 1] for at in best]
    return best


def evolve(score: Score, start: Point, points: int, seed: int) -> Point:
    """CMA-ES from ``start``, for more parameters than a grid can cover, on about ``points``."""
    from cmaes import CMA

    cube = np.tile([0.0, 1.0], (len(start), 1))
    search = CMA(np.array(start), sigma=0.2, bounds=cube, seed=seed)
    seen: dict[Point, float] = {}
    for _ in range(max(1, points // search.population_size)):
        brood = [search.ask() for _ in range(search.population_size)]
        tried = [tuple(point.tolist()) for point in brood]
        scores = score(tried)
        seen.update(zip(tried, scores, strict=True))
        search.tell(list(zip(brood, scores, strict=True)))
    last = [start, tuple(np.clip(search.mean, 0, 1).tolist())]
    seen.update(zip(last, score(last), strict=True))
    return min(seen, key=seen.__getitem__)
