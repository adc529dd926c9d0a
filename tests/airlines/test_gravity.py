from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lib import airlines, inference
from lib.airlines import gravity_model


def slowly(n, budgets, mass_spread, decay, loyalty, rng):
    """The model from its description, one route at a time from a list of all pairs."""
    xy = rng.random((n, 2))
    mass = stats.lognorm(mass_spread).isf((np.arange(n) + 0.5) / n)
    sources, edges = iter(rng.permutation([*range(n), *[-1] * (sum(budgets) - n)])), []
    for layer, budget in enumerate(budgets):
        own = mass * np.exp(loyalty * rng.normal(size=n))
        weights = {
            (i, j): own[i] * own[j] / np.hypot(*(xy[i] - xy[j])) ** decay
            for i, j in combinations(range(n), 2)
        }
        for _ in range(budget):
            source = next(sources)
            pairs = [pair for pair in weights if source in pair] or list(weights)
            odds = np.array([weights[pair] for pair in pairs])
            pair = pairs[rng.choice(len(pairs), p=odds / odds.sum())]
            edges.append((layer, *pair))
            del weights[pair]
    return airlines.Multiplex(edges, n, xy=xy)


def summary(air):
    xy = air.airports[["x", "y"]].to_numpy()
    length = np.hypot(*(xy[air.edges[:, 1]] - xy[air.edges[:, 2]]).T).mean()
    return [length, len(air.pairs()[0]), len(air.copies().layer), *np.sort(air.degrees)[[0, 5, -1]]]


def test_replicas_are_distributed_as_those_of_a_slow_version():
    rng, options = np.random.default_rng(1), {"mass_spread": 1.0, "decay": 2.0, "loyalty": 0.7}
    ours = [gravity_model(12, 30, 3, airline_spread=0, seed=rng, **options) for _ in range(400)]
    theirs = [slowly(12, [10, 10, 10], rng=rng, **options) for _ in range(400)]
    test = stats.ttest_ind(*(pd.DataFrame(map(summary, grown)) for grown in (ours, theirs)))
    assert np.abs(test.statistic).max() < 3.5


def test_airline_spread_is_that_of_the_logarithm_of_the_layers_routes():
    routes = np.bincount(gravity_model(200, 9000, 60, airline_spread=0.7, seed=1).edges[:, 0])
    assert np.log(routes).std() == pytest.approx(0.7, rel=0.03)


@pytest.mark.parametrize("seed", range(40))
def test_the_sparsest_and_densest_sizes_at_any_parameters(seed):
    rng = np.random.default_rng(seed)
    n, layers = int(rng.choice([2, 3, 6, 25])), int(rng.choice([1, 2, 10]))
    most = layers * n * (n - 1) // 2
    m = int(np.clip(rng.choice([layers, n, 3 * n, most - 1, most]), layers, most))
    keys = ("mass_spread", "decay", "loyalty", "airline_spread")
    options = dict(zip(keys, rng.choice([0, 1, 10], 4), strict=True))
    air = gravity_model(n, m, layers, seed=seed, **options)
    assert (air.n_airports, air.n_routes, air.n_layers) == (n, m, layers)
    assert m < n or air.degrees.all()
    assert air == gravity_model(n, m, layers, seed=seed, **options)


def test_a_fit_searches_four_parameters():
    fit = inference.fit(gravity_model(40, 150, 4, seed=1), "gravity_model", budget=100, seed=1)
    assert set(fit.parameters) == {"mass_spread", "decay", "loyalty", "airline_spread"}


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="at most 5,000 airports"):
        gravity_model(5001, 9000, 3)
    with pytest.raises(ValueError, match="decay must be from 0"):
        gravity_model(20, 50, 3, decay=-1)
