"""The forced choice: canonical variables, then a maximum-likelihood decision."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.inference.goodness import varies
from lib.inference.scores import filled_array


class Classifier:
    """Tells apart the models whose replicas it is shown.

    Measurements are standardised over all replicas together and projected on the canonical
    variables, of which there is one fewer than there are models. Each model is then a Gaussian.

    Parameters
    ----------
    ensembles
        For each of two or more models, a table with a row of measurements per replica.
    """

    def __init__(self, ensembles: Mapping[str, pd.DataFrame]) -> None:
        from scipy.stats import multivariate_normal
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        if len(ensembles) < 2 or min(len(table) for table in ensembles.values()) < 3:
            raise ValueError("Classifying needs at least two models, with three replicas each.")
        self.models = list(ensembles)
        self._names = next(iter(ensembles.values())).columns
        tables = [filled_array(table[self._names].to_numpy(float)) for table in ensembles.values()]
        pooled, sizes = np.vstack(tables), [len(table) for table in tables]
        self._means = pooled.mean(axis=0)
        self._scales = np.where(varies(pooled), pooled.std(axis=0), np.inf)
        self._projection = LinearDiscriminantAnalysis()
        with np.errstate(invalid="ignore"):  # the models' means may coincide
            self._projection.fit(self._standard(pooled), np.repeat(self.models, sizes))
        clouds = np.split(self._canonical(pooled), np.cumsum(sizes)[:-1])
        self.clouds = dict(zip(self.models, clouds, strict=True))
        """Each model's replicas in canonical variables."""
        # The floor keeps a Gaussian proper when a model never varies in some direction.
        self._gaussians = [
            multivariate_normal(cloud.mean(axis=0), np.cov(cloud.T) + 1e-6 * np.eye(cloud.shape[1]))
            for cloud in self.clouds.values()
        ]

    def project(self, measurements: pd.Series | pd.DataFrame) -> np.ndarray:
        """The canonical variables of one network or of a table of them, a row for each."""
        values = np.atleast_2d(measurements[self._names].to_numpy(float))
        return self._canonical(np.where(np.isnan(values), self._means, values))

    def log_likelihood(self, points: ArrayLike) -> pd.DataFrame:
        """The log density of each model (columns) at points in canonical variables (rows)."""
        densities = [np.atleast_1d(gaussian.logpdf(points)) for gaussian in self._gaussians]
        return pd.DataFrame(dict(zip(self.models, densities, strict=True)))

    def decide(self, measurements: pd.Series | pd.DataFrame) -> list[str]:
        """The most likely model for each network."""
        likeliest = self.log_likelihood(self.project(measurements)).to_numpy().argmax(axis=1)
        return [self.models[k] for k in likeliest]

    def _standard(self, values: np.ndarray) -> np.ndarray:
        return (values - self._means) / self._scales

    def _canonical(self, values: np.ndarray) -> np.ndarray:
        points = self._projection.transform(self._standard(values))
        return points if points.shape[1] else np.zeros((len(points), 1))
