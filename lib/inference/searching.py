"""Two searches of the unit cube for the point whose replicas score best on average."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from lib.inference.ensembles import replica_seeds
from lib.inference.scores import filled_array
from lib.inference.surface import Surface
from lib.inference.trials import Trial, Trials

REFINEMENTS = 4
"""The finer grids that follow the first."""

ROUNDS = 8
"""The times that a response surface is fitted."""

FIRST_WIDTH, NARROWING = 0.2, 0.88
"""The standard deviation of the first round's points, and the factor on it in each round."""

REPEATS = 200
"""How many times the search's choice is made again, to see how much luck there is in it."""


class Found(NamedTuple):
    """What a search learnt."""

    best: np.ndarray
    points: np.ndarray
    """The points among which it could choose for another network."""
    means: np.ndarray
    """The mean measurements at each."""
    luck: np.ndarray
    """Draws of how the means at the best point would shift, had it used other seeds."""
    replicas: int
    """The number of replicas that each of those means is worth."""


def refine(trials: Trials, dimensions: int, seeds: list[int], rng: np.random.Generator) -> Found:
    """The highway paper's search: a coarse grid, then ever finer ones around the best point."""
    coarse = 9 if dimensions == 1 else 5
    step = 1 / (coarse - 1)
    axes = [[k * step for k in range(coarse)]] * dimensions
    for _ in range(1 + REFINEMENTS):
        seen = {tuple(trial.point) for trial in trials.all}
        race(trials, [np.array(at) for at in product(*axes) if at not in seen], seeds, trials.all)
        best = min(trials.all, key=lambda trial: trial.score)
        step /= 2
        axes = [[x for x in (at - step, at, at + step) if 0 <= x <= 1] for at in best.point]
    grown, n = trials.require_grown(), len(seeds)
    rivals = np.array([trial.rows for trial in grown if len(trial.grown) == n])
    weights = rng.multinomial(n, np.full(n, 1 / n), size=REPEATS) / n
    luck = _luck(trials, rivals.mean(axis=1), np.tensordot(weights, rivals, (1, 1)))
    means = np.array([trial.rows.mean(axis=0) for trial in grown])
    return Found(best.point, np.array([trial.point for trial in grown]), means, luck, n)


def race(
    trials: Trials, points: Sequence[np.ndarray], seeds: list[int], earlier: Sequence[Trial] = ()
) -> list[Trial]:
    """Try points on the same seeds, but give one up as soon as it is clearly not the best.

    Returns those that may be the best, which have had all the seeds.
    """
    field = [*earlier, *trials.add(points, [seeds[:3]] * len(points))]
    while True:
        bar = min(trial.score + trial.doubt for trial in field)
        left = [one for one in field if not one.refusal and one.score - one.doubt <= bar]
        had = min((len(trial.grown) for trial in left), default=len(seeds))
        if had == len(seeds):
            return left
        behind = [trial for trial in left if len(trial.grown) == had]
        more = seeds[had : 3 * had if 4 * had < len(seeds) else None]
        trials.extend(behind, [more] * len(behind))


def approach(
    trials: Trials, start: np.ndarray, budget: int, seeds: list[int], rng: np.random.Generator
) -> Found:
    """Follow a response surface downhill, for more parameters than a grid can cover.

    Each round grows one replica at each of some points around the best guess, fits a ``Surface``
    to all the replicas so far, and moves the guess to its lowest point within the cloud of points.
    """
    centre, width, count = start, FIRST_WIDTH, max(budget // ROUNDS, 2)
    for _ in range(ROUNDS):
        scale = width if trials.grown or not trials.all else 0.5  # all refused: look everywhere
        points = _folded(centre + scale * rng.standard_normal((count, len(start))))
        trials.add(list(points), [[seed] for seed in replica_seeds(rng, count)])
        if grown := trials.grown:
            rows = filled_array(np.array([trial.grown[0] for trial in grown]))
            surface = Surface(np.array([trial.point for trial in grown]), rows, centre, width)
            centre = _lowest(trials, surface, centre, width, rng)
            width *= NARROWING
    luckiest = min(trials.require_grown(), key=lambda trial: trial.score)
    # A quadratic can be wrong. The guess stands unless its own replicas show that it is.
    finalists = race(trials, [centre, start, luckiest.point], seeds)
    best = finalists[0].point if finalists else luckiest.point
    # Another network's search could end as far off as this one's first round reached.
    scales = np.geomspace(width / 10, 1.5 * FIRST_WIDTH, 1000)[:, None]
    near = np.clip(best + scales * rng.standard_normal((len(scales), len(best))), 0, 1)
    near = np.vstack([best, near[_allowed(trials, near)]])
    means = surface(near)
    luck = _luck(trials, means, np.array([surface(near, rng) for _ in range(REPEATS // 4)]))
    return Found(best, near, means, luck, len(grown) // surface.n_terms)


def _lowest(
    trials: Trials, surface: Surface, centre: np.ndarray, width: float, rng: np.random.Generator
) -> np.ndarray:
    """The best of ever closer draws. None strays from the cloud, where the surface is a guess."""
    accepted = np.array([trial.point for trial in trials.grown])
    nearest = accepted[np.linalg.norm(accepted - centre, axis=1).argmin()]
    best = home = centre if _allowed(trials, centre[None])[0] else nearest
    for scale in (1, 0.4, 0.15, 0.05):
        draws = np.clip(best + scale * width * rng.standard_normal((300, len(best))), 0, 1)
        inside = ((draws - home) ** 2).mean(axis=1) <= width**2
        draws = np.vstack([best, draws[inside & _allowed(trials, draws)]])
        best = draws[trials.score(surface(draws)).argmin()]
    return best


def _allowed(trials: Trials, points: np.ndarray) -> np.ndarray:
    """Whether the model accepted the trial nearest to each point."""
    accepted = np.array([not trial.refusal for trial in trials.all])
    if accepted.all():
        return np.ones(len(points), bool)
    return accepted[KDTree([trial.point for trial in trials.all]).query(points)[1]]


def _folded(points: np.ndarray) -> np.ndarray:
    """Points reflected into the cube at its faces."""
    return np.abs((points + 1) % 2 - 1)


def _luck(trials: Trials, means: np.ndarray, again: np.ndarray) -> np.ndarray:
    """The shift in ``means`` from the best point to the best by each resample in ``again``."""
    return means[trials.score(again).argmin(axis=1)] - means[trials.score(means).argmin()]
