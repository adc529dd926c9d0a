"""Intervals cover the truth. ``benchmarks.coverage`` runs the same games at length."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lib import airlines, highways, inference
from lib.airlines.models.market_recipe import SEARCHED
from lib.inference import Family, Range


class Sample:
    """A stand-in for a network, whose intervals have a closed form."""

    n_edges = 100

    def __init__(self, value):
        self.value = value

    family = Family(
        models={},
        published=(),
        measure=lambda sample: pd.Series({"value": sample.value}),
        fitting=("value",),
        judging=("value",),
        correlations=(),
        bind=lambda model, sample: model,
    )


@inference.searched(mean=Range(50, 150))
def normal(*, mean, seed=None):
    return Sample(np.random.default_rng(seed).normal(mean, 2))


def test_the_interval_of_a_normal_mean_is_the_textbook_one():
    found = inference.fit(Sample(100.0), normal, seed=1).intervals(replicas=4000, seed=1)
    assert found.loc["mean"].tolist() == pytest.approx(stats.norm.interval(0.95, 100, 2), abs=0.5)


def test_intervals_cover_the_decay_that_networks_were_grown_with():
    england = highways.load("england")
    fits = (
        inference.fit(highways.gpn(england, decay=35, seed=k), "gpn", replicas=8, seed=k)
        for k in range(20)
    )
    found = pd.concat(fit.intervals(replicas=300, seed=1) for fit in fits)
    assert ((found["low"] <= 35) & (found["high"] >= 35)).sum() >= 16
    assert (found["high"] / found["low"]).median() < 2.5


def test_a_recipe_has_intervals_too_and_a_held_keyword_has_none():
    air = airlines.stargen(60, 300, 6, seed=1)
    fit = inference.fit(air, "stargen", routes_shift=10.0)
    found = fit.intervals(replicas=300, seed=1)
    assert list(found.index) == ["routes_scale"]
    assert found["low"].iloc[0] <= fit.parameters["routes_scale"] <= found["high"].iloc[0]
    assert inference.given(air, "stargen").intervals().empty


def test_an_errors_interval_includes_the_luck_of_the_fit():
    rows = pd.concat(
        inference.compare(Sample(100.0), normal, replicas=400, search_replicas=4, seed=seed).table
        for seed in range(12)
    )
    # A search on 4 replicas misses by 1%, where 400 replicas know their mean to 0.1%.
    assert (rows["error_high"] - rows["error_low"]).median() > 0.008


def test_a_first_guess_does_not_narrow_an_interval():
    fit = inference.fit(airlines.market(40, 150, 4, seed=1), "market", budget=80, seed=1)
    even = replace(fit, search=replace(fit.search, ranges=SEARCHED))
    assert fit.intervals(replicas=300, seed=1).equals(even.intervals(replicas=300, seed=1))
