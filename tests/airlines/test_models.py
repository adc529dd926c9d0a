"""What all three published generators promise, and the authors' own figures."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from lib import airlines, inference
from lib.airlines.family import PUBLISHED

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


# The mean and standard deviation over 200 runs of the authors' program of January 2022
# (github.com/angel-2021/ANGEL) at EATN's sizes, for BINBALL, STARGEN and ANGEL in turn.
AUTHORS = {
    "degree_sd": [(17.88, 1.19), (25.76, 1.14), (23.58, 1.71)],
    "leaf_share": [(0.0436, 0.0100), (0.1749, 0.0186), (0.1253, 0.0162)],
    "transitivity": [(0.1215, 0.0071), (0.2178, 0.0099), (0.2203, 0.0135)],
    "path_length": [(2.474, 0.018), (2.509, 0.025), (2.541, 0.027)],
    "repeated_route_share": [(0.0609, 0.0063), (0.1080, 0.0103), (0.0954, 0.0112)],
    "layer_overlap": [(0.3094, 0.0068), (0.3071, 0.0134), (0.2529, 0.0169)],
    "layer_routes_sd": [(9.60, 1.10), (103.9, 19.6), (76.2, 13.9)],
    "layer_s_metric": [(0.1407, 0.0062), (0.5657, 0.0337), (0.7471, 0.0491)],
    "hubs": [(2.25, 1.48), (43.2, 3.48), (38.8, 5.31)],
    "attack_area": [(0.3669, 0.0111), (0.2220, 0.0167), (0.2435, 0.0190)],
}


@pytest.mark.parametrize(
    ("column", "model", "allowed"), [(0, "binball", 0.5), (1, "stargen", 0.5), (2, "angel", 1.5)]
)
def test_ensembles_match_the_authors_program(column, model, allowed):
    """Their ANGEL gives about 5% more routes than it is asked for, and ours none."""
    grown = (airlines.MODELS[model](417, 3588, 37, seed=seed) for seed in range(200))
    ours = pd.DataFrame(map(airlines.measure, grown)).mean()
    for name, figures in AUTHORS.items():
        mean, deviation = figures[column]
        assert ours[name] == pytest.approx(mean, abs=allowed * deviation), name
