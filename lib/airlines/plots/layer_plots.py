"""A multiplex layer by layer: the paper's Figs 1 and 2, 7 to 11, and 16 to 21."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lib import style
from lib.airlines.distributions import ShiftedExponential, fitted_counts
from lib.airlines.measurements import LAYER_COLUMNS
from lib.airlines.multiplex import Multiplex
from lib.airlines.plots import charts
from lib.airlines.plots.drawing import NEW, layer_sketch
from lib.airlines.topology import Profile, Profiles, at_least, overlap
from lib.core.words import FLIGHTS, Words
from lib.drawing.routes import HUB
from lib.inference.plots import log_axes

_FITTED: dict[str, Any] = {"color": "#117733", "linestyle": "--", "label": "Fitted"}


def overview(real: Profile, *, words: Words = FLIGHTS) -> Figure:
    """Fig. 1 but for its overlaps: the layers' sizes and degrees, and four of their statistics."""
    statistics = ["density", "transitivity", "path_length", "clustering"]
    titles = ["Sizes", "", "Degrees within each layer", "", *(LAYER_COLUMNS[s] for s in statistics)]
    figure, axes = style.panels(titles, columns=4, height=2.1)
    grid = axes[0].get_gridspec()
    assert grid is not None
    grid.set_height_ratios([3, 0.7])
    for left in (0, 2):
        axes[left + 1].remove()
        axes[left].set_subplotspec(grid[0, left : left + 2])
    order = np.argsort(real.layers["airports"].to_numpy(), kind="stable")
    for column, mark, color in (("routes", "s", NEW), ("airports", "o", "black")):
        sizes = real.layers[column].to_numpy()[order]
        axes[0].plot(sizes, mark, color=color, markersize=4, label=words.headings()[column])
    axes[0].legend()
    degrees = _local_degrees(real.air)
    charts.boxes(axes[2], [degrees[k] for k in order], "real")
    for ax, label in ((axes[0], "Number"), (axes[2], "Degree")):
        ax.set_ylabel(label)
        log_axes(ax, "y")
        charts.name_layers(ax, real.layers.index[order], f"number of {words.place.many}")
    for ax, column in zip(axes[4:], statistics, strict=True):
        charts.boxes(ax, [real.layers[column]], "real", across=True)
        ax.yaxis.set_visible(False)
        ax.spines["left"].set_visible(False)
    return figure


def fitted(real: Profile, *, words: Words = FLIGHTS) -> Figure:
    """Fig. 2: the three fitted exponentials, and the hubs' degrees among themselves."""
    titles = list(words.per_layer().values())
    titles.insert(2, "Degree among hubs")
    figure, axes = style.panels(titles, columns=2, height=2.5, ylabel="Share with at most x")
    counts = fitted_counts(real.air)
    for ax, name in ((axes[0], "airports"), (axes[1], "routes"), (axes[3], "layers")):
        ax.ecdf(counts[name], color="black", label="Non-hubs" if name == "layers" else "Real")
        x = np.linspace(counts[name].min(), counts[name].max(), 200)
        ax.plot(x, ShiftedExponential.fit(counts[name]).cdf(x), **_FITTED)
        ax.set_xlabel("x")
    axes[2].set_xlabel(f"x ({words.link.many} to other hubs)")
    if len(real.hubs):
        axes[2].ecdf(real.hubs["degree"], color=HUB, label="Hubs")
        axes[2].plot([0, real.hubs["degree"].max()], [0, 1], **{**_FITTED, "label": "Uniform"})
        axes[3].ecdf(real.airports.loc[real.hubs.index, "layers"], color=HUB, label="Hubs")
        axes[2].legend(loc="lower right")
    else:
        axes[2].text(0.5, 0.5, "No hubs", ha="center", transform=axes[2].transAxes)
    for ax in axes:
        charts.whole_numbers(ax)
    for ax in (axes[0], axes[1], axes[3]):
        ax.legend(loc="lower right")
    return figure


def s_metrics(profiles: Profiles) -> Figure:
    """Figs 7 and 16, left: the s-metric of every layer of every replica."""
    figure, (ax,) = style.panels(1, height=1.9, xlabel="s-metric of a layer")
    charts.model_boxes(ax, profiles, lambda one: one.layers["s_metric"])
    return figure


def examples(profiles: Profiles, *, matched: bool = False) -> Figure:
    """Figs 7 and 16, right: the layers of least and greatest s-metric in each first replica.

    If ``matched``, as in Fig. 7, they are the layers closest to the real network's two.
    """
    figure, axes = style.panels(2 * len(profiles), columns=len(profiles), height=2.2)
    for column, (name, (first, *_)) in enumerate(profiles.items()):
        values = first.layers["s_metric"]
        aims = profiles["real"][0].layers["s_metric"] if matched else values
        for ax, aim in zip(axes[column :: len(profiles)], (aims.min(), aims.max()), strict=True):
            layer = (values - aim).abs().idxmin()
            layer_sketch(first.air, layer, ax, model=name)
            ax.set_title(f"{style.plain(style.label(name))}, s = {values[layer]:.2f}")
    return figure


def degrees(profiles: Profiles) -> Figure:
    """Figs 8 and 17: the degrees within each layer of each first replica."""
    figure = _per_layer(profiles, _local_degrees, "Degree within the layer", "median degree")
    for ax in figure.axes:
        log_axes(ax, "y")
    return figure


def overlaps(profiles: Profiles, *, words: Words = FLIGHTS) -> Figure:
    """Figs 1, 11 and 20: each layer's overlaps with the others, in each first replica."""

    def shares(air: Multiplex) -> list[np.ndarray]:
        return [row[~np.isnan(row)] for row in overlap(air).to_numpy()]

    figure = _per_layer(
        profiles, shares, f"Share of {words.place.many} in common", "median overlap"
    )
    figure.axes[0].set_ylim(-0.03, 1.03)
    return figure


def sizes(profiles: Profiles, *, words: Words = FLIGHTS) -> Figure:
    """Figs 9 and 18: the numbers of airports and of routes in a layer."""
    figure, axes = style.panels(2, height=3, sharey=True, ylabel="Share of layers with x or more")
    for ax, column in zip(axes, ("airports", "routes"), strict=True):
        found = np.concatenate([one.layers[column] for group in profiles.values() for one in group])
        low = min(np.quantile(found, 0.01), profiles["real"][0].layers[column].min())
        x = np.geomspace(0.9 * low, 1.1 * found.max(), 250)
        charts.model_curves(ax, profiles, x, partial(_layers_reaching, column, x))
        ax.set(title=words.per_layer()[column], xlabel="x")
        log_axes(ax, "x")
    style.legend(figure)
    return figure


def memberships(profiles: Profiles, *, words: Words = FLIGHTS) -> Figure:
    """Figs 10 and 19: how many layers serve a hub, and how many serve any other airport."""
    label = f"{words.place.heading} in k layers or more"
    figure, axes = style.panels(["Hubs", "Non-hubs"], height=3, xlabel="k (layers)", ylabel=label)
    top = max(one.airports["layers"].max() for group in profiles.values() for one in group)
    k = np.arange(1, top + 2)
    for ax, hubs in zip(axes, (True, False), strict=True):
        charts.model_curves(ax, profiles, k, partial(_airports_reaching, hubs, k))
        charts.whole_numbers(ax)
    style.legend(figure)
    return figure


def replication(layers: pd.DataFrame, replicas: pd.DataFrame) -> Figure:
    """Fig. 21: real ``layers`` beside the ``replicas`` made by ``topology.replicated_layers``."""
    columns = ["path_length", "transitivity", "s_metric", "hubs"]
    figure, axes = style.panels(
        [LAYER_COLUMNS[c] for c in columns], columns=2, height=2.7, sharex=True
    )
    layers = layers.sort_values("s_metric")
    for ax, column in zip(axes, columns, strict=True):
        charts.boxes(ax, [replicas.loc[name, column] for name in layers.index], "angel")
        ax.plot(layers[column].to_numpy(), "o-", color="black", lw=1, ms=3, zorder=4, label="Real")
    axes[3].yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes[0].fill_between([], [], color=style.color("angel"), label="ANGEL's replicas")
    axes[1].plot(layers["density"].to_numpy(), ":", color="#666666", label="Density of both")
    for ax in axes[2:]:
        charts.name_layers(ax, layers.index, "real s-metric")
    style.legend(figure)
    return figure


def _per_layer(
    profiles: Profiles, values: Callable[[Multiplex], list[np.ndarray]], label: str, order: str
) -> Figure:
    """A panel per model with a box per layer, sorted by median and then by mean."""
    titles = [style.label(name) if len(profiles) > 1 else "" for name in profiles]
    figure, axes = style.panels(titles, columns=2, height=2.6, sharey=True, ylabel=label)
    for ax, (name, (first, *_)) in zip(axes, profiles.items(), strict=True):
        groups = values(first.air)
        ranks = np.lexsort(np.transpose([(group.mean(), np.median(group)) for group in groups]))
        charts.boxes(ax, [groups[k] for k in ranks], name)
        charts.name_layers(ax, first.layers.index[ranks] if name == "real" else [], order)
    return figure


def _local_degrees(air: Multiplex) -> list[np.ndarray]:
    copies = air.copies()
    return np.split(copies.degree, np.cumsum(np.bincount(copies.layer))[:-1])


def _layers_reaching(column: str, x: np.ndarray, one: Profile) -> np.ndarray:
    return at_least(one.layers[column], x)


def _airports_reaching(hubs: bool, k: np.ndarray, one: Profile) -> np.ndarray:
    layers = one.airports["layers"].to_numpy()[(one.airports["hub_layers"].to_numpy() > 0) == hubs]
    return len(layers) * at_least(layers, k)
