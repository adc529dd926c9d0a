"""Road lines whose ends are known only by where they lie."""

from collections import Counter

import numpy as np
import pandas as pd

from lib.core import earth
from lib.formats.draft import Links, Places
from lib.highways.network import HighwayNetwork

TOUCH_KM = 0.05
"""A line that ends this near a city ends at that city."""


def places_at_ends(lines: list[object], links: list[Links]) -> list[Places]:
    """The places that lines name as their ends, if each name keeps to one spot."""
    import shapely

    if not lines or None in lines or sum(len(table.rows) for table in links) != len(lines):
        return []
    names = pd.concat([table.rows[end] for end in ("source", "target") for table in links])
    xy, line = shapely.get_coordinates(lines, return_index=True)
    first, last = xy[np.diff(line, prepend=-1) != 0], xy[np.diff(line, append=-1) != 0]
    ends = pd.DataFrame(np.vstack([first, last]), names.astype(str).to_numpy(), ["lon", "lat"])
    spots = ends.groupby(level=0, sort=False).first()
    astray = earth.great_circle_km(*ends.to_numpy().T, *spots.loc[ends.index].to_numpy().T)
    if "" in spots.index or astray.max() > np.median(earth.great_circle_km(*first.T, *last.T)) / 5:
        return []
    return [Places(links[0].path.name, spots.reset_index(names="node"), ["node"])]


def link_by_position(
    lines: list[object], cities: pd.DataFrame | None
) -> tuple[pd.DataFrame, np.ndarray, Counter[str]] | None:
    """The cities, the two ends of each stretch of line between them, and notes.

    Without ``cities``, the places are the points where lines end or meet. The result is None if
    the lines do not run from city to city.
    """
    import shapely
    from scipy.spatial import KDTree

    parts = shapely.get_parts([line for line in lines if line is not None])
    xy, part = shapely.get_coordinates(parts, return_index=True)
    if not len(xy):
        raise ValueError("The roads have neither a geometry nor ends that name a city.")
    end = (np.diff(part, prepend=-1) != 0) | (np.diff(part, append=-1) != 0)
    if cities is None:
        cities, place = _junctions(xy, part, end)
    else:
        tree = KDTree(earth.unit_vectors(cities["lon"], cities["lat"]))
        chord, place = tree.query(earth.unit_vectors(*xy.T))
        place = np.where(earth.arc_km(chord) <= TOUCH_KM, place, -1)
        if (place[end] < 0).any():
            return None
        place[~end & (earth.arc_km(chord) > TOUCH_KM / 50)] = -1  # passing by is not stopping

    place, part = place[place >= 0], part[place >= 0]
    stretch = (part[1:] == part[:-1]) & (place[1:] != place[:-1])
    pairs = np.column_stack([place[:-1], place[1:]])[stretch]
    rings = np.setdiff1d(part, part[1:][stretch])
    loops = np.repeat(place[np.searchsorted(part, rings)], 2).reshape(-1, 2)
    pairs = np.vstack([pairs, loops])
    notes = Counter({"lines without a geometry": lines.count(None)})
    if len(pairs) != len(lines) - lines.count(None):
        notes["lines, split where they meet into the rows counted here"] = len(lines)
    return cities, pairs, notes


def _junctions(
    xy: np.ndarray, part: np.ndarray, end: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray]:
    points, point = np.unique(xy.round(7), axis=0, return_inverse=True)
    steps = np.column_stack([point[:-1], point[1:]])[(part[1:] == part[:-1])]
    steps = np.unique(np.sort(steps[steps[:, 0] != steps[:, 1]], axis=1), axis=0)
    junction = np.bincount(steps.ravel(), minlength=len(points)) > 2
    junction[point[end]] = True
    place = np.where(junction, np.cumsum(junction) - 1, -1)
    return pd.DataFrame(points[junction], columns=["lon", "lat"]), place[point]


def derived(lines: list[object], cities: pd.DataFrame, name: str) -> HighwayNetwork:
    """The network that ``from_roads`` finds, also for cities without populations."""
    from lib.highways.derivation import from_roads

    known = cities.get("population", pd.Series(np.nan, cities.index))
    filled = cities.assign(population=known.fillna(0.0), **{"given population": known})
    roads = from_roads([line for line in lines if line is not None], filled)
    table = roads.cities
    table["population"] = table.pop("given population")
    note = {"note: road lines along which the cities counted here were linked": len(lines)}
    return HighwayNetwork(table, roads.edges, name=name, accounting=roads.accounting | note)
