"""The shifted exponentials of the paper's Table 3: drawing from them, and fitting them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.airlines.measurements import hub_layers
from lib.airlines.multiplex import Multiplex
from lib.core.arguments import Refusal, number
from lib.core.labels import vocabulary
from lib.inference.records import Range, Recipe

vocabulary(
    {
        "n": "Values",
        "shift": "Shift",
        "scale": "Scale",
        "ks_distance": "KS distance",
        "p_value": "p-value",
    }
)
vocabulary(  # Table 4
    {
        "n_airports": "Airports",
        "n_routes": "Routes",
        "n_layers": "Layers",
        "airports_shift": "Airports per layer: shift",
        "airports_scale": "Airports per layer: scale",
        "routes_shift": "Routes per layer: shift",
        "routes_scale": "Routes per layer: scale",
        "layers_shift": "Layers per airport: shift",
        "layers_scale": "Layers per airport: scale",
    }
)

_COUNTS = pd.Index(["airports", "routes", "layers"], name="count")


class ShiftedExponential(NamedTuple):
    """``shift`` plus an exponential variable whose mean is ``scale``."""

    shift: float
    scale: float

    @classmethod
    def checked(cls, name: str, shift: object, scale: object) -> ShiftedExponential:
        """The distribution given by a model's keywords ``NAME_shift`` and ``NAME_scale``."""
        found = cls(number(f"{name}_shift", shift, 0, 1e9), number(f"{name}_scale", scale, 0, 1e9))
        if found.shift + found.scale < 1e-9:
            raise Refusal(f"{name}_shift and {name}_scale cannot both be 0. Raise one of them.")
        return found

    @classmethod
    def fit(cls, values: ArrayLike) -> ShiftedExponential:
        """By maximum likelihood: the least value, and how far the mean lies above it."""
        sample = np.asarray(values, dtype=float)
        return cls(float(sample.min()), float(sample.mean() - sample.min()))

    def draw(self, size: int | tuple[int, int], rng: np.random.Generator) -> np.ndarray:
        """Independent draws."""
        return self.shift + rng.exponential(self.scale, size)

    def cdf(self, x: ArrayLike) -> np.ndarray:
        """The chance of a draw of at most ``x``."""
        excess = np.asarray(x, dtype=float) - self.shift
        return -np.expm1(-np.maximum(excess, 0) / self.scale) if self.scale else 1.0 * (excess >= 0)

    def ks_distance(self, values: np.ndarray) -> float:
        """The largest gap from a sample's cumulative distribution; NaN if the scale is 0."""
        gaps = self.cdf(np.sort(values)) - np.arange(len(values)) / len(values)
        return max(gaps.max(), 1 / len(values) - gaps.min()) if self.scale else np.nan


def fitted_counts(air: Multiplex) -> dict[str, np.ndarray]:
    """The counts that Table 3 fits: ``airports`` and ``routes`` per layer, and ``layers`` per
    airport that is no hub (per airport, if all are hubs)."""
    copies = air.copies()
    layers = np.bincount(copies.airport, minlength=air.n_airports)
    others = layers[(layers > 0) & (hub_layers(air, copies) == 0)]
    return {
        "airports": np.bincount(copies.layer),
        "routes": np.bincount(air.edges[:, 0]),
        "layers": others if len(others) else layers[layers > 0],
    }


def fit_distributions(air: Multiplex) -> pd.DataFrame:
    """The paper's Table 3: a shifted exponential for each of three counts, with a KS test.

    The rows are ``airports`` per layer (P_nodeL), ``routes`` per layer (P_edgeL) and ``layers`` per
    non-hub airport (P_layerN). The p-value is the plain one, for a continuous distribution fixed
    in advance: fitting makes it too kind, and ties among small counts too harsh. The test is
    undefined where all counts are equal.
    """
    return _tested(fitted_counts(air))


def _tested(counts: dict[str, np.ndarray]) -> pd.DataFrame:
    from scipy.stats import kstwo

    laws = [ShiftedExponential.fit(values) for values in counts.values()]
    n = np.array([len(values) for values in counts.values()])
    distance = np.array([*map(ShiftedExponential.ks_distance, laws, counts.values())])
    shift, scale = np.array(laws).T
    columns = {"n": n, "shift": shift, "scale": scale, "ks_distance": distance}
    return pd.DataFrame(columns | {"p_value": kstwo.sf(distance, n)}, _COUNTS.view(), copy=False)


def table_3_recipe(air: Multiplex, *counts: str, **free: Range) -> Recipe:
    """The paper's inputs (Table 4): the shift and scale that Table 3 fits to some ``counts``."""
    values = fitted_counts(air)
    parameters = {
        f"{name}_{part}": value
        for name in counts
        for part, value in ShiftedExponential.fit(values[name])._asdict().items()
    }
    return Recipe(parameters, tests=_tested(values), free=free)


def routes_ranges(air: Multiplex) -> dict[str, Range]:
    """Generous ranges for the shift and scale of the routes per layer."""
    mean = air.n_routes / air.n_layers
    return {
        "routes_shift": Range(0.005 * mean, 2 * mean, log=True),
        "routes_scale": Range(0.02 * mean, 4 * mean, log=True),
    }
