"""Figures of fits and verdicts, for either family."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.ticker import LogLocator, NullFormatter, ScalarFormatter

from lib import style
from lib.core.labels import headings
from lib.inference.fitting import Fit
from lib.inference.goodness import BLAME, AbsoluteTest
from lib.inference.verdict import Verdict


def landscape(fit: Fit, ax: Axes, along: str = "decay") -> None:
    """The best score that the search found at each value of one parameter; a ring on the winner."""
    scores = _trials(fit).groupby(along)["score"].min()
    look = {"color": style.color(fit.name), "marker": style.marker(fit.name)}
    ax.plot(scores.index, scores, markersize=3.5, label=style.label(fit.name), **look)  # type: ignore[arg-type]
    ax.plot(
        scores.idxmin(), scores.min(), "o", markersize=11, fillstyle="none", color=look["color"]
    )
    ax.set_ymargin(0.1)
    log_axes(ax)


def search_map(fit: Fit, ax: Axes, x: str, y: str) -> None:
    """Every point that a search of two parameters tried, coloured by its score."""
    trials = _trials(fit)
    sizes = 90 / 1.8 ** trials["round"]
    dots = ax.scatter(trials[x], trials[y], sizes, trials["score"], norm=LogNorm(), linewidths=0)
    ax.plot(fit.parameters[x], fit.parameters[y], "o", markersize=13, fillstyle="none", color="k")
    bar = ax.figure.colorbar(dots, ax=ax, label="Distance from the real network")
    bar.ax.yaxis.set(
        major_locator=LogLocator(subs=(1, 2, 5)),
        major_formatter="{x:g}",
        minor_formatter=NullFormatter(),
    )
    ax.set(xlabel=x, ylabel=y)
    log_axes(ax)


def log_axes(ax: Axes, which: str = "xy") -> None:
    """Put axes on a log scale, labelled in plain numbers."""
    for name in which:
        ax.set(**{f"{name}scale": "log"})
        axis = getattr(ax, f"{name}axis")
        low, high = axis.get_view_interval()
        subs = (1, 2, 5) if high < 40 * low else (1, 3) if high < 400 * low else (1,)
        axis.set_major_locator(LogLocator(subs=subs))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())


def decision_regions(verdict: Verdict, ax: Axes) -> None:
    """Three models' replicas and the real network in the plane of the canonical variables.

    Each part of the plane is tinted by the model that is most likely there.
    """
    classifier = verdict.classifier
    if classifier is None or len(classifier.models) != 3:
        raise ValueError("Decision regions lie in a plane only when three random models compete.")
    real = classifier.project(verdict.real)
    everything = np.vstack([real, *classifier.clouds.values()])
    margin = 0.12 * np.ptp(everything, axis=0)
    low, high = everything.min(axis=0) - margin, everything.max(axis=0) + margin
    x, y = np.linspace(low, high, 400).T
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    winner = classifier.log_likelihood(grid).to_numpy().argmax(axis=1).reshape(len(y), len(x))
    tints = ListedColormap([style.color(name) for name in classifier.models])
    ax.pcolormesh(x, y, winner, cmap=tints, vmin=0, vmax=2, alpha=0.14, rasterized=True)
    for name, cloud in classifier.clouds.items():
        ax.scatter(
            cloud[:, 0],
            cloud[:, 1],
            s=9,
            alpha=0.7,
            linewidths=0,
            color=style.color(name),
            marker=style.marker(name),
            label=style.plain(style.label(name)),
        )
    x, y = real.T
    ax.scatter(x, y, s=170, marker="*", color="black", edgecolors="white", label="Real")


def gaps(verdict: Verdict, ax: Axes, labels: Mapping[str, str] | None = None) -> None:
    """How many standard deviations each real measurement lies from each model's replicas."""
    z = pd.DataFrame({name: test.measurements["z"] for name, test in verdict.tests.items()})
    edge = 1.15 * max(2 * BLAME, z.abs().replace(np.inf, np.nan).max(axis=None))
    ax.axvspan(-BLAME, BLAME, color="#E8E8E8", linewidth=0)
    for shift, name in zip(np.linspace(-0.2, 0.2, z.shape[1]), z, strict=True):
        ax.plot(
            z[name].clip(-edge, edge), np.arange(len(z)) + shift, style.marker(name),
            color=style.color(name), label=style.plain(style.label(name)), clip_on=False,
        )  # fmt: skip
    words = labels or headings(z.index)
    ax.set_yticks(range(len(z)), [words.get(name, name) for name in z.index])
    ax.set_ylim(len(z) - 0.5, -0.5)
    ax.set_xscale("symlog", linthresh=BLAME, linscale=0.45)
    ticks = [tick for tick in (-100, -10, -3, 0, 3, 10, 100) if abs(tick) <= edge]
    ax.set_xticks(ticks)
    ax.xaxis.set_major_formatter(ScalarFormatter())
    ax.set_xlim(-edge, edge)
    ax.grid(axis="y", color="#F0F0F0")


def distances(test: AbsoluteTest, ax: Axes, model: str) -> None:
    """The distances of a model's own replicas, and a black line at the real network's."""
    everyone = np.append(test.distance, test.own_distances)
    edge = 1.08 * everyone[np.isfinite(everyone)].max(initial=1)  # an infinite one is drawn here
    real, *own = np.minimum(everyone, edge)
    ax.hist(own, np.linspace(0, edge, 50).tolist(), color=style.color(model))
    ax.axvline(real, color="black", label="The network under test")


def confusion(shares: pd.DataFrame, ax: Axes) -> None:
    """A table of shares as a shaded grid, with models' names on both sides."""
    ax.imshow(shares, cmap="Greys", vmin=0, vmax=1.25, aspect="auto")
    for (row, column), share in np.ndenumerate(shares.to_numpy()):
        color = "white" if share > 0.6 else "black"
        ax.text(column, row, f"{share:.0%}", ha="center", va="center", color=color)
    ax.set_xticks(range(shares.shape[1]), [style.label(name) for name in shares.columns])
    ax.set_yticks(range(len(shares)), [style.label(name) for name in shares.index])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _trials(fit: Fit) -> pd.DataFrame:
    if fit.trials is None:
        raise ValueError(f"{fit.name} was set up without a search, so there is nothing to draw.")
    return fit.trials[np.isfinite(fit.trials["score"])]
