"""What holds for every model of both families: it favours no number, and declines in one way."""

import inspect
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lib import airlines, highways
from lib.core.arguments import Refusal

RUNS = 400
LEVEL = 1e-4
SETTINGS = {
    "waxman": {"decay": 0.1},
    "gsf": {"decay": 8},
    "gpn": {"decay": 2},
    "angel": {"point_to_point": 0.5},
}


def least_p_value(grow):
    """Whether some airport or layer tends to rank above the others, by Friedman's test."""
    rng = np.random.default_rng(1)
    replicas = [grow(seed=rng) for _ in range(RUNS)]
    counts = [
        [air.degrees for air in replicas],
        [np.bincount(air.copies().airport, minlength=air.n_airports) for air in replicas],
        [np.bincount(air.edges[:, 0]) for air in replicas],
        [np.bincount(air.copies().layer) for air in replicas],
    ]
    varied = [np.transpose(table) for table in counts if np.ptp(table, axis=1).any()]
    return min(stats.friedmanchisquare(*table).pvalue for table in varied if len(table) > 2)


@pytest.mark.parametrize("name", airlines.MODELS)
@pytest.mark.parametrize(
    "sizes", [(30, 32, 6), (40, 400, 4), (12, 255, 4), (8, 300, 12), (5, 30, 20), (25, 280, 1)]
)
def test_no_airport_or_layer_is_favoured_by_its_number(name, sizes):
    assert least_p_value(partial(airlines.MODELS[name], *sizes, **SETTINGS.get(name, {}))) > LEVEL


@pytest.mark.parametrize("s_metric", [0.2, 0.9])
@pytest.mark.parametrize("n_routes", [30, 120, 290])
def test_nor_in_a_single_layer(s_metric, n_routes):
    assert least_p_value(partial(airlines.angel_layer, 25, n_routes, s_metric=s_metric)) > LEVEL


def test_a_slight_favour_would_be_found():
    def grow(seed):
        air = airlines.binball(40, 400, 4, seed=seed)
        numbers = np.arange(40)
        if seed.random() < 0.25:  # now and then, the airports are listed busiest first
            numbers = np.argsort(np.argsort(-air.degrees))
        return air.with_edges(np.column_stack([air.edges[:, 0], numbers[air.edges[:, 1:]]]))

    assert least_p_value(grow) < LEVEL


def grid(side, n_edges, twins=0):
    """Cities of one size, astride the equator so that lengths tie exactly; some are doubled."""
    lon, lat = np.divmod(np.arange(side**2 + twins) % side**2, side)
    cities = pd.DataFrame({"lon": lon - (side - 1) / 2, "lat": lat - (side - 1) / 2})
    pairs = np.random.default_rng(1).permutation(np.transpose(np.triu_indices(len(cities), 1)))
    return highways.HighwayNetwork(cities.assign(population=1000), pairs[:n_edges])


@pytest.mark.parametrize("name", [*highways.MODELS, *highways.NULLS])
@pytest.mark.parametrize("roads", [grid(4, 10), grid(4, 22), grid(4, 100), grid(3, 18, twins=3)])
def test_the_order_of_the_cities_does_not_matter(name, roads):
    model = partial((highways.MODELS | highways.NULLS)[name], **SETTINGS.get(name, {}))
    if name == "random_delaunay" and roads.n_edges > 3 * roads.n_cities:
        roads = roads.with_edges(roads.edges[:33])  # it refuses more than a triangulation holds
    n, rng = roads.n_cities, np.random.default_rng(1)
    runs = 1 if model(roads, seed=1) == model(roads, seed=2) else RUNS

    def times_linked(rows):
        listed = highways.HighwayNetwork(roads.cities.iloc[rows], np.argsort(rows)[roads.edges])
        ends = np.concatenate([rows[model(listed, seed=rng).edges] for _ in range(runs)])
        return np.bincount(np.sort(ends) @ [n, 1], minlength=n * n)

    first = times_linked(np.arange(n))
    for other in map(times_linked, [np.arange(n)[::-1], rng.permutation(n)]):
        if runs == 1:
            assert np.array_equal(first, other)
        else:  # Fisher's exact test for each pair, with Bonferroni's correction
            tail = stats.hypergeom.cdf(np.minimum(first, other), 2 * runs, first + other, runs)
            assert tail.min() * n * (n - 1) > LEVEL


@pytest.mark.parametrize(
    "model", [highways.rng, highways.gabriel, partial(highways.gastner_newman, tradeoff=0.1)]
)
def test_a_grid_of_roads_is_reproduced_exactly(model):
    empty = grid(7, 0)
    lattice = [(u, u + step) for u in range(49) for step in (1, 7) if u + step < 49]
    roads = empty.with_edges([(u, v) for u, v in lattice if v - u == 7 or v % 7])
    assert model(roads) == roads


EVERY = [(model, (grid(4, 22),)) for model in (*highways.MODELS.values(), highways.gravity)]
EVERY += [(model, (20, 90, 4)) for model in airlines.MODELS.values()]


@pytest.mark.parametrize(("model", "given"), EVERY)
def test_any_numbers_give_a_replica_or_a_refusal(model, given):
    parameters = inspect.signature(model).parameters.values()
    keys = [p.name for p in parameters if p.kind == p.KEYWORD_ONLY and "float" in str(p.annotation)]
    values = [-1e300, -1, 0, 1e-300, 1e-9, 0.5, 1, 10, 1e6, 1e9, 1e300, 1e308]
    rng, usual = np.random.default_rng(1), SETTINGS.get(model.__name__, {})
    trials = [{key: value} for key in keys for value in values]
    trials += [{a: x, b: x} for a in keys for b in keys if a < b for x in (0, 1e-9, 1e9)]
    for options in [{}, *trials]:
        if model is airlines.stargen:
            options = {"routes_shift": 1, "routes_scale": 1} | options
        try:
            replica = model(*given, **usual | options, seed=rng)
        except Refusal as refusal:
            assert any(key in str(refusal) for key in [*options, "exponent_high"])
        else:
            assert replica.n_edges > 0
