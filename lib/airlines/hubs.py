"""The paper's definition of a hub."""

import numpy as np
from numpy.typing import ArrayLike

HUB_THRESHOLD = 0.3

HUB_SHARE = 1 - (1 - HUB_THRESHOLD) ** 0.5
"""Eq. 2 solved for k / m: a hub has more than this share of its layer's routes."""


def is_hub(degree: ArrayLike, n_routes: ArrayLike) -> np.ndarray:
    """Eq. 2: in a layer of m routes, an airport of degree k is a hub if k (2m - k) / m² > 0.3."""
    return np.asarray(degree) > HUB_SHARE * np.asarray(n_routes)
