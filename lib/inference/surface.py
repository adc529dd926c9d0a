"""A response surface: how a model's mean measurements change with its parameters, near a point."""

import numpy as np


class Surface:
    """A quadratic for each measurement, fitted to single replicas at many points of the unit cube.

    A replica counts for less the farther its point lies from ``centre``, in units of ``width``.
    All the replicas near a point help to tell its mean, so none needs many of its own.
    """

    def __init__(self, points: np.ndarray, rows: np.ndarray, centre: np.ndarray, width: float):
        self._centre, self._width, self._rows = centre, width, rows
        self._design = self._terms(points)
        squares = (((points - centre) / width) ** 2).mean(axis=1)
        self._weights = np.exp((squares.min() - squares) / 2)
        # A ridge that flattens what few replicas cannot tell: curvature first, and slopes hardly.
        n = len(centre)
        self._ridge = np.diag(np.repeat([0.0, 0.1, 10.0], [1, n, n * (n + 1) // 2]))

    @property
    def n_terms(self) -> int:
        """The number of coefficients for each measurement."""
        return len(self._ridge)

    def __call__(self, points: np.ndarray, rng: np.random.Generator | None = None) -> np.ndarray:
        """The means at ``points``. With ``rng``, as other replicas might have given them."""
        luck = 1.0 if rng is None else rng.exponential(size=len(self._weights))
        weighted = self._design.T * (self._weights * luck)
        factors = np.linalg.solve(weighted @ self._design + self._ridge, weighted @ self._rows)
        return self._terms(points) @ factors

    def _terms(self, points: np.ndarray) -> np.ndarray:
        z = (points - self._centre) / self._width
        i, j = np.triu_indices(z.shape[1])
        return np.column_stack([np.ones(len(z)), z, z[:, i] * z[:, j]])
