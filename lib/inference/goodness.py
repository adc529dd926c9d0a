"""The absolute test: would this network pass for one of a model's replicas?"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from lib.inference.scores import means

BLAME = 3.0
"""A measurement is blamed when it lies this many standard deviations from the replicas' mean."""


@dataclass(frozen=True, eq=False)
class AbsoluteTest:
    """How unusual a network is among one model's replicas."""

    distance: float
    """The network's Mahalanobis distance from the replicas; infinite if it differs from them in a
    measurement on which they all agree."""
    p_value: float
    """The share of all the networks, this one included, that lie at least as far out."""
    plain_p_value: float
    """The same without any allowance for the error of the fit."""
    p_interval: tuple[float, float]
    """A 95% interval for the p-value that endless replicas would give."""
    own_distances: np.ndarray = field(repr=False)
    """The distance of each replica from all the other networks."""
    measurements: pd.DataFrame = field(repr=False)
    """Each real value, with the replicas' mean, sd and central 95%, and the gap in sd (``z``)."""

    @property
    def blamed(self) -> list[str]:
        """The measurements that lie over three standard deviations out, the worst first."""
        gaps = self.measurements["z"].abs().sort_values(ascending=False)
        return list(gaps.index[gaps > BLAME])


def absolute_test(
    real: pd.Series, ensemble: pd.DataFrame, misfits: pd.DataFrame | None = None
) -> AbsoluteTest:
    """Rank a network's Mahalanobis distance among those of a model's replicas.

    The network joins the replicas, and each of them is measured against all the others. If the
    model grew it, every rank is equally likely, so the p-value needs no Gaussian assumption.
    It cannot fall below 1 / (replicas + 1). An undefined real value is left out.

    If the model was fitted to this network, pass ``misfits``: for each replica, its gap from the
    model as refitted to it. The network's own gap is then ranked among those.
    """
    real = real.dropna()
    ensemble = ensemble[real.index].fillna(means(ensemble))
    if len(ensemble) < 3:
        raise ValueError(f"The test needs at least 3 replicas, not {len(ensemble)}.")
    distances = _distances_from_the_rest(np.vstack([real, ensemble]))
    own, n = distances[1:], len(ensemble)
    farther = plain = _as_far_as_the_first(distances)
    if misfits is not None:
        gaps = np.vstack([real - ensemble.mean(), misfits[real.index]])
        farther = _as_far_as_the_first(_distances_from_the_rest(gaps))
    low = betaincinv(farther, n - farther + 1, 0.025) if farther else 0.0
    high = betaincinv(farther + 1, n - farther, 0.975) if farther < n else 1.0
    mean, sd = ensemble.mean(), ensemble.std().mask(ensemble.nunique() == 1, 0.0)
    table = pd.DataFrame({"real": real, "mean": mean, "sd": sd})
    table["low"], table["high"] = ensemble.quantile(0.025), ensemble.quantile(0.975)
    table["z"] = ((real - mean) / sd).mask(np.isclose(real, mean, rtol=1e-12, atol=0), 0.0)
    return AbsoluteTest(
        np.inf if np.isinf(table["z"]).any() else float(distances[0]),
        (farther + 1) / (n + 1),
        (plain + 1) / (n + 1),
        (float(low), float(high)),
        own,
        table,
    )


def _as_far_as_the_first(distances: np.ndarray) -> int:
    return int((distances[1:] >= distances[0] * (1 - 1e-9)).sum())


def _distances_from_the_rest(rows: np.ndarray) -> np.ndarray:
    """Each row's Mahalanobis distance from the mean and covariance of the other rows."""
    n = len(rows)
    rows = rows[:, np.ptp(rows, axis=0) > 1e-12 * np.maximum(np.abs(rows).max(axis=0), 1)]
    z = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    # The small ridge keeps distances finite where the other rows do not vary at all.
    scatter = z.T @ z + 1e-6 * np.eye(z.shape[1])
    leverage = np.einsum("ij,ji->i", z, np.linalg.solve(scatter, z.T)) * n / (n - 1)
    # Taking one row out changes the scatter by rank one (Sherman and Morrison).
    return np.sqrt(n / (n - 1) * (n - 2) * leverage / (1 - leverage))
