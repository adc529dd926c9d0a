"""The detour model as its definition reads, with every quantity worked out afresh."""

import math

import networkx as nx
import numpy as np

from lib.highways.models import proximity


def blocking(cities, i, j):
    d, points, widest = cities.distance, cities.points, {True: 0.0, False: 0.0}
    for k in set(range(len(d))) - {i, j}:
        angle = math.acos((d[i, k] ** 2 + d[j, k] ** 2 - d[i, j] ** 2) / (2 * d[i, k] * d[j, k]))
        side = bool(np.linalg.det(points[[i, j, k]]) > 0)
        widest[side] = max(widest[side], angle)
    return sum(widest.values())


def detour(network, thrift, through, triangle, seed):
    cities, n, d = network.geometry, network.n_cities, network.geometry.distance
    pull = np.sqrt(cities.population) * np.exp(1.8 * np.random.default_rng(seed).normal(size=n))
    spacing = np.sort(d)[:, 1:6].mean(axis=1)
    options = nx.Graph()
    for i, j in proximity.candidates(cities, network.n_edges).tolist():
        stretch = d[i, j] / math.sqrt(spacing[i] * spacing[j])
        ease = math.exp(-1.2 * blocking(cities, i, j)) / stretch**thrift
        options.add_edge(i, j, ease=ease, first=ease * (pull[i] * pull[j]) ** 0.1, length=d[i, j])
    roads = nx.maximum_spanning_tree(options, weight="first")

    def distances():
        return nx.floyd_warshall_numpy(roads, range(n), weight="length")

    for batch in np.array_split(range(network.n_edges - n + 1), 3):
        counted = distances()
        for _ in batch:
            by_road, merit = distances(), {}
            for i, j in nx.difference(options, roads).edges:
                gap = counted[i] - counted[j]
                merit[i, j] = (
                    options[i][j]["ease"]
                    * pull[i]
                    * pull[j]
                    * max(by_road[i, j] - d[i, j], 1e-4 * d[i, j])
                    * ((gap > d[i, j]).sum() * (gap < -d[i, j]).sum()) ** through
                    * (triangle if set(roads[i]) & set(roads[j]) else 1)
                )
            best = max(merit, key=merit.get)
            roads.add_edge(*best, length=d[best])
    return network.with_edges(list(roads.edges))
