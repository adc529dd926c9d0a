"""Equal-area maps with country outlines, for roads and routes alike."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

import numpy as np
import pyproj
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from lib import style
from lib.core import earth, framing
from lib.core.land import outlines

LAND, HOME, BORDER = "#F6F5F3", "#EBE7DE", "#BDB8AC"

Extent = Sequence[float] | Literal["all"] | None


class Map:
    """Lambert's azimuthal equal-area view of some positions, with the land behind them.

    The axes count km, so draw in degrees through this map: its methods reach the insets too.

    Parameters
    ----------
    ax
        Where to draw.
    lon, lat
        The positions to show, in degrees.
    home
        An outline to shade darker than the rest.
    pad
        The margin, as a share of the map's width.
    weights
        How much each position counts. With them the bulk fills the map, and the positions that
        lie far from it go in insets.
    extent
        ``(west, east, south, north)`` in degrees, or ``"all"`` for one frame without insets.

    Examples
    --------
    >>> from lib import highways
    >>> view = Map.of(highways.load("france").plot())
    >>> dot = view.points([6.865], [45.833], color="red", marker="^")
    >>> view.labels([6.865], [45.833], ["Mont Blanc"])
    """

    def __init__(
        self,
        ax: Axes | None,
        lon: ArrayLike,
        lat: ArrayLike,
        *,
        home: str = "",
        pad: float = 0.06,
        weights: ArrayLike | None = None,
        extent: Extent = None,
    ) -> None:
        parts = framings(lon, lat, weights, extent)
        self.ax = ax or style.panels(1, height=5)[1][0]
        self.centre = framing.middle(*parts[0])
        self._projection = pyproj.Proj(
            proj="laea", lon_0=self.centre[0], lat_0=self.centre[1], R=earth.RADIUS_KM
        )
        xy = self.project(*parts[0])
        xy = xy[np.isfinite(xy).all(axis=1)]
        margin = pad * max(np.ptp(xy, axis=0).max(), 0.1) if isinstance(extent, str | None) else 0
        self._home, self.insets = home, list[Map]()
        self._frame(xy.min(axis=0) - margin, xy.max(axis=0) + margin)
        self.ax.set_axis_off()
        self.ax.map = self  # type: ignore[attr-defined]
        if parts[1:]:
            self._add_insets(parts[1:])

    @staticmethod
    def of(ax: Axes) -> Map:
        """The map on some axes, such as those from ``network.plot()``, to add your own points."""
        if not hasattr(ax, "map"):
            raise ValueError("These axes hold no map. Plot a network that has lon and lat on them.")
        return ax.map

    def project(self, lon: ArrayLike, lat: ArrayLike) -> np.ndarray:
        """Positions on the map, in km from its centre."""
        return np.stack(self._projection(np.asarray(lon), np.asarray(lat)), axis=-1)

    def frames(self, lon: ArrayLike, lat: ArrayLike) -> np.ndarray:
        """Whether each position lies in this map's own frame, which leaves out its insets."""
        xy = self.project(lon, lat).reshape(-1, 2)
        return np.all((xy >= self._low) & (xy <= self._high), axis=1)

    def links(self, lon: ArrayLike, lat: ArrayLike, pairs: ArrayLike, **look: Any) -> None:
        """Draw a line for each pair of positions in ``lon`` and ``lat``."""
        ends = np.asarray(pairs, dtype=int).reshape(-1, 2)
        segments = self.project(lon, lat)[ends]
        self.ax.add_collection(LineCollection(list(segments), **look), autolim=False)
        for inset in self.insets:
            inset.links(lon, lat, ends, **{**look, "label": None})

    def points(self, lon: ArrayLike, lat: ArrayLike, **look: Any) -> PathCollection:
        """Draw a dot at each position. The result can be given to a colour bar."""
        for inset in self.insets:
            inset.points(lon, lat, **{**look, "label": None})
        x, y = self.project(lon, lat).reshape(-1, 2).T
        return self.ax.scatter(x, y, **{"linewidths": 0, "zorder": 3, **look})

    def labels(self, lon: ArrayLike, lat: ArrayLike, names: Any, **look: Any) -> None:
        """Write names beside their positions, cutting the long ones short."""
        halo = [withStroke(linewidth=2.2, foreground="white")]
        look = {"fontsize": 8.5, "xytext": (4, 4), "path_effects": halo, "zorder": 4, **look}
        names = list(names)
        for view in (self, *self.insets):
            xy = view.project(lon, lat).reshape(-1, 2).tolist()
            for point, name, shown in zip(xy, names, view.frames(lon, lat), strict=True):
                if shown:
                    text = style.short(name, 24)
                    style.letter(view.ax.annotate(text, point, textcoords="offset points", **look))

    def own_up(self, lon: ArrayLike, lat: ArrayLike, noun: str = "places") -> None:
        """Say under the map how many of these positions it does not show, if any."""
        shown = np.any([view.frames(lon, lat) for view in (self, *self.insets)], axis=0)
        if not shown.all():
            footnote(self.ax, f"not shown: {np.sum(~shown):,} of {len(shown):,} {noun}")

    def _frame(self, low: np.ndarray, high: np.ndarray) -> None:
        self._low, self._high = low, high
        self.ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
        names, starts, degrees = coasts()
        xy = self.project(*degrees.T)
        in_view = (np.maximum.reduceat(xy, starts) > low) & (np.minimum.reduceat(xy, starts) < high)
        # A ring around the far side of the globe would turn inside out and cover the map.
        near = np.maximum.reduceat(np.hypot(*xy.T), starts) < 1.95 * earth.RADIUS_KM
        drawn = sorted(
            np.flatnonzero(in_view.all(axis=1) & near), key=lambda k: names[k] == self._home
        )
        ends = [*starts[1:], len(xy)]
        self._land = PolyCollection(
            [xy[starts[k] : ends[k]] for k in drawn],
            facecolors=[HOME if names[k] == self._home else LAND for k in drawn],
            edgecolors=BORDER,
            linewidths=0.4,
            zorder=0,
        )
        self.ax.add_collection(self._land, autolim=False)

    def _add_insets(self, parts: list[tuple[np.ndarray, np.ndarray]]) -> None:
        """A row of small maps under this one, from west to east."""
        (left, bottom), (width, height) = self._low, self._high - self._low
        slot, gutter = width / max(len(parts), 3), width / 100
        box = np.array([slot - gutter, min(0.17 * width, 0.4 * height)])
        floor = bottom - box[1] - 2 * gutter
        self.ax.set_ylim(bottom=floor)
        self.ax.axhspan(floor, bottom, color="white", linewidth=0, zorder=4.5)
        parts.sort(key=lambda part: self.project(*earth.centre(*part))[0])
        for place, part in enumerate(parts):
            corner = (
                left + (width - slot * len(parts) + gutter) / 2 + place * slot,
                floor + gutter,
            )
            ax = self.ax.inset_axes((*corner, *box), transform=self.ax.transData)
            inset = Map(ax, *part, home=self._home, pad=0.15)
            middle = (inset._low + inset._high) / 2
            reach = box / 2 * max(*(inset._high - inset._low) / box, 0.3)
            inset._land.remove()
            inset._frame(middle - reach, middle + reach)
            ax.set_in_layout(False)
            ax.xaxis.set_visible(False)
            ax.yaxis.set_visible(False)
            ax.set_axis_on()
            ax.spines[:].set(visible=True, color=BORDER, linewidth=0.6)
            self.insets.append(inset)


def framings(
    lon: ArrayLike, lat: ArrayLike, weights: ArrayLike | None, extent: Extent
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The positions that a map must take in, and then those of each inset."""
    if extent is not None and not (isinstance(extent, str) and extent == "all"):
        return [framing.border(extent)]
    lon, lat = np.asarray(lon, dtype=float), np.asarray(lat, dtype=float)
    if weights is None or extent is not None:
        return [(lon, lat)]
    known = np.isfinite(lon)
    lon, lat = lon[known], lat[known]
    group = framing.groups(lon, lat, np.asarray(weights)[known])
    return [(lon[group == k], lat[group == k]) for k in range(group.max() + 1)]


def footnote(ax: Axes, text: str) -> None:
    """Write a small remark under a picture."""
    ax.text(0.5, 0, text, transform=ax.transAxes, ha="center", va="top", fontsize=8)


@cache
def coasts() -> tuple[list[str], np.ndarray, np.ndarray]:
    """The outlines' rings: each one's country, the row at which it starts, and all their points."""
    parts, owner = shapely.get_parts(list(outlines().values()), return_index=True)
    rings = shapely.segmentize(shapely.get_exterior_ring(parts), 2)  # so that a parallel can curve
    degrees, ring = shapely.get_coordinates(rings, return_index=True)
    names = list(outlines())
    return [names[k] for k in owner], np.searchsorted(ring, np.arange(len(parts))), degrees
