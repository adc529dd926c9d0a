"""Two more rivals from the literature, and a control that knows only who is next to whom."""

import numpy as np

from lib.core.arguments import Refusal, Seed, generator, number
from lib.core.compiling import kernel
from lib.core.queues import Queue, empty_queue, pop, push, replace
from lib.highways.cities import Cities
from lib.highways.models import proximity
from lib.highways.models.baselines import TIE, mst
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


@record("Random Delaunay")
def random_delaunay(network: HighwayNetwork, *, seed: Seed = None) -> HighwayNetwork:
    """The minimum spanning tree, plus other edges of the Delaunay triangulation drawn uniformly.

    It has as many edges as ``network``, and no parameter. If those are too few for a tree, it has
    the tree's shortest.
    """
    rng, m = generator(seed), network.n_edges
    tree, others = _tree(network.geometry, m), _other_neighbors(network.geometry, m)
    if m > len(tree) + len(others):
        raise Refusal(
            f"The cities' triangulation has {len(tree) + len(others):,} edges, and the network "
            f"{m:,}. Use another model for a network so far from planar."
        )
    drawn = rng.choice(len(others), m - len(tree), replace=False)
    return network.with_edges(np.vstack([tree, others[drawn]]))


@record("Greedy spanner")
@searched(stretch=Range(1.15, 5, log=True))
def greedy_spanner(
    network: HighwayNetwork, *, stretch: float = 1.6, seed: Seed = None
) -> HighwayNetwork:
    """Take pairs from the nearest up, and link those over ``stretch`` times as far apart by road.

    This is the greedy spanner (Althöfer and others 1990) of the graph of
    ``proximity.candidates``, not of all pairs. It is not random, and ``stretch`` alone sets its
    number of edges.
    """
    generator(seed)
    stretch, cities = number("stretch", stretch, 1), network.geometry
    pairs = _nearest_first(cities, proximity.candidates(cities, network.n_edges))
    roads = unbuilt(len(cities), pairs, cities.between(*pairs.T))
    _span(roads, search_in(roads, cities.scaled_points), stretch)
    return network.with_edges(pairs[roads.built])


@record("Schultz-Heitzig-Kurths")
@searched(redundancy=Range(0.2, 8, log=True))
def schultz(
    network: HighwayNetwork, *, redundancy: float = 1.8, seed: Seed = None
) -> HighwayNetwork:
    """A spanning tree, then links that close long loops cheaply (Schultz, Heitzig and Kurths 2014).

    Until there are as many edges as in ``network``, link the pair with the greatest
    (hops + 1) ^ ``redundancy`` / distance, where hops are counted along the edges so far.

    This is the first phase of their model, on all the cities, so it is not random. We leave out
    their phase of growth, which adds cities one by one and makes new ones by splitting edges, and
    consider only ``proximity.candidates``.
    """
    generator(seed)
    redundancy, cities = number("redundancy", redundancy, 0, 50), network.geometry
    require_size(network)
    n, m = network.n_cities, network.n_edges
    tree, pairs = _tree(cities, m), proximity.candidates(cities, m)
    roads = unbuilt(n, pairs, np.ones(len(pairs)))  # so that distances are hops
    build_all(roads, np.flatnonzero(_among(pairs, tree, n)))
    if m > len(tree):
        search, queue = search_in(roads, np.zeros((n, 3))), empty_queue(len(pairs))
        worth, km = np.arange(1.0, n + 1) ** redundancy, cities.km(*pairs.T)
        _close_loops(roads, search, queue, journeys(roads)[0], km, worth, m - len(tree))
    return network.with_edges(pairs[roads.built])


def _nearest_first(cities: Cities, pairs: np.ndarray) -> np.ndarray:
    return pairs[np.argsort(cities.km(*pairs.T), kind="stable")]


@proximity.remembered
def _tree(cities: Cities, at_most: int) -> np.ndarray:
    """The shortest edges of the minimum spanning tree."""
    pairs, tree = proximity.delaunay(cities), mst(HighwayNetwork(cities, [])).edges
    return _nearest_first(cities, pairs[_among(pairs, tree, len(cities))])[:at_most]


@proximity.remembered
def _other_neighbors(cities: Cities, at_most: int) -> np.ndarray:
    """The Delaunay edges that are not in ``_tree``."""
    pairs = proximity.delaunay(cities)
    return pairs[~_among(pairs, _tree(cities, at_most), len(cities))]


def _among(pairs: np.ndarray, others: np.ndarray, n: int) -> np.ndarray:
    """Which ``pairs`` of ``n`` cities are among ``others``, either way round."""
    return np.isin(*(np.minimum(*two.T) * n + np.maximum(*two.T) for two in (pairs, others)))


@kernel(_nrt=False)
def _span(roads: Roads, search: Search, stretch: float) -> None:
    """In their order, build the candidates whose ends are too far apart by road."""
    for pair in range(len(roads.pairs)):
        too_far = stretch * roads.length[pair] * (1 + TIE)
        if by_road(roads, search, pair, too_far) == too_far:
            build(roads, pair)


@kernel(_nrt=False)
def _close_loops(
    roads: Roads,
    search: Search,
    queue: Queue,
    hops: np.ndarray,
    km: np.ndarray,
    worth: np.ndarray,
    count: int,
) -> None:
    """Build ``count`` more roads; ``worth`` is that of each number of ``hops``.

    Hops can only fall, so a pair's are counted again only when it comes to the queue's front.
    """
    size = np.int64(0)
    for pair in range(len(hops)):
        if not roads.built[pair]:
            size = push(queue, size, -worth[int(hops[pair])] / km[pair], pair)
    for _ in range(count):
        pair = -1
        while queue.items[0] != pair:
            pair = queue.items[0]
            hops[pair] = by_road(roads, search, pair, hops[pair])
            replace(queue, size, -worth[int(hops[pair])] / km[pair], pair)
        size = pop(queue, size)
        build(roads, pair)
