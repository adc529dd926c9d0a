"""The highway paper's ten measurements."""

import numpy as np
import pandas as pd

from lib.core import graphs
from lib.core.betweenness import edge_betweenness
from lib.core.compiling import kernel
from lib.core.labels import vocabulary
from lib.highways.network import HighwayNetwork

MEASUREMENTS = {
    "strength": "Strength (km)",
    "neighbor_strength": "Neighbour strength (km)",
    "strength_assortativity": "Strength assortativity",
    "weighted_clustering": "Weighted clustering",
    "path_length": "Path length (km)",
    "betweenness": "Betweenness",
    "central_point_dominance": "Central point dominance",
    "concentric_degree": "Concentric degree",
    "concentric_clustering": "Concentric clustering",
    "concentric_divergence": "Concentric divergence",
}
"""The names that ``measure`` gives, in the paper's order, with their labels in figures."""
vocabulary(MEASUREMENTS)

_NAMES = pd.Index(list(MEASUREMENTS))
_PER_CITY = _NAMES.drop(["strength_assortativity", "path_length", "central_point_dominance"])


def measure(network: HighwayNetwork) -> pd.Series:
    """The ten measurements of a network.

    Eight are means over all cities of the columns of ``measure_cities``, or follow from them.
    ``strength_assortativity`` is the correlation of strength between the two ends of the edges,
    and is NaN if they are all alike. ``path_length`` is the mean shortest path in km over the
    pairs that are connected. ``central_point_dominance`` is the sum of each city's shortfall
    from the largest betweenness, over n - 1. Without positions, only the three concentric
    measurements are defined.
    """
    return pd.Series(values(network), _NAMES.view(), copy=False)


def values(network: HighwayNetwork) -> np.ndarray:
    """The numbers of ``measure`` in the order of ``MEASUREMENTS``, for loops over many replicas."""
    cities, assortativity, path_length = _per_city(network)
    n = network.n_cities
    strength, neighbor_strength, clustering, betweenness, *rings = (cities.sum(axis=1) / n).tolist()
    dominance = (cities[3].max() - betweenness) * n / (n - 1)
    nearby = strength, neighbor_strength, assortativity, clustering
    return np.array([*nearby, path_length, betweenness, dominance, *rings])


def measure_cities(network: HighwayNetwork) -> pd.DataFrame:
    """The measurements that belong to single cities, a row for each.

    ``strength`` is the summed length of a city's edges, and ``neighbor_strength`` its mean over
    the city's neighbours. ``weighted_clustering`` is Barrat's, with weight 1 / length.
    ``betweenness`` is the share of the other cities' pairs whose shortest path passes through.
    With R_d for the cities d hops away, ``concentric_degree`` counts the edges from R_2 to R_3,
    ``concentric_clustering`` is the density inside R_2, and ``concentric_divergence`` is the
    size of R_2 over the edges from R_1 to R_2. A ratio with a zero denominator is 0.

    Paths share their pair if their lengths agree to about ten digits. On a perfect grid many
    differ by just about that much, and betweenness then depends on the program that counts.
    """
    return pd.DataFrame(_per_city(network)[0].T, columns=list(_PER_CITY))


def _per_city(network: HighwayNetwork) -> tuple[np.ndarray, float, float]:
    """A row for each measurement that cities have; the assortativity; the mean path length."""
    if not isinstance(network, HighwayNetwork):
        raise ValueError(
            f"Only a HighwayNetwork can be measured, not a {type(network).__name__}. "
            "A model should end with network.with_edges(edges)."
        )
    n, edges = network.n_cities, network.edges
    first, neighbors = graphs.adjacency(n, edges)
    cities = np.zeros((len(_PER_CITY), n))
    _rings(first, neighbors, cities[4], cities[5], cities[6])
    if not network.located:
        cities[:4] = np.nan
        return cities, np.nan, np.nan
    km = network.lengths
    rows = cities[0], cities[1], cities[2], np.zeros(n), np.zeros(n, np.int64)
    assortativity = _surroundings(first, neighbors, edges, km, *rows)
    traffic, reach = edge_betweenness(first, neighbors, edges, km)
    return cities, assortativity, _journeys(edges, km, traffic, reach, cities[3])


@kernel(_nrt=False, error_model="numpy")
def _journeys(
    edges: np.ndarray, km: np.ndarray, traffic: np.ndarray, reach: np.ndarray, between: np.ndarray
) -> float:
    """Fill in each city's betweenness from the traffic on its edges. Gives the mean path length."""
    n, travelled, pairs = len(reach), 0.0, 0.0
    for edge in range(len(edges)):
        travelled += traffic[edge] * km[edge]
        for side in range(2):
            between[edges[edge, side]] += traffic[edge]
    for city in range(n):
        # A path through a city uses two of its edges, and a path that ends there uses one.
        between[city] = max(between[city] - reach[city], 0.0) / max((n - 1) * (n - 2), 1)
        pairs += reach[city] / 2
    return travelled / max(pairs, 1.0)


@kernel(_nrt=False, error_model="numpy")
def _surroundings(
    first: np.ndarray,
    neighbors: np.ndarray,
    edges: np.ndarray,
    km: np.ndarray,
    strength: np.ndarray,
    neighbor_strength: np.ndarray,
    clustering: np.ndarray,
    weight: np.ndarray,
    beside: np.ndarray,
) -> float:
    """Fill in strength, neighbour strength and Barrat's clustering. Gives the assortativity."""
    n, m = len(strength), len(edges)
    for edge in range(m):
        u, v, triangles = edges[edge, 0], edges[edge, 1], 0
        if beside[v] != u + 1:  # edges come sorted, so each u marks its neighbours once
            for place in range(first[u], first[u + 1]):
                beside[neighbors[place]] = u + 1
        for place in range(first[v], first[v + 1]):
            triangles += beside[neighbors[place]] == u + 1
        for city in (u, v):
            strength[city] += km[edge]
            weight[city] += 1 / km[edge]
            clustering[city] += triangles / km[edge]
    mean = variance = covariance = 0.0  # of strength, over both ends of all edges
    for city in range(n):
        mean += strength[city] * (first[city + 1] - first[city]) / (2 * m)
    for edge in range(m):
        u, v = edges[edge, 0], edges[edge, 1]
        neighbor_strength[u] += strength[v]
        neighbor_strength[v] += strength[u]
        a, b = strength[u] - mean, strength[v] - mean
        variance += (a * a + b * b) / 2
        covariance += a * b
    for city in range(n):
        degree = first[city + 1] - first[city]
        if degree > 0:
            neighbor_strength[city] /= degree
            clustering[city] /= weight[city] * max(degree - 1, 1)
    return covariance / variance if variance > m * 1e-18 * mean * mean else np.nan


@kernel(error_model="numpy")
def _rings(
    first: np.ndarray,
    neighbors: np.ndarray,
    degree: np.ndarray,
    clustering: np.ndarray,
    divergence: np.ndarray,
) -> None:
    """Fill in each city's concentric degree, clustering and divergence at two hops."""
    n = len(degree)
    mark, ring = np.empty(n + 1, np.int64), np.empty(n + 1, np.uint32)
    # A link inside a ring is counted from its end with fewer links, so a hub's are not scanned.
    # Short lists are padded with n, as the processor guesses badly where a loop ends.
    begin, busier = np.empty(n + 1, np.uint32), np.empty(len(neighbors) + 3 * n + 1, np.uint32)
    end = 0
    for city in range(n):
        mark[city], begin[city] = -1, end
        busier[end] = busier[end + 1] = busier[end + 2] = n
        own = (first[city + 1] - first[city]) * n + city
        for place in range(first[city], first[city + 1]):
            busier[end] = other = neighbors[place]
            end += (first[other + 1] - first[other]) * n + other > own
        busier[end] = n
        end = max(end, begin[city] + 3)
    mark[n], begin[n] = -1, end
    for city in range(n):
        two_hops, nearer = 2 * city, 2 * city + 1  # marks grow, so that none need be wiped
        mark[city], size, inward, inside, ends = nearer, 0, 0, 0, 0
        for place in range(first[city], first[city + 1]):
            mark[neighbors[place]] = nearer
        for place in range(first[city], first[city + 1]):
            for onward in range(first[neighbors[place]], first[neighbors[place] + 1]):
                ring[size] = other = neighbors[onward]
                size += mark[other] < two_hops
                inward += mark[other] != nearer
                mark[other] = max(mark[other], two_hops)
        for member in range(size):
            ends += first[ring[member] + 1] - first[ring[member]]
            for onward in range(begin[ring[member]], begin[ring[member] + 1]):
                inside += 2 * (mark[busier[onward]] == two_hops)
        degree[city] = ends - inward - inside
        clustering[city] = inside / max(size * (size - 1), 1)
        divergence[city] = size / max(inward, 1)
