import numpy as np
import pandas as pd
import pytest

from lib import highways
from lib.core.arguments import Refusal
from lib.highways.cities import MAX_TABLE_CITIES


@pytest.mark.parametrize("model", ["waxman", "gsf", "gpn"])
def test_a_table_of_all_distances_is_refused_past_its_limit(model):
    lon = np.linspace(0, 50, MAX_TABLE_CITIES + 1)
    roads = highways.HighwayNetwork(pd.DataFrame({"lon": lon, "lat": 0, "population": 1}), [(0, 1)])
    with pytest.raises(Refusal, match="up to 12,000 cities, and there are 12,001"):
        highways.MODELS[model](roads, decay=10)
