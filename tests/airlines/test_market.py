"""What the market model promises, and that each parameter does what its name says."""

import ast
import inspect

import networkx as nx
import numpy as np
import pytest

from lib import airlines, inference
from lib.airlines.models import market_kernels as kernels
from lib.airlines.models import market_recipe
from lib.airlines.models.market_rule import RULE
from tests.oracles import market as oracle


def mean_statistics(sizes=(200, 1200, 10), **options):
    return sum(airlines.measure(airlines.market(*sizes, seed=s, **options)) for s in range(20)) / 20


def assert_promises(air, n, m, layers):
    routes = air.routes
    assert (len(air.airports), len(routes), routes["layer"].nunique()) == (n, m, layers)
    assert len({(k, frozenset(ends)) for k, *ends in routes.to_numpy() if ends[0] != ends[1]}) == m
    for _, layer in routes.groupby("layer"):
        assert nx.is_connected(nx.from_pandas_edgelist(layer))
    assert air.degrees.all() or m < n


@pytest.mark.parametrize(
    "sizes", [(2, 1, 1), (25, 60, 3), (417, 3588, 37), (3400, 34_000, 300), (3400, 34_000, 2)]
)
def test_sizes_are_exact_with_defaults_alone(sizes):
    assert_promises(airlines.market(*sizes, seed=1), *sizes)


@pytest.mark.parametrize("seed", range(150))
def test_the_sparsest_and_densest_sizes_at_extreme_parameters(seed):
    rng = np.random.default_rng(seed)
    n, layers = int(rng.choice([2, 3, 6, 12, 25])), int(rng.choice([1, 2, 3, 10, 30]))
    most = layers * n * (n - 1) // 2
    m = int(np.clip(rng.choice([layers, layers + 1, n, 3 * n, most // 2, most]), layers, most))
    choices = {
        "coverage": [0, 0.4, 2],
        "airport_spread": [0, 0.6, 50],
        "route_spread": [0, 1, 50],
        "steepness": [0, 10, 100],
        "hub_breadth": [0.01, 1, 1e6],
        "remote_share": [0, 0.3, 1],
        "partner_share": [0, 0.3, 1],
        "variety": [0, 1, 10],
        "centralization": [-100, 2, 100],
    }
    options = {key: rng.choice(values) for key, values in choices.items()}
    assert_promises(airlines.market(n, m, layers, seed=seed, **options), n, m, layers)


@pytest.mark.parametrize("seed", range(40))
def test_it_follows_its_definition(seed):
    rng = np.random.default_rng(seed)
    sizes = [(40, 150, 5), (25, 30, 8), (12, 150, 3), (60, 500, 10)][seed % 4]
    recipe = airlines.market.recipe(airlines.market(*sizes, seed=0))
    ranges = {**recipe.free, **recipe.ranges}
    options = {key: span.at(rng.random()) for key, span in ranges.items()}
    routes, xy = oracle.market(*sizes, seed=seed, **options)
    air = airlines.market(*sizes, seed=seed, **options)
    assert air == airlines.Multiplex(routes, sizes[0], xy=xy)


def test_the_kernels_hold_no_constant_of_their_own():
    nodes = ast.walk(ast.parse(inspect.getsource(kernels)))
    numbers = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert {value for value in numbers if isinstance(value, int | float)} <= {0, 1, 2, 3}
    assert RULE.table()["value"].to_dict() == RULE._asdict()


def test_a_layer_that_needs_more_bases_than_usual_gets_them():
    n = RULE.most_bases + 30
    assert airlines.market(n, n * (n - 1) // 2, 1, seed=1).degrees.min() == n - 1


def test_a_seed_fixes_the_replica():
    def grow(seed):
        return airlines.market(60, 200, 5, seed=seed)

    assert grow(1) == grow(np.random.default_rng(1)) != grow(2)


@pytest.mark.parametrize(
    ("sizes", "options", "message"),
    [
        ((10, 91, 2), {}, "at most 90 routes"),
        ((10, 3, 4), {}, "at least 4 routes"),
        ((100_000, 1_000_000, 5000), {}, "airports times layers"),
        ((30, 80, 3), {"coverage": 45}, "coverage"),
        ((30, 80, 3), {"airport_spread": -1}, "airport_spread"),
        ((30, 80, 3), {"route_spread": np.inf}, "route_spread"),
        ((30, 80, 3), {"steepness": np.nan}, "steepness"),
        ((30, 80, 3), {"hub_breadth": 0}, "hub_breadth"),
        ((30, 80, 3), {"remote_share": 25}, "remote_share"),
        ((30, 80, 3), {"partner_share": -0.1}, "partner_share"),
        ((30, 80, 3), {"variety": "high"}, "variety"),
        ((30, 80, 3), {"centralization": 1000}, "centralization"),
    ],
)
def test_bad_input_is_refused(sizes, options, message):
    with pytest.raises(ValueError, match=message):
        airlines.market(*sizes, **options)


def test_the_three_size_parameters_can_be_read_back():
    asked = {"coverage": 0.5, "airport_spread": 0.4, "route_spread": 0.9}
    grown = airlines.market(400, 3000, 20, seed=1, **asked)
    read = grown.family.recipe(airlines.market, grown).parameters
    assert {key: read[key] for key in asked} == pytest.approx(asked, 0.02)


@pytest.mark.parametrize(
    ("key", "low", "high", "statistic"),
    [
        ("steepness", 2, 25, "degree_sd"),
        ("hub_breadth", 0.4, 5, "layer_transitivity"),
        ("remote_share", 0, 0.75, "layer_path_length"),
        ("partner_share", 0, 0.5, "repeated_route_share"),
        ("centralization", -15, 20, "max_degree"),
    ],
)
def test_a_parameter_raises_its_statistic(key, low, high, statistic):
    before, after = (mean_statistics(**{key: value})[statistic] for value in (low, high))
    assert after > 1.15 * before


def test_variety_unties_routes_from_airports():
    def agreement(variety):
        air = airlines.market(400, 4000, 40, variety=variety, seed=1)
        return np.corrcoef(np.bincount(air.copies().layer), np.bincount(air.edges[:, 0]))[0, 1]

    assert agreement(1.2) < agreement(0) - 0.1


def test_a_third_airport_picks_its_route_with_the_chance_that_the_formula_gives():
    points, regional, breadth = np.array([[0, 0, 0], [1.2, 0, 0], [0.9, 0.3, 0.4]]), 0.4, 5.0
    rank = np.array([1, 2])
    hub = np.exp(-(((rank - 0.5) / (breadth * 0.25)) ** 2))
    near = 1 / (1 + ((points[:2] - points[2]) ** 2).sum(axis=1))
    weight = (hub * near**0.35) ** (1 - regional) * (near**7 / rank) ** regional
    rng, none = np.random.default_rng(1), np.empty((0, 2), np.int64)
    draws = [
        kernels.choose_routes(points, np.zeros(3), 2, breadth, regional, none, rng)
        for _ in range(4000)
    ]
    share = np.mean([[0, 2] in routes.tolist() for routes in draws])
    assert share == pytest.approx(weight[0] / weight.sum(), abs=0.025)


def test_a_short_fit_beats_the_published_models_on_a_design_network():
    air = airlines.load("us-2014")
    fit = inference.fit(air, "market", seed=1, budget=400, replicas=4)
    assert len(fit.parameters) == 9
    assert fit.sample(2) == airlines.MODELS["market"](**air.sizes, **fit.parameters, seed=2)
    ours, theirs = (
        inference.error(air, one.ensemble(20, 2)) for one in (fit, inference.fit(air, "angel"))
    )
    assert ours < 0.5 * theirs


def test_the_recipe_is_blind_to_the_judging_half(monkeypatch):
    air = airlines.load("us-2014")
    before, altered = market_recipe.recipe(air), airlines.measure(air)
    altered[list(air.family.judging)] *= 3
    monkeypatch.setattr(market_recipe, "measure", lambda _: altered)
    assert market_recipe.recipe(air) == before
    altered["clustering"] /= 2
    assert market_recipe.recipe(air) != before


@pytest.mark.parametrize("sizes", [(2, 1, 1), (6, 15, 1), (40, 39, 1), (100, 700, 8)])
def test_a_search_starts_at_the_guess_and_can_reach_all_of_each_range(sizes):
    recipe = market_recipe.recipe(airlines.market(*sizes, seed=1))
    shares = np.linspace(0, 1, 41)
    for key, span in recipe.ranges.items():
        values, whole = [span.at(share) for share in shares], market_recipe.SEARCHED[key]
        assert values[::20] == pytest.approx([whole.low, recipe.parameters[key], whole.high])
        assert [span.share(value) for value in values] == pytest.approx(shares)
