"""The shifted exponentials of the paper's Table 3: drawing from them, and fitting them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.airlines.measurements import airport_table, layer_table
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


def fitted_counts(air: Multiplex) -> dict[str, np.ndarray]:
    """The counts that Table 3 fits: ``airports`` and ``routes`` per layer, and ``layers`` per
    airport that is no hub (per airport, if all are hubs)."""
    layers, airports = layer_table(air), airport_table(air)
    others = airports[airports["hub_layers"] == 0]
    return {
        "airports": layers["airports"].to_numpy(),
        "routes": layers["routes"].to_numpy(),
        "layers": (others if len(others) else airports)["layers"].to_numpy(),
    }


def fit_distributions(air: Multiplex) -> pd.DataFrame:
    """The paper's Table 3: a shifted exponential for each of three counts, with a KS test.

    The rows are ``airports`` per layer (P_nodeL), ``routes`` per layer (P_edgeL) and ``layers`` per
    non-hub airport (P_layerN). The p-value is the plain one, for a continuous distribution fixed
    in advance: fitting makes it too kind, and ties among small counts too harsh. The test is
    undefined where all counts are equal.
    """
    from scipy import stats

    rows = {}
    for name, values in fitted_counts(air).items():
        law = ShiftedExponential.fit(values)
        distance, p = stats.ks_1samp(values, law.cdf) if law.scale else (np.nan, np.nan)
        rows[name] = {"n": len(values), **law._asdict(), "ks_distance": distance, "p_value": p}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("count")


def table_3_recipe(air: Multiplex, *counts: str, **free: Range) -> Recipe:
    """The paper's inputs (Table 4): the shift and scale that Table 3 fits to some ``counts``."""
    tests = fit_distributions(air)
    parameters = {
        f"{name}_{part}": float(tests.loc[name, part])
        for name in counts
        for part in ShiftedExponential._fields
    }
    return Recipe(parameters, tests=tests, free=free)


def routes_ranges(air: Multiplex) -> dict[str, Range]:
    """Generous ranges for the shift and scale of the routes per layer."""
    mean = air.n_routes / air.n_layers
    return {
        "routes_shift": Range(0.005 * mean, 2 * mean, log=True),
        "routes_scale": Range(0.02 * mean, 4 * mean, log=True),
    }
