"""Which places make up the bulk of a network, and which lie far from it."""

import numpy as np
from numpy.typing import ArrayLike

from lib.core import earth

FEWEST = 30
"""Fewer places than this are always shown together."""
SHARE, GAIN = 0.9, 1.6
"""The bulk holds this share of the weight, and is this many times narrower than the whole."""
GAP_KM = 700
"""It lies this far from all other places, or else as far as it is wide."""
MOST_GROUPS = 4


def groups(lon: ArrayLike, lat: ArrayLike, weights: ArrayLike) -> np.ndarray:
    """0 for each position in the bulk, and 1 to 4 for the groups of the rest, heaviest first."""
    points, weights = earth.unit_vectors(lon, lat), np.asarray(weights, dtype=float)
    found, whole = np.zeros(len(points), dtype=int), _width(points)
    if len(points) < FEWEST or whole == 0:
        return found
    from scipy.cluster.hierarchy import fcluster, linkage

    step = whole / 60  # places that share a cell of this size go together, which bounds the work
    cells, cell = np.unique(np.round(points / step) * step, axis=0, return_inverse=True)
    tree, far = linkage(cells, "single"), np.zeros(len(points), dtype=bool)
    for gap in tree[::-1, 2][:20]:
        cluster = fcluster(tree, gap * 0.999, "distance")[cell]
        main = cluster == np.bincount(cluster, weights).argmax()
        if weights[main].sum() < SHARE * weights.sum():
            break
        width = _width(points[main])
        if 0 < width <= whole / GAIN and gap >= min(GAP_KM / earth.RADIUS_KM, width):
            far = ~main
    outlying, cell = np.unique(cell[far], return_inverse=True)
    cluster = np.zeros(len(cell), dtype=int)
    if len(outlying) > 1:
        tree = linkage(cells[outlying], "single")
        reach = max(0.3 * _width(points[~far]), *tree[::-1, 2][MOST_GROUPS - 1 :], 0)
        cluster = fcluster(tree, reach, "distance")[cell] - 1
    found[far] = 1 + np.argsort(np.argsort(-np.bincount(cluster, weights[far])))[cluster]
    return found


def _width(points: np.ndarray) -> float:
    """The chord across some unit vectors, along the direction in which they spread most."""
    offsets = points - points.mean(axis=0)
    return float(np.ptp(offsets @ np.linalg.eigh(offsets.T @ offsets)[1][:, -1]))


def middle(lon: np.ndarray, lat: np.ndarray) -> tuple[float, float]:
    """The centre for a map, halfway from west to east so that the map does not lean."""
    mean_lon, mean_lat = earth.centre(lon, lat)
    east = (lon - mean_lon + 180) % 360 - 180
    west, east = np.nanmin(east), np.nanmax(east)
    return float(mean_lon + (west + east) / 2 * (east - west < 180)), mean_lat


def border(extent: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Longitudes and latitudes across ``(west, east, south, north)``, in degrees."""
    try:
        west, east, south, north = np.asarray(extent, dtype=float)
    except (TypeError, ValueError):
        west = east = south = north = np.nan
    if not (-90 <= south < north <= 90 and max(abs(west), abs(east)) <= 180 and west != east):
        raise ValueError(
            f"extent must be (west, east, south, north) in degrees, or 'all', not {extent!r}."
        )
    east += 360 * (east < west)  # across the date line
    lon, lat = np.meshgrid(np.linspace(west, east, 13), np.linspace(south, north, 13))
    return lon.ravel(), lat.ravel()
