"""Ten things that the eye sees in a road map, and that the paper's measurements pass over."""

import numpy as np
import pandas as pd

from lib.core import graphs
from lib.core.compiling import kernel
from lib.core.crossing import crossings
from lib.core.hierarchy import contract
from lib.core.sweeping import LANES, sweep, table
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

_NAMES = pd.Index(list(APPEARANCE))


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

    Efficiency needs the table of all distances, so a network of over 12,000 cities is refused.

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
        a, b = (values - values.mean() for values in (degrees, np.log(people)))
        found["population"] = a @ b / np.sqrt((a @ a) * (b @ b))
    if network.located and network.n_edges:
        km = network.lengths
        found |= {
            "efficiency": _efficiency(network, km),  # first, since it may refuse
            "crossings": crossings(cities.points, edges) / len(edges),
            "longest": km.max(),
            "length_spread": km.std() / km.mean(),
            "off_land": cities.off_land(edges) @ km / km.sum(),
            "sharp_angles": _sharp_angles(cities.points, edges) / len(edges),
        }
    return pd.Series(np.array([found.get(name, np.nan) for name in APPEARANCE]), _NAMES.view())


def _sharp_angles(points: np.ndarray, edges: np.ndarray) -> int:
    city, other = np.concatenate([edges, edges[:, ::-1]]).T
    (x, y, z), (u, v, w) = points.T.take(city, axis=1), points.T.take(other, axis=1)
    east, north = x * v - y * u, (x * x + y * y) * w - z * (x * u + y * v)
    bearing = np.degrees(np.arctan2(east, north))
    order = np.lexsort((bearing, city))
    city, bearing = city[order], bearing[order]
    following = np.append(bearing[1:], 0)
    last = np.diff(city, append=-1) != 0
    following[last] = bearing[np.roll(last, 1)] + 360  # a city's last road lies beside its first
    return int((following - bearing < SHARP_DEGREES).sum())


def _efficiency(network: HighwayNetwork, km: np.ndarray) -> float:
    n, edges, by_air = network.n_cities, network.edges, network.geometry.distance
    start, neighbors = graphs.adjacency(n, edges)
    if arcs := contract(start, neighbors, edges, km):
        city, by_road, climbed, total = np.argsort(arcs.rank), table(n), np.empty(n, bool), 0.0
        for source in range(0, n, LANES):
            sweep(arcs.first, arcs.top, arcs.length, source, source, n, by_road, climbed)
            total += _air_over_road(by_air, by_road, city, source)
    else:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        graph = csr_array((km, edges.T), shape=(n, n))
        total = sum(by_air[u, :u] @ (1 / dijkstra(graph, False, u)[:u]) for u in range(n))
    return total * network.geometry.largest_km / (n * (n - 1) / 2)


@kernel(_nrt=False, error_model="numpy")
def _air_over_road(by_air: np.ndarray, by_road: np.ndarray, city: np.ndarray, start: int) -> float:
    """The sum over the pairs of one sweep's sources and the cities that rank above them."""
    total = 0.0
    for u in range(start, len(city)):
        for k in range(min(LANES, u - start)):
            total += by_air[city[u], city[start + k]] / by_road[u, k]
    return total
