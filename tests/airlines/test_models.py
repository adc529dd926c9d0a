"""What all three published generators promise, and the authors' own figures."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from lib import airlines, inference
from lib.airlines.family import PUBLISHED
from lib.core.locations import ROOT

every_model = pytest.mark.parametrize("model", PUBLISHED)


def assert_exact(air, n, m, layers):
    routes = air.routes
    assert (len(air.airports), len(routes), routes["layer"].nunique()) == (n, m, layers)
    assert len({(k, frozenset(ends)) for k, *ends in routes.to_numpy() if ends[0] != ends[1]}) == m


@every_model
@pytest.mark.parametrize("sizes", [(2, 1, 1), (25, 60, 3), (417, 3588, 37), (3400, 34_000, 300)])
def test_sizes_are_exact_with_defaults_alone(model, sizes):
    assert_exact(airlines.MODELS[model](*sizes, seed=1), *sizes)


@every_model
@pytest.mark.parametrize("seed", range(60))
def test_the_sparsest_and_densest_sizes_at_any_parameters(model, seed):
    rng = np.random.default_rng(seed)
    n, layers = int(rng.choice([2, 3, 6, 12, 25])), int(rng.choice([1, 2, 3, 10, 30]))
    least, most = max(layers, n - layers), layers * n * (n - 1) // 2
    m = int(np.clip(rng.choice([least, least + 1, 3 * least, most - 1, most]), least, most))
    ranges = airlines.free_parameters(airlines.binball(n, m, layers, seed=0), model)
    options = {key: span.at(rng.choice([0, 1, rng.random()])) for key, span in ranges.items()}
    if model == "stargen":
        options["exponent_high"] = max(options["exponent_high"], options["exponent_low"])
    air = airlines.MODELS[model](n, m, layers, seed=seed, **options)
    assert_exact(air, n, m, layers)
    if model == "angel":
        assert air.degrees.all()
        assert all(nx.is_connected(air.layer(name).to_networkx()) for name in air.layers[:3])


@every_model
def test_a_seed_fixes_the_replica_and_watching_changes_nothing(model):
    def grow(seed, **options):
        return airlines.MODELS[model](60, 200, 5, seed=seed, **options)

    assert grow(1) == grow(np.random.default_rng(1)) == grow(1, watch=lambda step: None)
    assert grow(1) != grow(2)


@every_model
@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ((10, 91, 2), "at most 90 routes"),
        ((10, 3, 4), "at least 4 routes"),
        ((1, 1, 1), "n_airports"),
        ((10, 20.5, 2), "n_routes"),
        ((10, 20, 0), "n_layers"),
        ((10**9, 10**10, 5), "too many"),
    ],
)
def test_impossible_sizes_are_refused(model, sizes, message):
    with pytest.raises(ValueError, match=message):
        airlines.MODELS[model](*sizes)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("binball", {"zero_appeal": -1}, "zero_appeal"),
        ("binball", {"degree_weight": np.nan}, "degree_weight"),
        ("stargen", {"exponent_low": 2, "exponent_high": 1}, "exponent_high"),
        ("stargen", {"routes_shift": 3}, "routes_scale"),
        ("angel", {"point_to_point": 10}, "point_to_point"),
        ("angel", {"airports_shift": 0, "airports_scale": 0}, "both be 0"),
    ],
)
def test_bad_parameters_are_refused(model, options, message):
    with pytest.raises(ValueError, match=message):
        airlines.MODELS[model](30, 80, 3, **options)


@every_model
def test_fit_follows_the_recipe(model):
    air = airlines.load("us-2014")
    fit = inference.fit(air, model)
    assert len(fit.parameters) == {"binball": 0, "stargen": 2, "angel": 6}[model]
    assert fit.trials is None
    assert list(fit.tests.index) == ["airports", "routes", "layers"]
    assert fit.sample(seed=3) == airlines.MODELS[model](**air.sizes, **fit.parameters, seed=3)
    if model != "binball":
        routes = air.routes["layer"].value_counts()
        assert fit.parameters["routes_shift"] == routes.min()
        assert fit.parameters["routes_scale"] == pytest.approx(routes.mean() - routes.min())


@every_model
def test_compare_recognises_a_replica(model):
    air = airlines.MODELS[model](120, 600, 8, seed=5)
    assert inference.compare(air, replicas=100, seed=1).best == model


@pytest.fixture(scope="module")
def reference():
    path = ROOT.parent / "shared" / "reference" / "airline-statistics.json"
    if not path.is_file():
        pytest.skip("the statistics of the authors' program are not beside this checkout")
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(("model", "allowed"), [("binball", 0.5), ("stargen", 0.5), ("angel", 1.5)])
def test_ensembles_match_the_authors_program(reference, model, allowed):
    grown = (airlines.MODELS[model](417, 3588, 37, seed=seed) for seed in range(200))
    ours = pd.DataFrame(map(airlines.measure, grown)).mean()
    theirs = pd.DataFrame(reference["authors_generators"][model])[ours.index]
    assert (abs(ours - theirs.loc["mean"]) / theirs.loc["sd"]).max() < allowed


@pytest.mark.parametrize("name", ["eatn", "usatn"])
def test_measure_reproduces_the_reference(reference, name):
    if name not in airlines.available():
        pytest.skip(f"{name} has not been fetched")
    ours, theirs = airlines.measure(airlines.load(name)), pd.Series(reference["real"][name])
    gaps = abs(ours - theirs[ours.index])
    assert gaps.drop("attack_area").max() < 1e-6
    assert gaps["attack_area"] < 1e-3  # it moves with the order of ties
