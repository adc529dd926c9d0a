"""From road lines and a list of cities to a highway network."""

from __future__ import annotations

from collections import Counter
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lib import files
from lib.core import earth
from lib.core.arguments import count, number
from lib.highways.cities import Cities
from lib.highways.network import HighwayNetwork

if TYPE_CHECKING:
    from lib.highways.roadbed import Lines, Roadbed

KM_PER_ROOT_PERSON = 0.0085
"""A city's radius over the square root of its population: 8.5 km for a million people."""

FATES = (
    "kept",
    "left out: no road within reach",
    "left out: on a separate piece of road",
    "left out: too near a larger city",
    "left out: smaller than those kept",
)


def from_roads(
    lines: Lines,
    cities: pd.DataFrame | str | PathLike[str],
    *,
    n_cities: int | None = None,
    reach_km: float = 15.0,
    gap_km: float = 5.0,
    name: str = "",
) -> HighwayNetwork:
    """Link the cities that are neighbours along some road.

    1. Lines are split where they cross, and small gaps at dead ends are closed.
    2. The connected piece of road that serves most people is kept.
    3. Cities are taken by falling population, if that piece comes within reach.
    4. Every point of road goes to the city that is nearest by road, and two cities are linked
       where their stretches meet.
    5. A link is left out if its road is over a quarter longer than the way through other cities.
       The result is connected.

    Parameters
    ----------
    lines
        Shapely lines in degrees of longitude and latitude, or a GeoJSON file, shapefile or
        GeoPackage of them. Leave out ferries and other lines that are not to count as roads.
    cities
        A table, or the path of one, with ``name``, ``lon``, ``lat`` and ``population``; at
        most ``MAX_CITIES`` rows.
    n_cities
        Keep this many, the largest that are not suburbs of a larger one. Each city keeps clear
        its own radius, and at least a fifth of the mean spacing. By default all are kept,
        except where two would join the road at one point.
    reach_km
        How far from a road a city may lie.
    gap_km
        The widest gap to close between a dead end and another road; 0 closes none.
    name
        What to call the network.

    Returns
    -------
    HighwayNetwork
        Its cities are in order of falling population, and its ``accounting`` says what became
        of every row of ``cities``.

    Examples
    --------
    >>> from shapely import LineString
    >>> towns = pd.DataFrame({"lon": [0, 1, 2], "lat": 0.0, "population": [9e4, 5e4, 2e4]})
    >>> from_roads([LineString([(0, 0), (2, 0)])], towns).edges.tolist()
    [[0, 1], [1, 2]]
    """
    from lib.highways import linking, roadbed

    reach_km, gap_km = number("reach_km", reach_km, 0), number("gap_km", gap_km, 0, 100)
    wanted = None if n_cities is None else count("n_cities", n_cities, least=2)
    table = _largest_first(cities)
    sites = earth.RADIUS_KM * earth.unit_vectors(table["lon"], table["lat"])
    population = table["population"].to_numpy()

    bed = roadbed.lay(lines, meridian=earth.centre(table["lon"], table["lat"])[0])
    bed = roadbed.mend(bed, gap_km)
    bed, near_a_road = _main_piece(bed, sites, population, reach_km)
    fates = _choose(bed, sites, population, near_a_road, reach_km, wanted)
    tally = Counter(fates.tolist())
    accounting = {"read": len(table)} | {fate: tally[k] for k, fate in enumerate(FATES) if tally[k]}
    if tally[0] < (wanted or 2):
        told = "; ".join(f"{fate} {number}" for fate, number in accounting.items())
        raise ValueError(
            f"Only {tally[0]} cities can be placed on the roads, not {wanted or 2} ({told}). "
            "Lower n_cities, raise reach_km or gap_km, or see whether lon and lat are swapped."
        )
    kept = fates == 0
    edges = linking.neighbors(bed, sites[kept], KM_PER_ROOT_PERSON * np.sqrt(population[kept]))
    return HighwayNetwork(table[kept], edges, name=name, accounting=accounting)


def _largest_first(cities: pd.DataFrame | str | PathLike[str]) -> pd.DataFrame:
    if isinstance(cities, str | PathLike):
        cities = files.read_places(cities, files.Options())
    table = Cities(cities).table
    if (lacking := table[["lon", "population"]].isna().any(axis=1)).any():
        row = lacking.idxmax()
        raise ValueError(
            f"cities, row {row} ({table['name'][row]!r}): from_roads needs a position and a "
            "population for every city. Fill them in; equal populations keep the table's order."
        )
    return table.sort_values("population", ascending=False, kind="stable")


def _main_piece(
    bed: Roadbed, sites: np.ndarray, population: np.ndarray, reach_km: float
) -> tuple[Roadbed, np.ndarray]:
    """The connected piece of road that serves most people, and who is near any road at all."""
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    n_pieces, piece = connected_components(bed.graph())
    km, point = KDTree(bed.points).query(sites)
    near = km <= reach_km
    served = np.bincount(piece[point[near]], population[near] + 1, minlength=n_pieces)
    return bed.only(piece == served.argmax()), near


def _choose(
    bed: Roadbed,
    sites: np.ndarray,
    population: np.ndarray,
    near_a_road: np.ndarray,
    reach_km: float,
    wanted: int | None,
) -> np.ndarray:
    """Each city's position in ``FATES``."""
    from scipy.spatial import KDTree

    kept, no_road, cut_off, too_near, too_small = range(len(FATES))
    km, point = KDTree(bed.points).query(sites)
    fates = np.where(km <= reach_km, too_small, np.where(near_a_road, cut_off, no_road))
    served = fates == too_small
    spacing = np.sqrt(_area_km2(sites[served]) / wanted) if wanted and served.any() else 0.0
    clear = np.maximum(0.2 * spacing, KM_PER_ROOT_PERSON * np.sqrt(population))
    taken, tree, at_point = 0, KDTree(sites), pd.Series(point).groupby(point).indices
    for city in np.flatnonzero(served):
        if fates[city] == too_small and taken != wanted:
            crowded = np.asarray(at_point[point[city]])
            if wanted:
                crowded = np.append(crowded, tree.query_ball_point(sites[city], clear[city]))
            fates[crowded[fates[crowded] == too_small]] = too_near
            fates[city] = kept
            taken += 1
    return fates


def _area_km2(sites: np.ndarray) -> float:
    """The area of the cities' convex hull, seen from above."""
    import shapely

    centred = sites - sites.mean(axis=0)
    widest = np.linalg.eigh(centred.T @ centred).eigenvectors[:, 1:]
    return float(shapely.multipoints(centred @ widest).convex_hull.area)
