"""Road lines as a graph of closely spaced points: the first half of ``from_roads``."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import TypeAlias

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from lib import files
from lib.core import earth

Lines: TypeAlias = Iterable[shapely.Geometry] | shapely.Geometry | str | PathLike[str]

STEP_DEGREES = 0.01
"""Points lie at most this far apart along a road: about a kilometre."""

GRID_DEGREES = 1e-4
"""Positions are rounded to about ten metres, so that lines which touch share a point."""

MAX_POINTS = 20_000_000
"""About 4 GB of memory, and more than all the world's main roads."""

MAX_SEARCHED = 10**9
"""The points that the searches from all dead ends may cover together: some minutes' work."""


@dataclass(frozen=True)
class Roadbed:
    """Points along the roads, and the short straight pieces between them."""

    points: np.ndarray
    """Positions in km from the Earth's centre. Over a few km a chord is as long as its arc."""
    pieces: np.ndarray
    """Pairs of rows in ``points``."""

    def graph(self) -> sparse.csr_array:
        """The length of every piece, in both directions."""
        first, second = np.vstack([self.pieces, self.pieces[:, ::-1]]).astype(np.int32).T
        km = np.linalg.norm(self.points[first] - self.points[second], axis=1)
        return sparse.csr_array((km, (first, second)), shape=(len(self.points),) * 2)

    def only(self, kept: np.ndarray) -> "Roadbed":
        """The part whose points are marked in ``kept``."""
        renumbered = np.cumsum(kept) - 1
        return Roadbed(self.points[kept], renumbered[self.pieces[kept[self.pieces].all(axis=1)]])


def lay(lines: Lines, meridian: float) -> Roadbed:
    """Split ``lines`` where they cross and put a point about every kilometre along them."""
    unwrapped = _around(_checked(lines), meridian)
    if shapely.length(unwrapped).sum() / STEP_DEGREES > MAX_POINTS:
        raise ValueError("lines holds over 20 million km of road. Keep a region or its main roads.")
    split = shapely.union_all(unwrapped, grid_size=GRID_DEGREES)
    parts = shapely.segmentize(shapely.get_parts(split), STEP_DEGREES)
    positions, line = shapely.get_coordinates(parts, return_index=True)
    if not len(positions):
        raise ValueError("lines holds no road over ten metres long. Give positions in degrees.")
    positions, point = np.unique(positions.round(7), axis=0, return_inverse=True)
    pieces = np.column_stack([point[:-1], point[1:]])[line[:-1] == line[1:]]
    return Roadbed(earth.RADIUS_KM * earth.unit_vectors(*positions.T), pieces)


def mend(bed: Roadbed, gap_km: float) -> Roadbed:
    """Join each dead end to the nearest point within ``gap_km`` that is five gaps away by road."""
    graph, tree = bed.graph(), KDTree(bed.points)
    far, joins = 5 * gap_km, []
    ends = np.flatnonzero(np.diff(graph.indptr) == 1) if gap_km else np.empty(0, int)
    stride = 1 + len(ends) // 100
    around = tree.query_ball_point(bed.points[ends[::stride]], far, return_length=True)
    if stride * np.sum(around) > MAX_SEARCHED:
        raise ValueError(
            f"The lines are too dense to look for gaps of {gap_km:g} km at {len(ends):,} dead "
            "ends. Give from_roads a smaller gap_km, or keep the main roads. Read without a list "
            "of places, a city's streets are linked at their junctions."
        )
    for end in ends:
        # No drive of length `far` leaves the ball of that radius, so search only there.
        local = np.array(tree.query_ball_point(bed.points[end], far, return_sorted=True))
        by_road = dijkstra(graph[local][:, local], indices=np.searchsorted(local, end), limit=far)
        by_air = np.linalg.norm(bed.points[local] - bed.points[end], axis=1)
        by_air[np.isfinite(by_road)] = np.inf
        if by_air.min() <= gap_km:
            joins.append(sorted((end, local[by_air.argmin()])))
    new = np.unique(np.reshape(joins, (-1, 2)).astype(int), axis=0)
    return Roadbed(bed.points, np.vstack([bed.pieces, new]))


def _checked(lines: Lines) -> np.ndarray:
    if isinstance(lines, str | PathLike):
        lines = files.read_lines(lines)
    shapes = list(shapely.get_parts(lines) if isinstance(lines, shapely.Geometry) else lines)
    for row, shape in enumerate(shapes):
        if not isinstance(shape, shapely.LineString | shapely.MultiLineString):
            raise ValueError(
                f"lines, row {row}: a {type(shape).__name__} is not a road. "
                "Keep only Shapely LineStrings and MultiLineStrings."
            )
    positions, rows = shapely.get_coordinates(shapes, return_index=True)
    if not len(positions):
        raise ValueError("lines holds no road. Give Shapely lines or a GeoJSON file of them.")
    if (outside := ~(np.abs(positions) <= (360, 90)).all(axis=1)).any():
        place = outside.argmax()
        raise ValueError(
            f"lines, row {rows[place]}: {tuple(positions[place].tolist())} is not a position. "
            "Give longitude and latitude, in that order and in degrees."
        )
    parts = shapely.get_parts(shapes)
    return shapely.force_2d(parts[~shapely.is_empty(parts)])


def _around(lines: np.ndarray, meridian: float) -> np.ndarray:
    """The same lines with longitudes that run on across the date line, near ``meridian``."""
    positions, line = shapely.get_coordinates(lines, return_index=True)
    lon = np.unwrap(positions[:, 0], period=360)
    start = lon[np.searchsorted(line, line)]
    positions[:, 0] = lon - 360 * np.round((start - meridian) / 360)
    return shapely.linestrings(positions, indices=line)
