from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lib import airlines, benchmark, highways, inference

QUICK = {"size": "quick", "seed": 2}


@pytest.fixture(scope="module")
def scored():
    return benchmark.score("detour", "natural-earth", **QUICK)


def test_a_row_is_what_inference_gives_with_the_same_effort_and_seed(scored):
    greece, (replicas, search_replicas, budget) = highways.load("greece"), benchmark.effort("quick")
    search = {"replicas": replicas, "search_replicas": search_replicas, "budget": budget, "seed": 2}
    published = [
        inference.compare(greece, objective=objective, **search).table["error"].min()
        for objective in ("scaled", "error")
    ]
    ours = inference.compare(greece, "detour", objective="error", **search).table.loc["detour"]
    row = scored.loc["natural-earth", "greece", "detour", "fitted"]
    figures = ["error", "error_low", "error_high"]
    assert row[figures].tolist() == pytest.approx(ours[figures].tolist())
    assert row["ratio"] == pytest.approx(ours["error"] / min(published))


def test_the_floor_is_the_median_error_of_a_replica_against_the_others(scored):
    rule = inference.given(highways.load("greece"), "detour")
    replicas, ensemble = rule.observe(lambda net: net, 30, 2), rule.ensemble(30, 2)
    own = [inference.error(one, ensemble.drop(k)) for k, one in enumerate(replicas)]
    floor = scored.loc[("natural-earth", "greece", "detour", "unfitted"), "floor"]
    assert floor == pytest.approx(np.median(own))


def test_a_summary_is_a_geometric_mean_with_students_interval(scored):
    ratios = scored.query("split == 'held-out' and way == 'unfitted'")["ratio"]
    row = benchmark.summary(scored).loc["natural-earth", "held-out", "detour", "unfitted"]
    interval = stats.ttest_1samp(np.log(ratios), 0).confidence_interval()
    assert row[["ratio", "low", "high"]].tolist() == pytest.approx(
        [stats.gmean(ratios), *np.exp(interval)]
    )


def test_a_users_model_is_scored_like_one_of_ours(scored):
    def mine(network, *, seed=None):
        return highways.detour(network, seed=seed)

    own = benchmark.score(mine, "natural-earth", **QUICK)
    assert own.index.unique("way").tolist() == ["unfitted"]
    assert own["ratio"].tolist() == scored.query("way == 'unfitted'")["ratio"].tolist()
    held = benchmark.score(partial(highways.gpn, decay=10), "natural-earth", **QUICK)
    assert held["parameters"].tolist() == [{"decay": 10}] * len(own)


def test_a_refusal_is_counted_and_a_bug_surfaces():
    def picky(network, *, seed=None, error=inference.Refusal):
        if network.name == "greece":
            raise error("too hot")
        return highways.mst(network)

    found = benchmark.score(picky, "natural-earth", split="held-out", **QUICK)
    assert found.xs("greece", level="network")["refused"].item() == "too hot"
    assert benchmark.summary(found)[["networks", "refused"]].to_numpy().tolist() == [[2, 1]]
    with pytest.raises(KeyError):
        benchmark.score(partial(picky, error=KeyError), "natural-earth", **QUICK)


def test_an_airline_model_goes_to_the_airlines():
    def mine(n_airports, n_routes, n_layers, *, seed=None):
        return airlines.binball(n_airports, n_routes, n_layers, seed=seed)

    assert benchmark.score(mine, split="design", **QUICK).index[0][:2] == ("airlines", "us-2014")


def test_no_network_of_the_design_is_held_out():
    split = benchmark.catalog()["split"]
    assert set(split["airlines"][["us-2014", "us-2026", "usatn", "eatn", "europe"]]) == {"design"}
    held_out = split["natural-earth"] == "held-out"
    assert not held_out[["brazil", "poland"]].any()
    pd.testing.assert_index_equal(split["random-lines"].index, held_out.index[held_out])
