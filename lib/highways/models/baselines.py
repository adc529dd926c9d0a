"""Known rivals of the paper's models. None is random: they take ``seed`` and do not use it.

The three proximity graphs have no parameter, and each has its own number of edges. Of several
cities at one point, the largest stands for all and the others hang from it. Ties are settled by
position, never by the order of the table's rows.
"""

from itertools import chain

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree

from lib.core.arguments import Seed, generator, number
from lib.core.compiling import kernel
from lib.core.queues import Queue, empty_queue, pop, push, replace
from lib.highways.models import proximity
from lib.highways.models.building import (
    Roads,
    Search,
    build,
    build_all,
    by_road,
    require_size,
    search_in,
    unbuilt,
)
from lib.highways.models.journeys import journeys
from lib.highways.network import HighwayNetwork
from lib.inference.records import Range, record, searched

TIE = 1e-9
"""Lengths that differ by a smaller share than this count as equal."""


@record("Spanning tree")
def mst(network: HighwayNetwork, *, seed: Seed = None) -> HighwayNetwork:
    """The minimum spanning tree: the least length of road that connects all the cities."""
    generator(seed)
    pairs = proximity.delaunay(network.geometry)
    return _tree_and(network, pairs, np.zeros(len(pairs), bool))


@record("Relative neighbourhood")
def rng(network: HighwayNetwork, *, seed: Seed = None) -> HighwayNetwork:
    """The relative neighbourhood graph (Toussaint 1980).

    Two cities are linked unless a third is nearer to both than they are to each other.
    """
    generator(seed)
    cities = network.geometry
    pairs, sites = proximity.delaunay(cities), np.unique(proximity.first_at_point(cities))
    i, j = pairs.T
    chord = np.linalg.norm(cities.points[i] - cities.points[j], axis=1)
    near = KDTree(cities.points[sites]).query_ball_point(cities.points[i], chord)
    pair = np.repeat(np.arange(len(pairs)), [len(some) for some in near])
    third = sites[np.fromiter(chain.from_iterable(near), np.int64)]
    farther = np.maximum(cities.km(i[pair], third), cities.km(j[pair], third))
    blocked = pair[farther < cities.km(i, j)[pair] * (1 - TIE)]
    return _tree_and(network, pairs, np.bincount(blocked, minlength=len(pairs)) == 0)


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
    return _tree_and(network, pairs, inside <= 2)


def _tree_and(network: HighwayNetwork, pairs: np.ndarray, chosen: np.ndarray) -> HighwayNetwork:
    """The minimum spanning tree of ``pairs``, and the ``chosen`` ones.

    Every proximity graph holds the tree, but its rule may miss a link of a few centimetres.
    """
    order = np.argsort(network.geometry.km(*pairs.T), kind="stable")
    rank = np.argsort(order) + 1.0  # no two tie
    lengths = sparse.csr_array((rank, tuple(pairs.T)), shape=(network.n_cities,) * 2)
    chosen[order[minimum_spanning_tree(lengths).data.astype(int) - 1]] = True
    return network.with_edges(pairs[chosen])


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
    require_size(network)
    n, m, order = network.n_cities, network.n_edges, proximity.by_position(cities)
    pairs, nearest = proximity.candidates(cities, m), np.full(n, np.inf)
    d = cities.between(*pairs.T)
    np.minimum.at(nearest, pairs.ravel(), d.repeat(2))
    price = tradeoff * nearest[order].mean()  # the length that is worth one unit of route factor
    root = int(order[cities.population[order].argmax()])
    roads, options, queue = unbuilt(n, pairs, d), unbuilt(n, pairs, d), empty_queue(len(pairs))
    build_all(options, np.arange(len(pairs)))
    by_air = cities.between(np.array(root), np.arange(n))
    _attach(roads, options, queue, root, by_air, np.full(n, np.inf), price, min(m, n - 1))
    if m >= n:
        apart = journeys(roads)[0] * 1.001  # safely above its rounding
        _shorten(roads, search_in(roads, cities.scaled_points), queue, apart, price, m - n + 1)
    return network.with_edges(pairs[roads.built])


@kernel(_nrt=False)
def _attach(
    roads: Roads,
    options: Roads,
    queue: Queue,
    root: int,
    by_air: np.ndarray,
    to_root: np.ndarray,
    price: float,
    count: int,
) -> None:
    """Attach ``count`` cities to the root's tree. In ``options`` every candidate is built."""
    city, to_root[root], size = root, 0.0, np.int64(0)
    for _ in range(count):
        for place in range(options.start[city], options.stop[city]):
            pair, other = np.int64(options.road[place]), options.to[place]
            if to_root[other] == np.inf:
                d = roads.length[pair]
                size = push(queue, size, d + price * (to_root[city] + d) / by_air[other], pair)
        while to_root[city] < np.inf:
            pair = queue.items[0]
            size = pop(queue, size)
            inner, city = roads.pairs[pair, 0], roads.pairs[pair, 1]
            if to_root[inner] == np.inf:
                inner, city = city, inner
        to_root[city] = to_root[inner] + roads.length[pair]
        build(roads, pair)


@kernel(_nrt=False)
def _shorten(
    roads: Roads, search: Search, queue: Queue, apart: np.ndarray, price: float, count: int
) -> None:
    """Build ``count`` more roads, given at most how far ``apart`` by road each one's ends are.

    A cost can only rise, so it is worked out again only when it comes to the queue's front.
    """
    d, size = roads.length, np.int64(0)
    for pair in range(len(d)):
        if not roads.built[pair]:
            size = push(queue, size, d[pair] - price * apart[pair] / d[pair], pair)
    for _ in range(count):
        pair = -1
        while queue.items[0] != pair:
            pair = queue.items[0]
            apart[pair] = by_road(roads, search, pair, apart[pair])
            replace(queue, size, d[pair] - price * apart[pair] / d[pair], pair)
        size = pop(queue, size)
        build(roads, pair)
