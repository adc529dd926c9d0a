"""The look of every figure: one colour and marker per model, and a grid of panels."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import ScalarFormatter
from numpy.typing import ArrayLike

from lib.core import labels

WIDTH = 7.5
"""Every figure's width in inches, so that lettering has one size throughout."""

# Colour (from Okabe and Ito's and Paul Tol's colour-blind-safe sets) and marker.
_MODELS = {
    "real": ("#000000", "*"),
    "waxman": ("#D55E00", "o"),
    "gsf": ("#0072B2", "^"),
    "gpn": ("#009E73", "s"),
    "mst": ("#777777", "v"),
    "rng": ("#999933", "<"),
    "gabriel": ("#882255", ">"),
    "gastner_newman": ("#44AA99", "P"),
    "random_delaunay": ("#5B7F95", "p"),
    "greedy_spanner": ("#CC6677", "h"),
    "schultz": ("#DDAA33", "d"),
    "detour": ("#6A3D9A", "D"),
    "binball": ("#E69F00", "o"),
    "stargen": ("#56B4E9", "^"),
    "angel": ("#CC79A7", "s"),
    "gravity_model": ("#117733", "P"),
    "rewire": ("#8C6D31", "X"),
    "gravity": ("#88AACC", "8"),
    "market": ("#332288", "D"),
    "market_on": ("#332288", "d"),
}

_OWN_FONT = font_manager.findfont("DejaVu Sans")
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # some fonts have no bold

RC: Any = {
    "figure.figsize": (WIDTH, 3.6),
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.06,
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.prop_cycle": cycler(color=["#444444", "#8C6D31", "#AA4499", "#117733", "#88AACC"]),
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
    "image.cmap": "cividis",
}


def label(model: str) -> str:
    """How the book writes a model's name."""
    return labels.LABELS.get(model, model)


def heading(key: str) -> str:
    """How the book writes a measurement, an attack or a column, such as ``"own_distance"``."""
    return labels.heading(key)


def title(network: str) -> str:
    """The heading for a network that ``load`` opens: "United States, 2014" for ``"us-2014"``."""
    return labels.title(network)


def named(network: str) -> str:
    """The same within a sentence: "the United States in 2014"."""
    return labels.named(network)


def color(model: str) -> str:
    """A model's colour throughout the book; ``"real"`` is black."""
    return _MODELS[model][0] if model in _MODELS else "#8C6D31"


def marker(model: str) -> str:
    """A model's marker, which tells it apart without colour."""
    return _MODELS[model][1] if model in _MODELS else "X"


def plain(text: object) -> str:
    """``text`` as Matplotlib must be given it to print it as it stands, dollar signs and all."""
    return str(text).replace("$", r"\$")


def short(name: object, letters: int = 16) -> str:
    """A user's name for something, cut to fit in a figure and safe to print there."""
    text = str(name)
    return plain(text if len(text) <= letters else text[: letters - 1] + "…")


def letter(text: Text) -> None:
    """Give ``text`` any installed fonts that it needs, for a script that Matplotlib's own lacks."""
    if not text.get_text().isascii():
        needed = filter(None, map(_font_for, text.get_text()))
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *needed])))


@cache
def _font_for(character: str) -> str | None:
    if character.isascii() or font_manager.get_font(_OWN_FONT).get_char_index(ord(character)):
        return None
    for path in _system_fonts():
        with suppress(OSError, RuntimeError):  # a damaged font, or one made of bitmaps
            if (font := font_manager.get_font(path)).get_char_index(ord(character)):
                font_manager.fontManager.addfont(path)  # it may be newer than Matplotlib's list
                return font.family_name
    return None


@cache
def _system_fonts() -> list[str]:
    """The installed fonts' files, those without serifs first."""
    paths = sorted(font_manager.findSystemFonts())
    return sorted(paths, key=lambda path: not re.search("sans|gothic", path, re.IGNORECASE))


class _Lettered(Figure):
    """A figure that finds fonts for its text when it is drawn."""

    def draw(self, renderer: Any) -> None:
        parts: list[Artist] = [self]
        for part in parts:
            if isinstance(part, Text):
                letter(part)
            elif isinstance(part, Axis):  # asking it for its children would lay out its ticks
                named = part.axes.axison and not isinstance(part.major.formatter, ScalarFormatter)
                parts += [part.label, *(tick.label1 for tick in (part.majorTicks if named else []))]
            else:
                parts += part.get_children()
        super().draw(renderer)


def panels(
    titles: Iterable[str] | int = 1, *, columns: int = 3, height: float = 2.7, **shared: Any
) -> tuple[Figure, list[Axes]]:
    """A figure with one panel per title, in rows ``height`` inches high.

    ``sharex``, ``sharey``, ``xlabel`` and ``ylabel`` apply to all panels. Matplotlib's global
    settings stay as they are.
    """
    names = [""] * titles if isinstance(titles, int) else list(titles)
    columns = min(columns, len(names))
    rows = -(-len(names) // columns)
    xlabel, ylabel = shared.pop("xlabel", ""), shared.pop("ylabel", "")
    # Made outside the context, which would undo the set-up of a notebook's first figure.
    figure = plt.figure(figsize=(WIDTH, height * rows), FigureClass=_Lettered)
    with mpl.rc_context(RC):
        figure.set_layout_engine("constrained")
        axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
        for spare in axes[len(names) :]:
            spare.remove()
        for place, (ax, name) in enumerate(zip(axes, names, strict=False)):
            ax.set_title(plain(name))
            ax.set_xlabel(xlabel if place >= len(names) - columns else "")
            ax.set_ylabel(ylabel if place % columns == 0 else "")
    return figure, axes[: len(names)]


def band(ax: Axes, x: ArrayLike, curves: ArrayLike, model: str, **line: Any) -> None:
    """Draw the mean of ``curves`` (a row per replica) inside their central 90%."""
    values = np.asarray(curves, dtype=float)
    line = {"color": color(model), "label": plain(label(model)), **line}
    quantile = np.nanquantile if np.isnan(values).any() else np.quantile  # the first is far slower
    low, high = quantile(values, [0.05, 0.95], axis=0)
    ax.fill_between(x, low, high, color=line["color"], alpha=0.22, linewidth=0)
    ax.plot(x, np.nanmean(values, axis=0), **line)


def legend(figure: Figure, columns: int = 5) -> None:
    """One legend under the figure for everything labelled in its panels."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, names = ax.get_legend_handles_labels()
        entries.update(zip(names, handles, strict=True))
    with mpl.rc_context(RC):
        figure.legend([*entries.values()], [*entries], loc="outside lower center", ncols=columns)
