"""How far an ensemble's mean lies from a real network."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lib.inference.family import Family, Network

LEAST_DIVISOR = 0.02
"""Keeps a real value near 0 from swamping the other measurements."""

# Each takes the differences from the real values, and the divisors that make them shares.
OBJECTIVES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "scaled": lambda difference, divisor: np.linalg.norm(difference / divisor, axis=-1),
    "printed": lambda difference, divisor: np.linalg.norm(difference, axis=-1),
    "shares": lambda difference, unit: np.linalg.norm(difference / unit, axis=-1),
    "error": lambda difference, divisor: np.abs(difference / divisor).mean(axis=-1),
}


def divisors(real: pd.Series | pd.DataFrame, family: Family) -> pd.Series | pd.DataFrame:
    """What each difference is divided by: the real value, or 1 for a correlation."""
    names = real.index if isinstance(real, pd.Series) else real.columns
    sizes = np.where(
        names.isin(family.correlations),
        1.0,
        np.maximum(np.abs(real.to_numpy(float)), LEAST_DIVISOR),
    )
    return type(real)(sizes, *real.axes)


def means(ensemble: pd.DataFrame) -> pd.Series:
    """The mean of each measurement where it is defined; 0 if no replica defines it."""
    return ensemble.mean().fillna(0.0)


def filled(ensemble: pd.DataFrame) -> pd.DataFrame:
    """The ensemble with each undefined value replaced by its measurement's mean."""
    return ensemble.fillna(means(ensemble)) if ensemble.isna().to_numpy().any() else ensemble


def filled_array(rows: np.ndarray) -> np.ndarray:
    """The same for an array with a row for each replica."""
    return filled(pd.DataFrame(rows)).to_numpy() if np.isnan(rows).any() else rows


def errors(network: Network, ensemble: pd.DataFrame, *, signed: bool = False) -> pd.Series:
    """For each measurement, the gap between the ensemble's mean and the real value.

    The gap is a share of the real value, or of 0.02 if that is larger; for a correlation it is
    the plain difference. It is NaN where the real value is undefined. If ``signed``, it is
    negative where the ensemble lies too low.
    """
    real = network.family.measure(network)
    gaps = (means(ensemble)[real.index] - real) / divisors(real, network.family)
    return gaps if signed else gaps.abs()


def error(network: Network, ensemble: pd.DataFrame, half: str = "judging") -> float:
    """The mean of ``errors`` over the ``"judging"`` or the ``"fitting"`` measurements.

    For highways both are all ten. An undefined real value is left out.
    """
    if half not in ("judging", "fitting"):
        raise ValueError(f"half must be 'judging' or 'fitting', not {half!r}.")
    return float(errors(network, ensemble)[list(getattr(network.family, half))].mean())
