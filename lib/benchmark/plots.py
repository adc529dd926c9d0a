"""Figures of the benchmark's results."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lib import style
from lib.benchmark.scoring import label
from lib.inference.plots import log_axes


def ratio_chart(summaries: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each title, with a row for each model and way: its ratio and 95% interval.

    Each table is part of a ``summary``, indexed by model and way. The first gives the rows. A grey
    tick marks a model's floor, and a hollow mark a model that was not fitted.
    """
    entries = next(iter(summaries.values())).index
    figure, axes = style.panels(
        summaries, columns=4, height=1.1 + 0.24 * len(entries), sharex=True, sharey=True
    )
    for ax, table in zip(axes, summaries.values(), strict=True):
        ax.axvline(1, color="black", linewidth=0.8)
        ax.grid(axis="y", color="#EEEEEE")
        for y, ((model, way), row) in enumerate(table.reindex(entries).iterrows()):
            color = style.color(model)
            ax.plot(row[["low", "high"]], [y, y], color=color, linewidth=1.4)
            face = "white" if way == "unfitted" else color
            ax.plot(row["ratio"], y, style.marker(model), color=color, mfc=face, markersize=6)
            ax.plot(row["floor_ratio"] or np.nan, y, "|", color="#888888", markersize=9)
    axes[0].set_yticks(range(len(entries)), [style.plain(label(*entry)) for entry in entries])
    axes[0].set_ylim(len(entries) - 0.5, -0.5)
    for ax in axes:
        log_axes(ax, "x")
    figure.supxlabel("Error over the best published model's", fontsize=10)
    return figure
