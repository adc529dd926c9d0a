"""How much of a verdict is luck: that of the replicas, and that of the search before them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lib.inference import scores
from lib.inference.classifying import Classifier
from lib.inference.fitting import Fit
from lib.inference.goodness import AbsoluteTest, distances_from_the_rest

RESAMPLES = 1000
RERUNS = 40


def errors(fit: Fit, real: pd.Series, ensemble: pd.DataFrame, seed: int) -> np.ndarray:
    """A model's error as it might have come out with other seeds, many times over."""
    rng, n = np.random.default_rng(seed), len(ensemble)
    real = real[real.index.isin(fit.network.family.judging)].dropna()
    weights = rng.multinomial(n, np.full(n, 1 / n), size=RESAMPLES) / n
    means = weights @ scores.filled(ensemble[real.index]).to_numpy()
    means += _shifts(fit, real.index, RESAMPLES, rng)
    divisors = scores.divisors(real, fit.network.family).to_numpy()
    return np.abs((means - real.to_numpy()) / divisors).mean(axis=1)


def reruns(
    fits: Mapping[str, Fit],
    tests: Mapping[str, AbsoluteTest],
    ensembles: Mapping[str, pd.DataFrame],
    seed: int,
) -> pd.DataFrame:
    """The paper's ``choice`` and the ``nearest`` model, on each resample of the replicas."""
    rng, rows = np.random.default_rng(seed), []
    real = next(iter(tests.values())).measurements["real"]
    for _ in range(RERUNS):
        clouds, distances = {}, {}
        for name, fit in fits.items():
            line_up = tests[name].line_up.to_numpy()
            drawn = rng.integers(len(line_up), size=len(line_up))
            shift = _shifts(fit, real.index, 1, rng)
            clouds[name] = ensembles[name].iloc[drawn][real.index] + shift
            distances[name] = distances_from_the_rest(np.vstack([real, line_up[drawn] + shift]))[0]
        rows.append((Classifier(clouds).decide(real)[0], sole_least(pd.Series(distances))))
    return pd.DataFrame(rows, columns=["choice", "nearest"])


def sole_least(values: pd.Series) -> str | None:
    """The label of the least value, unless it is shared."""
    least = values.index[np.isclose(values, values.min(), rtol=1e-9, atol=1e-12)]
    return least[0] if len(least) == 1 else None


def _shifts(fit: Fit, names: pd.Index, n: int, rng: np.random.Generator) -> np.ndarray:
    """Draws of how far another search would have moved the model's mean measurements."""
    if fit.search is None:
        return np.zeros((n, len(names)))
    luck = fit.search.luck.reindex(columns=names, fill_value=0.0).to_numpy()
    return luck[rng.integers(len(luck), size=n)]
