import numpy as np
import pandas as pd
import pytest

from lib import highways
from lib.core import earth
from lib.core.arguments import Refusal
from lib.highways.cities import MAX_TABLE_CITIES
from tests.highways.layouts import layout, network


@pytest.mark.parametrize("model", ["waxman", "gsf", "gpn"])
def test_a_table_of_all_distances_is_refused_past_its_limit(model):
    lon = np.linspace(0, 50, MAX_TABLE_CITIES + 1)
    roads = highways.HighwayNetwork(pd.DataFrame({"lon": lon, "lat": 0, "population": 1}), [(0, 1)])
    with pytest.raises(Refusal, match="up to 12,000 cities, and there are 12,001"):
        highways.MODELS[model](roads, decay=10)


@pytest.mark.parametrize(("width", "height"), [(1e-3, 1e-3), (20, 10), (180, 89), (180, 0)])
def test_the_largest_distance_is_that_of_all_pairs(width, height):
    lon, lat = np.random.default_rng(1).uniform(-1, 1, (2, 1500)) * [[width], [height]]
    cities = network(lon, lat).geometry
    every = earth.great_circle_km(lon[:, None], lat[:, None], lon, lat)
    assert cities.largest_km == pytest.approx(every.max(), rel=1e-9)
    np.testing.assert_allclose(cities.between(0, np.arange(1, 1500)), cities.distance[0, 1:])


@pytest.mark.parametrize("model", sorted(set(highways.MODELS) - {"waxman", "gsf", "gpn"}))
def test_the_other_models_make_no_table(model):
    roads = layout("country", 45)
    highways.MODELS[model](roads, seed=1)
    assert "distance" not in vars(roads.geometry)


@pytest.mark.parametrize("kind", ["country", "grid"])
def test_nearest_first_keeps_the_tables_order_in_ties(kind):
    cities = layout(kind).geometry
    expected = [sorted(range(30), key=row.__getitem__)[1:] for row in cities.distance]
    assert cities.nearest_first.tolist() == expected
