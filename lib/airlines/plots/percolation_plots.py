"""Figures of percolation: a network coming apart on a map, and the paper's grid of curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib import style
from lib.airlines.multiplex import Multiplex
from lib.airlines.percolation import CURVES, STRATEGIES
from lib.core import graphs
from lib.core.words import FLIGHTS, Words
from lib.maps import Map

JOINED, CUT_OFF, CLOSED = "#222222", "#D55E00", "#0072B2"


def attack_map(air: Multiplex, closed: Sequence[str], ax: Axes | None = None) -> Axes:
    """Map the routes left when some airports close, and mark who is cut off from the rest."""
    if not air.located:
        raise ValueError("A map needs positions: give the airports lon and lat, in degrees.")
    places, (pairs, _) = air.airports, air.pairs()
    if unknown := set(closed) - set(places.index):
        raise ValueError(f"There is no airport {min(unknown)!r}. See air.airports.")
    lon, lat = places["lon"].to_numpy(), places["lat"].to_numpy()
    shut, served = places.index.isin(closed), air.degrees > 0
    pairs = pairs[~shut[pairs].any(axis=1)]
    component = graphs.components(*graphs.adjacency(air.n_airports, pairs))
    running = served & ~shut
    joined = running & (component == np.bincount(component, running).argmax())

    view = Map(ax, lon[served], lat[served], pad=0.03, weights=air.degrees[served])
    opacity = float(np.clip(8 / np.sqrt(len(pairs) + 1), 0.08, 0.7))
    view.links(lon, lat, pairs, color=JOINED, linewidth=0.45, alpha=opacity)
    for which, look in (
        (joined, {"label": "In the largest component", "color": JOINED, "s": 8}),
        (running & ~joined, {"label": "Cut off", "color": CUT_OFF, "s": 17, "marker": "^"}),
        (shut, {"label": "Closed", "color": CLOSED, "s": 24, "marker": "x", "linewidths": 1.3}),
    ):
        view.points(lon[which], lat[which], **look)
    return view.ax


def curve_grid(
    runs: Mapping[str, Sequence[pd.DataFrame]],
    kind: str,
    colors: Sequence[str] | None = None,
    *,
    words: Words = FLIGHTS,
) -> Figure:
    """The layout of Figs 22 to 25: a row for each ``"site"`` or ``"bond"`` strategy.

    ``runs`` maps each model's name to its results from ``resilience``. A line is their mean and a
    band their central 90%, in the model's own colour unless ``colors`` gives others.
    """
    if kind not in ("site", "bond"):
        raise ValueError(f"kind must be 'site' or 'bond', not {kind!r}.")
    cells = [(name, curve) for name in STRATEGIES if name.startswith(kind) for curve in CURVES]
    titles = [*map(style.heading, CURVES), *[""] * (len(cells) - len(CURVES))]
    removed = (
        f"{words.place.heading} closed" if kind == "site" else f"{words.link.heading} cancelled"
    )
    figure, axes = style.panels(titles, columns=4, height=1.65, sharex=True, sharey=True)
    for place, (model, group) in enumerate(runs.items()):
        color = colors[place] if colors else style.color(model)
        look = {"color": color, "linewidth": 1.2, "linestyle": ("-", ":", "--", "-.")[place % 4]}
        values, columns = 100 * np.array(group), group[0].columns
        for ax, cell in zip(axes, cells, strict=True):
            style.band(ax, 100 * group[0].index, values[..., columns.get_loc(cell)], model, **look)
    for ax, (strategy, _) in zip(axes[::4], cells[::4], strict=True):
        ax.set_ylabel(style.heading(strategy).partition(": ")[2].capitalize(), fontsize=9)
    for ax in axes[-4:]:
        ax.set(xlabel=f"{removed} (%)", xticks=[0, 50, 100], yticks=[0, 50, 100])
    figure.supylabel(f"{words.place.heading} in the largest component (%)", fontsize=10)
    style.legend(figure)
    return figure


def excess_chart(table: pd.DataFrame, colors: Mapping[str, str]) -> Figure:
    """Draw a ``resilience_table``'s excess and margin, for the networks named in ``colors``."""
    figure, axes = style.panels(
        map(style.heading, CURVES),
        columns=4,
        height=3.9,
        sharex=True,
        sharey=True,
        xlabel="Extra area",
    )
    rows = np.arange(len(STRATEGIES))
    for ax, curve in zip(axes, CURVES, strict=True):
        ax.axvline(0, color="#999999", linewidth=0.8)
        ax.axhline(4.5, color="#DDDDDD", linewidth=0.8)
        for place, (name, color) in enumerate(colors.items()):
            found = table.loc[curve, name].loc[list(STRATEGIES)]
            y = rows + 0.3 * (place - (len(colors) - 1) / 2)
            look: dict[str, Any] = {"color": color, "fmt": "os^D"[place % 4], "markersize": 3.2}
            ax.errorbar(found["excess"], y, xerr=found["margin"], label=style.plain(name), **look)
    labels = [style.heading(name) for name in STRATEGIES]
    axes[0].set(yticks=rows, yticklabels=labels, ylim=(len(rows) - 0.5, -0.5))
    style.legend(figure)
    return figure
