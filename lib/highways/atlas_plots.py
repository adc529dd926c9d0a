"""Figures that set many countries side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib import style
from lib.highways.datasets import catalog
from lib.highways.network import HighwayNetwork
from lib.inference.plots import log_axes


def by_country(
    panels: Mapping[str, pd.DataFrame],
    *,
    looks: Mapping[str, Mapping[str, Any]] | None = None,
) -> list[Axes]:
    """A row per country and a dot per model, in one panel for each table.

    The keys label the axes. The tables have models as columns, and the same rows: countries of the
    atlas by name, or any other labels.
    ``looks`` gives the line properties for a column that is not named after a model.
    """
    names = next(iter(panels.values())).index
    figure, axes = style.panels(len(panels), height=1.4 + 0.17 * len(names), sharey=True)
    rows = np.arange(len(names))
    for ax, (label, values) in zip(axes, panels.items(), strict=True):
        for model, column in values.loc[names].items():
            look: dict[str, Any] = {
                "color": style.color(str(model)),
                "marker": style.marker(str(model)),
            }
            look |= (looks or {}).get(str(model), {})
            ax.plot(column, rows, linestyle="", label=style.label(str(model)), **look)
        ax.set_xlabel(label)
        ax.grid(axis="y", color="#E8E8E8")
        log_axes(ax, "x")
    axes[0].set_yticks(rows, [catalog()["title"].get(name, name) for name in names])
    axes[0].set_ylim(len(names) - 0.4, -0.6)
    style.legend(figure)
    return axes


def strips(
    values: pd.DataFrame, model: str, label: str, ax: Axes | None = None, *, mark: float = 0.0
) -> Axes:
    """A strip for each column with a dot for each country, and a line at ``mark``."""
    ax = ax or style.panels(1, height=3.8)[1][0]
    offsets = np.linspace(-0.22, 0.22, len(values))
    dot = "o" if model == "real" else style.marker(model)
    for row, name in enumerate(values):
        ax.plot(values[name], row + offsets, dot, color=style.color(model), alpha=0.5, ms=3.5)
    ax.axvline(mark, color="black", linewidth=0.8)
    ax.set_yticks(range(values.shape[1]), values.columns)
    ax.set(xlabel=label, ylim=(values.shape[1] - 0.5, -0.5))
    return ax


def gallery(networks: Mapping[str, HighwayNetwork], *, columns: int = 3) -> Figure:
    """A map of each network under its title, with the largest city named."""
    figure, axes = style.panels(networks, columns=columns, height=style.WIDTH / max(columns, 2))
    for ax, network in zip(axes, networks.values(), strict=True):
        network.plot(ax, labels=1).set_anchor("N")
    return figure
