"""The line-up: can a judge who has seen other networks pick the real one from among replicas?"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lib.core.arguments import Seed, count, whole_seed
from lib.inference import ensembles
from lib.inference.family import Network, family_of
from lib.inference.fitting import Fit, carried_over, fit
from lib.inference.goodness import varies
from lib.inference.records import Model
from lib.inference.scores import filled
from lib.inference.statistics import Statistics, Yardstick

LEAST_NETWORKS = 4
STRICTNESS = 0.3
"""scikit-learn's ``C``: the smaller, the more the judge's weights are held towards 0."""


@dataclass(frozen=True, eq=False, repr=False)
class LineUp:
    """What a judge made of each real network and its replicas.

    The tables have a row for each network and suspect. Suspect 0 is the real network.
    """

    statistics: pd.DataFrame
    """What the judge was shown, before standardising."""
    marks: pd.Series
    """How real each suspect looked, as log odds, to a judge trained on the other networks."""
    weights: pd.Series
    """The mean of those judges' weights. A positive one takes a high value for a sign of truth."""
    fits: dict[Any, Fit]
    seeds: dict[Any, list[int]]

    @property
    def scores(self) -> pd.Series:
        """For each network, the share of its replicas that the judge ranks below it."""
        marks = self.marks.unstack(sort=False)
        lead = marks.drop(columns=0).rsub(marks[0], axis=0)
        return ((np.sign(lead.round(9)) + 1) / 2).mean(axis=1)  # a tie counts half

    @property
    def score(self) -> float:
        """How often the judge picks the real network over a replica. Chance is 0.5."""
        return float(self.scores.mean())

    @property
    def gaps(self) -> pd.DataFrame:
        """Each real network's statistics, standardised together with its replicas'."""
        return _standardized(self.statistics).xs(0, level="suspect")

    def suspect(self, name: Any, number: int) -> Any:
        """One of the networks that were judged: 0 is the real one."""
        made = self.fits[name]
        return made.sample(self.seeds[name][number - 1]) if number else made.network

    def __repr__(self) -> str:
        return (
            f"Over {len(self.fits)} networks the judge picks the real one {self.score:.0%} of the "
            "time, where chance is 50%."
        )


def line_up(
    networks: Mapping[Any, Network],
    model: str | Model | Mapping[Any, Fit],
    *,
    replicas: int = 15,
    measurements: Statistics | None = None,
    seed: Seed = None,
    **keywords: Any,
) -> LineUp:
    """Stand each real network among replicas, and let a logistic regression try to pick it out.

    Each network is standardised together with its replicas, and judged by a regression that was
    trained on all the other networks. So the judge finds only faults that the networks share. With
    few networks it learns little, and a score near or below 0.5 says little for the model.

    Parameters
    ----------
    networks
        At least four of one family, under any keys. Roads are judged on ``measure`` and
        ``appearance``, and airlines on all of ``measure``: twenty statistics either way.
    model
        A name or a function, which is fitted to each network; or a ``Fit`` for each key, such as
        ``inference.given`` makes for a model with no fit at all.
    replicas
        How many stand beside each real network.
    measurements
        Further statistics for the judge, as functions by name.
    seed
        Fixes the result, whatever the number of workers.
    **keywords
        Passed to ``fit``, and so to the model.
    """
    if not isinstance(networks, Mapping) or len(networks) < LEAST_NETWORKS:
        raise ValueError(
            f"The judge learns from other networks: give a dict of at least {LEAST_NETWORKS}, by "
            "name. To test a single network, use inference.compare."
        )
    if len({id(family_of(network)) for network in networks.values()}) > 1:
        raise ValueError("A line-up takes networks of one family: all roads, or all airlines.")
    seed, replicas = whole_seed(seed), count("replicas", replicas, least=3)
    if not isinstance(model, Mapping):
        model = {key: fit(one, model, seed=seed, **keywords) for key, one in networks.items()}
    elif keywords:
        raise ValueError(f"A Fit has its parameters already. Leave out {', '.join(keywords)}.")
    if lacking := [key for key in networks if not isinstance(model.get(key), Fit)]:
        raise ValueError(f"There is no Fit for {lacking[0]!r}. Give one for every network.")

    fits = {key: carried_over(model[key], network) for key, network in networks.items()}
    drawn = np.reshape(ensembles.replica_seeds(seed, len(fits) * replicas), (len(fits), -1))
    seeds = dict(zip(fits, drawn.tolist(), strict=True))
    jobs = [(fits[key], seeds[key]) for key in fits]
    rows = ensembles.spread(partial(_described, measurements or {}), jobs)
    index = pd.MultiIndex.from_product(
        [pd.Index(list(fits), tupleize_cols=False), range(replicas + 1)],
        names=["network", "suspect"],
    )
    statistics = pd.concat(rows).set_axis(index)
    return LineUp(statistics, *_judged(_standardized(statistics), len(fits)), fits, seeds)


def _described(own: Statistics, job: tuple[Fit, list[int]]) -> pd.DataFrame:
    made, seeds = job
    family = made.network.family
    views = [Yardstick(family, own), *family.views]
    suspects = [made.network, *map(made.sample, seeds)]
    return pd.concat([pd.DataFrame(map(view, suspects)) for view in views], axis=1)


def _standardized(statistics: pd.DataFrame) -> pd.DataFrame:
    """Within each network's line-up. What is undefined, or the same for all, is 0."""
    parts = []
    for _, rows in statistics.groupby("network", sort=False):
        values = filled(rows).to_numpy(float)
        differ = varies(values)
        parts.append(
            differ * (values - values.mean(axis=0)) / np.where(differ, values.std(axis=0), 1)
        )
    return pd.DataFrame(np.vstack(parts), statistics.index, statistics.columns)


def _judged(z: pd.DataFrame, n_networks: int) -> tuple[pd.Series, pd.Series]:
    """Every suspect's mark, and the judges' mean weights."""
    from sklearn.linear_model import LogisticRegression

    rows, real = z.to_numpy(), z.index.get_level_values("suspect") == 0
    network = np.arange(n_networks).repeat(len(z) // n_networks)
    marks, weights = np.empty(len(z)), []
    for left_out in range(n_networks):
        seen = network != left_out
        judge = LogisticRegression(C=STRICTNESS, class_weight="balanced", max_iter=1000)
        marks[~seen] = judge.fit(rows[seen], real[seen]).decision_function(rows[~seen])
        weights.append(judge.coef_[0])
    return pd.Series(marks, z.index), pd.Series(np.mean(weights, axis=0), z.columns)
