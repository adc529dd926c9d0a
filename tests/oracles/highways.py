"""The highway measurements and models, written as their definitions read."""

import math
from collections import Counter
from itertools import combinations, permutations

import igraph
import networkx as nx
import numpy as np
import pandas as pd

from lib.highways import HighwayNetwork


def network(lon, lat, edges=(), population=1000):
    return HighwayNetwork(pd.DataFrame({"lon": lon, "lat": lat, "population": population}), edges)


def scattered(n, m, seed, lon=(0, 10), lat=(40, 50)):
    """Random cities with random edges."""
    rng = np.random.default_rng(seed)
    edges = list(nx.gnm_random_graph(n, m, seed=seed).edges)
    east = (rng.uniform(*lon, n) + 180) % 360 - 180
    return network(east, rng.uniform(*lat, n), edges, rng.lognormal(10, 1, n))


def haversine(a, b):
    lon1, lat1, lon2, lat2 = map(math.radians, (*a, *b))
    h = math.sin((lat2 - lat1) / 2) ** 2
    h += math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return max(2 * 6371.0088 * math.asin(math.sqrt(h)), 1e-6)


def ratio(top, bottom):
    return top / bottom if bottom else 0.0


def measure(roads):
    n, edges = roads.n_cities, roads.edges.tolist()
    at = roads.cities[["lon", "lat"]].to_numpy()
    km = [haversine(at[u], at[v]) for u, v in edges]
    graph = nx.empty_graph(n)
    graph.add_weighted_edges_from((u, v, w) for (u, v), w in zip(edges, km, strict=True))
    twin = igraph.Graph(n, edges)
    s = dict(graph.degree(weight="weight"))
    ends = np.array([(s[u], s[v]) for u, v in edges] + [(s[v], s[u]) for u, v in edges])
    paths = np.array(twin.distances(weights=km or None))[~np.eye(n, dtype=bool)]
    between = np.array(twin.betweenness(weights=km or None)) * ratio(2, (n - 1) * (n - 2))
    barrat = twin.transitivity_local_undirected(weights=[1 / w for w in km] or None, mode="zero")
    rings = []
    for city in graph:
        hops = nx.single_source_shortest_path_length(graph, city, cutoff=3)
        r1, r2, r3 = ({c for c in hops if hops[c] == d} for d in (1, 2, 3))
        density = ratio(graph.subgraph(r2).number_of_edges(), math.comb(len(r2), 2))
        rings.append(
            (nx.cut_size(graph, r2, r3), density, ratio(len(r2), nx.cut_size(graph, r1, r2)))
        )
    degree, clustering, divergence = np.mean(rings, axis=0)
    varied = len(ends) and np.ptp(ends) > 1e-7
    return pd.Series(
        {
            "strength": np.mean(list(s.values())),
            "neighbor_strength": np.mean(
                [ratio(sum(s[v] for v in graph[u]), len(graph[u])) for u in graph]
            ),
            "strength_assortativity": np.corrcoef(ends.T)[0, 1] if varied else np.nan,
            "weighted_clustering": np.mean(barrat),
            "path_length": ratio(paths[np.isfinite(paths)].sum(), np.isfinite(paths).sum()),
            "betweenness": between.mean(),
            "central_point_dominance": (between.max() - between).sum() / (n - 1),
            "concentric_degree": degree,
            "concentric_clustering": clustering,
            "concentric_divergence": divergence,
        }
    )


def distances(roads):
    at = roads.cities[["lon", "lat"]].to_numpy()
    table = np.array([[haversine(a, b) for b in at] for a in at]) * (1 - np.eye(len(at)))
    return table / table.max()


def waxman_chances(roads, decay):
    d = distances(roads)
    weights = {pair: math.exp(-decay * d[pair]) for pair in combinations(range(len(d)), 2)}
    return {pair: w * roads.n_edges / sum(weights.values()) for pair, w in weights.items()}


def gsf_chances(roads, decay, delta):
    """The exact chance of each edge, by following every sequence of draws."""
    d, states = distances(roads), {frozenset(): 1.0}
    for _ in range(roads.n_edges):
        following = Counter()
        for edges, chance in states.items():
            k = Counter(city for edge in edges for city in edge)
            weights = {
                (i, j): math.exp(-decay * d[i, j]) * (k[j] + delta)
                for i, j in permutations(range(len(d)), 2)
                if (min(i, j), max(i, j)) not in edges
            }
            for pair, weight in weights.items():
                following[edges | {tuple(sorted(pair))}] += chance * weight / sum(weights.values())
        states = following
    pairs = combinations(range(len(d)), 2)
    return {pair: sum(p for edges, p in states.items() if pair in edges) for pair in pairs}


def gpn_edges(d, population, m, decay, measured_from, random):
    def draw(cities, source):
        weights = [population[c] * math.exp(-decay * d[source][c]) for c in cities]
        return random.choices(cities, weights)[0]

    def lay(i):
        others = [c for c in range(len(d)) if c != i]
        j = draw(others, i)
        candidates = [c for c in others if d[i][c] <= d[i][j] and d[j][c] <= d[i][j]]
        here = i
        while here != j:
            k = draw(candidates, i if measured_from == "origin" else here)
            edges.add((min(here, k), max(here, k)))
            candidates = [c for c in candidates if c != k and d[i][c] >= d[i][k]]
            here = k

    edges = set()
    for city in range(len(d)):
        lay(city)
    while len(edges) < m:
        lay(random.randrange(len(d)))
    return edges
