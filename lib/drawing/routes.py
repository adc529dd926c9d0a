"""Pictures of routes between airports: on a map, at given points, or laid out by springs."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from lib import style
from lib.drawing.naming import Labels, chosen
from lib.drawing.scales import fineness
from lib.maps import Extent, Map, footnote

HUB = "#D55E00"
MOST_SKETCHED = 450


def route_map(
    places: pd.DataFrame,
    pairs: np.ndarray,
    degree: np.ndarray,
    ax: Axes | None,
    *,
    hubs: np.ndarray,
    model: str,
    labels: Labels,
    framed: pd.DataFrame | None,
    extent: Extent = None,
    noun: str = "airports",
) -> Axes:
    """Draw ``pairs`` of rows in ``places``, on a map of the ``framed`` places if there are any.

    ``framed`` has ``lon``, ``lat`` and ``weight``.
    """
    wanted, served = chosen(labels, places.index), degree > 0
    if framed is None and extent is not None:
        raise ValueError("extent needs positions: give the places lon and lat, in degrees.")
    ax = ax or style.panels(1, height=4.8)[1][0]
    look: dict[str, Any] = {"hubs": hubs, "color": style.color(model), "degree": degree}
    if framed is None:
        xy = np.where(served[:, None], layout(places, pairs, degree), np.nan)
        if (drawn := np.isfinite(xy[:, 0]).sum()) < served.sum():
            footnote(ax, f"the {drawn} busiest of {served.sum():,} {noun}")
        sketch(ax, xy, pairs, **look)
        frame_points(ax, xy)
        _name(ax, xy, degree, places.index, wanted)
        return ax
    lon, lat = places.reindex(columns=["lon", "lat"]).to_numpy().T
    view = Map(ax, framed["lon"], framed["lat"], pad=0.03, weights=framed["weight"], extent=extent)
    view.own_up(lon[served], lat[served], noun)
    for part in (view, *view.insets):
        xy, inside = part.project(lon, lat), part.frames(lon, lat)
        xy = np.where(np.isfinite(xy) & served[:, None], xy, np.nan)
        its_own = pairs if part is view else pairs[inside[pairs].any(axis=1)]
        sketch(part.ax, xy, its_own, among=len(pairs) if part is view else len(pairs) // 6, **look)
        some = min(wanted, 1) if isinstance(wanted, int) and part is not view else wanted
        _name(part.ax, np.where(inside[:, None], xy, np.nan), degree, places.index, some)
    return ax


def sketch(
    ax: Axes,
    xy: np.ndarray,
    pairs: np.ndarray,
    *,
    color: str,
    hubs: np.ndarray,
    degree: np.ndarray | None = None,
    among: int = 0,
) -> None:
    """Draw links between points. A dot grows with its ``degree``, and hubs are orange diamonds.

    The more links there are, or the more that they are ``among``, the fainter each is.
    """
    room = style.WIDTH * ax.get_position(original=True).width / np.sqrt(len(xy))
    fine = fineness(len(xy))
    opacity = float(np.clip(45 / (max(len(pairs), among) + 1) ** 0.8, 0.03, 0.9))
    opacity = opacity if color == style.color("real") else np.sqrt(opacity)
    width = float(np.clip(2.2 * room, 0.45, 1.3)) * fine
    lines = LineCollection(list(xy[pairs]), color=color, linewidth=width, alpha=opacity)
    ax.add_collection(lines, autolim=False)
    weight = 0.35 if degree is None else 0.15 + np.sqrt(degree / degree.max())
    area = np.clip(70 * room, 8, 45) * weight * fine ** (2 - 2 * np.minimum(weight, 1))
    x, y = xy.T
    ax.scatter(x, y, s=area, color="#222222", edgecolors="white", linewidths=0.25 * fine, zorder=3)
    look: dict[str, Any] = {"marker": "D", "edgecolors": "white", "linewidths": 0.6, "zorder": 4}
    ax.scatter(x[hubs], y[hubs], s=np.clip(130 * room, 26, 60), color=HUB, **look)


def frame_points(ax: Axes, xy: np.ndarray) -> None:
    """Set a square view, without axes, that takes in all the points."""
    low, high = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
    (x, y), reach = (low + high) / 2, 0.54 * (high - low).max() or 1
    ax.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), aspect="equal")
    ax.set_axis_off()


def layout(places: pd.DataFrame, pairs: np.ndarray, degree: np.ndarray) -> np.ndarray:
    """Points for places without positions: their ``x`` and ``y``, or the busiest by springs."""
    given = places.reindex(columns=["x", "y"]).select_dtypes("number").dropna(axis=1)
    if given.shape[1] == 2:
        return given.to_numpy(dtype=float)
    import networkx as nx

    busiest = np.argsort(-degree, kind="stable")[
        : min(np.count_nonzero(degree) or len(degree), MOST_SKETCHED)
    ]
    graph = nx.Graph(pairs[np.isin(pairs, busiest).all(axis=1)].tolist())
    graph.add_nodes_from(busiest.tolist())
    xy = np.full((len(degree), 2), np.nan)
    # Springs would fling separate pieces apart, so tie each to a quiet airport of the largest.
    main, *pieces = sorted(nx.connected_components(graph), key=len, reverse=True)
    graph.add_edges_from(zip(map(min, pieces), cycle(sorted(main, key=graph.degree))))
    sprung = nx.spring_layout(graph, seed=0)
    xy[list(sprung)] = list(sprung.values())
    return xy


def spaced_out(
    ax: Axes, xy: np.ndarray, size: np.ndarray, drawn: np.ndarray, most: int, inches: float = 0.4
) -> list[int]:
    """Those of the ``most`` largest points that are ``drawn`` whose names would not overlap,
    if each name is ``inches`` long."""
    paper = style.WIDTH * ax.get_position(original=True).width
    clear = np.ptp(ax.get_xlim()) / paper * np.array([inches, 0.17])
    order = np.argsort(-size, kind="stable")
    named: list[int] = []
    for point in order[drawn[order]][:most]:
        if (abs(xy[named] - xy[point]) > clear).any(axis=1).all():
            named.append(point)
    return named


def _name(
    ax: Axes, xy: np.ndarray, degree: np.ndarray, names: pd.Index, wanted: int | list[int]
) -> None:
    """Name the ``wanted`` rows of ``xy``, or that many of the busiest where there is room."""
    drawn = np.isfinite(xy).all(axis=1)
    if isinstance(wanted, int):
        wanted = spaced_out(ax, xy, degree, drawn, wanted)
    halo = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.6}
    look: dict[str, Any] = {"fontsize": 8, "bbox": halo, "zorder": 5, "xytext": (4, 4)}
    for airport in filter(drawn.__getitem__, wanted):
        name = style.short(names[airport])
        style.letter(ax.annotate(name, xy[airport], textcoords="offset points", **look))
