"""Weights on links, such as passengers or capacity."""

from collections.abc import Sequence
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def checked_weights(weights: ArrayLike, n_links: int) -> np.ndarray:
    """``weights`` as floats: one for each link, finite and not below zero."""
    given = np.asarray(weights)
    if given.shape != (n_links,):
        raise ValueError(f"weights must hold one number for each of the {n_links:,} links.")
    values = np.asarray(pd.to_numeric(given, errors="coerce"), dtype=float)
    if (wrong := ~np.isfinite(values) | (values < 0)).any():
        row = wrong.argmax()
        raise ValueError(
            f"row {row}: {str(given[row])!r} cannot be a weight. "
            "Give a number of at least 0, or leave the weights out."
        )
    return values


def are_weights(values: Sequence[object]) -> bool:
    """Whether an attribute of a graph's edges gives every one of them a weight."""
    return len(values) > 0 and all(isinstance(v, Real) and 0 <= float(v) < np.inf for v in values)


def merged(keys: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray | None]:
    """The distinct keys of links in order, and the sum of the weights of each."""
    if weights is None:
        keys = np.sort(keys)
        return keys[np.diff(keys, prepend=-1) > 0], None
    distinct, link = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(link, weights, len(distinct))


def same_weights(ours: np.ndarray | None, theirs: np.ndarray | None) -> bool:
    """Whether two networks with the same links weigh them alike."""
    return ours is theirs if ours is None or theirs is None else np.array_equal(ours, theirs)
