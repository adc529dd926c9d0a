"""Maps of what ``flows`` finds, for a network of either family."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from lib.drawing.routes import spaced_out
from lib.flows.places import Network, names, points
from lib.flows.shocks import Impact
from lib.maps import Map

HARM, HELP = "#D55E00", "#0072B2"

_HARMS = {
    "stranded": (100, "Trips stranded (%)"),
    "extra_km": (1, "Extra km for each trip"),
    "extra_legs": (100, "Extra legs for 100 trips"),
    "extra_changes": (100, "Extra changes for 100 trips"),
}
_WIDEST = 5.0
_ANGLES = np.radians(np.arange(0, 360, 30))


class _Sheet(NamedTuple):
    """A map with the network faint on it, and the places' positions and names."""

    view: Map
    lon: np.ndarray
    lat: np.ndarray
    names: pd.Index

    def name(self, rank: np.ndarray, most: int) -> None:
        """Name up to ``most`` of the places whose ``rank`` is highest and above 0."""
        drawn = self.view.frames(self.lon, self.lat) & (rank > 0)
        rows = spaced_out(self.view.ax, self.view.project(self.lon, self.lat), rank, drawn, most)
        self.view.labels(self.lon[rows], self.lat[rows], self.names[rows], fontsize=8)


def link_map(
    network: Network, links: pd.DataFrame, column: str, ax: Axes | None = None, *, color: str = HARM
) -> Axes:
    """Draw the rows of ``loads`` or ``critical_links``, each as wide as its value in ``column``."""
    sheet, shown = _sheet(network, ax), links[links[column] > 0]
    widths = _WIDEST * (shown[column] / shown[column].max()).to_numpy()
    look: dict[str, Any] = {"color": color, "linewidth": widths, "capstyle": "round"}
    sheet.view.links(sheet.lon, sheet.lat, shown[["source", "target"]], **look)
    return sheet.view.ax


def place_map(
    network: Network,
    values: ArrayLike,
    label: str,
    ax: Axes | None = None,
    *,
    sizes: ArrayLike | None = None,
    labels: int = 0,
    **look: Any,
) -> Axes:
    """Colour each place by its value, above a colour bar with this ``label``.

    A dot grows with its entry in ``sizes``, and up to ``labels`` places with the highest values
    are named. Other keywords, such as ``cmap`` and ``norm``, style the dots.
    """
    sheet, shade = _sheet(network, ax), np.asarray(values, dtype=float)
    size = np.ones(network.n_places) if sizes is None else np.asarray(sizes, dtype=float)
    if not shade.shape == size.shape == (network.n_places,):
        raise ValueError(f"Give one number for each of the {network.n_places:,} places.")
    area = 14 * size if sizes is None else 10 + 100 * np.sqrt(size / size.max())
    area *= min(1, np.sqrt(500 / network.n_places))
    rows = np.lexsort((-size, shade))  # the highest values go on top
    rows = rows[(size[rows] > 0) & np.isfinite(shade[rows])]
    look = {"s": area[rows], "c": shade[rows], "edgecolors": "#444444", "linewidths": 0.3, **look}
    dots = sheet.view.points(sheet.lon[rows], sheet.lat[rows], **look)
    ax = sheet.view.ax
    bar: dict[str, Any] = {"location": "bottom", "shrink": 0.7, "pad": 0.02, "aspect": 30}
    ax.figure.colorbar(dots, ax=ax, label=label, ticks=MaxNLocator(4), **bar)
    sheet.name(shade, labels)
    return ax


def harm_map(
    network: Network, found: Impact, column: str, ax: Axes | None = None, *, labels: int = 8
) -> Axes:
    """Who suffers: each place coloured by a ``column`` of ``found.places``, and sized by its trips.

    Closed places are crosses. A place that loses most of its trips is a triangle on a map of
    extras, where it might otherwise look unharmed. Up to ``labels`` of the worst hit are named.
    """
    if column not in _HARMS or column not in found.places:
        known = ", ".join(name for name in _HARMS if name in found.places)
        raise ValueError(f"column must be one of {known}, not {column!r}.")
    (unit, label), closed = _HARMS[column], found.places["closed"].to_numpy()
    cut_off = (found.places["stranded"].to_numpy() > 0.5) & ~closed & (column != "stranded")
    harm = (unit * found.places[column]).mask(closed | cut_off)
    look: dict[str, Any] = {
        "cmap": "YlOrRd",
        "norm": PowerNorm(0.5, 0, harm.max() if harm.max() > 0 else 1),
    }
    if harm.min() < 0:
        look = {"cmap": "RdBu_r", "vmin": -harm.abs().max(), "vmax": harm.abs().max()}
    ax = place_map(network, harm, label, ax, sizes=found.places["trips"], labels=labels, **look)
    marks = {"Closed": (closed, "X", 90, 4.4), "Most trips stranded": (cut_off, "v", 30, 3.5)}
    for name, (rows, marker, area, height) in marks.items():
        if rows.any():
            lon, lat = network.places[["lon", "lat"]].to_numpy()[rows].T
            look = {"marker": marker, "s": area, "zorder": height, "label": name, "color": "black"}
            Map.of(ax).points(lon, lat, edgecolors="white", linewidths=0.5, **look)
            ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
    return ax


def plan_map(network: Network, plan: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the rows of ``best_new_links``, numbered in building order."""
    sheet, ends = _sheet(network, ax), plan[["source", "target"]].to_numpy()
    sheet.view.links(sheet.lon, sheet.lat, ends, color=HELP, linewidth=2.5, capstyle="round")
    middles = sheet.view.project(sheet.lon, sheet.lat)[ends].mean(axis=1)
    taken, reach = list(middles), np.ptp(sheet.view.ax.viewLim.get_points(), axis=0).max() / 18
    line = {"arrowstyle": "-", "color": HELP, "linewidth": 0.5, "shrinkA": 0}
    look: dict[str, Any] = {"color": HELP, "fontsize": 9, "ha": "center", "va": "center"}
    for number, middle in enumerate(middles, 1):  # each number goes to the emptiest spot nearby
        spots = middle + reach * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
        others = np.delete(taken, number - 1, axis=0)
        taken.append(spots[cdist(spots, others).min(axis=1, initial=np.inf).argmax()])
        sheet.view.ax.annotate(str(number), middle, taken[-1], arrowprops=line, **look)
    return sheet.view.ax


def _sheet(network: Network, ax: Axes | None) -> _Sheet:
    points(network, np.zeros(network.n_places, bool))  # refuses a network without positions
    lon, lat = network.places[["lon", "lat"]].to_numpy().T
    view = Map(ax, lon, lat, home=network.name, pad=0.04, weights=network.degrees + 1)
    pairs = network.pairs()[0]
    faintness = float(np.clip(700 / max(len(pairs), 1), 0.12, 0.85) ** 1.8)
    view.links(lon, lat, pairs, color="#808080", linewidth=0.5, alpha=faintness)
    view.own_up(lon, lat)
    return _Sheet(view, lon, lat, names(network))
