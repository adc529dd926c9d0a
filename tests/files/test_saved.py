"""Networks as version 0.1 wrote them open whole."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lib import airlines, highways
from lib.formats import read_network

FOLDER = Path(__file__).parents[1] / "saved" / "v1" / "networks"
NAMES = ["NA", "NULL", "007", "7", "1.0", "2.5", "=1+1", "'a'", 'a "b"', "a,b", "#REF!", "from"]
NAMES += ["lhr", "LHR", "2020-01-01", "São Paulo", "東京", "%41", "{x}", "Total"]
N = len(NAMES)
FACTS = pd.DataFrame({"name": NAMES[::-1], "lon": np.arange(N) / 7, "lat": np.arange(N) / -3})
FACTS = FACTS.assign(gates=range(N), note=["007", "a;b"] * (N // 2))
RING = [(k, k + 1) for k in range(N - 2)]
ROUTES = pd.DataFrame(
    [(["NA", "na", "#1", "B A"][a % 4], NAMES[a], NAMES[b]) for a, b in RING],
    columns=["layer", "source", "target"],
)
AIR, ROADS = ["csv", "graphml", "edges", "mpx"], ["csv", "graphml", "geojson"]
SAVED = [
    ("air", airlines.Multiplex.from_routes(ROUTES, FACTS.set_axis(NAMES)), AIR),
    ("bare", airlines.Multiplex.from_routes(ROUTES), AIR),
    ("model", airlines.Multiplex([(0, 0, 1), (1, 2, 3)], 5, xy=np.eye(5, 2) / 4), AIR),
    ("land", highways.HighwayNetwork(FACTS.assign(population=[1.234, None] * 10), RING), ROADS),
    ("sketch", highways.HighwayNetwork(FACTS.assign(lon=None, lat=None), RING), ROADS),
]


@pytest.mark.parametrize(
    ("file", "network"),
    [(f"{name}.{ending}", network) for name, network, endings in SAVED for ending in endings],
)
def test_saved_networks_open_whole(file, network):
    read = highways.read if isinstance(network, highways.HighwayNetwork) else airlines.read
    assert read(FOLDER / file) == read_network(FOLDER / file) == network
