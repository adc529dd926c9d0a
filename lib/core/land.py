"""The outlines of the world's countries, and how much of a link lies outside them."""

import json
from functools import cache, lru_cache
from itertools import product

import numpy as np
import shapely
from numpy.typing import ArrayLike

from lib.core import earth
from lib.core.locations import DATA

MARGIN_DEGREES = 0.1
"""The outlines are coarser than coast roads, so the land reaches this far beyond them."""

POINTS = 21
"""A link is looked at in so many points, its ends included."""

CELLS = 200_000
"""About so many cells make up the grid that is laid over the land."""

COAST, DEGREES = 2, 180 / np.pi


@cache
def outlines() -> dict[str, shapely.Geometry]:
    """The shipped outlines, by the names that ``highways.load`` takes."""
    features = json.loads((DATA / "outlines.geojson").read_text(encoding="utf-8"))["features"]
    return {
        item["properties"]["name"]: shapely.geometry.shape(item["geometry"]) for item in features
    }


def countries(lon: ArrayLike, lat: ArrayLike) -> tuple[str, ...]:
    """The outlines that some places stand on: none, if most of the places are at sea.

    The outline that holds most places is taken first, and so on until no other holds any of the
    rest. So a town on a border does not bring in the neighbouring country.
    """
    points = shapely.points(lon, lat)
    names, tree = _index()
    holds = np.zeros((len(names), len(points)), bool)
    place, outline = tree.query(points)
    for k in np.unique(outline):
        near = place[outline == k]
        holds[k, near] = shapely.contains(_widened((names[k],)), points[near])
    if holds.any(axis=0).mean() < 0.5:
        return ()
    found = []
    while holds.any():
        most = holds.sum(axis=1).argmax()
        found.append(names[most])
        holds[:, holds[most].copy()] = False
    return tuple(sorted(found))


def off_land(lon: ArrayLike, lat: ArrayLike, pairs: np.ndarray) -> np.ndarray:
    """The share of each pair's great circle that is at sea, or outside the places' ``countries``.

    ``pairs`` holds positions in ``lon`` and ``lat``. Places on no land have no coast: all is 0.

    Examples
    --------
    From Rome to Milan, and to Palermo:

    >>> off_land([12.5, 9.2, 13.4], [41.9, 45.5, 38.1], np.array([[0, 1], [0, 2]])).round(1)
    array([0. , 0.8])
    """
    return off(countries(lon, lat), earth.unit_vectors(lon, lat)[pairs])


def off(names: tuple[str, ...], ends: np.ndarray) -> np.ndarray:
    """The same for the outlines named, and (m, 2, 3) unit vectors of the links' ends."""
    if not names:
        return np.zeros(len(ends))
    along, shares = np.linspace(0, 1, POINTS), []
    for some in np.array_split(ends, 1 + len(ends) // 400):  # so that the points stay in the cache
        x, y, z = some.transpose(2, 0, 1) @ np.array([1 - along, along])
        lon, lat = np.arctan2(y, x), np.arctan2(z, np.sqrt(x * x + y * y))
        shares.append(1 - _on_land(names, lon * DEGREES, lat * DEGREES).mean(axis=1))
    return np.concatenate(shares)


def _on_land(names: tuple[str, ...], lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
    """Most points are settled by their cell of a grid, and only those near a coast by its shape."""
    west, south, side, cells = _grid(names)
    column = ((lon - west) / side).clip(0, cells.shape[0] - 1).astype(int)
    row = ((lat - south) / side).clip(0, cells.shape[1] - 1).astype(int)
    found = cells.take(column * cells.shape[1] + row)
    near = found == COAST
    found[near] = shapely.contains_xy(_widened(names), lon[near], lat[near])
    return found


@lru_cache(maxsize=256)
def _grid(names: tuple[str, ...]) -> tuple[float, float, float, np.ndarray]:
    """A grid's corner and step in degrees, and its cells: 1 on the land, 0 off it, or ``COAST``."""
    land = _widened(names)
    low, high = np.reshape(land.bounds, (2, 2))
    side = np.sqrt((high - low).prod() / CELLS)
    low -= 3 * side  # so that the rim is off the land
    cells = np.zeros(((high - low) / side).astype(int) + 4, np.uint8)
    coast = shapely.get_coordinates(shapely.segmentize(land, side))
    for step in product((-1, 0, 1), repeat=2):
        cells[*(((coast - low) / side).astype(int) + step).T] = COAST
    # From one coast to the next, the cells of a column are all alike.
    clear = cells != COAST
    first = clear & ~np.roll(clear, 1)
    first[0, 0] = True
    inside = shapely.contains_xy(land, low + (np.argwhere(first) + 0.5) * side)
    cells[clear] = inside[first[clear].cumsum() - 1]
    return low[0], low[1], side, cells


@lru_cache(maxsize=256)
def _widened(names: tuple[str, ...]) -> shapely.Geometry:
    land = shapely.union_all(shapely.buffer([outlines()[name] for name in names], MARGIN_DEGREES))
    shapely.prepare(land)
    return land


@cache
def _index() -> tuple[list[str], shapely.STRtree]:
    """The outlines from small to large, so that England comes before Britain, and their boxes."""
    names = sorted(outlines(), key=lambda name: outlines()[name].area)
    boxes = shapely.envelope([outlines()[name] for name in names])
    return names, shapely.STRtree(shapely.buffer(boxes, MARGIN_DEGREES))
