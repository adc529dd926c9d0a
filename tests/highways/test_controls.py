import networkx as nx
import numpy as np
import pytest

from lib import highways
from tests.highways.layouts import network


def pairs_of(roads):
    return set(map(tuple, roads.edges.tolist()))


@pytest.mark.parametrize("name", highways.available())
def test_every_country_has_a_control_on_its_cities_at_its_mean_degree(name):
    real, control = highways.load(name), highways.load(name, source="random-lines")
    assert control.degrees.mean() == pytest.approx(real.degrees.mean(), rel=0.021)
    assert len(control.cities.merge(real.cities)) == control.n_cities >= 0.95 * real.n_cities


def test_the_shipped_control_is_seed_1():
    control = highways.random_lines(highways.load("portugal"), seed=1)
    assert control == highways.load("portugal", source="random-lines")


@pytest.mark.parametrize("middle", [10, 180])
def test_the_control_sees_the_number_of_roads_and_not_where_they_run(middle):
    lon, lat = np.random.default_rng(1).uniform(-1.5, 1.5, (2, 40))
    roads = network((lon + middle + 180) % 360 - 180, lat + 50, 60)
    control = highways.random_lines(roads, seed=1)
    assert nx.is_connected(control.to_networkx())
    assert np.median(control.lengths) < 60  # two cities at random are about 140 km apart
    assert control == highways.random_lines(highways.schultz(roads), seed=1)
    assert pairs_of(control) != pairs_of(highways.random_lines(roads, seed=2))


@pytest.mark.parametrize(
    ("lon", "n_edges", "message"),
    [([np.nan] * 9, 12, "positions"), (range(9), 3, "mean degree"), (range(9), 36, "mean degree")],
)
def test_what_no_lines_can_match_is_refused(lon, n_edges, message):
    with pytest.raises(ValueError, match=message):
        highways.random_lines(network(list(lon), list(lon), n_edges))
