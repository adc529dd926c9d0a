"""The detour model as its definition reads, with every quantity worked out afresh."""

import math

import networkx as nx
import numpy as np
import shapely
from scipy.stats import zscore

from lib.core import land
from lib.highways.models import proximity
from tests.oracles.appearance import flat_lines


def blocking(cities, i, j):
    d, points, widest = cities.distance, cities.points, {True: 0.0, False: 0.0}
    for k in set(range(len(d))) - {i, j}:
        angle = math.acos((d[i, k] ** 2 + d[j, k] ** 2 - d[i, j] ** 2) / (2 * d[i, k] * d[j, k]))
        side = bool(np.linalg.det(points[[i, j, k]]) > 0)
        widest[side] = max(widest[side], angle)
    return sum(widest.values())


def detour(network, thrift, through, triangle, seed):
    cities, n, d = network.geometry, network.n_cities, network.geometry.distance
    rng, people = np.random.default_rng(seed), np.log(cities.population)
    pull = np.exp(0.5 * zscore(people) + 0.6 * rng.normal(size=n))
    spacing = np.sort(d)[:, 1:6].mean(axis=1)
    options, pairs = nx.Graph(), proximity.candidates(cities, network.n_edges)
    off_land = land.off_land(network.cities["lon"], network.cities["lat"], pairs)
    for (i, j), off, line in zip(pairs.tolist(), off_land, flat_lines(network, pairs), strict=True):
        stretch = d[i, j] / math.sqrt(spacing[i] * spacing[j])
        ease = (
            math.exp(0.8 * rng.normal() - 0.6 * blocking(cities, i, j) - 7 * off) / stretch**thrift
        )
        first = ease * (pull[i] * pull[j]) ** 0.35
        options.add_edge(i, j, ease=ease, first=first, length=d[i, j], line=line)
    roads = nx.maximum_spanning_tree(options, weight="first")

    def distances():
        return nx.floyd_warshall_numpy(roads, range(n), weight="length")

    for batch in np.array_split(range(network.n_edges - n + 1), 3):
        counted = distances()
        for _ in batch:
            by_road, merit = distances(), {}
            built = [options.edges[edge]["line"] for edge in roads.edges]
            for i, j in nx.difference(options, roads).edges:
                gap = counted[i] - counted[j]
                merit[i, j] = (
                    options[i][j]["ease"]
                    * pull[i]
                    * pull[j]
                    * max(by_road[i, j] - d[i, j], 1e-4 * d[i, j])
                    * ((gap > d[i, j]).sum() * (gap < -d[i, j]).sum()) ** through
                    * (triangle if set(roads[i]) & set(roads[j]) else 1)
                    * math.exp(-3 * shapely.crosses(options[i][j]["line"], built).any())
                )
            best = max(merit, key=merit.get)
            roads.add_edge(*best, length=d[best])
    return network.with_edges(list(roads.edges))
