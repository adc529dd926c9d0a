"""Two more rivals from the literature, and a control that knows only who is next to whom."""

import numpy as np

from lib.core.arguments import Refusal, Seed, generator, number
from lib.core.compiling import kernel
from lib.highways.cities import Cities
from lib.highways.models import proximity
from lib.highways.models.baselines import mst
from lib.highways.models.road_distances import lay_road, no_roads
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
    return network.with_edges(pairs[_span(pairs, cities.distance, stretch)])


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
    tree, pairs = _tree(cities, network.n_edges), proximity.candidates(cities, network.n_edges)
    worth = np.arange(1.0, len(cities) + 1) ** redundancy
    loops = _close_loops(tree, pairs, cities.km(*pairs.T), worth, network.n_edges - len(tree))
    return network.with_edges(np.vstack([tree, pairs[loops]]))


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
    return np.isin(np.sort(pairs) @ (n, 1), np.sort(others) @ (n, 1))


@kernel
def _span(pairs: np.ndarray, d: np.ndarray, stretch: float) -> np.ndarray:
    """Which rows of ``pairs`` the spanner builds."""
    by_road, built = no_roads(len(d)), np.zeros(len(pairs), np.bool_)
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        if by_road[i, j] > stretch * d[i, j]:
            built[pair] = True
            lay_road(by_road, i, j, d[i, j])
    return built


@kernel
def _close_loops(
    tree: np.ndarray, pairs: np.ndarray, km: np.ndarray, worth: np.ndarray, count: int
) -> np.ndarray:
    """The rows of ``pairs`` to add to ``tree``; ``worth`` is that of each number of hops."""
    hops, built = no_roads(len(worth)), np.empty(count, np.int64)
    for i, j in tree:
        lay_road(hops, i, j, 1.0)
    for step in range(count):
        most = 0.0
        for pair in range(len(pairs)):
            apart = int(hops[pairs[pair, 0], pairs[pair, 1]])
            if apart > 1 and worth[apart] > most * km[pair]:
                most, built[step] = worth[apart] / km[pair], pair
        lay_road(hops, pairs[built[step], 0], pairs[built[step], 1], 1.0)
    return built
