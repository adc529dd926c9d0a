"""What ``flows`` asks of a network of either family: its places' names, positions and links."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from lib.airlines.multiplex import Multiplex
from lib.core import earth
from lib.highways.network import HighwayNetwork

Network = HighwayNetwork | Multiplex

MAX_PLACES = 5_000
"""Trips and distances are tables with a cell for every pair, each of 200 MB at this size."""


def check_network(network: object) -> None:
    """Refuse anything but a network that is small enough for a table of all pairs."""
    if not isinstance(network, Network):
        raise ValueError(
            f"Give a HighwayNetwork or a Multiplex, not a {type(network).__name__}. "
            "Both have from_networkx, and both families have load and read."
        )
    if network.n_places > MAX_PLACES:
        raise ValueError(
            f"{network.n_places:,} places are too many: trips are worked out for up to "
            f"{MAX_PLACES:,}. Keep a region or the largest places, with network.among(names)."
        )


def names(network: Network) -> pd.Index:
    """The cities' names or the airports' identifiers, in the order of their table."""
    places = network.places
    return places.index if isinstance(network, Multiplex) else pd.Index(places["name"])


def some(items: Iterable[object]) -> str:
    """The first few of ``items``, for an error message."""
    quoted = [repr(item) for item in items]
    return ", ".join(quoted[:3]) + (f" and {len(quoted) - 3:,} more" if len(quoted) > 3 else "")


def points(network: Network, needed: np.ndarray) -> np.ndarray:
    """The places as unit vectors. Those that are not ``needed`` may be unknown, and so NaN."""
    lon, lat = network.places.reindex(columns=["lon", "lat"]).to_numpy(float).T
    if not network.located:
        raise ValueError("Distances need positions: give the places lon and lat, in degrees.")
    if (unknown := needed & np.isnan(lon)).any():
        raise ValueError(
            f"There is no position for {some(names(network)[unknown])}. Give lon and lat, or keep "
            "the other places with network.among(names)."
        )
    return earth.unit_vectors(lon, lat)


def crow_km(network: Network, needed: np.ndarray) -> np.ndarray:
    """The great-circle distance between every two places; infinite if a position is unknown."""
    vectors = points(network, needed)
    table = cdist(vectors, vectors)
    for row in table:  # row by row, so that only one table is ever in memory
        row[:] = np.where(np.isnan(row), np.inf, earth.arc_km(row))
    return table
