"""Pictures of routes: on a map, on ANGEL's grid, or laid out by springs."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from lib import style
from lib.airlines.angel_layers import Stage
from lib.airlines.measurements import is_hub
from lib.airlines.multiplex import Multiplex
from lib.maps import Map

HUB, NEW = "#D55E00", "#0072B2"
MOST_SKETCHED = 450


def route_map(
    air: Multiplex,
    ax: Axes | None = None,
    *,
    layer: object = None,
    model: str | None = None,
    labels: int = 0,
    frame: Iterable[str] | None = None,
) -> Axes:
    """Draw all routes, or one ``layer`` with its hubs marked, and name the busiest airports.

    Airports with ``lon`` and ``lat`` go on a map, and those whose position is unknown are left off
    it. Without any, ``x`` and ``y`` are used, or else a spring layout of the 450 busiest airports.

    Parameters
    ----------
    air, ax
        The network, and where to draw it.
    layer
        The name of the one layer to draw. Its map has the frame of the whole network.
    model
        Whose colour the routes get; by default that of the model that grew them, or black.
    labels
        How many of the busiest airports to name, where there is room.
    frame
        The airports that a map must show; by default all.
    """
    ax = ax or style.panels(1, height=4.8)[1][0]
    part = air if layer is None else air.layer(layer)
    places, degree, pairs = part.airports, part.degrees, part.pairs()[0]
    if air.located:
        framed = air.airports[air.degrees > 0] if frame is None else air.airports.loc[list(frame)]
        framed = framed if framed["lon"].notna().any() else air.airports
        view = Map(ax, framed["lon"], framed["lat"], pad=0.03)
        xy = view.project(*places.reindex(columns=["lon", "lat"]).to_numpy().T)
    else:
        drawn = places.reindex(columns=["x", "y"]).select_dtypes("number").dropna(axis=1)
        xy = drawn.to_numpy(dtype=float) if drawn.shape[1] == 2 else _springs(ax, pairs, degree)
    xy = np.where(np.isfinite(xy) & (degree > 0)[:, None], xy, np.nan)
    hubs = np.flatnonzero(is_hub(degree, part.n_routes) & (part.n_layers == 1))
    if model is None:
        model = air.name if air.name in air.family.models else "real"
    sketch(ax, xy, pairs, hubs=hubs, color=style.color(model), degree=degree)
    if not air.located:
        _frame(ax, xy)
    _name_busiest(ax, xy, degree, list(places.index), labels)
    return ax


def layer_sketch(air: Multiplex, layer: object, ax: Axes, *, model: str = "real") -> Axes:
    """Draw one layer by a spring layout, which shows its shape whatever its geography."""
    part = air.layer(layer)
    return route_map(Multiplex(part.edges, part.n_airports), ax, model=model)


def stage_sketch(
    stage: Stage, ax: Axes, *, before: Stage | None = None, frame: Stage | None = None
) -> Axes:
    """Draw an ANGEL layer on its grid, picking out the links that it lacked ``before``.

    The view takes in the airports of ``frame``, so that several stages can share one.
    """
    old = {frozenset(link) for link in (before or stage).links.tolist()}
    new = np.array([frozenset(link) not in old for link in stage.links.tolist()])
    sketch(ax, stage.xy, stage.links[~new], hubs=stage.hubs, color=style.color("angel"))
    ax.add_collection(LineCollection(list(stage.xy[stage.links[new]]), color=NEW, linewidth=1.3))
    _frame(ax, (frame or stage).xy)
    return ax


def ring_sketch(
    ax: Axes, names: Sequence[object], pairs: ArrayLike, *, color: str, newest: bool = False
) -> Axes:
    """Draw a toy layer with its airports round a ring; ``newest`` picks out the last route."""
    turn = 2 * np.pi * np.arange(len(names)) / len(names)
    xy, links = (
        np.column_stack([np.sin(turn), np.cos(turn)]),
        np.reshape(pairs, (-1, 2)).astype(int),
    )
    ax.add_collection(LineCollection(list(xy[links]), color=color, linewidth=1.8))
    if newest:
        ax.plot(*xy[links[-1]].T, color="black", linewidth=3.2, zorder=2)
    for airport, (x, y) in enumerate(xy):
        ink = "#222222" if airport in links else "#AAAAAA"
        disc = {"boxstyle": "circle,pad=0.25", "facecolor": "white", "edgecolor": ink}
        ax.text(x, y, style.plain(names[airport]), ha="center", va="center", color=ink, bbox=disc)
    ax.set(xlim=(-1.25, 1.25), ylim=(-1.25, 1.25), aspect="equal")
    ax.set_axis_off()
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


def _frame(ax: Axes, xy: np.ndarray) -> None:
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
            ax.annotate(short(names[airport]), xy[airport], textcoords="offset points", **look)


def short(name: object, letters: int = 16) -> str:
    """A user's name for something, cut to fit in a figure and safe to print there."""
    text = str(name)
    return style.plain(text if len(text) <= letters else text[: letters - 1] + "…")
