"""Pictures of routes between airports: on a map, at given points, or laid out by springs."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from lib import style
from lib.maps import Map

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
    labels: int,
    framed: pd.DataFrame | None,
) -> Axes:
    """Draw ``pairs`` of rows in ``places``, on a map that shows the ``framed`` places if any."""
    ax = ax or style.panels(1, height=4.8)[1][0]
    if framed is not None:
        view = Map(ax, framed["lon"], framed["lat"], pad=0.03)
        xy = view.project(*places.reindex(columns=["lon", "lat"]).to_numpy().T)
    else:
        drawn = places.reindex(columns=["x", "y"]).select_dtypes("number").dropna(axis=1)
        xy = drawn.to_numpy(dtype=float) if drawn.shape[1] == 2 else _springs(ax, pairs, degree)
    xy = np.where(np.isfinite(xy) & (degree > 0)[:, None], xy, np.nan)
    sketch(ax, xy, pairs, hubs=hubs, color=style.color(model), degree=degree)
    if framed is None:
        frame_points(ax, xy)
    _name_busiest(ax, xy, degree, list(places.index), labels)
    return ax


def sketch(
    ax: Axes,
    xy: np.ndarray,
    pairs: np.ndarray,
    *,
    color: str,
    hubs: np.ndarray,
    degree: np.ndarray | None = None,
) -> None:
    """Draw links between points. A dot grows with its ``degree``, and hubs are orange diamonds."""
    room = style.WIDTH * ax.get_position(original=True).width / np.sqrt(len(xy))
    opacity = float(np.clip(45 / (len(pairs) + 1) ** 0.8, 0.03, 0.9))
    opacity = opacity if color == style.color("real") else np.sqrt(opacity)
    width = float(np.clip(2.2 * room, 0.45, 1.3))
    lines = LineCollection(list(xy[pairs]), color=color, linewidth=width, alpha=opacity)
    ax.add_collection(lines, autolim=False)
    weight = 0.35 if degree is None else 0.15 + np.sqrt(degree / degree.max())
    area = np.clip(70 * room, 8, 45) * weight
    x, y = xy.T
    ax.scatter(x, y, s=area, color="#222222", edgecolors="white", linewidths=0.25, zorder=3)
    look: dict[str, Any] = {"marker": "D", "edgecolors": "white", "linewidths": 0.6, "zorder": 4}
    ax.scatter(x[hubs], y[hubs], s=np.clip(130 * room, 26, 60), color=HUB, **look)


def frame_points(ax: Axes, xy: np.ndarray) -> None:
    """Set a square view, without axes, that takes in all the points."""
    low, high = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
    (x, y), reach = (low + high) / 2, 0.54 * (high - low).max() or 1
    ax.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), aspect="equal")
    ax.set_axis_off()


def _springs(ax: Axes, pairs: np.ndarray, degree: np.ndarray) -> np.ndarray:
    import networkx as nx

    served = np.count_nonzero(degree)
    busiest = np.argsort(-degree, kind="stable")[: min(served, MOST_SKETCHED)]
    if served > MOST_SKETCHED:
        note = f"the {MOST_SKETCHED} busiest of {served:,} airports"
        ax.text(0.5, 0, note, transform=ax.transAxes, ha="center", va="top", fontsize=8)
    graph = nx.Graph(pairs[np.isin(pairs, busiest).all(axis=1)].tolist())
    graph.add_nodes_from(busiest.tolist())
    xy = np.full((len(degree), 2), np.nan)
    # Springs would fling separate pieces apart, so tie each to a quiet airport of the largest.
    main, *pieces = sorted(nx.connected_components(graph), key=len, reverse=True)
    graph.add_edges_from(zip(map(min, pieces), cycle(sorted(main, key=graph.degree))))
    layout = nx.spring_layout(graph, seed=0)
    xy[list(layout)] = list(layout.values())
    return xy


def _name_busiest(
    ax: Axes, xy: np.ndarray, degree: np.ndarray, names: list[str], most: int
) -> None:
    limits = np.array([ax.get_xlim(), ax.get_ylim()])
    inches = style.WIDTH * ax.get_position(original=True).width
    clear = np.ptp(limits[0]) / inches * np.array([0.4, 0.17])
    inside = (xy > limits[:, 0]) & (xy < limits[:, 1])
    halo = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.6}
    named: list[int] = []
    for airport in np.argsort(-degree, kind="stable")[:most]:
        if inside[airport].all() and (abs(xy[named] - xy[airport]) > clear).any(axis=1).all():
            named.append(airport)
            look: dict[str, Any] = {"fontsize": 8, "bbox": halo, "zorder": 5, "xytext": (4, 4)}
            ax.annotate(
                style.short(names[airport]), xy[airport], textcoords="offset points", **look
            )
