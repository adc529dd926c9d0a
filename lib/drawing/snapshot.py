"""An explorer's first view as a still figure, for paper."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lib import style
from lib.drawing import routes
from lib.drawing.panes import Pane
from lib.drawing.scales import MISSING, Scale, fineness
from lib.maps import Extent, Map, footnote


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
        share, scales = 1 / len(panes), {part: each[k] for part, (_, each) in colored.items()}
        pairs, lines = _lines(pane, visible[k], scales.get("links"), share)
        size = pane.people
        if size is None:
            size = np.bincount(pane.ends[visible[k]].ravel(), minlength=len(pane.names))
        dots = _dots(
            size / (max(size.max(), 10 * np.median(size)) or 1), scales.get("places"), share
        )
        x, y = pane.xy.T
        if pane.located:
            lon, lat = framing.xy.T
            view = Map(ax, lon, lat, home=home, pad=0.04, weights=framing.weights, extent=extent)
            view.own_up(x, y, pane.words[0])
            view.links(x, y, pairs, **lines)
            view.points(x, y, **dots)
            most, inches = round(12 * share**2), 0.14 * np.median(pane.names.str.len())
            drawn = view.frames(x, y) & (size > 0) & ~pane.numbered
            named = routes.spaced_out(ax, view.project(x, y), size, drawn, most, inches)
            view.labels(x[named], y[named], pane.names[named], fontsize=8)
        else:
            ax.add_collection(LineCollection(list(pane.xy[pairs]), **lines), autolim=False)
            ax.scatter(x, y, zorder=3, **dots)
            routes.frame_points(ax, pane.xy)
            if lost := np.isnan(x).sum():
                footnote(ax, f"not shown: {lost:,} of {len(x):,} {pane.words[0]}")
    _legend(figure, {part: (name, each[0]) for part, (name, each) in colored.items()})
    return figure


def _lines(
    pane: Pane, visible: np.ndarray, scale: Scale | None, share: float
) -> tuple[np.ndarray, dict[str, Any]]:
    """The ends of the links to draw, from the lowest class to the highest, and their look."""
    rows = np.flatnonzero(visible)
    ink = to_rgba_array(style.color(pane.model)).repeat(len(rows), axis=0)
    crowd = np.full(len(rows), len(rows))  # a class is as strong as if the lower were not there
    if scale:
        rows = rows[np.argsort(scale.classes[rows], kind="stable")]
        ink = _colors(scale)[rows]
        crowd -= np.searchsorted(scale.classes[rows], scale.classes[rows]) * scale.ordered
    sparse = len(pane.ends) < 2.5 * len(pane.names)
    ink[:, 3] = 0.9 if sparse else np.clip((40 if scale else 16) * share / crowd**0.62, 0.03, 0.85)
    width = np.clip(20 * np.sqrt(share / (len(rows) + 1)), 0.45, 1.3)
    width *= 1 + 1.5 * (1 - crowd / max(len(rows), 1)) ** 4
    width *= fineness(len(pane.names)) ** (crowd / max(len(rows), 1) / (1 + sparse))
    # Links that look alike and lie on one another are drawn once, and so much the stronger.
    n, kinds = len(pane.names), scale.classes[rows] + 1 if scale else 0
    keys = (kinds * n + pane.ends[rows, 0]) * n + pane.ends[rows, 1]
    _, first, copies = np.unique(keys, return_index=True, return_counts=True)
    ink[first, 3] = 1 - (1 - ink[first, 3]) ** copies
    return pane.ends[rows[first]], {"colors": ink[first], "linewidths": width[first]}


def _dots(size: np.ndarray, scale: Scale | None, share: float) -> dict[str, Any]:
    area = (3 + 40 * np.sqrt(size)) * np.clip(22 * share / np.sqrt(len(size)), 0.3, 2)
    fine = fineness(len(size))
    ink, rim = (_colors(scale), "#333333") if scale else ("#333333", "white")
    area = (area + 9 * share * bool(scale)) * fine ** (2 if scale else 3 - 3 * size)
    return {"s": area, "color": ink, "edgecolors": rim, "linewidths": 0.25 * (fine == 1)}


def _colors(scale: Scale) -> np.ndarray:
    return to_rgba_array([*scale.colors, MISSING])[scale.classes]


def _legend(figure: Figure, colored: Mapping[str, tuple[str, Scale | None]]) -> None:
    """One legend under the figure, with a row or more for each coloured part."""
    scales = {part: scale for part, (_, scale) in colored.items() if scale}
    longest = max((len(text) for scale in scales.values() for text in scale.labels), default=1)
    across, rows = int(np.clip(95 // (min(longest, 24) + 4), 3, 8)), []
    for part, scale in scales.items():
        look: dict[str, Any] = {"marker": "o", "ls": ""} if part == "places" else {"lw": 2.5}
        entries = [*zip(scale.labels, scale.colors, strict=True)]
        entries += [("no value", MISSING)] * bool((scale.classes < 0).any())
        marks = [
            Line2D([], [], c=ink, label=style.short(text, 24), **look) for text, ink in entries
        ]
        for start in range(0, len(marks), across):
            heading = style.short(colored[part][0].replace("_", " "), 20) + ":"
            row = [
                Line2D([], [], ls="", label=heading * (start == 0)),
                *marks[start : start + across],
            ]
            rows.append(row + [Line2D([], [], ls="", label="")] * (across + 1 - len(row)))
    if rows:
        handles = [mark for column in zip(*rows, strict=True) for mark in column]
        look = {"handlelength": 1, "handletextpad": 0.4, "columnspacing": 0.9, "fontsize": 8}
        figure.legend(
            handles=handles, loc="outside lower center", ncols=across + 1, frameon=False, **look
        )
