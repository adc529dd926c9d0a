"""Maps of cities and roads, from a table with ``name``, ``lon``, ``lat`` and ``population``."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lib import style
from lib.drawing.naming import Labels, chosen
from lib.drawing.scales import fineness
from lib.maps import Extent, Map


def road_map(
    cities: pd.DataFrame,
    edges: np.ndarray,
    ax: Axes | None,
    *,
    home: str,
    model: str,
    labels: Labels,
    extent: Extent = None,
    **look: Any,
) -> Axes:
    """Draw the cities, and a line in the colour of ``model`` for each pair of rows in ``edges``."""
    view = city_map(cities, ax, home=home, labels=labels, extent=extent)
    width = float(np.clip(1.6 * _room(len(cities), view.ax), 0.45, 1.8))
    width *= np.sqrt(fineness(len(cities)))
    look = {"color": style.color(model), "linewidth": width, **look}
    view.links(cities["lon"], cities["lat"], edges, **look)
    return view.ax


def city_map(
    cities: pd.DataFrame, ax: Axes | None, *, home: str, labels: Labels, extent: Extent = None
) -> Map:
    """Draw a dot for each city, growing with its population, and name some."""
    lon, lat = cities["lon"], cities["lat"]
    if lon.isna().any():
        raise ValueError("A map needs positions: give the cities lon and lat, in degrees.")
    wanted = chosen(labels, cities["name"])
    pad = 0.06 if len(cities) > 20 else 0.16
    view = Map(ax, lon, lat, home=home, pad=pad, weights=np.ones(len(cities)), extent=extent)
    view.own_up(lon, lat)
    people = cities["population"].fillna(0)
    share = people / max(people.max(), 1)
    area = (2.5 + 42 * np.sqrt(share)) * np.clip(1.5 * _room(len(cities), view.ax), 0.3, 2)
    fine = fineness(len(cities))
    rim = {"edgecolors": "white", "linewidths": 0.25 * (fine == 1)}
    view.points(lon, lat, s=area * fine**2, color="#333333", **rim)
    if isinstance(wanted, int):
        largest_first = people.sort_values(ascending=False).index
        wanted = _spaced_out(view, cities, largest_first, wanted)
    named = cities.loc[wanted]
    view.labels(named["lon"], named["lat"], named["name"])
    return view


def _room(n_cities: int, ax: Axes) -> float:
    """About how many half-inches of paper lie between neighbouring cities."""
    return float(2 * style.WIDTH * ax.get_position(original=True).width / np.sqrt(n_cities))


def _spaced_out(view: Map, cities: pd.DataFrame, order: pd.Index, wanted: int) -> list[int]:
    """The first cities in ``order`` whose names would not overlap; all, if all are wanted."""
    if wanted >= len(cities):
        return list(order)
    xy, framed = (
        view.project(cities["lon"], cities["lat"]),
        view.frames(cities["lon"], cities["lat"]),
    )
    named: list[int] = []
    clear = np.ptp(xy[framed], axis=0).max() * np.array([0.17, 0.045]) if framed.any() else 0
    for city in order[framed[order]]:
        if len(named) == wanted:
            break
        if (np.abs(xy[named] - xy[city]) > clear).any(axis=1).all():
            named.append(city)
    return named
