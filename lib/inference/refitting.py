"""How far a true model seems to miss, once it has been fitted to one of its own replicas.

A fit to a single network never lands exactly on the true parameters, and a paper's recipe can be
biased. Unless the absolute test allows for that, it rejects true models too often.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lib.core.arguments import generator
from lib.inference import ensembles, scores
from lib.inference.fitting import Fit

OFFSPRING = 3
"""Networks grown to estimate each refitted mean. Their noise makes the test a little lenient."""


def misfits(fit: Fit, ensemble: pd.DataFrame, seed: int) -> pd.DataFrame | None:
    """For each replica of ``fit.ensemble(seed=seed)``, its gap from a model refitted to it.

    Returns None if nothing was estimated from the real network.
    """
    if fit.trials is None and fit.tests is None:
        return None
    seeds = ensembles.replica_seeds(seed, len(ensemble))
    rows = ensemble.fillna(scores.means(ensemble))
    jobs = list(zip(seeds, _nearest_trials(fit, rows), strict=True))
    lean = replace(fit, trials=None, trial_means=None)
    gaps = rows - np.array(ensembles.batched(partial(_offspring_means, lean), jobs))
    return gaps.fillna(scores.means(gaps))


def _nearest_trials(fit: Fit, rows: pd.DataFrame) -> list[dict[str, float] | None]:
    """For each replica, the point that the search would have chosen of those that it tried."""
    if fit.trials is None or fit.trial_means is None:
        return [None] * len(rows)
    points = (
        fit.trials.drop(columns=["round", "score"]).loc[fit.trial_means.index].to_dict("records")
    )
    targets = rows[fit.trial_means.columns]
    divisors = scores.divisors(targets, fit.network.family).to_numpy()[:, np.newaxis]
    differences = fit.trial_means.to_numpy() - targets.to_numpy()[:, np.newaxis]
    return [
        points[k] for k in scores.OBJECTIVES[fit.objective](differences, divisors).argmin(axis=1)
    ]


def _offspring_means(fit: Fit, jobs: list[tuple[int, dict[str, float] | None]]) -> list[np.ndarray]:
    family, means = fit.network.family, []
    recipe = family.recipe(fit.model, fit.network).parameters if jobs[0][1] is None else {}
    held = {key: value for key, value in fit.parameters.items() if recipe.get(key) != value}
    for seed, point in jobs:
        network: Any = fit.network
        if point is None:
            network = fit.sample(seed)
            point = {**family.recipe(fit.model, network).parameters, **held}
        refitted = replace(fit, network=network, parameters={**fit.parameters, **point})
        seeds = ensembles.replica_seeds(generator(seed).spawn(1)[0], OFFSPRING)
        means.append(
            np.mean([family.measure(refitted.sample(s)).to_numpy(float) for s in seeds], axis=0)
        )
    return means
