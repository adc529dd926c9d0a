"""Maps of cities and roads, from a table with ``name``, ``lon``, ``lat`` and ``population``."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lib import style
from lib.maps import Map


def road_map(
    cities: pd.DataFrame,
    edges: np.ndarray,
    ax: Axes | None,
    *,
    home: str,
    model: str,
    labels: int,
    **look: Any,
) -> Axes:
    """Draw the cities, and a line in the colour of ``model`` for each pair of rows in ``edges``."""
    view = city_map(cities, ax, home=home, labels=labels)
    width = float(np.clip(1.6 * _room(len(cities), view.ax), 0.45, 1.8))
    look = {"color": style.color(model), "linewidth": width, **look}
    view.links(cities["lon"], cities["lat"], edges, **look)
    return view.ax


def city_map(cities: pd.DataFrame, ax: Axes | None, *, home: str, labels: int) -> Map:
    """Draw a dot for each city, growing with its population, and name the ``labels`` largest."""
    lon, lat = cities["lon"], cities["lat"]
    if lon.isna().any():
        raise ValueError("A map needs positions: give the cities lon and lat, in degrees.")
    view = Map(ax, lon, lat, home=home, pad=0.06 if len(cities) > 20 else 0.16)
    people = cities["population"].fillna(0)
    share = people / max(people.max(), 1)
    area = (2.5 + 42 * np.sqrt(share)) * np.clip(1.5 * _room(len(cities), view.ax), 0.3, 2)
    view.points(lon, lat, s=area, color="#333333", edgecolors="white", linewidths=0.25)
    largest_first = people.sort_values(ascending=False).index
    named = cities.loc[_spaced_out(view.project(lon, lat), largest_first, labels)]
    view.labels(named["lon"], named["lat"], named["name"])
    return view


def _room(n_cities: int, ax: Axes) -> float:
    """About how many half-inches of paper lie between neighbouring cities."""
    return float(2 * style.WIDTH * ax.get_position(original=True).width / np.sqrt(n_cities))


def _spaced_out(xy: np.ndarray, order: pd.Index, wanted: int) -> list[int]:
    """The first cities in ``order`` whose names would not overlap; all, if all are wanted."""
    if wanted >= len(xy):
        return list(order)
    clear = np.ptp(xy, axis=0).max() * np.array([0.17, 0.045])
    chosen: list[int] = []
    for city in order:
        if len(chosen) < wanted and (np.abs(xy[chosen] - xy[city]) > clear).any(axis=1).all():
            chosen.append(city)
    return chosen
