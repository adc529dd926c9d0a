"""Fitting several models to one network, and saying which is closest and whether any fits."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lib.core.arguments import Refusal, Seed, count, number, whole_seed
from lib.inference import outcomes, resampling, scores
from lib.inference.classifying import Classifier
from lib.inference.family import Network, family_of
from lib.inference.fitting import Fit, carried_over, fit, given
from lib.inference.goodness import AbsoluteTest, absolute_test, varies
from lib.inference.records import Model
from lib.inference.refitting import misfits
from lib.inference.statistics import Statistics, Yardstick
from lib.inference.verdict import Verdict

Entry = str | Model | Fit


def compare(
    network: Network,
    models: Iterable[Entry] | Mapping[str, Entry] | None = None,
    *,
    replicas: int = 100,
    level: float = 0.05,
    measurements: Statistics | None = None,
    seed: Seed = None,
    **search: Any,
) -> Verdict:
    """Fit each model, grow fresh replicas, test them all, and see whether one is the closest.

    A model that refuses the network, as GPN does one without populations, is left out, and the
    verdict says so. If all refuse it, the first one's ``Refusal`` is raised.

    Parameters
    ----------
    network
        A highway network or a multiplex.
    models
        Names, functions, or fits already made on the same places, in a list or in a dict that
        names them. By default, the family's three published models.
    replicas
        Fresh replicas of each model. Rejecting at ``level`` takes at least 1 / level - 1, and a
        pass about four for each measurement.
    level
        How often the absolute test may reject a true model.
    measurements
        Your own statistics by name, each a function from a network to a number. They join the
        family's in the test. The search sees them only if ``fit_on`` names them.
    seed
        Fixes the result, whatever the number of workers. Each model gets the same fit and the
        same replicas as from ``fit`` and ``ensemble`` with this seed.
    **search
        Passed to ``fit``: ``objective``, ``budget``, ``fit_on``, and ``search_replicas`` as its
        ``replicas``.
    """
    count("replicas", replicas, least=3)
    number("level", level, 0, 1)
    family, seed = family_of(network), whole_seed(seed)
    own = {} if measurements is None else measurements
    real = Yardstick(family, own)(network)
    search["replicas"] = search.pop("search_replicas", None)
    if search.get("fit_on") is not None:
        search["measurements"] = own
    entries = _entries(network, family.published if models is None else models)

    judged = real[real.index.isin([*family.fitting, *family.judging, *own])]
    fits, ensembles, rows, tests, refused = {}, {}, {}, {}, {}
    for name, entry in entries.items():
        try:
            one = entry if isinstance(entry, Fit) else fit(network, entry, seed=seed, **search)
            one = replace(one, name=name, measurements={**one.measurements, **own})
            ensemble = one.ensemble(replicas, seed)
            rows[name], test = _trial(one, judged.dropna(), ensemble, level, seed)
        except Refusal as refusal:
            refused[name] = refusal
            continue
        fits[name], ensembles[name] = one, ensemble
        if test:
            tests[name] = test
    if not fits:
        raise next(iter(refused.values()))
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")
    table["fits"] = pd.Series([row["fits"] for row in rows.values()], table.index, object)
    table["left_out"] = ", ".join(judged.index[judged.isna()])
    table.attrs["refused"] = {name: str(refusal) for name, refusal in refused.items()}
    return narrowed(Verdict(table, real, fits, ensembles, tests, None, level, seed), list(fits))


def narrowed(verdict: Verdict, names: list[str]) -> Verdict:
    """What ``compare`` finds for some of a verdict's models, without growing replicas again."""
    table, classifier = verdict.table.loc[names].assign(log_likelihood=np.nan), None
    fits = {name: verdict.fits[name] for name in names}
    ensembles = {name: verdict.ensembles[name] for name in names}
    tests = {name: verdict.tests[name] for name in names if name in verdict.tests}
    if len(tests) == len(fits) > 1:
        real = verdict.real[tests[names[0]].measurements.index]
        classifier = Classifier({name: rows[real.index] for name, rows in ensembles.items()})
        table["log_likelihood"] = classifier.log_likelihood(classifier.project(real)).iloc[0]
    return replace(
        verdict, table=table, fits=fits, ensembles=ensembles, tests=tests, classifier=classifier
    )


def _entries(network: Network, models: Any) -> dict[str, Entry]:
    """Each model under its name. Fits made for other places are refused at once."""
    if isinstance(models, str | Fit) or callable(models):
        models = [models]
    entries = [
        carried_over(entry, network) if isinstance(entry, Fit) else entry
        for entry in (models.values() if isinstance(models, Mapping) else models)
    ]
    names = [(e if isinstance(e, Fit) else given(network, e)).name for e in entries]
    names = list(models) if isinstance(models, Mapping) else names
    if not names or len(set(names)) < len(names):
        raise ValueError(
            f"Give one or more models, each with its own name, not {names}. A dict names them."
        )
    return dict(zip(names, entries, strict=True))


def _trial(
    one: Fit, real: pd.Series, ensemble: pd.DataFrame, level: float, seed: int
) -> tuple[dict[str, Any], AbsoluteTest | None]:
    """One model's row of the table, and its test if its replicas vary."""
    exact = outcomes.exact_share(real, ensemble)
    row: dict[str, Any] = {**resampling.error_interval(one, real, ensemble, seed)}
    row["log_likelihood"] = np.nan
    if not varies(scores.filled(ensemble[real.index]).to_numpy()).any():
        fits, advice = outcomes.of_fixed(one, real, exact > 0)
        row |= dict.fromkeys(["distance", "own_distance", "p_value"], np.nan)
        return row | {"fits": fits, "blamed": "", "advice": advice}, None
    # A model that often gives the very network needs no allowance for its fit.
    test = absolute_test(real, ensemble, None if exact > level else misfits(one, ensemble, seed))
    fits, advice = outcomes.of_random(one, test, exact, level)
    row |= {"distance": test.distance, "own_distance": float(np.median(test.own_distances))}
    row |= {"p_value": test.p_value, "fits": fits, "blamed": ", ".join(test.blamed)}
    return row | {"advice": advice}, test
