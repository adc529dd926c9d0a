"""Replicas' values as a histogram, beside the real network's."""

import numpy as np
from matplotlib.axes import Axes

from lib import style


def against(
    values: np.ndarray, real: float, ax: Axes | None, *, model: str, x: str, title: str
) -> Axes:
    """Draw ``values`` in the colour of ``model``, and a black line at ``real``."""
    ax = ax or style.panels(1, height=2.8)[1][0]
    values = values[~np.isnan(values)]
    width = max(np.ptp(values) / np.sqrt(len(values)), np.ptp([*values, real]) / 80) or 1.0
    if (values == values.round()).all():  # a bin holds as many whole numbers as the next
        width = np.ceil(width)
    edges = values.min() + width * (np.arange(np.ptp(values) / width + 2) - 0.5)
    label = style.plain(style.label(model))
    ax.hist(values, edges.tolist(), color=style.color(model), label=label)
    ax.axvline(real, color="black", label="Real")
    ax.set(xlabel=style.plain(x.replace("_", " ")), ylabel="Replicas", title=title)
    ax.legend()
    return ax
