"""The highway paper's ten measurements."""

from typing import NamedTuple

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


class _PerCity(NamedTuple):
    """The measurements that each city has."""

    strength: np.ndarray
    neighbor_strength: np.ndarray
    weighted_clustering: np.ndarray
    betweenness: np.ndarray
    concentric_degree: np.ndarray
    concentric_clustering: np.ndarray
    concentric_divergence: np.ndarray


def measure(network: HighwayNetwork) -> pd.Series:
    """The ten measurements of a network.

    Eight are means over all cities of the columns of ``measure_cities``, or follow from them.
    ``strength_assortativity`` is the correlation of strength between the two ends of the edges,
    and is NaN if they are all alike. ``path_length`` is the mean shortest path in km over the
    pairs that are connected. ``central_point_dominance`` is the sum of each city's shortfall
    from the largest betweenness, over n - 1. Without positions, only the three concentric
    measurements are defined.
    """
    cities, path_length = _per_city(network)
    n = network.n_cities
    values = dict(zip(cities._fields, np.array(cities).sum(axis=1) / n, strict=True))
    shortfall = cities.betweenness.max() - values["betweenness"]
    values["central_point_dominance"] = shortfall * n / (n - 1)
    values["strength_assortativity"] = _correlation(cities.strength[network.edges])
    values["path_length"] = path_length
    return pd.Series(np.array([values[name] for name in MEASUREMENTS]), _NAMES.view(), copy=False)


def measure_cities(network: HighwayNetwork) -> pd.DataFrame:
    """The measurements that belong to single cities, a row for each.

    ``strength`` is the summed length of a city's edges, and ``neighbor_strength`` its mean over
    the city's neighbours. ``weighted_clustering`` is Barrat's, with weight 1 / length.
    ``betweenness`` is the share of the other cities' pairs whose shortest path passes through.
    With R_d for the cities d hops away, ``concentric_degree`` counts the edges from R_2 to R_3,
    ``concentric_clustering`` is the density inside R_2, and ``concentric_divergence`` is the
    size of R_2 over the edges from R_1 to R_2. A ratio with a zero denominator is 0.
    """
    cities, _ = _per_city(network)
    return pd.DataFrame(cities._asdict())


def _per_city(network: HighwayNetwork) -> tuple[_PerCity, float]:
    """The cities' measurements, and the mean path length."""
    if not isinstance(network, HighwayNetwork):
        raise ValueError(
            f"Only a HighwayNetwork can be measured, not a {type(network).__name__}. "
            "A model should end with network.with_edges(edges)."
        )
    n, edges, lengths = network.n_cities, network.edges, network.lengths
    first, neighbors = graphs.adjacency(n, edges)
    if not network.geometry.located:
        unknown = np.full(n, np.nan)
        cities = _PerCity(unknown, unknown, unknown, unknown, *_rings(first, neighbors))
        return cities, np.nan
    strength, neighbor_strength, clustering = _surroundings(first, neighbors, edges, lengths)
    traffic = edge_betweenness(n, edges, lengths)
    # A path through a city uses two of its edges, and a path that ends there uses one.
    component = graphs.components(first, neighbors)
    reachable = np.bincount(component)[component] - 1
    through = (np.bincount(edges.ravel(), traffic.repeat(2), n) - reachable) / 2
    betweenness = np.maximum(through, 0) * 2 / max((n - 1) * (n - 2), 1)
    cities = _PerCity(
        strength, neighbor_strength, clustering, betweenness, *_rings(first, neighbors)
    )
    return cities, (traffic * lengths).sum() / max(reachable.sum() / 2, 1)


@kernel
def _correlation(ends: np.ndarray) -> float:
    """Pearson's r between the two columns, with each row counted both ways round."""
    if len(ends) == 0:
        return np.nan
    mean = ends.mean()
    gaps = ends - mean
    variance = (gaps * gaps).mean()
    return (gaps[:, 0] * gaps[:, 1]).mean() / variance if variance > (1e-9 * mean) ** 2 else np.nan


@kernel
def _surroundings(
    first: np.ndarray, neighbors: np.ndarray, edges: np.ndarray, km: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each city's strength, neighbour strength and Barrat's clustering."""
    n = len(first) - 1
    strength, neighbor_strength, clustering = np.zeros(n), np.zeros(n), np.zeros(n)
    beside, weight = np.full(n, -1), np.zeros(n)
    for edge in range(len(edges)):
        for side in range(2):
            strength[edges[edge, side]] += km[edge]
            weight[edges[edge, side]] += 1 / km[edge]
    for edge in range(len(edges)):
        u, v, triangles = edges[edge, 0], edges[edge, 1], 0
        if beside[v] != u:  # edges come sorted, so each u marks its neighbours once
            for place in range(first[u], first[u + 1]):
                beside[neighbors[place]] = u
        for place in range(first[v], first[v + 1]):
            triangles += beside[neighbors[place]] == u
        for city, other in ((u, v), (v, u)):
            degree = first[city + 1] - first[city]
            neighbor_strength[city] += strength[other] / degree
            clustering[city] += triangles / km[edge] / (weight[city] * max(degree - 1, 1))
    return strength, neighbor_strength, clustering


@kernel
def _rings(first: np.ndarray, neighbors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each city's concentric degree, clustering and divergence at two hops."""
    n = len(first) - 1
    degree, clustering, divergence = np.empty(n), np.empty(n), np.empty(n)
    hops, ring = np.full(n, 3), np.empty(n, np.int64)  # 3 stands for three hops or more
    for city in range(n):
        hops[city], size, inward, inside, outward = 0, 0, 0, 0, 0
        for place in range(first[city], first[city + 1]):
            hops[neighbors[place]] = 1
        for place in range(first[city], first[city + 1]):
            for onward in range(first[neighbors[place]], first[neighbors[place] + 1]):
                if hops[neighbors[onward]] == 3:
                    hops[neighbors[onward]], ring[size] = 2, neighbors[onward]
                    size += 1
        for member in range(size):
            for onward in range(first[ring[member]], first[ring[member] + 1]):
                level = hops[neighbors[onward]]
                inward += level == 1
                inside += level == 2
                outward += level == 3
        degree[city] = outward
        clustering[city] = inside / max(size * (size - 1), 1)
        divergence[city] = size / max(inward, 1)
        hops[city] = 3
        for place in range(first[city], first[city + 1]):
            hops[neighbors[place]] = 3
        for member in range(size):
            hops[ring[member]] = 3
    return degree, clustering, divergence
