"""Pictures of single layers: laid out by springs, on ANGEL's grid, or round a ring."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from lib import style
from lib.airlines.models.angel_layers import Stage
from lib.airlines.multiplex import Multiplex
from lib.drawing.routes import HUB, frame_points, sketch

__all__ = ["HUB", "layer_sketch", "ring_sketch", "route_map", "stage_sketch"]

NEW = "#0072B2"


def route_map(air: Multiplex, ax: Axes | None = None, **options: Any) -> Axes:
    """A picture of the routes, with the options of ``Multiplex.plot``."""
    return air.plot(ax, **options)


def layer_sketch(air: Multiplex, layer: object, ax: Axes, *, model: str = "real") -> Axes:
    """Draw one layer by a spring layout, which shows its shape whatever its geography."""
    part = air.layer(layer)
    return Multiplex(part.edges, part.n_airports).plot(ax, model=model)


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
    frame_points(ax, (frame or stage).xy)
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
