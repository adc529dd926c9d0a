"""Ten things that the eye sees in a road map, and that the paper's measurements pass over."""

import numpy as np
import pandas as pd

from lib.core.compiling import kernel
from lib.core.crossing import crossings
from lib.highways.models.road_distances import lay_road, no_roads
from lib.highways.network import HighwayNetwork

APPEARANCE = {
    "crossings": "Crossings",
    "longest": "Longest road (km)",
    "length_spread": "Spread of lengths",
    "off_land": "Off the land",
    "sharp_angles": "Sharp angles",
    "dead_ends": "Dead ends",
    "degree_spread": "Spread of degrees",
    "largest_degree": "Largest degree",
    "efficiency": "Efficiency",
    "population": "Degree and population",
}
"""The names that ``appearance`` gives, with their labels in figures."""

SHARP_DEGREES = 20


def appearance(network: HighwayNetwork) -> pd.Series:
    """Ten statistics of how a map looks. Each is NaN where it is undefined.

    - ``crossings``: pairs of roads that cross, per road.
    - ``longest``: the longest road in km. ``length_spread``: the lengths' sd over their mean.
    - ``off_land``: the share of all length that is at sea, or in a country that has no city.
    - ``sharp_angles``: neighbouring roads at a city under 20 degrees apart, per road.
    - ``dead_ends``: the share of cities with one road. ``degree_spread`` is the degrees' sd, and
      ``largest_degree`` their maximum.
    - ``efficiency``: the mean over pairs of cities of the distance by air over that by road.
    - ``population``: the correlation of degree with the logarithm of population.

    Examples
    --------
    >>> from lib import highways
    >>> float(appearance(highways.mst(highways.load("england")))["crossings"])
    0.0
    """
    cities, edges, degrees = network.geometry, network.edges, network.degrees
    found = {
        "dead_ends": np.mean(degrees == 1),
        "degree_spread": degrees.std(),
        "largest_degree": degrees.max(),
    }
    people = cities.table["population"].to_numpy()
    if (people > 0).all() and np.ptp(people) and np.ptp(degrees):
        found["population"] = np.corrcoef(degrees, np.log(people))[0, 1]
    if network.located and network.n_edges:
        km = network.lengths
        found |= {
            "crossings": crossings(cities.points, edges) / len(edges),
            "longest": km.max(),
            "length_spread": km.std() / km.mean(),
            "off_land": np.average(cities.off_land(edges), weights=km),
            "sharp_angles": _sharp_angles(cities.points, edges) / len(edges),
            "efficiency": _efficiency(cities.distance, edges[np.argsort(km)]),
        }
    return pd.Series(found, list(APPEARANCE), float)


def _sharp_angles(points: np.ndarray, edges: np.ndarray) -> int:
    city, other = np.concatenate([edges, edges[:, ::-1]]).T
    east = np.cross([0, 0, 1], points[city])
    north = np.cross(points[city], east)
    bearing = np.degrees(
        np.arctan2(*((axis * points[other]).sum(axis=1) for axis in (east, north)))
    )
    order = np.lexsort((bearing, city))
    city, bearing = city[order], bearing[order]
    following = np.append(bearing[1:], 0)
    last = np.diff(city, append=-1) != 0
    following[last] = bearing[np.roll(last, 1)] + 360  # a city's last road lies beside its first
    return int((following - bearing < SHARP_DEGREES).sum())


@kernel
def _efficiency(by_air: np.ndarray, edges: np.ndarray) -> float:
    """Quickest with the short edges first, as few journeys then change twice."""
    n, total = len(by_air), 0.0
    by_road = no_roads(n)
    for i, j in edges:
        lay_road(by_road, i, j, by_air[i, j])
    for i in range(n):
        total += (by_air[i, :i] / by_road[i, :i]).sum()
    return total / (n * (n - 1) / 2)
