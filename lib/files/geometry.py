"""Coordinate systems, and lines whose ends are known only by where they lie."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from lib.core import earth, land
from lib.files.options import Options, how
from lib.files.tables import KEY, Table

TOUCH_KM = 0.05
"""A line that ends this near a place ends at that place."""

SAME_KM = 0.001
"""Points this near each other are one."""


def system(crs: str) -> Any:
    """A coordinate system, also as early OSMnx and R's igraph write its code."""
    import pyproj

    code = re.search(r"(?i)(?:init\W+|<CRS>\W*_?)(epsg:\d+)", crs)
    try:
        return pyproj.CRS(code[1] if code else crs)
    except pyproj.exceptions.ProjError:
        cure = f"Name it by its code, as in {how(crs='EPSG:27700')}."
        raise ValueError(f"The coordinate system {crs[:80]!r} is unknown. {cure}") from None


def in_degrees(xy: np.ndarray, crs: str | None, origin: str, rows: Sequence[Any]) -> np.ndarray:
    """Checked longitudes and latitudes of coordinates in the system ``crs``."""
    unknown = np.isnan(xy).any(axis=1, keepdims=True)
    if crs:
        import pyproj

        try:
            change = pyproj.Transformer.from_crs(system(crs), "EPSG:4326", always_xy=True)
        except pyproj.exceptions.ProjError:
            raise ValueError(f"{origin}: {crs[:80]!r} is not on the Earth. Give --crs.") from None
        xy = np.column_stack(change.transform(xy[:, 0].tolist(), xy[:, 1].tolist()))
    xy = np.where(unknown, np.nan, xy)
    try:
        earth.check_degrees(pd.DataFrame(xy, rows, ["lon", "lat"]), origin)
    except ValueError as error:
        cure = f"If they are projected, name the system, as in {how(crs='EPSG:27700')}"
        cure = f"{cure}; or go" if np.nanmax(np.abs(xy)) > 360 else "Or go"
        raise ValueError(f"{error} {cure} without positions: {how(lon='')}.") from None
    return xy


def seem_swapped(cells: pd.DataFrame, crs: str) -> bool:
    """Whether two columns of degrees put most places in the sea, but on land if swapped."""
    if not system(crs).is_geographic:
        return False
    texts = cells.head(100).replace(",", ".", regex=True)
    xy = texts.apply(pd.to_numeric, errors="coerce").dropna().to_numpy(float)
    countries = shapely.STRtree(list(land.outlines().values()))
    hits = (countries.query(shapely.points(p), "dwithin", 0.2)[0] for p in (xy, xy[:, ::-1]))
    given, swapped = (len(set(ashore)) for ashore in hits)
    return given < len(xy) / 4 and swapped > 3 * len(xy) / 4


def shapes_in_degrees(shapes: np.ndarray, crs: str | None, origin: str) -> np.ndarray:
    """Flat copies of some geometries, in degrees."""
    rows = shapely.get_coordinates(shapes, return_index=True)[1] + 1
    return shapely.transform(shapes, lambda xy: in_degrees(xy, crs, origin, rows))


def from_text(table: Table, cells: pd.Series, options: Options) -> np.ndarray | None:
    """The geometries in a column of well-known text; None if their system is unknown."""
    parts = cells.astype(str).str.extract(r"(?i)^'?(?:SRID=(\d+);)?([^']*)")
    codes = parts[0].dropna()
    crs = options.crs or (f"EPSG:{codes.iloc[0]}" if len(codes) else None)
    shapes = shapely.from_wkt(parts[1].fillna("").to_numpy(object), on_invalid="ignore")
    if not crs and not (np.abs(shapely.total_bounds(shapes)) <= [180, 90, 180, 90]).all():
        table.notes[f"columns of geometries in an unknown --crs ({cells.name!r})"] = 1
        return None
    table.used.add("crs")
    return shapes_in_degrees(shapes, crs, table.origin)


def positions(points: np.ndarray, rows: pd.Index) -> pd.DataFrame:
    """``lon`` and ``lat`` of some points."""
    points = shapely.get_geometry(points, 0)
    return pd.DataFrame({"lon": shapely.get_x(points), "lat": shapely.get_y(points)}, rows)


def named_ends(rows: pd.DataFrame) -> pd.DataFrame | None:
    """The places that lines name as their ends, if each name keeps to about one spot."""
    xy, line = shapely.get_coordinates(rows["shape"].to_numpy(), return_index=True)
    if len(set(line)) < len(rows):
        return None
    first, last = xy[np.diff(line, prepend=-1) != 0], xy[np.diff(line, append=-1) != 0]
    names = np.concatenate([rows["source"].astype(str), rows["target"].astype(str)])
    ends = pd.DataFrame(np.vstack([first, last]), names, ["lon", "lat"])
    spots = ends.groupby(level=0, sort=False).first()
    astray = earth.great_circle_km(*ends.to_numpy().T, *spots.loc[ends.index].to_numpy().T)
    if "" in spots.index or astray.max() > np.median(earth.great_circle_km(*first.T, *last.T)) / 5:
        return None
    return spots.rename_axis("node")


def link_by_position(
    lines: np.ndarray, places: pd.DataFrame | None
) -> tuple[pd.DataFrame, np.ndarray] | None:
    """The places, and for each stretch between two of them their rows and that of its line.

    Without ``places``, they are the points where lines end or meet. The result is None if the
    lines do not run from place to place.
    """
    parts, line = shapely.get_parts(lines, return_index=True)
    parts = _noded(parts) if places is None else parts
    xy, part = shapely.get_coordinates(parts, return_index=True)
    points, line = earth.RADIUS_KM * earth.unit_vectors(*xy.T), line[part]
    # A part that starts where the last one stopped, as at 180 degrees, goes on with it.
    gaps = np.linalg.norm(np.diff(points, axis=0), axis=1) > SAME_KM
    breaks = (np.diff(part) != 0) & (gaps | (np.diff(line) != 0))
    part, end = np.cumsum([0, *breaks]), np.append(breaks, True) | np.append(True, breaks)
    if places is None:
        place = _junctions(points, part, end)
        first = np.unique(place, return_index=True)[1][-(place.max() + 1) :]
        places = pd.DataFrame(xy[first], columns=["lon", "lat"]).rename_axis(KEY)
    else:
        tree = KDTree(earth.RADIUS_KM * earth.unit_vectors(places["lon"], places["lat"]))
        km, place = tree.query(points)
        if (km[end] > TOUCH_KM).any():
            return None
        place[~end & (km > SAME_KM)] = -1  # passing by is not stopping

    place, part, line = place[place >= 0], part[place >= 0], line[place >= 0]
    stretch = (part[1:] == part[:-1]) & (place[1:] != place[:-1])
    rings = np.searchsorted(part, np.setdiff1d(part, part[1:][stretch]))
    pairs = np.column_stack([place[:-1], place[1:], line[1:]])[stretch]
    return places, np.vstack([pairs, np.column_stack([place, place, line])[rings]])


def _noded(parts: np.ndarray) -> np.ndarray:
    """The lines, with a vertex wherever another ends on them."""
    ends = np.concatenate([shapely.get_point(parts, 0), shapely.get_point(parts, -1)])
    reach = np.degrees(SAME_KM / earth.RADIUS_KM)
    part, end = shapely.STRtree(ends).query(parts, "dwithin", reach)
    between = shapely.distance(ends[end], shapely.extract_unique_points(parts)[part]) > reach
    parts = parts.copy()
    for k, point in zip(part[between], ends[end[between]], strict=True):
        parts[k] = shapely.snap(parts[k], point, reach)
    return parts


def _junctions(points: np.ndarray, part: np.ndarray, end: np.ndarray) -> np.ndarray:
    """For each vertex, the number of the junction that it is, or -1."""
    distinct, point = np.unique(points.round(5), axis=0, return_inverse=True)
    ends, n = np.unique(point[end]), len(distinct)
    trees = KDTree(distinct[ends]), KDTree(distinct)
    near = KDTree.sparse_distance_matrix(*trees, SAME_KM, output_type="ndarray")
    touching = coo_array((np.ones(len(near)), (ends[near["i"]], near["j"])), shape=(n, n))
    point = pd.factorize(connected_components(touching, directed=False)[1][point])[0]
    steps = np.column_stack([point[:-1], point[1:]])[part[1:] == part[:-1]]
    steps = np.unique(np.sort(steps[steps[:, 0] != steps[:, 1]], axis=1), axis=0)
    junction = np.bincount(steps.ravel(), minlength=n) > 2
    junction[point[end]] = True
    return np.where(junction, np.cumsum(junction) - 1, -1)[point]
