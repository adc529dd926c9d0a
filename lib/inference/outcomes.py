"""From a test to one of three outcomes: it fits, it is rejected, or the test is too weak to say.

A large p-value is evidence for a model only if the test could have told a wrong one.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from lib.inference.fitting import Fit
from lib.inference.goodness import AbsoluteTest

LINKS_PER_MEASUREMENT = 2
"""A network with fewer links than this for each measurement never passes."""

NETWORKS_PER_MEASUREMENT = 4
"""With fewer in the line-up, the shape of their cloud is too poorly known for a pass to count."""

FAR = 2.0
"""Nor does a network pass that lies this many times farther out than the median replica."""

LEAST_SEARCH = 8
"""A search on fewer replicas is so noisy that allowing for the fit excuses a wrong model."""


class Outcome(NamedTuple):
    """Whether a model fits; if that is None, what would settle it."""

    fits: bool | None
    advice: str = ""


def exact_share(real: pd.Series, ensemble: pd.DataFrame) -> float:
    """The share of replicas that equal the network in every measurement."""
    return float(np.isclose(ensemble[real.index], real, rtol=1e-9, atol=1e-14).all(axis=1).mean())


def of_random(fit: Fit, test: AbsoluteTest, exact: float, level: float) -> Outcome:
    """The outcome for a model whose replicas vary, of which the share ``exact`` are the network."""
    n, k = test.line_up.shape
    if test.p_value <= level:
        return Outcome(False)
    if too_small := _too_small(fit, k):
        return too_small
    if exact > level:
        return Outcome(True)
    enough = max(NETWORKS_PER_MEASUREMENT * k, math.ceil(1 / level) if level else 0) - 1
    noisy = fit.search is not None and fit.search.replicas < LEAST_SEARCH
    more = f"raise replicas to {max(4 * n, enough, 100):,}"
    more += f" and search_replicas to {4 * LEAST_SEARCH}" if noisy else ""
    if n < enough:
        return Outcome(None, f"there are too few replicas: {more}")
    if test.p_interval[0] <= level:
        return Outcome(None, f"its p-value may lie on either side of {level:g}: {more}")
    if not test.distance <= FAR * np.median(test.own_distances) < np.inf:
        return Outcome(None, f"the network lies far out, but so do some replicas: {more}")
    if noisy:
        return Outcome(None, f"the noise of the search may excuse it: {more}")
    return Outcome(True)


def of_fixed(fit: Fit, real: pd.Series, exact: bool) -> Outcome:
    """The outcome for a model that always gives one network: it is the real one, or it is not."""
    if exact:
        return _too_small(fit, len(real)) or Outcome(True)
    if _between_trials(fit):
        return Outcome(None, "it misses by less than a step of the search: narrow the ranges")
    return Outcome(False)


def _too_small(fit: Fit, n_measurements: int) -> Outcome | None:
    links, least = fit.network.n_edges, LINKS_PER_MEASUREMENT * n_measurements
    advice = f"{links} links are too few for {n_measurements} measurements: it takes {least}"
    return Outcome(None, advice) if links < least else None


def _between_trials(fit: Fit) -> bool:
    """Whether the network is nearer to the best point than any other point's network is."""
    if fit.search is None or fit.trial_means is None:
        return False
    objective, means = fit.search.objective, fit.trial_means
    miss = objective(means, fit.yardstick(fit.network).to_frame().T)[0]
    steps = objective(means, means.iloc[[miss.argmin()]])[0]
    return bool((steps > 0).any() and miss.min() < steps[steps > 0].min())
