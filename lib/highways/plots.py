"""Maps of highway networks."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lib import style
from lib.highways.network import HighwayNetwork
from lib.maps import Map


def road_map(
    network: HighwayNetwork,
    ax: Axes | None = None,
    *,
    model: str = "real",
    labels: int = 0,
    **look: Any,
) -> Axes:
    """Draw the roads in the colour of ``model``, and name the ``labels`` largest cities.

    A city's dot grows with its population. Other keywords style the roads.
    """
    view = city_map(network, ax, labels=labels)
    cities = network.cities
    width = float(np.clip(1.6 * _room(network, view.ax), 0.45, 1.8))
    look = {"color": style.color(model), "linewidth": width, **look}
    view.links(cities["lon"], cities["lat"], network.edges, **look)
    return view.ax


def city_map(network: HighwayNetwork, ax: Axes | None = None, *, labels: int = 0) -> Map:
    """A map of the cities alone, to draw more on."""
    if not network.geometry.located:
        raise ValueError("A map needs positions: give the cities lon and lat, in degrees.")
    cities = network.cities
    view = Map(
        ax, cities["lon"], cities["lat"], home=network.name, pad=0.06 if len(cities) > 20 else 0.16
    )
    people = cities["population"].fillna(0)
    share = people / max(people.max(), 1)
    area = (2.5 + 42 * np.sqrt(share)) * np.clip(1.5 * _room(network, view.ax), 0.3, 2)
    view.points(
        cities["lon"], cities["lat"], s=area, color="#333333", edgecolors="white", linewidths=0.25
    )
    named = cities.loc[
        _spaced_out(view, network, people.sort_values(ascending=False).index, labels)
    ]
    view.labels(named["lon"], named["lat"], named["name"])
    return view


def _room(network: HighwayNetwork, ax: Axes) -> float:
    """About how many half-inches of paper lie between neighbouring cities."""
    return float(2 * style.WIDTH * ax.get_position(original=True).width / np.sqrt(network.n_cities))


def _spaced_out(view: Map, network: HighwayNetwork, order: Any, wanted: int) -> list[int]:
    """The first cities in ``order`` whose names would not overlap; all, if all are wanted."""
    if wanted >= network.n_cities:
        return list(order)
    cities = network.cities
    xy = view.project(cities["lon"], cities["lat"])
    clear = np.ptp(xy, axis=0).max() * np.array([0.17, 0.045])
    chosen: list[int] = []
    for city in order:
        if len(chosen) < wanted and (np.abs(xy[chosen] - xy[city]) > clear).any(axis=1).all():
            chosen.append(city)
    return chosen
