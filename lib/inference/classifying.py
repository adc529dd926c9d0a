"""The forced choice: canonical variables, then a maximum-likelihood decision."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.inference.scores import filled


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
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        if len(ensembles) < 2 or min(len(table) for table in ensembles.values()) < 3:
            raise ValueError("Classifying needs at least two models, with three replicas each.")
        self.models = list(ensembles)
        pooled = pd.concat({name: filled(table) for name, table in ensembles.items()})
        self._means = pooled.mean()
        self._projection = make_pipeline(StandardScaler(), LinearDiscriminantAnalysis())
        with np.errstate(invalid="ignore"):  # the models' means may coincide
            self._projection.fit(pooled.to_numpy(), pooled.index.get_level_values(0))
        self.clouds = {name: self.project(pooled.loc[name]) for name in self.models}
        """Each model's replicas in canonical variables."""
        # The floor keeps a Gaussian proper when a model never varies in some direction.
        self._gaussians = [
            multivariate_normal(cloud.mean(axis=0), np.cov(cloud.T) + 1e-6 * np.eye(cloud.shape[1]))
            for cloud in self.clouds.values()
        ]

    def project(self, measurements: pd.Series | pd.DataFrame) -> np.ndarray:
        """The canonical variables of one network or of a table of them, a row for each."""
        rows = measurements.to_frame().T if isinstance(measurements, pd.Series) else measurements
        values = rows[self._means.index].to_numpy(float)
        points = self._projection.transform(np.where(np.isnan(values), self._means, values))
        return points if points.shape[1] else np.zeros((len(points), 1))

    def log_likelihood(self, points: ArrayLike) -> pd.DataFrame:
        """The log density of each model (columns) at points in canonical variables (rows)."""
        densities = [np.atleast_1d(gaussian.logpdf(points)) for gaussian in self._gaussians]
        return pd.DataFrame(dict(zip(self.models, densities, strict=True)))

    def decide(self, measurements: pd.Series | pd.DataFrame) -> list[str]:
        """The most likely model for each network."""
        return self.log_likelihood(self.project(measurements)).idxmax(axis=1).tolist()
