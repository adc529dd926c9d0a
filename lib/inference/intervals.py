"""Intervals for fitted parameters, by asking which true settings lead to a fit like ours.

This is approximate Bayesian computation with the fit itself as the summary, and with settings
drawn evenly over their ranges. Each round looks closer around the settings that the last one kept.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lib.core.arguments import Refusal
from lib.inference import ensembles, scores
from lib.inference.records import Model, Range, Recipe
from lib.inference.statistics import Yardstick
from lib.inference.trials import Objective

ROUNDS = (0.2, 0.2, 0.6)
"""The share of all the replicas that each round grows."""

NEAREST = 0.35
"""The share of a round's networks that are kept, as their fits are most like the real one."""

CANDIDATES = 2000
"""The settings among which each network is fitted."""


@dataclass(frozen=True)
class Experiment:
    """How to grow a network at any setting, and how it would then be fitted."""

    grow: Model
    searched: Mapping[str, Range]
    read_off: Mapping[str, Range]
    yardstick: Yardstick
    real: pd.Series
    recipe: Callable[[Any], Recipe]
    objective: Objective | None

    @property
    def ranges(self) -> dict[str, Range]:
        """All the fitted parameters, those that are searched first."""
        return {**self.searched, **self.read_off}


def by_simulation(
    experiment: Experiment, fitted: Mapping[str, Any], replicas: int, rng: np.random.Generator
) -> pd.DataFrame:
    """A 95% interval for each parameter. All the work is in shares of the parameters' ranges."""
    ranges = experiment.ranges
    table = pd.DataFrame(index=pd.Index(ranges, name="parameter"), columns=["low", "high"])
    if not ranges:
        return table.astype(float)
    estimate = np.array([span.share(fitted[name]) for name, span in ranges.items()])
    box = np.array([[0.0], [1.0]]).repeat(len(ranges), axis=1)
    for share in ROUNDS:
        truths, measured, fits = _grown(experiment, box, round(share * replicas), rng)
        fits = np.vstack([estimate[len(experiment.searched) :], fits])
        if experiment.objective:
            found = _fitted(experiment.objective, experiment.real, truths, measured, rng)
            fits = np.column_stack([found[:, : len(experiment.searched)], fits])
        kept = _like(fits[0], truths, fits[1:])
        low, high = np.quantile(kept, [0.025, 0.975], axis=0, method="weibull")
        low, high = np.minimum(low, estimate), np.maximum(high, estimate)
        margin = 0.75 * (high - low) + 0.01
        box = np.clip([low - margin, high + margin], 0, 1)
    # A central interval would never hold a truth that lies at the very end of its range.
    sliver = 0.1 * (high - low)
    low, high = np.where(low < sliver, 0, low), np.where(high > 1 - sliver, 1, high)
    for (name, span), least, most in zip(ranges.items(), low, high, strict=True):
        table.loc[name] = min(span.at(least), fitted[name]), max(span.at(most), fitted[name])
    return table.astype(float)


def _like(estimate: np.ndarray, truths: np.ndarray, fits: np.ndarray) -> np.ndarray:
    """The truths whose fits lie nearest to ``estimate``, each moved to make up for the gap."""
    gaps = (fits - estimate) / (fits.std(axis=0) + 1e-9)
    kept = np.argsort(np.linalg.norm(gaps, axis=1))[: round(NEAREST * len(gaps))]
    design = np.column_stack([np.ones(len(kept)), gaps[kept]])
    line = np.linalg.lstsq(design, truths[kept])[0]
    spare = len(kept) / max(len(kept) - len(line), 1)
    return np.clip(line[0] + (truths[kept] - design @ line) * np.sqrt(spare), 0, 1)


def _grown(
    experiment: Experiment, box: np.ndarray, n: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Up to ``n`` settings within ``box``; a network's measurements at each, and its recipe."""
    truths = rng.uniform(box[0], box[1], (n, box.shape[1]))
    jobs = list(zip(truths, ensembles.replica_seeds(rng, n), strict=True))
    results = ensembles.batched(partial(_grow, experiment), jobs)
    truths = truths[[result is not None for result in results]]
    if len(truths) < 20:
        raise Refusal(
            f"The model refuses {n - len(truths)} of {n} settings. Narrow the ranges of the fit, "
            "or raise replicas."
        )
    rows = np.array([result for result in results if result is not None])
    measured, read_off = np.split(rows, [len(experiment.real)], axis=1)
    return truths, measured, read_off


def _grow(experiment: Experiment, jobs: list[tuple[np.ndarray, int]]) -> list[np.ndarray | None]:
    """For each job, a network's measurements and then what the recipe reads off it."""
    rows: list[np.ndarray | None] = []
    for shares, seed in jobs:
        spans = zip(experiment.ranges.items(), shares, strict=True)
        try:
            network = experiment.grow(**{k: span.at(at) for (k, span), at in spans}, seed=seed)
        except Refusal:
            rows.append(None)
            continue
        read = experiment.recipe(network).parameters if experiment.read_off else {}
        found = [span.share(read[name]) for name, span in experiment.read_off.items()]
        rows.append(np.append(experiment.yardstick.values(network), found))
    return rows


def _fitted(
    objective: Objective,
    real: pd.Series,
    truths: np.ndarray,
    measured: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Fit the real network and then each grown one, all alike, on one smooth surface."""
    from sklearn.linear_model import RidgeCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    grown = scores.filled(pd.DataFrame(measured, columns=real.index))
    terms = PolynomialFeatures(4 if truths.shape[1] <= 2 else 2)
    surface = make_pipeline(StandardScaler(), terms, RidgeCV(alpha_per_target=True))
    surface.fit(truths, grown.to_numpy())
    candidates = np.column_stack([rng.choice(column, CANDIDATES) for column in truths.T])
    means = pd.DataFrame(surface.predict(candidates), columns=real.index)
    return candidates[objective(means, pd.concat([real.to_frame().T, grown])).argmin(axis=1)]
