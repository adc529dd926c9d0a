"""How much of a verdict is luck: that of the replicas, and that of the search before them."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import pandas as pd

from lib.inference import scores
from lib.inference.classifying import Classifier
from lib.inference.fitting import Fit
from lib.inference.goodness import AbsoluteTest, varies

RESAMPLES = 1000
RERUNS = 40


def error_interval(
    fit: Fit, real: pd.Series, ensemble: pd.DataFrame, seed: int
) -> dict[str, float]:
    """A model's ``error``, and the ends of a 95% interval that includes the luck of the fit."""
    error = scores.error(fit.network, ensemble)
    # The resamples lean away from the search's own winner, so take the longer side for both.
    margin = abs(np.quantile(errors(fit, real, ensemble, seed), [0.025, 0.975]) - error).max()
    return {"error": error, "error_low": max(error - margin, 0.0), "error_high": error + margin}


def errors(fit: Fit, real: pd.Series, ensemble: pd.DataFrame, seed: int) -> np.ndarray:
    """A model's error as it might have come out with other seeds, many times over."""
    rng = np.random.default_rng([seed, 1])
    real = real[real.index.isin(fit.network.family.judging)].dropna()
    means = _weights(len(ensemble), seed) @ scores.filled(ensemble[real.index]).to_numpy()
    means += _shifts(fit, real.index, RESAMPLES, rng)
    divisors = scores.divisors(real, fit.network.family).to_numpy()
    return np.abs((means - real.to_numpy()) / divisors).mean(axis=1)


@lru_cache(maxsize=4)
def _weights(n: int, seed: int) -> np.ndarray:
    """The share of each of ``n`` replicas in each resample."""
    return np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), size=RESAMPLES) / n


def reruns(
    fits: Mapping[str, Fit],
    tests: Mapping[str, AbsoluteTest],
    ensembles: Mapping[str, pd.DataFrame],
    seed: int,
) -> pd.DataFrame:
    """The paper's ``choice`` and the ``nearest`` model, on each resample of the replicas."""
    rng, rows = np.random.default_rng(seed), []
    real = next(iter(tests.values())).measurements["real"]
    measured = {name: scores.filled(ensembles[name][real.index]).to_numpy() for name in fits}
    shifts = {name: _shifts(fit, real.index, RERUNS, rng) for name, fit in fits.items()}
    for run in range(RERUNS):
        clouds, distances = {}, {}
        for name, own in measured.items():
            shift = shifts[name][run]
            clouds[name] = pd.DataFrame(rng.choice(own, len(own)) + shift, columns=real.index)
            distances[name] = _distance(tests[name], real.to_numpy() - shift, rng)
        rows.append((Classifier(clouds).decide(real)[0], sole_least(pd.Series(distances))))
    return pd.DataFrame(rows, columns=["choice", "nearest"])


def sole_least(values: pd.Series) -> str | None:
    """The label of the least value, unless it is shared."""
    least = values.index[np.isclose(values, values.min(), rtol=1e-9, atol=1e-12)]
    return least[0] if len(least) == 1 else None


def _distance(test: AbsoluteTest, real: np.ndarray, rng: np.random.Generator) -> float:
    """The distance with the replicas weighted at random; repeating some could flatten a cloud."""
    if np.isinf(test.distance):
        return np.inf
    rows = test.line_up.to_numpy()
    gaps = (rows - real)[:, varies(rows)] / rows.std(axis=0)[varies(rows)]
    weights = rng.exponential(size=len(rows))
    gap = np.average(gaps, axis=0, weights=weights)
    covariance = np.atleast_2d(np.cov(gaps.T, aweights=weights))
    return float(np.sqrt(gap @ np.linalg.pinv(covariance, hermitian=True) @ gap))


def _shifts(fit: Fit, names: pd.Index, n: int, rng: np.random.Generator) -> np.ndarray:
    """Draws of how far another search would have moved the model's mean measurements."""
    if fit.search is None:
        return np.zeros((n, len(names)))
    luck = fit.search.luck.reindex(columns=names, fill_value=0.0).to_numpy()
    return luck[rng.integers(len(luck), size=n)]
