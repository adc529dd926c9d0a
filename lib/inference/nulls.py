"""One statistic against a null model: is the real value more than the null would give by chance?"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from lib.core.arguments import Seed, count, whole_seed
from lib.inference.family import Network, family_of
from lib.inference.fitting import Fit, carried_over, fit
from lib.inference.goodness import varies
from lib.inference.records import Model
from lib.inference.statistics import Statistic, evaluate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ALTERNATIVES = ("two-sided", "greater", "less")


@dataclass(frozen=True, eq=False, repr=False)
class NullTest:
    """A statistic of a real network, among its values on a null model's replicas."""

    statistic: str
    null: str
    real: float
    values: np.ndarray
    """One for each replica. Those that are NaN take no part in ``z`` and ``p_value``."""
    z: float
    """How many standard deviations the real value lies above the replicas' mean."""
    p_value: float
    """The share of all the networks, the real one included, that are at least as extreme."""

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw a histogram of the replicas' values, with a line at the real one."""
        from lib.drawing.histograms import against

        title = f"z = {self.z:.1f}, p = {self.p_value:.2g}"
        return against(self.values, self.real, ax, model=self.null, x=self.statistic, title=title)

    def __repr__(self) -> str:
        undefined = np.isnan(self.values).sum()
        return (
            f"{self.statistic} is {self.real:.4g}, against {np.nanmean(self.values):.4g} ± "
            f"{np.nanstd(self.values, ddof=1):.2g} in {len(self.values) - undefined:,} replicas of "
            f"{self.null}: z = {self.z:.1f}, p = {self.p_value:.2g}."
            + (f" It is undefined in {undefined:,} more." if undefined else "")
        )


def null_test(
    network: Network,
    statistic: Statistic | str,
    null: str | Model | Fit = "rewire",
    *,
    replicas: int = 199,
    alternative: str = "two-sided",
    seed: Seed = None,
    **keywords: Any,
) -> NullTest:
    """Rank one statistic of a network among the replicas of a null model.

    Parameters
    ----------
    network
        A highway network or a multiplex.
    statistic
        A function from a network to a number, or the name of one of the family's measurements.
    null
        ``"rewire"`` keeps every degree, and ``"gravity"`` keeps the places' importance and the
        mean length of a link. Any other model or ``Fit`` will do. A model is first fitted, and the
        test makes no allowance for that: it is lenient on a statistic that the fit has seen.
    replicas
        The p-value cannot fall below 1 / (replicas + 1).
    alternative
        What counts as extreme: lying far from the mean on either side, or being ``"greater"`` or
        ``"less"``.
    seed
        Fixes the result, whatever the number of workers.
    **keywords
        Passed to ``fit``, and so to the model.
    """
    family, seed = family_of(network), whole_seed(seed)
    count("replicas", replicas, least=3)
    if alternative not in ALTERNATIVES:
        raise ValueError(f"alternative must be one of {ALTERNATIVES}, not {alternative!r}.")
    if callable(statistic):
        name, function = getattr(statistic, "__name__", "").strip("<>"), statistic
        name = "statistic" if name in ("", "lambda") else name
    elif statistic in (known := family.fitting + family.judging):
        name, function = statistic, partial(_measurement, statistic)
    else:
        names = ", ".join(dict.fromkeys(known))
        raise ValueError(f"statistic must be a function or one of {names}; not {statistic!r}.")
    real = evaluate(name, function, network)
    if np.isnan(real):
        raise ValueError(f"{name} is undefined for this network, so there is nothing to test.")
    if not isinstance(null, Fit):
        null = fit(network, null, seed=seed, **keywords)
    elif keywords:
        raise ValueError(f"A Fit has its parameters already. Leave out {', '.join(keywords)}.")
    observed = partial(evaluate, name, function)
    values = np.array(carried_over(null, network).observe(observed, replicas, seed))
    defined = values[~np.isnan(values)]
    if len(defined) < 3:
        raise ValueError(f"{name} is defined for only {len(defined)} replicas of {null.name}.")
    return NullTest(name, null.name, real, values, *_z_and_p(real, defined, alternative))


def _measurement(name: str, network: Any) -> float:
    return network.family.measure(network)[name]


def _z_and_p(real: float, values: np.ndarray, alternative: str) -> tuple[float, float]:
    everyone = np.append(real, values)
    if not varies(everyone):
        return 0.0, 1.0
    gap = real - values.mean()
    z = gap / values.std(ddof=1) if varies(values) else np.copysign(np.inf, gap)
    gaps = everyone - everyone.mean()
    extremity = {"two-sided": abs(gaps), "greater": gaps, "less": -gaps}[alternative]
    return float(z), float(np.mean(extremity >= extremity[0] - 1e-9 * np.ptp(everyone)))
