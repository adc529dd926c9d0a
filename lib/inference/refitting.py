"""How far a true model seems to miss, once it has been fitted to one of its own replicas.

A fit to a single network never lands exactly on the true parameters, and a paper's recipe can be
biased. Unless the absolute test allows for that, it rejects true models too often.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lib.core.arguments import generator
from lib.inference import ensembles, scores
from lib.inference.fitting import Fit
from lib.inference.records import Model

OFFSPRING = 3
"""Networks grown to estimate each refitted mean. Their noise makes the test a little lenient."""

PROBES = 12
"""Networks grown to measure a recipe's bias."""


def misfits(fit: Fit, ensemble: pd.DataFrame, seed: int) -> pd.DataFrame | None:
    """For each replica of ``fit.ensemble(seed=seed)``, its gap from a model refitted to it.

    The replicas of a model that a recipe set up are grown anew, allowing for the recipe's bias.
    Returns None if nothing was estimated from the real network.
    """
    if fit.search is None and not _by_recipe(fit):
        return None
    if fit.search is None and fit.read_off:
        fit = _unbiased(fit, seed)
        ensemble = fit.ensemble(len(ensemble), seed)
    seeds, rows = ensembles.replica_seeds(seed, len(ensemble)), scores.filled(ensemble)
    settings = fit.search.refitted(rows) if fit.search else [{}] * len(rows)
    jobs = list(zip(seeds, settings, strict=True))
    lean = replace(fit, trials=None, trial_means=None, search=None)
    return scores.filled(rows - np.array(ensembles.batched(partial(_offspring_means, lean), jobs)))


def _unbiased(fit: Fit, seed: int) -> Fit:
    """The setting whose replicas give the recipe, on average, what the real network gave it.

    A recipe's bias changes with the setting, so it must be measured near the true one.
    """
    names = [name for name in fit.read_off if isinstance(fit.parameters[name], float)]
    wanted, rng = pd.Series(fit.parameters)[names].astype(float), generator(seed).spawn(1)[0]
    for _ in range(2):
        read = pd.DataFrame(fit.observe(partial(_read, fit.model), PROBES, rng))[names].mean()
        factor = (wanted / read).fillna(1.0).clip(0.5, 2.0)
        moved = {name: fit.parameters[name] * float(factor[name]) for name in names}
        fit = replace(fit, parameters={**fit.parameters, **moved})
    return fit


def _read(model: Model, network: Any) -> Mapping[str, Any]:
    return network.family.recipe(model, network).parameters


def _by_recipe(fit: Fit) -> bool:
    return bool(fit.read_off) or fit.tests is not None


def _offspring_means(fit: Fit, jobs: list[tuple[int, dict[str, float]]]) -> list[np.ndarray]:
    means, measure = [], fit.yardstick.values
    for seed, point in jobs:
        network = fit.network
        if _by_recipe(fit):
            network = fit.sample(seed)
            read = _read(fit.model, network)
            point = {**point, **{name: read[name] for name in fit.read_off if name in read}}
        refitted = replace(fit, network=network, parameters={**fit.parameters, **point})
        seeds = ensembles.replica_seeds(generator(seed).spawn(1)[0], OFFSPRING)
        means.append(np.mean([measure(refitted.sample(each)) for each in seeds], axis=0))
    return means
