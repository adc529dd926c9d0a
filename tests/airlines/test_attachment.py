"""The kernels draw from urns; these tests work out the chances directly from the weights."""

from collections import Counter

import numpy as np
import pytest

from lib import airlines
from lib.airlines.models.tallies import add_route, any_free_route, no_routes


def history(model, *sizes, **options):
    routes = []
    air = airlines.MODELS[model](*sizes, watch=routes.append, **options)
    assert airlines.Multiplex(routes, air.n_airports) == air
    return routes


def assert_calibrated(events):
    """Events happen as often as their chances say, to within four standard deviations."""
    chance, happened = np.transpose(events)
    assert abs((happened - chance).sum()) < 4 * np.sqrt((chance * (1 - chance)).sum())


@pytest.mark.parametrize("exponent", [0.5, 1.1, 1.8])
def test_stargen_draws_the_local_end_by_a_power_of_degree(exponent):
    options = {"exponent_low": exponent, "exponent_high": exponent, "crowded_share": 1}
    events = []
    for seed in range(100):
        degree = np.zeros((2, 500))
        for layer, u, v in history("stargen", 500, 60, 2, seed=seed, **options):
            if degree[layer].any():
                weight = degree[layer] ** exponent
                assert weight[u] > 0
                events.append((weight.max() / weight.sum(), u == weight.argmax()))
            degree[layer, [u, v]] += 1
    assert_calibrated(events)


@pytest.mark.parametrize(("weight", "appeal"), [(1, 0.9), (5, 0.1), (0.2, 3)])
def test_binball_draws_the_local_end_by_degree_plus_appeal(weight, appeal):
    events = []
    for seed in range(100):
        degree = np.zeros(200)
        routes = history("binball", 200, 60, 1, degree_weight=weight, zero_appeal=appeal, seed=seed)
        for _, u, v in routes:
            weights = weight * degree + appeal
            events.append((weights[degree > 0].sum() / weights.sum(), degree[u] > 0))
            degree[[u, v]] += 1
    assert_calibrated(events)


def test_binball_deals_out_every_layer_even_with_fewer_airports():
    assert airlines.binball(4, 40, 20, seed=1).n_layers == 20


def test_crowded_stargen_layers_all_but_stop_spreading():
    def largest(share):
        air = airlines.stargen(1000, 1200, 2, crowded_share=share, seed=1)
        return airlines.layer_table(air)["airports"].max()

    assert 200 < largest(0.2) < 250 < largest(1)


def test_stargen_takes_the_layers_chances_from_a_distribution():
    def spread(shift, scale):
        air = airlines.stargen(400, 4000, 20, routes_shift=shift, routes_scale=scale, seed=1)
        return airlines.measure(air)["layer_routes_sd"]

    assert spread(1, 0) < 25 < 100 < spread(0, 1)


def test_the_last_resort_takes_any_free_route_with_equal_chance():
    rng, taken = np.random.default_rng(1), Counter()
    for _ in range(3000):
        routes = no_routes(4, 2, 5)
        assert all(add_route(routes, 1, u, v) for u, v in [(0, 1), (2, 0), (1, 3)])
        taken[frozenset(any_free_route(routes, 1, rng))] += 1
    assert taken == pytest.approx({frozenset(p): 1000 for p in [(0, 3), (1, 2), (2, 3)]}, rel=0.1)
