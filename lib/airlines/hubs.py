"""The paper's definition of a hub."""

import numpy as np
from numpy.typing import ArrayLike

HUB_THRESHOLD = 0.3


def is_hub(degree: ArrayLike, n_routes: ArrayLike) -> np.ndarray:
    """Eq. 2: in a layer of m routes, an airport of degree k is a hub if k (2m - k) / m² > 0.3."""
    k, m = np.asarray(degree), np.asarray(n_routes)
    return k * (2 * m - k) / m**2 > HUB_THRESHOLD
