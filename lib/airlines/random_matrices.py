"""The densities of gaps and of their ratios at the two limits of random matrix theory."""

import numpy as np
from numpy.typing import ArrayLike


def poisson_spacings(s: ArrayLike) -> np.ndarray:
    """Eq. 4: the density P(s) of gaps between independent levels."""
    return np.exp(-np.asarray(s))


def poisson_ratios(r: ArrayLike) -> np.ndarray:
    """Eq. 4: the density P(r) of ratios of adjacent gaps between independent levels."""
    return 2 / (1 + np.asarray(r)) ** 2


def goe_spacings(s: ArrayLike) -> np.ndarray:
    """Wigner's surmise for P(s) in the Gaussian orthogonal ensemble."""
    s = np.asarray(s)
    return np.pi / 2 * s * np.exp(-np.pi / 4 * s**2)


def goe_ratios(r: ArrayLike) -> np.ndarray:
    """The surmise of Atas et al. for P(r) in the Gaussian orthogonal ensemble."""
    r = np.asarray(r)
    return 27 / 4 * (r + r**2) / (1 + r + r**2) ** 2.5
