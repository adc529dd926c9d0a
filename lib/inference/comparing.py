"""Fitting several models to one network, and saying which is closest and whether any fits."""

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lib.core.arguments import Seed, count, generator, number
from lib.inference import scores
from lib.inference.classifying import Classifier
from lib.inference.family import Family, Network, family_of
from lib.inference.fitting import Fit, fit
from lib.inference.goodness import AbsoluteTest, absolute_test
from lib.inference.records import Model
from lib.inference.refitting import misfits

RESAMPLES = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """What ``compare`` found. Printed, it says so in a few sentences."""

    table: pd.DataFrame
    """A row per model, with ``error`` and its 95% interval,
    ``log_likelihood``, ``distance``, its
    replicas' median ``own_distance``, ``p_value``, ``fits``, the measurements ``blamed``, and
    those ``left_out`` because the real value is undefined."""
    best: str
    """The closest model, whether or not it fits. It is the maximum-likelihood decision, or the
    least error if some model has no randomness."""
    real: pd.Series
    """The real network's measurements."""
    fits: dict[str, Fit]
    ensembles: dict[str, pd.DataFrame]
    tests: dict[str, AbsoluteTest]
    """The absolute test of each random model."""
    classifier: Classifier | None
    level: float
    """A model is rejected when its p-value is at most this."""

    @property
    def fitting(self) -> list[str]:
        """The models that the absolute test does not reject."""
        return [name for name, test in self.tests.items() if test.p_value > self.level]

    def __repr__(self) -> str:
        rule = "maximum likelihood" if self.classifier else "least error"
        text = f"The closest model, by {rule}, is {self.best}"
        least = self.table["error"].idxmin()
        text += ". " if least == self.best else f"; {least} has the least error. "
        if not self.tests:
            return text + "No model varies from seed to seed, so none can be tested."
        if self.table["fits"].isna().all():
            return text + "There are too few replicas to reject any model."
        if self.fitting:
            return text + f"Not rejected at the {self.level:.0%} level: {', '.join(self.fitting)}."
        name = min(self.tests, key=lambda name: self.tests[name].distance)
        row = self.table.loc[name]
        return text + (
            f"None of these models fits: the network lies {row['distance']:,.1f} standard "
            f"distances from the nearest, {name}, whose own replicas lie at "
            f"{row['own_distance']:.1f}."
        )

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(repr(self))}</p>{self.table.to_html(float_format='{:.3g}'.format)}"


def compare(
    network: Network,
    models: Iterable[str | Model | Fit] | Mapping[str, str | Model | Fit] | None = None,
    *,
    replicas: int = 100,
    level: float = 0.05,
    seed: Seed = None,
    **search: Any,
) -> Verdict:
    """Fit each model, grow fresh replicas, choose the closest and test them all.

    Parameters
    ----------
    network
        A highway network or a multiplex.
    models
        Names, functions, or fits already made, in a list or in a dict that names them. By default,
        the family's three published models.
    replicas
        Fresh replicas of each model. Rejecting at ``level`` takes at least 1 / level - 1.
    level
        How often the absolute test may reject a true model.
    seed
        Fixes the result, whatever the number of workers.
    **search
        Passed to ``fit``: ``objective``, ``budget``, and ``search_replicas`` as its ``replicas``.
    """
    count("replicas", replicas, least=3)
    number("level", level, 0, 1)
    family, rng = family_of(network), generator(seed)
    search["replicas"] = search.pop("search_replicas", None)
    # Every model gets the same seeds, so its row does not depend on the company it keeps.
    fit_seed, grow_seed = rng.integers(2**32, size=2).tolist()
    chosen = [models] if isinstance(models, str) else family.published if models is None else models
    entries = chosen.values() if isinstance(chosen, Mapping) else chosen
    made = [m if isinstance(m, Fit) else fit(network, m, seed=fit_seed, **search) for m in entries]
    if isinstance(chosen, Mapping):
        made = [replace(one, name=name) for name, one in zip(chosen, made, strict=True)]
    fits = {one.name: one for one in made}
    if not made or len(fits) < len(made):
        names = [one.name for one in made]
        raise ValueError(f"Give one or more models, each with its own name, not {names}.")

    real = family.measure(network)
    judged = [name for name in real.index if name in family.fitting + family.judging]
    defined = real[judged].dropna()
    ensembles = {name: one.ensemble(replicas, grow_seed) for name, one in fits.items()}
    random = {n: e[defined.index] for n, e in ensembles.items() if len(e.drop_duplicates()) > 1}
    tests = {
        name: absolute_test(
            defined, ensembles[name], misfits(fits[name], ensembles[name], grow_seed)
        )
        for name in random
    }
    classifier = Classifier(random) if len(random) == len(fits) > 1 else None

    table = pd.DataFrame({n: _error(defined, e, family, grow_seed) for n, e in ensembles.items()}).T
    table["log_likelihood"] = (
        classifier.log_likelihood(classifier.project(defined)).iloc[0] if classifier else np.nan
    )
    outcomes = {name: _outcome(test, level) for name, test in tests.items()}
    columns = ["distance", "own_distance", "p_value", "fits", "blamed"]
    table = table.join(pd.DataFrame.from_dict(outcomes, orient="index", columns=columns))
    table["left_out"] = ", ".join(name for name in judged if name not in defined)
    best = table["log_likelihood"].idxmax() if classifier else table["error"].idxmin()
    return Verdict(
        table.rename_axis("model"), best, real, fits, ensembles, tests, classifier, level
    )


def _error(real: pd.Series, ensemble: pd.DataFrame, family: Family, seed: int) -> dict[str, float]:
    """A model's error, with a 95% interval from resampling its replicas."""
    real = real[real.index.isin(family.judging)]
    gaps = (ensemble.fillna(scores.means(ensemble))[real.index] - real) / scores.divisors(
        real, family
    )
    n = len(gaps)
    weights = generator(seed).multinomial(n, np.full(n, 1 / n), size=RESAMPLES) / n
    low, high = np.quantile(np.abs(weights @ gaps.to_numpy()).mean(axis=1), [0.025, 0.975])
    return {"error": gaps.mean().abs().mean(), "error_low": low, "error_high": high}


def _outcome(test: AbsoluteTest, level: float) -> list[object]:
    can_reject = 1 / (len(test.own_distances) + 1) <= level
    fits = test.p_value > level if can_reject else None
    own = float(np.median(test.own_distances))
    return [test.distance, own, test.p_value, fits, ", ".join(test.blamed)]
