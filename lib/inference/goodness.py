"""The absolute test: would this network pass for one of a model's replicas?"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from lib.inference.scores import filled

BLAME = 3.0
"""A measurement is blamed when it lies this many standard deviations from the replicas' mean."""


@dataclass(frozen=True, eq=False)
class AbsoluteTest:
    """How unusual a network is among one model's replicas.

    The p-value is the rank of ``distance`` among ``own_distances``. If the model was fitted, those
    and ``measurements`` all allow for the fit, and only the two ``plain_`` figures do not.
    """

    distance: float
    """The network's Mahalanobis distance from the replicas; infinite if it differs from them in a
    way in which they all agree."""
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
    plain_distance: float = field(repr=False)
    """The distance without any allowance for the error of the fit."""
    line_up: pd.DataFrame = field(repr=False)
    """The replicas as the test sees them; each is its misfit plus the ensemble's mean."""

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
    line_up = filled(ensemble[real.index])
    n = len(line_up)
    if n < 3:
        raise ValueError(f"The test needs at least 3 replicas, not {n}.")
    distances = plain = distances_from_the_rest(np.vstack([real, line_up]))
    if misfits is not None:
        line_up = misfits[real.index] + line_up.mean()
        distances = distances_from_the_rest(np.vstack([real, line_up]))
    farther = _as_far_as_the_first(distances)
    low = betaincinv(farther, n - farther + 1, 0.025) if farther else 0.0
    high = betaincinv(farther + 1, n - farther, 0.975) if farther < n else 1.0
    mean, sd = line_up.mean(), line_up.std().where(varies(line_up.to_numpy()), 0.0)
    table = pd.DataFrame({"real": real, "mean": mean, "sd": sd})
    table["low"], table["high"] = np.quantile(line_up, [0.025, 0.975], axis=0)
    table["z"] = ((real - mean) / sd).where(varies(np.vstack([real, mean])), 0.0)
    return AbsoluteTest(
        distance=float(distances[0]),
        p_value=(farther + 1) / (n + 1),
        plain_p_value=(_as_far_as_the_first(plain) + 1) / (n + 1),
        p_interval=(float(low), float(high)),
        own_distances=distances[1:],
        measurements=table,
        plain_distance=float(plain[0]),
        line_up=line_up,
    )


def varies(rows: np.ndarray) -> np.ndarray:
    """Which columns differ from row to row by more than rounding."""
    return np.ptp(rows, axis=0) > 1e-9 * np.abs(rows).max(axis=0) + 1e-14


def distances_from_the_rest(rows: np.ndarray) -> np.ndarray:
    """Each row's Mahalanobis distance from the mean and covariance of the other rows."""
    n, rows = len(rows), rows[:, varies(rows)]
    z = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    scatter = z.T @ z + 1e-7 * np.eye(z.shape[1])  # some measurements follow from others
    leverage = np.einsum("ij,ji->i", z, np.linalg.solve(scatter, z.T)) * n / (n - 1)
    # Taking one row out changes the scatter by rank one (Sherman and Morrison).
    rest = np.where(leverage < 1 - 1e-6, 1 - leverage, 0.0)
    with np.errstate(divide="ignore"):
        return np.sqrt(n / (n - 1) * (n - 2) * leverage / rest)


def _as_far_as_the_first(distances: np.ndarray) -> int:
    return int((distances[1:] >= distances[0] * (1 - 1e-9)).sum())
