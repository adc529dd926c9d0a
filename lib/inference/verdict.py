"""What a comparison found, and how it is put into words."""

import html
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from lib.core import labels
from lib.inference import resampling
from lib.inference.classifying import Classifier
from lib.inference.fitting import Fit
from lib.inference.goodness import AbsoluteTest, absolute_test

FIRM = 0.95
"""A winner must come first in this share of resamples."""

_ANSWERS = {True: "yes", False: "no", None: "undecided"}
_COLUMNS = labels.vocabulary(
    {
        "error": "Error",
        "error_low": "Error, from",
        "error_high": "Error, to",
        "log_likelihood": "Log-likelihood",
        "distance": "Distance",
        "own_distance": "A replica's distance",
        "p_value": "p-value",
        "fits": "Fits",
    }
)


def _label(model: str) -> str:
    return labels.LABELS.get(model, model)


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """What ``compare`` found. Printed, it says so in a few sentences."""

    table: pd.DataFrame
    """A row per model. ``error`` comes with a 95% interval that includes the luck of the fit.
    ``p_value`` is the rank of ``distance`` among the replicas' own, whose median is
    ``own_distance``. ``fits`` is True, False, or None when the test is too weak to say, and then
    ``advice`` says what to raise. ``blamed`` lists the measurements that lie far out, and
    ``left_out`` those whose real value is undefined."""
    real: pd.Series
    """The real network's measurements."""
    fits: dict[str, Fit]
    ensembles: dict[str, pd.DataFrame]
    tests: dict[str, AbsoluteTest]
    """The absolute test of each random model."""
    classifier: Classifier | None
    level: float
    """A model is rejected when its p-value is at most this."""
    seed: int

    @property
    def fitting(self) -> list[str]:
        """The models that fit, by a test that was strong enough to reject them."""
        return self._whose_outcome_is(True)

    @property
    def rejected(self) -> list[str]:
        """The models that the network cannot have come from."""
        return self._whose_outcome_is(False)

    @property
    def undecided(self) -> list[str]:
        """The models on which the test is too weak to say."""
        return self._whose_outcome_is(None)

    @property
    def refused(self) -> dict[str, str]:
        """The models that were left out because they refuse the network, each with its reason."""
        return dict(self.table.attrs.get("refused", {}))

    @property
    def choice(self) -> str:
        """The highway paper's forced choice, by maximum likelihood, however little it means.

        If some model has no randomness, it is the model with the least error.
        """
        table = self.table
        return table["log_likelihood"].idxmax() if self.classifier else table["error"].idxmin()

    @cached_property
    def best(self) -> str | None:
        """The closest model, whether or not it fits; None unless one is firmly the closest.

        A rejected model can win only if all are rejected. The winner must be both the paper's
        choice and the least distant, in 95% of resamples of the replicas and of the search. If a
        contender has no randomness, the winner must have the least error that often.
        """
        standing = [name for name in self.fits if name not in self.rejected] or list(self.fits)
        if len(standing) == 1 and (self.fitting or len(self.fits) == 1):
            return standing[0]
        names = standing if len(standing) > 1 else list(self.fits)
        if all(name in self.tests for name in names):
            first = resampling.sole_least(self.table.loc[names, "distance"])
            firm = first and (self._reruns(names) == first).all(axis=1).mean() >= FIRM
        else:
            first = resampling.sole_least(self.table.loc[names, "error"])
            errors = pd.DataFrame({name: self._errors(name) for name in names})
            firm = first and (errors.idxmin(axis=1) == first).mean() >= FIRM
        return first if firm and first in standing else None

    @cached_property
    def firmness(self) -> pd.Series:
        """The share of resamples, of replicas and search, in which each model is the choice."""
        if self.classifier is None:
            raise ValueError("The paper's choice needs two or more models, all of them random.")
        choices = self._reruns(list(self.fits))["choice"].rename(None)
        return choices.value_counts(normalize=True).reindex(list(self.fits), fill_value=0.0)

    def test_in_plane(self, model: str) -> AbsoluteTest:
        """The plain test of one model on the canonical variables alone."""
        if self.classifier is None:
            raise ValueError("Canonical variables need two or more models, all of them random.")
        real = pd.Series(self.classifier.project(self.real)[0])
        return absolute_test(real, pd.DataFrame(self.classifier.clouds[model]))

    def describe(self, label: Callable[[str], str] = _label) -> str:
        """The verdict in a few sentences, with each model's name written by ``label``."""
        left_out = [f"Left out: {label(name)}. {why}" for name, why in self.refused.items()]
        return " ".join([*self._on_fit(label), *self._on_the_closest(label), *left_out])

    def __repr__(self) -> str:
        return self.describe()

    def _repr_html_(self) -> str:
        words, shown = labels.headings(self.real.index), self.table[list(_COLUMNS)]
        shown = shown.rename(index=_label, columns=_COLUMNS).rename_axis(None)
        shown["Fits"] = [_ANSWERS[fits] for fits in shown["Fits"]]
        for column, heading in (("blamed", "Far out on"), ("left_out", "Left out")):
            lists = [names.split(", ") for names in self.table[column]]
            if any(self.table[column]):
                shown[heading] = ["; ".join(words.get(k, k) for k in keys) for keys in lists]
        table = shown.to_html(float_format="{:.3g}".format, na_rep="–")
        return f"<p>{html.escape(repr(self))}</p>{table}"

    def _whose_outcome_is(self, outcome: bool | None) -> list[str]:
        return [name for name, fits in self.table["fits"].items() if fits is outcome]

    def _reruns(self, names: list[str]) -> pd.DataFrame:
        fits = {name: self.fits[name] for name in names}
        return resampling.reruns(fits, self.tests, self.ensembles, self.seed)

    def _errors(self, name: str) -> pd.Series:
        return pd.Series(
            resampling.errors(self.fits[name], self.real, self.ensembles[name], self.seed)
        )

    def _on_fit(self, label: Callable[[str], str]) -> list[str]:
        if len(self.rejected) == len(self.fits):
            if not self.tests:
                return ["None of these models fits: each gives one network, and not this one."]
            row = self.table.loc[self.table["distance"].idxmin()]
            if math.isinf(row["distance"]):
                return ["None of these models fits: the network differs where all replicas agree."]
            return [
                f"None of these models fits: the network lies at least {row['distance']:,.1f} "
                f"standard distances out, where replicas lie at {row['own_distance']:.1f}."
            ]
        sentences = [
            f"{opening}: {', '.join(map(label, names))}."
            for opening, names in (
                ("Fits", self.fitting),
                (f"Rejected at the {100 * self.level:g}% level", self.rejected),
            )
            if names
        ]
        for advice, rows in self.table.loc[self.undecided].groupby("advice", sort=False):
            names = ", ".join(map(label, rows.index))
            sentences.append(f"The test is too weak to say for {names}, as {advice}.")
        return sentences

    def _on_the_closest(self, label: Callable[[str], str]) -> list[str]:
        if len(self.fits) == 1:
            return []
        if self.best is None:
            return ["No model is firmly the closest."]
        least = resampling.sole_least(self.table["error"])
        aside = (
            f", though {label(least)} has the least error" if least and least != self.best else ""
        )
        return [f"The closest is {label(self.best)}{aside}."]
