"""Known rivals of the paper's models. None is random: they take ``seed`` and do not use it.

The three proximity graphs have no parameter, and each has its own number of edges. Of several
cities at one point, the largest stands for all and the others hang from it. Ties are settled by
position, never by the order of the table's rows.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree

from lib.core.arguments import Seed, generator, number
from lib.core.compiling import kernel
from lib.highways.models import proximity
from lib.highways.models.road_distances import lay_road, no_roads
from lib.highways.network import HighwayNetwork
from lib.inference.records import Range, record, searched

TIE = 1e-9
"""Lengths that differ by a smaller share than this count as equal."""


@record("Spanning tree")
def mst(network: HighwayNetwork, *, seed: Seed = None) -> HighwayNetwork:
    """The minimum spanning tree: the least length of road that connects all the cities."""
    generator(seed)
    i, j = proximity.delaunay(network.geometry).T
    rank = np.argsort(np.argsort(network.geometry.km(i, j), kind="stable")) + 1.0  # no two tie
    lengths = sparse.csr_array((rank, (i, j)), shape=(network.n_cities,) * 2)
    return network.with_edges(np.column_stack(minimum_spanning_tree(lengths).nonzero()))


@record("Relative neighbourhood")
def rng(network: HighwayNetwork, *, seed: Seed = None) -> HighwayNetwork:
    """The relative neighbourhood graph (Toussaint 1980).

    Two cities are linked unless a third is nearer to both than they are to each other.
    """
    generator(seed)
    pairs, d = proximity.delaunay(network.geometry), network.geometry.distance
    sites = np.unique(proximity.first_at_point(network.geometry))
    clear = [np.maximum(d[i], d[j])[sites].min() >= d[i, j] * (1 - TIE) for i, j in pairs]
    return network.with_edges(pairs[clear])


@record("Gabriel")
def gabriel(network: HighwayNetwork, *, seed: Seed = None) -> HighwayNetwork:
    """The Gabriel graph (Gabriel and Sokal 1969).

    Two cities are linked unless a third lies in or on the circle that has them as its diameter.
    """
    generator(seed)
    pairs, points = proximity.delaunay(network.geometry), network.geometry.points
    middle = points[pairs].sum(axis=1)
    middle /= np.maximum(np.linalg.norm(middle, axis=1, keepdims=True), TIE)
    radius = np.linalg.norm(points[pairs] - middle[:, None], axis=2).max(axis=1)
    sites = KDTree(points[np.unique(proximity.first_at_point(network.geometry))])
    inside = sites.query_ball_point(middle, radius * (1 + TIE), return_length=True)
    return network.with_edges(pairs[inside <= 2])


@record("Gastner-Newman")
@searched(tradeoff=Range(0.01, 30, log=True))
def gastner_newman(
    network: HighwayNetwork, *, tradeoff: float = 1.0, seed: Seed = None
) -> HighwayNetwork:
    """Trade the cost of building against detours, after Gastner and Newman (2006).

    A road's cost is its length over the mean distance between nearest neighbours. Their rule
    grows a tree from a root, here the largest city. Each step attaches the city that has the
    least cost + ``tradeoff`` x route factor, which is its distance to the root by road over
    that by air.

    A tree has too few edges, so we continue in the same spirit: until there are as many as in
    ``network``, link the pair with the least cost - ``tradeoff`` x their present route factor.
    Only ``proximity.candidates`` are considered.
    """
    generator(seed)
    tradeoff, cities = number("tradeoff", tradeoff, 0), network.geometry
    pairs, d = proximity.candidates(cities, network.n_edges), cities.distance
    order = proximity.by_position(cities)
    unit = d[order, cities.nearest_first[order, 0]].mean()
    root = int(order[cities.population[order].argmax()])
    return network.with_edges(pairs[_trade(pairs, d, root, tradeoff * unit, network.n_edges)])


@kernel
def _trade(pairs: np.ndarray, d: np.ndarray, root: int, price: float, m: int) -> np.ndarray:
    """The rows of ``pairs`` to build; ``price`` is the length worth one unit of route factor."""
    n, built = len(d), np.zeros(len(pairs), np.bool_)
    by_road = no_roads(n)
    for step in range(m):
        least, best = np.inf, -1
        for pair in range(len(pairs)):
            i, j = pairs[pair, 0], pairs[pair, 1]
            if step < n - 1:
                if by_road[root, i] > by_road[root, j]:
                    i, j = j, i
                if by_road[root, j] < np.inf or by_road[root, i] == np.inf:
                    continue
                cost = d[i, j] + price * (by_road[root, i] + d[i, j]) / d[root, j]
            else:
                cost = np.inf if built[pair] else d[i, j] - price * by_road[i, j] / d[i, j]
            if best < 0 or cost < least:
                least, best = cost, pair
        built[best] = True
        i, j = pairs[best, 0], pairs[best, 1]
        lay_road(by_road, i, j, d[i, j])
    return np.flatnonzero(built)
