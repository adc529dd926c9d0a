"""Scoring models on the benchmark, each beside the best published one."""

import inspect
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lib import airlines, highways, inference
from lib.benchmark import setups
from lib.benchmark.setups import Job
from lib.benchmark.suites import SUITES, catalog, networks
from lib.core.labels import LABELS
from lib.inference import Fit, Refusal, resampling, scores
from lib.inference.records import Model

_LEVELS = ["suite", "network", "model", "way"]
_FIGURES = ["error", "error_low", "error_high", "floor", "recovered"]


def score(
    model: str | Model,
    suites: str | Iterable[str] | None = None,
    *,
    split: str | None = None,
    size: str = "standard",
    seed: int = 1,
) -> pd.DataFrame:
    """Score a model on every network of the benchmark that is at hand, fitted and unfitted.

    The published models are fitted too, the first time that each network is met. At the standard
    size that takes some minutes for all the roads.

    Parameters
    ----------
    model
        A name, or your own function. It is fitted over the ranges that it marks with
        ``inference.searched``, and also scored unfitted if all its keywords have defaults.
    suites
        One or more of ``SUITES``. By default, ``"airlines"`` for ``market_on`` and for a model
        that is told the three sizes, and otherwise all the others.
    split
        Only the ``"design"`` or the ``"held-out"`` networks. Design on the first.
    size, seed
        See :func:`effort`. With the book's size and seed, the figures are the book's.

    Returns
    -------
    pandas.DataFrame
        A row per suite, network, model and way (see :func:`fits`). ``error`` has a 95% interval,
        ``error_low`` to ``error_high``. ``best_published`` is the least error of any published
        model set up in any way, and ``ratio`` is the error over that. ``floor`` is the median error
        of the model's own replicas. ``recovered`` is the share of real links in a replica, for
        roads. ``refused`` says why a model declined a network, whose figures are then NaN.
    """
    return table(suites or _suites_for(model), [model], split=split, size=size, seed=seed)


def table(
    suites: str | Iterable[str],
    models: Iterable[str | Model] | None = None,
    *,
    split: str | None = None,
    size: str = "standard",
    seed: int = 1,
) -> pd.DataFrame:
    """:func:`score` for several models: by default the family's ``MODELS``, and ``rewire``."""
    chosen = None if models is None else list(models)
    names = [suites] if isinstance(suites, str) else list(suites)
    parts = {suite: _suite(suite, chosen, split, size, seed) for suite in names}
    if all(part.empty for part in parts.values()):
        raise ValueError(
            f"No such network of {', '.join(names)} is at hand. Run `routebook fetch`, and see "
            "benchmark.catalog()."
        )
    return pd.concat({k: part for k, part in parts.items() if not part.empty}, names=_LEVELS)


def summary(scored: pd.DataFrame) -> pd.DataFrame:
    """Sum up :func:`score` or :func:`table`, with a row per suite, split, model and way.

    ``error``, ``ratio`` and ``floor_ratio`` are geometric means over the ``networks`` scored.
    ``low`` and ``high`` bound the ratio at 95%, taking three or more networks as a sample.
    ``wins`` counts the ratios below 1, and ``refused`` the networks that are left out.
    """
    groups = scored.groupby(["suite", "split", "model", "way"], sort=False)
    rows = pd.DataFrame.from_dict({key: _summed(rows) for key, rows in groups}, orient="index")
    return rows.rename_axis(["suite", "split", "model", "way"]).sort_index()


def label(model: str, way: str) -> str:
    """How the book writes a model and the way in which it was set up."""
    words = {"paper": "as published", "fitted": "fitted", "unfitted": "not fitted"}
    return f"{LABELS.get(model, model)}, {words[way]}"


def quote(row: pd.Series) -> str:
    """The ratio in one row of a :func:`summary`, with its 95% interval if it has one."""
    interval = f" ({row['low']:.2f} to {row['high']:.2f})" if row["networks"] >= 3 else ""
    return f"{row['ratio']:.2f}{interval}"


def _summed(rows: pd.DataFrame) -> dict[str, float]:
    from scipy.stats import t

    with np.errstate(divide="ignore"):  # a model without chance has no floor
        logs = np.log(rows[["error", "ratio", "floor", "best_published"]].dropna())
    n, mean = len(logs), logs.mean()
    margin = t.ppf(0.975, n - 1) * logs["ratio"].sem() if n >= 3 else np.nan
    return {
        "networks": n,
        "error": np.exp(mean["error"]),
        "ratio": np.exp(mean["ratio"]),
        "low": np.exp(mean["ratio"] - margin),
        "high": np.exp(mean["ratio"] + margin),
        "floor_ratio": np.exp(mean["floor"] - mean["best_published"]),
        "recovered": rows["recovered"].mean(),
        "wins": int((rows["ratio"] < 1).sum()),
        "refused": len(rows) - n,
    }


def _suites_for(model: str | Model) -> list[str]:
    if model in ("market_on", airlines.market_on):
        flies = True
    elif isinstance(model, str):
        flies = model in airlines.MODELS
    else:
        flies = "n_airports" in inspect.signature(model).parameters
    return [suite for suite in SUITES if (suite == "airlines") == flies]


def _suite(
    suite: str, models: list[str | Model] | None, split: str | None, size: str, seed: int
) -> pd.DataFrame:
    at_hand = networks(suite, split=split, size=size)
    if not at_hand:
        return pd.DataFrame()
    first = next(iter(at_hand.values()))

    def scored(model: str | Model) -> pd.DataFrame:
        label = inference.given(first, model).name
        jobs = {
            (name, label, way): Job(network, model, way, size, seed)
            for way in setups.ways(model, first)
            for name, network in at_hand.items()
        }
        made = setups.set_up(list(jobs.values()))
        rows = setups.shared(_row, list(jobs.values()), made)
        return pd.DataFrame(rows, pd.MultiIndex.from_tuples(jobs, names=_LEVELS[1:]))

    usual = airlines.MODELS if suite == "airlines" else highways.MODELS
    found = pd.concat(map(scored, models or [*usual, "rewire"]))
    best = pd.concat(map(scored, first.family.published))["error"].groupby("network").min()
    names = found.index.get_level_values("network")
    found.insert(0, "split", catalog().loc[suite, "split"][names].to_numpy())
    found.insert(4, "best_published", best[names].to_numpy())
    found.insert(5, "ratio", found["error"] / found["best_published"])
    return found


def _row(task: tuple[Job, Fit | Refusal]) -> dict[str, Any]:
    job, fit = task
    try:
        if isinstance(fit, Refusal):
            raise fit
        return {**_figures(fit, job), "parameters": fit.parameters, "refused": ""}
    except Refusal as refusal:
        return {**dict.fromkeys(_FIGURES, np.nan), "parameters": {}, "refused": str(refusal)}


def _figures(fit: Fit, job: Job) -> dict[str, float]:
    network, family = job.network, job.network.family
    replicas = setups.effort(job.size, network).replicas if setups.is_random(fit) else 1
    ensemble = fit.ensemble(replicas, job.seed)
    figures = resampling.error_interval(fit, family.measure(network), ensemble, job.seed)
    # Each replica poses as the real network, against the mean of the others.
    own = ensemble[list(family.judging)]
    gaps = (own - own.mean()).abs() * replicas / max(replicas - 1, 1)
    figures["floor"] = (gaps / scores.divisors(own, family)).mean(axis=1).median()
    figures["recovered"] = np.nan
    if isinstance(network, highways.HighwayNetwork):
        found = fit.observe(partial(_recovered, network), min(replicas, 10), job.seed)
        figures["recovered"] = float(np.mean(found))
    return figures


def _recovered(real: highways.HighwayNetwork, replica: highways.HighwayNetwork) -> float:
    keys = np.array([real.n_cities, 1])
    return float(np.isin(real.edges @ keys, replica.edges @ keys).mean())
