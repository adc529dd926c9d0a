"""Awkward arrangements of cities."""

import numpy as np
import pandas as pd

from lib.highways import HighwayNetwork

LAYOUTS = ["country", "village", "date line", "pole", "globe", "line", "grid"]


def network(lon, lat, n_edges=0):
    people = 1000.0 * np.arange(len(lon), 0, -1)
    cities = pd.DataFrame({"lon": lon, "lat": lat, "population": people})
    return HighwayNetwork(cities, np.column_stack(np.triu_indices(len(lon), 1))[:n_edges])


def layout(kind, n_edges=0):
    draw = np.random.default_rng(3).uniform
    lon, lat = {
        "country": (draw(0, 9, 30), draw(45, 55, 30)),
        "village": (draw(5, 5.01, 30), draw(50, 50.01, 30)),
        "date line": ((draw(175, 185, 30) + 180) % 360 - 180, draw(-20, -10, 30)),
        "pole": (draw(-180, 180, 30), draw(80, 90, 30)),
        "globe": (draw(-180, 180, 30), draw(-70, 70, 30)),
        "line": (np.arange(30.0), np.zeros(30)),
        "grid": (np.arange(30) % 6 * 0.5, np.arange(30) // 6 * 0.5),
    }[kind]
    return network(lon, lat, n_edges)
