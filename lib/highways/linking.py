"""Which cities are neighbours along the roads: the last step of ``from_roads``."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from lib.highways.roadbed import Roadbed

MARGIN_KM = 3.0
"""A city is served by every road that is at most this much further off than its nearest."""

BACK_ROAD = 1.25
"""A road makes no link if it is over this many times as long as the way through other cities."""


def neighbors(bed: Roadbed, sites: np.ndarray, radius: np.ndarray) -> np.ndarray:
    """The pairs of cities whose stretches of road meet, other than on a back road.

    ``sites`` are the cities' positions, as in ``bed``, and ``radius`` their radii in km.
    """
    city, to_centre = _stretches(bed, sites, radius)
    meetings = bed.pieces[city[bed.pieces[:, 0]] != city[bed.pieces[:, 1]]]
    step = np.linalg.norm(bed.points[meetings[:, 0]] - bed.points[meetings[:, 1]], axis=1)
    pairs, pair = np.unique(np.sort(city[meetings], axis=1), axis=0, return_inverse=True)
    km = np.full(len(pairs), np.inf)
    np.minimum.at(km, pair, to_centre[meetings].sum(axis=1) + step)
    return pairs[~_back_roads(pairs, km, len(sites))]


def _stretches(
    bed: Roadbed, sites: np.ndarray, radius: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each point of road, the city that is nearest by road and the km to its centre."""
    # A city starts with all the road inside it. With one point only, a ring road would pass it by.
    to_road, entry = KDTree(bed.points).query(sites)
    radius = np.maximum(radius, to_road + MARGIN_KM)
    by_air, nearest = KDTree(sites).query(bed.points, distance_upper_bound=radius.max())
    owner = np.where(by_air <= radius.take(nearest, mode="clip"), nearest, -1)
    owner[entry] = np.arange(len(sites))

    starts = np.flatnonzero(owner >= 0)
    km, _, start = dijkstra(bed.graph(), indices=starts, min_only=True, return_predecessors=True)
    city = owner[start]
    return city, km + np.linalg.norm(bed.points[start] - sites[city], axis=1)


def _back_roads(pairs: np.ndarray, km: np.ndarray, n: int) -> np.ndarray:
    """Which links are back roads. No shortest way uses one, so the rest stay connected."""
    graph = sparse.csr_array((km, tuple(pairs.T.astype(np.int32))), shape=(n, n))
    back = np.zeros(len(pairs), bool)
    # In batches of like length, so that each search stops early and its table is small.
    for batch in np.array_split(np.argsort(km), 1 + len(km) // 500):
        bound, (first, second) = km[batch] / BACK_ROAD, pairs[batch].T
        shortest = dijkstra(graph, directed=False, indices=first, limit=bound.max())
        back[batch] = shortest[np.arange(len(batch)), second] < bound
    return back
