"""The parts that the topological figures are made of: box plots, and curves with their spread."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from lib import style
from lib.airlines.topology import Profile, Profiles


def boxes(
    ax: Axes, groups: Iterable[ArrayLike], models: str | Sequence[str], *, across: bool = False
) -> None:
    """Box plots at 0, 1, 2, ..., light enough to draw hundreds. Undefined values are skipped.

    A box spans the quartiles, with a line at the median. Whiskers reach at most 1.5 times its
    length beyond it, and values further out are dots.
    """

    def turned(points: list[tuple[Any, Any]]) -> np.ndarray:
        return np.reshape(points, (-1, 2))[:, :: -1 if across else 1]

    bodies, whiskers, medians, dots, colors, dot_colors = [], [], [], [], [], []
    place = 0
    for place, group in enumerate(groups):
        values = np.asarray(group, dtype=float)
        if np.isnan(values).all():
            continue
        (box,) = boxplot_stats(values[~np.isnan(values)])
        left, right, low, high = place - 0.33, place + 0.33, box["q1"], box["q3"]
        model = models if isinstance(models, str) else models[place]
        colors.append("#999999" if model == "real" else style.color(model))
        bodies.append(turned([(left, low), (right, low), (right, high), (left, high)]))
        whiskers.append(turned([(place, box["whislo"]), (place, box["whishi"])]))
        medians.append(turned([(left, box["med"]), (right, box["med"])]))
        outliers = np.unique(box["fliers"])
        dots += [(place, value) for value in outliers]
        dot_colors += [colors[-1]] * len(outliers)
    ax.add_collection(LineCollection(whiskers, colors=colors, linewidths=1))
    ax.add_collection(PolyCollection(bodies, facecolors=colors, linewidths=0, zorder=2))
    ax.add_collection(LineCollection(medians, colors="#222222", linewidths=1, zorder=3))
    x, y = turned(dots).T
    ax.scatter(x, y, s=5, c=dot_colors or "none", linewidths=0)
    ax.autoscale_view()
    ax.set(**{"ylim": (place + 0.6, -0.6)} if across else {"xlim": (-0.6, place + 0.6)})


def model_boxes(ax: Axes, profiles: Profiles, pick: Callable[[Profile], Any]) -> None:
    """A box for each model, pooled over its replicas; a single real value is a dashed line."""
    pooled = {name: np.hstack([pick(one) for one in group]) for name, group in profiles.items()}
    if np.ndim(pick(profiles["real"][0])) == 0:
        ax.axvline(pooled.pop("real")[0], color="black", linestyle="--", linewidth=1.3, zorder=4)
    boxes(ax, pooled.values(), list(pooled), across=True)
    ax.set_yticks(range(len(pooled)), [style.short(style.label(name)) for name in pooled])
    ax.xaxis.set_major_locator(MaxNLocator(4))


def model_curves(
    ax: Axes, profiles: Profiles, x: ArrayLike, curve: Callable[[Profile], ArrayLike]
) -> None:
    """Each model's mean curve inside the central 90% of its replicas, under the real one."""
    for name, group in profiles.items():
        look = {"zorder": 3} if name == "real" else {"marker": style.marker(name), "markevery": 0.2}
        style.band(ax, x, np.array([curve(one) for one in group]), name, **look)


def name_layers(ax: Axes, names: Sequence[object], order: str) -> None:
    """Say how the layers along the x axis are sorted, and name them if there is room."""
    inches = style.WIDTH * ax.get_position(original=True).width
    shown = names if len(names) <= 7 * inches else []
    ax.set_xticks(
        range(len(shown)), [style.short(name, 9) for name in shown], rotation=90, fontsize=8
    )
    ax.set_xlabel(f"Layers, by {order}")


def whole_numbers(ax: Axes) -> None:
    """Tick the x axis at whole numbers only."""
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
