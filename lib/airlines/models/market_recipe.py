"""How the market model is set up for a real network, from its sizes and the fitting half alone."""

import math
from dataclasses import dataclass

import numpy as np

from lib.airlines.measurements import FITTING, measure
from lib.airlines.multiplex import Multiplex
from lib.inference.records import Range, Recipe
from lib.inference.scores import LEAST_DIVISOR

SEARCHED = {
    "steepness": Range(2, 35, log=True),
    "hub_breadth": Range(0.4, 4, log=True),
    "remote_share": Range(0, 0.85),
    "partner_share": Range(0, 0.7),
    "variety": Range(0, 1.8),
    "centralization": Range(-15, 20),
}

FIRST_GUESS = {
    "steepness": {
        "1": 3.36, "log degree_sd / mean": 0.98, "leaf_share": 1.38, "coverage": -2.11,
        "log n_airports": -0.18,
    },
    "hub_breadth": {
        "1": 3.07, "clustering": -3.19, "log layers_per_airport": 0.72, "layer_s_metric": -1.59,
        "log n_layers": -0.35,
    },
    "remote_share": {
        "1": 0.58, "clustering": 0.63, "assortativity": 0.77, "log layers_per_airport": -0.26,
        "airport_spread": -0.37,
    },
    "partner_share": {"1": 0.19, "repeated_route_share": 1.17, "log layers_per_airport": -0.23},
    "variety": {"1": 2.49, "clustering": -1.99, "log hubs": -1.13, "log n_layers": 0.98},
    "centralization": {
        "1": 34.1, "repeated_route_share": 21.5, "layer_s_metric": -25.7, "log hubs": -4.9,
    },
}  # fmt: skip
"""The search starts at a sum of these terms, or its exponential if the range is logarithmic.

The factors come from a regression of long fits to the design networks.
"""


MARGIN = 0.05
"""The first guess keeps this share of a range away from its ends."""

WINDOW = 0.2
"""The share of a range, on either side of the first guess, in which a search mostly looks."""

FRINGE = 0.1
"""The share of the search's scale that is left for the rest of the range, on either side."""


@dataclass(frozen=True)
class Focused(Range):
    """A range whose scale is stretched around a ``guess``, which lies at its middle.

    A short search is noisy, and on an even scale it often strays to a worse setting than its first.
    """

    guess: float = 0.0

    def at(self, share: float) -> float:
        """The value at ``share`` of the stretched scale."""
        return super().at(float(np.interp(share, *self._marks())))

    def share(self, value: float) -> float:
        """The inverse of ``at``."""
        return float(np.interp(super().share(value), *self._marks()[::-1]))

    def _marks(self) -> tuple[list[float], list[float]]:
        """Five places on the stretched scale, and the same on the even one."""
        middle = super().share(self.guess)
        below, above = (min(WINDOW, (1 - 2 * FRINGE) * room) for room in (middle, 1 - middle))
        return [0, FRINGE, 0.5, 1 - FRINGE, 1], [0, middle - below, middle, middle + above, 1]


def recipe(air: Multiplex) -> Recipe:
    """Three keywords are fitting statistics, rescaled, and so are read off; six are searched."""
    real = measure(air)[list(FITTING)].fillna(0).to_dict() | air.sizes
    n, m, layers = air.sizes.values()
    copies = real["layers_per_airport"] * n
    read_off = {
        "coverage": round(copies) / m,
        "airport_spread": real["layer_airports_sd"] * layers / copies,
        "route_spread": real["layer_routes_sd"] * layers / m,
    }
    terms = {"1": 1, "degree_sd / mean": real["degree_sd"] * n / (2 * m), **real, **read_off}
    terms |= {f"log {name}": math.log(max(value, LEAST_DIVISOR)) for name, value in terms.items()}
    start, ranges = {}, {}
    for key, span in SEARCHED.items():
        guess = sum(factor * terms[name] for name, factor in FIRST_GUESS[key].items())
        share = span.share(math.exp(guess) if span.log else guess)
        start[key] = span.at(min(max(share, MARGIN), 1 - MARGIN))
        ranges[key] = Focused(span.low, span.high, span.log, start[key])
    return Recipe(
        parameters=read_off | start,
        ranges=ranges,
        free={"coverage": Range(0, 2), "airport_spread": Range(0, 3), "route_spread": Range(0, 3)},
    )
