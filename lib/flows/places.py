"""What ``flows`` asks of a network of either family: its places' names, positions and links."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from lib.airlines.multiplex import Multiplex
from lib.core import earth
from lib.highways.network import HighwayNetwork

Network = HighwayNetwork | Multiplex

MAX_PLACES = 5_000
"""Trips and distances are tables with a cell for every pair, each of 200 MB at this size."""


def check_network(network: object, most: int = MAX_PLACES, work: str = "trips are counted") -> None:
    """Refuse anything but a network that is small enough for a table of all pairs."""
    if not isinstance(network, Network):
        raise ValueError(
            f"Give a HighwayNetwork or a Multiplex, not a {type(network).__name__}. "
            "Both have from_networkx, and both families have load and read."
        )
    if network.n_places > most:
        raise ValueError(
            f"{network.n_places:,} places are too many: {work} for up to "
            f"{most:,}. Keep a region or the largest places, with network.among(names)."
        )


def names(network: Network) -> pd.Index:
    """The cities' names or the airports' identifiers, in the order of their table."""
    if isinstance(network, Multiplex):
        return network.airports.index
    return pd.Index(network.geometry.table["name"], copy=True)


def row_of(network: Network, place: object) -> int:
    """The row of a place that is given by its name, as text, or by its row, as a number."""
    called = names(network)
    rows = np.flatnonzero(called == str(place)).tolist()
    if isinstance(place, Integral) and not isinstance(place, bool):
        if not 0 <= int(place) < len(called):
            raise ValueError(
                f"There is no place in row {place}. Use rows 0 to {len(called) - 1}, or a name."
            )
        if rows and int(place) not in rows and not called.duplicated(keep=False)[int(place)]:
            raise ValueError(
                f"{place} may mean the place of that name, or {called[int(place)]!r} in that row. "
                "Give the name, in quotation marks."
            )
        return int(place)
    if len(rows) > 1:
        raise ValueError(f"Rows {some(rows)} are all called {place!r}. Give the row instead.")
    if not rows:
        alike = get_close_matches(str(place), called)
        cure = f"Did you mean {some(alike)}?" if alike else "See network.places for the names."
        raise ValueError(f"There is no place called {place!r}. {cure}")
    return rows[0]


def some(items: Iterable[object], most: int = 3) -> str:
    """The first few of ``items``, for an error message."""
    quoted = [repr(item) for item in items]
    more = len(quoted) - most
    return ", ".join(quoted[:most]) + (f" and {more:,} more" if more > 0 else "")


def points(network: Network, needed: np.ndarray) -> np.ndarray:
    """The places as unit vectors. Those that are not ``needed`` may be unknown, and so NaN."""
    if not network.located:
        raise ValueError("Distances need positions: give the places lon and lat, in degrees.")
    if isinstance(network, HighwayNetwork):  # its cities have positions all or none
        return network.geometry.points
    lon, lat = network.airports[["lon", "lat"]].to_numpy().T
    if (unknown := needed & np.isnan(lon)).any():
        raise ValueError(
            f"There is no position for {some(names(network)[unknown])}. Give lon and lat, or keep "
            "the other places with network.among(names)."
        )
    return earth.unit_vectors(lon, lat)


def crow_km(network: Network, needed: np.ndarray | None = None) -> np.ndarray:
    """The great-circle distance between every two places.

    The places that are ``needed``, by default those with a link, must have positions. Any other
    without one is infinitely far away.
    """
    check_network(network)
    vectors = points(network, network.degrees > 0 if needed is None else needed)
    table = cdist(vectors, vectors)
    for rows in np.array_split(table, 8):  # in parts, so that only one table is ever in memory
        rows[:] = np.where(np.isnan(rows), np.inf, earth.arc_km(rows))
    return table


def link_table(network: Network, pairs: np.ndarray, **columns: np.ndarray) -> pd.DataFrame:
    """A row for each pair: its ends as rows of the places, the ``columns``, and the ends' names."""
    ends, called = {"source": pairs[:, 0], "target": pairs[:, 1]}, names(network).array
    named = {f"{end}_name": called.take(rows) for end, rows in ends.items()}
    return pd.DataFrame(ends | columns | named)
