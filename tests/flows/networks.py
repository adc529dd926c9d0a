"""Small random networks, and a lopsided demand for them."""

import numpy as np
import pandas as pd

from lib import airlines, highways
from tests.highways.layouts import layout


def some_roads(kind, n_edges, seed=0):
    """Thirty cities with random roads, the shorter the likelier. Few roads leave it in pieces."""
    cities = layout(kind)
    every = np.column_stack(np.triu_indices(30, 1))
    luck = cities.with_edges(every).lengths * np.random.default_rng(seed).uniform(1, 3, len(every))
    return cities.with_edges(every[np.argsort(luck)[:n_edges]])


def some_airlines(seed, n=14, routes=26):
    rng = np.random.default_rng(seed)
    rows = np.column_stack([rng.integers(4, size=routes), rng.integers(n, size=(routes, 2))])
    names = np.array(list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    frame = pd.DataFrame(names[rows], columns=["layer", "source", "target"])
    airports = pd.DataFrame({"lon": rng.uniform(0, 40, n), "lat": rng.uniform(0, 40, n)}, names[:n])
    return airlines.Multiplex.from_routes(frame.assign(weight=rng.random(routes)), airports)


def some_trips(network, seed=0):
    rng, n = np.random.default_rng(seed), network.n_places
    return rng.exponential(100, (n, n)) * (rng.random((n, n)) < 0.7)


def on_the_equator(lon, edges, **columns):
    return highways.HighwayNetwork(pd.DataFrame({"lon": lon, "lat": 0.0, **columns}), edges)
