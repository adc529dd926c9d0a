"""The multiplex as a whole, beside the models' replicas: the paper's Figs 3 to 6 and 12 to 15."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lib import style
from lib.airlines.measurements import MEASUREMENTS
from lib.airlines.plots import charts
from lib.airlines.topology import PowerLaw, Profile, Profiles, at_least, cosine_similarity
from lib.core.words import FLIGHTS, Words
from lib.inference.plots import log_axes

_HUB_FIGURES = {
    "hubs": "Hubs",
    "roles": "Hubs, counted per layer",
    "shared": "Share that are hubs twice",
    "density": "Density, with repeats",
    "simple_density": "Density, without repeats",
    "transitivity": "Transitivity",
}


def degrees(profiles: Profiles, law: PowerLaw | None = None, *, words: Words = FLIGHTS) -> Figure:
    """Figs 3 and 12: the histogram of total degrees, and their tail with a fitted power law."""
    figure, (bars, tail) = style.panels(["Histogram", "Tail"], height=3.3, xlabel="Total degree k")
    top = max(one.airports["degree"].max() for group in profiles.values() for one in group)
    edges = 2 ** np.arange(np.log2(top) + 1.001).astype(int)
    middles = np.sqrt(edges[:-1] * (edges[1:] - 1))
    charts.model_curves(
        bars, profiles, middles, lambda one: -np.diff(at_least(one.airports["degree"], edges))
    )
    k = np.unique(np.geomspace(1, top, 120).round())
    charts.model_curves(tail, profiles, k, lambda one: at_least(one.airports["degree"], k))
    if law is not None:
        k = k[k >= law.least]
        label = f"Power law, exponent {law.exponent:.2f}"
        tail.plot(k, law.at_least(k), ":", color="black", linewidth=1.3, label=label)
    bars.set(ylabel=f"Share of {words.place.many}, in doubling bins", ylim=(0, None))
    tail.set(ylabel="Share with k or more", ylim=(0.6 / len(profiles["real"][0].airports), 1.2))
    log_axes(bars, "x")
    log_axes(tail)
    style.legend(figure)
    return figure


def cosine(profiles: Profiles) -> Figure:
    """Figs 4 and 13: cosine similarity in the real network and in each model's first replica."""
    figure, axes = style.panels(map(style.label, profiles), columns=4, height=2.3)
    for ax, (first, *_) in zip(axes, profiles.values(), strict=True):
        similar = cosine_similarity(first.air).to_numpy(copy=True)
        similar[np.triu_indices(len(similar))] = np.nan
        image = ax.imshow(similar, cmap="magma_r", vmin=0, vmax=1, interpolation_stage="data")
        ax.set(xticks=[], yticks=[], xlabel="More neighbours →")
    axes[0].set_ylabel("← More neighbours")
    figure.colorbar(image, ax=axes, label="Cosine similarity", shrink=0.7, pad=0.02)
    return figure


def hub_subnetwork(profiles: Profiles) -> Figure:
    """Figs 5 and 14, left and middle: how many hubs there are, and how closely they are linked."""
    figure, axes = style.panels(_HUB_FIGURES.values(), height=1.65, sharey=True)
    for ax, name in zip(axes, _HUB_FIGURES, strict=True):
        charts.model_boxes(ax, profiles, partial(_hub_figure, name))
    return figure


def hub_degrees(profiles: Profiles) -> Figure:
    """Figs 5 and 14, right: degrees within the hub subnetwork, with and without repeated routes."""
    titles = {"degree": "With repeats", "neighbors": "Without repeats"}
    figure, axes = style.panels(
        titles.values(), height=3, xlabel="Degree k among hubs", ylabel="Hubs with k or more"
    )
    for ax, column in zip(axes, titles, strict=True):
        found = [one.hubs[column].to_numpy() for group in profiles.values() for one in group]
        k = np.arange(np.concatenate(found).max(initial=0) + 2)
        charts.model_curves(ax, profiles, k, partial(_hubs_reaching, column, k))
        charts.whole_numbers(ax)
    style.legend(figure)
    return figure


def mixing(profiles: Profiles, *, words: Words = FLIGHTS) -> Figure:
    """Figs 6 and 15: the s-metric, assortativity, and how many layers fly the same pair."""
    titles = ["s-metric", "Assortativity", f"Repeated {words.link.many}"]
    figure, (s_metric, assortativity, repeats) = style.panels(titles, height=2.9)
    charts.model_boxes(s_metric, profiles, lambda one: one.statistics["s_metric"])
    charts.model_boxes(assortativity, profiles, lambda one: one.statistics["assortativity"])
    assortativity.set_yticklabels([])
    flown = {one: one.air.pairs()[1] for group in profiles.values() for one in group}
    top = max(counts.max() for counts in flown.values())
    times = np.arange(1, top + 1)
    charts.model_curves(
        repeats, profiles, times, lambda one: np.bincount(flown[one], None, top + 1)[1:]
    )
    repeats.set(
        xlabel="Layers that link the pair", ylabel=f"Pairs of {words.place.many}", ylim=(0.1, None)
    )
    repeats.set_ylim(top=2 * max(map(len, flown.values())))
    log_axes(repeats, "y")
    charts.whole_numbers(repeats)
    style.legend(figure)
    return figure


def gaps(
    real: pd.Series,
    ensembles: Mapping[str, pd.DataFrame],
    divisors: pd.Series,
    *,
    words: Words = FLIGHTS,
) -> Figure:
    """How far each model's replicas lie from each real statistic, in units of ``divisors``."""
    real = real.dropna()
    figure, (ax,) = style.panels(1, height=5.6)
    rows = np.arange(len(real))
    for turn, (name, ensemble) in enumerate(ensembles.items()):
        gap = 100 * (ensemble[real.index] - real) / divisors[real.index]
        y = rows + 0.6 * ((turn + 0.5) / len(ensembles) - 0.5)
        ax.hlines(y, gap.quantile(0.05), gap.quantile(0.95), color=style.color(name), linewidth=1.2)
        label = style.plain(style.label(name))
        ax.plot(gap.mean(), y, style.marker(name), color=style.color(name), label=label)
    for row in rows[::2]:
        ax.axhspan(row - 0.5, row + 0.5, color="#F3F3F3", zorder=0, linewidth=0)
    ax.axvline(0, color="black", linewidth=1)
    headings = MEASUREMENTS | words.headings()
    ax.set_yticks(rows, [headings.get(name, name) for name in real.index])
    ax.set(ylim=(len(real) - 0.5, -0.5), xlabel="Replicas less real value (% of the real value)")
    if ax.get_xlim()[1] > 300:
        ax.set_xscale("symlog", linthresh=100, linscale=2)
        low, high = ax.get_xlim()
        ticks = [t for t in (-1000, -300, -100, -50, 0, 50, 100, 300, 1000, 3000) if low < t < high]
        ax.set_xticks(ticks)
        ax.xaxis.set_major_formatter("{x:g}")
    style.legend(figure)
    return figure


def _hub_figure(name: str, one: Profile) -> float:
    return one.hub_figures[name]


def _hubs_reaching(column: str, k: np.ndarray, one: Profile) -> np.ndarray:
    return len(one.hubs) * at_least(one.hubs[column], k)
