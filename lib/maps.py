"""Equal-area maps with country outlines, for roads and routes alike."""

from functools import cache
from typing import Any

import numpy as np
import pyproj
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from lib import style
from lib.core import earth
from lib.core.land import outlines

LAND, HOME, BORDER = "#F6F5F3", "#EBE7DE", "#BDB8AC"


class Map:
    """Lambert's azimuthal equal-area view of some positions, with the land behind them.

    ``home`` names an outline to shade darker than the rest.
    """

    def __init__(
        self, ax: Axes | None, lon: ArrayLike, lat: ArrayLike, *, home: str = "", pad: float = 0.06
    ) -> None:
        self.ax = ax or style.panels(1, height=5)[1][0]
        self.centre = earth.centre(lon, lat)
        self._projection = pyproj.Proj(
            proj="laea", lon_0=self.centre[0], lat_0=self.centre[1], R=earth.RADIUS_KM
        )
        xy = self.project(lon, lat)
        xy = xy[np.isfinite(xy).all(axis=1)]
        margin = pad * max(np.ptp(xy, axis=0).max(), 0.1)
        low, high = xy.min(axis=0) - margin, xy.max(axis=0) + margin
        self.ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
        self.ax.set_axis_off()
        self._draw_land(low, high, home)

    def project(self, lon: ArrayLike, lat: ArrayLike) -> np.ndarray:
        """Positions on the map, in km from its centre."""
        return np.stack(self._projection(np.asarray(lon), np.asarray(lat)), axis=-1)

    def links(self, lon: ArrayLike, lat: ArrayLike, pairs: ArrayLike, **look: Any) -> None:
        """Draw a line for each pair of positions in ``lon`` and ``lat``."""
        segments = self.project(lon, lat)[np.asarray(pairs, dtype=int).reshape(-1, 2)]
        self.ax.add_collection(LineCollection(list(segments), **look), autolim=False)

    def points(self, lon: ArrayLike, lat: ArrayLike, **look: Any) -> None:
        """Draw a dot at each position."""
        x, y = self.project(lon, lat).reshape(-1, 2).T
        self.ax.scatter(x, y, **{"linewidths": 0, "zorder": 3, **look})

    def labels(self, lon: ArrayLike, lat: ArrayLike, names: Any, **look: Any) -> None:
        """Write names beside their positions."""
        halo = [withStroke(linewidth=2.2, foreground="white")]
        look = {"fontsize": 8.5, "xytext": (4, 4), "path_effects": halo, "zorder": 4, **look}
        for (x, y), name in zip(self.project(lon, lat).reshape(-1, 2), names, strict=True):
            self.ax.annotate(style.plain(name), (x, y), textcoords="offset points", **look)

    def _draw_land(self, low: np.ndarray, high: np.ndarray, home: str) -> None:
        rings, colors = [], []
        for name, ring in sorted(_rings(), key=lambda item: item[0] == home):
            xy = self.project(*ring.T)
            in_view = (xy.max(axis=0) > low).all() and (xy.min(axis=0) < high).all()
            # A ring around the far side of the globe would turn inside out and cover the map.
            if in_view and np.hypot(*xy.T).max() < 1.95 * earth.RADIUS_KM:
                rings.append(xy)
                colors.append(HOME if name == home else LAND)
        land = PolyCollection(rings, facecolors=colors, edgecolors=BORDER, linewidths=0.4, zorder=0)
        self.ax.add_collection(land, autolim=False)


@cache
def _rings() -> list[tuple[str, np.ndarray]]:
    return [
        (name, shapely.get_coordinates(part.exterior))
        for name, shape in outlines().items()
        for part in shapely.get_parts(shape)
    ]
