"""Figures of spectra: pooled histograms beside the Poisson and GOE curves."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib import style
from lib.airlines import random_matrices


class Spectrum(Protocol):
    """The arrays that are drawn, as ``airlines.Spectrum`` has them."""

    @property
    def eigenvalues(self) -> np.ndarray: ...

    @property
    def localization_lengths(self) -> np.ndarray: ...

    @property
    def extended_lengths(self) -> np.ndarray: ...

    @property
    def spacings(self) -> np.ndarray: ...

    @property
    def ratios(self) -> np.ndarray: ...

    @property
    def central(self) -> slice: ...


Ensembles = Mapping[str, Sequence[Spectrum]]
"""Spectra by the name of their model, which gives the colour; ``"real"`` is black."""

_POISSON: dict[str, Any] = {"color": "#B2182B", "linestyle": "--", "label": "Poisson"}
_GOE: dict[str, Any] = {"color": "#117733", "linestyle": "-.", "label": "GOE"}


def spectrum_panels(ensembles: Ensembles) -> Figure:
    """The five rows of Figs 26 and 27, with the models laid over each other."""
    titles = ["One spectrum", "Density of states", "Spacings", "Ratios", "Localisation lengths"]
    figure, axes = style.panels(titles, height=2.6)
    for ax, draw in zip(axes, (levels, density, spacings, ratios, lengths), strict=True):
        draw(ax, ensembles)
    axes[4].set_subplotspec(axes[4].get_gridspec()[1, 1:])  # type: ignore[index]
    style.legend(figure, columns=6)
    return figure


def levels(ax: Axes, ensembles: Ensembles) -> None:
    """Draw the eigenvalues of each model's first spectrum, in order."""
    for model, (first, *_) in ensembles.items():
        place = np.linspace(0, 1, len(first.eigenvalues))
        above = 2 + (model == "real")
        ax.plot(place, first.eigenvalues, color=style.color(model), linewidth=1.1, zorder=above)
    ax.set(xlabel="Place in the spectrum", ylabel="Eigenvalue $λ$")


def density(ax: Axes, ensembles: Ensembles) -> None:
    """Draw the density of states, and the Gaussian that the diagonal alone would give."""
    reach = max(np.quantile(abs(group[0].eigenvalues), 0.98) for group in ensembles.values())
    _histograms(ax, ensembles, lambda one: one.eigenvalues, np.linspace(-reach, reach, 26))
    x = np.linspace(-reach, reach, 200)
    ax.plot(x, np.exp(-(x**2) / 4) / np.sqrt(4 * np.pi), linewidth=1.2, **_POISSON)
    ax.set(xlabel="Eigenvalue $λ$", ylabel="Density")


def spacings(ax: Axes, ensembles: Ensembles) -> None:
    """Draw P(s) between its two limits."""
    _histograms(ax, ensembles, lambda one: one.spacings, np.linspace(0, 4, 17))
    s = np.linspace(0, 4, 200)
    ax.plot(s, random_matrices.poisson_spacings(s), linewidth=1.2, **_POISSON)
    ax.plot(s, random_matrices.goe_spacings(s), linewidth=1.2, **_GOE)
    ax.set(xlabel="Spacing $s$", ylabel="$P(s)$", ylim=(0, max(1.1, ax.get_ylim()[1])))


def ratios(ax: Axes, ensembles: Ensembles) -> None:
    """Draw P(r) between its two limits."""
    _histograms(ax, ensembles, lambda one: one.ratios, np.linspace(0, 1, 11))
    r = np.linspace(0, 1, 200)
    ax.plot(r, random_matrices.poisson_ratios(r), linewidth=1.2, **_POISSON)
    ax.plot(r, random_matrices.goe_ratios(r), linewidth=1.2, **_GOE)
    ax.set(xlabel="Ratio $r$", ylabel="$P(r)$", ylim=(0, max(2.2, ax.get_ylim()[1])))


def lengths(ax: Axes, ensembles: Ensembles) -> None:
    """Draw P(localisation length) on a log scale, with a dotted line at each model's mean."""
    longest = max(one.localization_lengths.max() for group in ensembles.values() for one in group)
    edges = np.linspace(0, 1.01 * longest, 31)
    _histograms(ax, ensembles, lambda one: one.localization_lengths[one.central], edges)
    for model, group in ensembles.items():
        extended = np.concatenate([one.extended_lengths for one in group])
        if len(extended):
            ax.axvline(extended.mean(), color=style.color(model), linestyle=":", linewidth=1.2)
    ax.set(xlabel="Localisation length $ℓ$ (rows)", ylabel="$P(ℓ)$", yscale="log")


def _histograms(
    ax: Axes, ensembles: Ensembles, pick: Callable[[Spectrum], np.ndarray], edges: np.ndarray
) -> None:
    """Densities that count the values beyond the last edge too, so as to match the curves."""
    for model, group in ensembles.items():
        values = np.concatenate([pick(one) for one in group])
        heights = np.histogram(values, edges)[0] / max(len(values), 1) / np.diff(edges)
        color, label = style.color(model), style.plain(style.label(model))
        ax.stairs(heights, edges, color=color, label=label, lw=1.3, zorder=2 + (model == "real"))
