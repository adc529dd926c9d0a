"""An explorer's first view as a still figure, for paper."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lib import style
from lib.drawing import routes
from lib.drawing.panes import Pane
from lib.drawing.scales import MISSING, Scale
from lib.maps import Extent, Map


def snapshot(
    panes: Sequence[Pane],
    colored: Mapping[str, tuple[str, Sequence[Scale | None]]],
    visible: Sequence[np.ndarray],
    *,
    home: str,
    extent: Extent,
) -> Figure:
    """Draw the ``visible`` links of each pane.

    ``colored`` gives, for the places or the links, a column's name and its scale in each pane.
    """
    paired = len(panes) > 1
    height = (3.2 if paired else 4.8) + 0.55 * len(colored)
    figure, axes = style.panels([style.short(p.title, 40) * paired for p in panes], height=height)
    framing = next((pane for pane in panes if pane.located), panes[0])
    for k, (ax, pane) in enumerate(zip(axes, panes, strict=True)):
        if pane.located:
            view = Map(
                ax, *framing.xy.T, home=home, pad=0.04, weights=framing.weights, extent=extent
            )
            _draw(view, pane, visible[k], {part: each[k] for part, (_, each) in colored.items()})
        else:
            pairs = np.unique(pane.ends[visible[k]], axis=0)
            look: dict[str, Any] = {"hubs": np.array([], dtype=int), "labels": 0, "framed": None}
            routes.route_map(pane.places, pairs, pane.degrees, ax, model=pane.model, **look)
    if panes[0].located:
        _legends(axes[0], {part: (name, each[0]) for part, (name, each) in colored.items()})
    return figure


def _draw(view: Map, pane: Pane, visible: np.ndarray, scales: Mapping[str, Scale | None]) -> None:
    lon, lat = pane.xy.T
    view.own_up(lon, lat, pane.words[0])
    rows, share = np.flatnonzero(visible), view.ax.get_position(original=True).width
    ink = to_rgba_array(style.color(pane.model)).repeat(len(rows), axis=0)
    crowd = np.full(len(rows), len(rows))  # a class is as strong as if the lower were not there
    if scale := scales.get("links"):
        rows = rows[np.argsort(scale.classes[rows], kind="stable")]
        ink = _colors(scale)[rows]
        crowd -= np.searchsorted(scale.classes[rows], scale.classes[rows]) * scale.ordered
    sparse = len(pane.ends) < 2.5 * len(lon)
    ink[:, 3] = 0.9 if sparse else np.clip((40 if scale else 28) / crowd**0.62, 0.03, 0.85)
    width = np.clip(20 * np.sqrt(share / (len(rows) + 1)), 0.45, 1.3)
    width *= 1 + 1.5 * (1 - crowd / max(len(rows), 1)) ** 4
    view.links(lon, lat, pane.ends[rows], colors=ink, linewidths=width)

    size = (
        np.bincount(pane.ends[rows].ravel(), minlength=len(lon))
        if pane.people is None
        else pane.people
    )
    area = (3 + 40 * np.sqrt(size / max(size.max(), 1))) * np.clip(
        22 * share / np.sqrt(len(lon)), 0.3, 2
    )
    look: dict[str, Any] = {
        "s": area,
        "color": "#333333",
        "edgecolors": "white",
        "linewidths": 0.25,
    }
    if scale := scales.get("places"):
        look |= {"s": area + 9 * share, "color": _colors(scale), "edgecolors": "#333333"}
    view.points(lon, lat, **look)
    most, inches = round(12 * share**2), 0.14 * np.median(pane.names.str.len())
    drawn = view.frames(lon, lat) & (size > 0)
    named = routes.spaced_out(view.ax, view.project(lon, lat), size, drawn, most, inches)
    view.labels(lon[named], lat[named], pane.names[named], fontsize=8)


def _colors(scale: Scale) -> np.ndarray:
    return to_rgba_array([*scale.colors, MISSING])[scale.classes]


def _legends(ax: Axes, colored: Mapping[str, tuple[str, Scale | None]]) -> None:
    """One legend under the figure, with a row or two for each coloured part."""
    rows = []
    for part, (name, scale) in colored.items():
        assert scale is not None
        look: dict[str, Any] = (
            {"marker": "o", "linestyle": ""} if part == "places" else {"linewidth": 2.5}
        )
        entries = [*zip(scale.labels, scale.colors, strict=True)]
        entries += [("no value", MISSING)] * bool((scale.classes < 0).any())
        marks = [
            Line2D([], [], color=color, label=style.short(text), **look) for text, color in entries
        ]
        for start in range(0, len(marks), 7):
            heading = style.short(f"{name.replace('_', ' ')}:", 20) * (start == 0)
            row = [Line2D([], [], linestyle="", label=heading), *marks[start : start + 7]]
            rows.append(row + [Line2D([], [], linestyle="", label="")] * (8 - len(row)))
    if rows:
        handles = [mark for column in zip(*rows, strict=True) for mark in column]
        spacing = {"handlelength": 1, "handletextpad": 0.4, "columnspacing": 0.9, "fontsize": 8}
        ax.figure.legend(
            handles=handles, loc="outside lower center", ncols=8, frameon=False, **spacing
        )
