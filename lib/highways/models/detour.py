"""The detour model: connect everyone by the easiest roads, then cut the worst detours."""

import heapq
from dataclasses import dataclass

import numpy as np

from lib.core.arguments import Seed, generator, number
from lib.core.compiling import kernel
from lib.highways.models.road_distances import lay_road, no_roads
from lib.highways.models.surveying import survey
from lib.highways.network import HighwayNetwork
from lib.inference.records import Range, record, searched

TREE_SHARE = 0.1
"""The power to which the cities' pull is raised while the tree is built."""

ROUNDS = 3
"""The shortcuts are built in this many equal rounds, and journeys are counted before each."""


@dataclass(frozen=True)
class Rule:
    """The detour model's three parameters, and the constants that no fit touches.

    Setting ``triangle`` to 1, or any other to 0, removes that ingredient from ``growth``.
    """

    thrift: float = 1.8
    """How strongly a road is discouraged for being long, compared with the local spacing."""
    through: float = 0.6
    """How strongly a shortcut is favoured for the number of journeys that it may shorten."""
    triangle: float = 0.5
    """The factor on a shortcut whose ends already share a neighbour."""
    blocking: float = 1.2
    """How strongly a road is discouraged by the cities beside it, per radian."""
    saving: float = 1.0
    """The power of the distance that a shortcut saves."""
    size: float = 0.5
    """The power of population in a city's pull."""
    luck: float = 1.8
    """The standard deviation of the random part of the logarithm of a city's pull."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            number(name, value, *((1e-9, 1) if name == "triangle" else (0, 100)))


@record("Detour")
@searched(thrift=Range(0, 4), through=Range(0, 3), triangle=Range(0.05, 1, log=True))
def detour(
    network: HighwayNetwork,
    *,
    thrift: float = Rule.thrift,
    through: float = Rule.through,
    triangle: float = Rule.triangle,
    seed: Seed = None,
) -> HighwayNetwork:
    """Connect the cities by the easiest roads, then build shortcuts where they save most.

    1. Each city draws a pull, sqrt(population) exp(1.8 Z), where Z is standard normal.
    2. Each road between neighbours has an ease, exp(-1.2 blocking) / stretch^thrift. The
       blocking measures the cities in its way; the stretch is its length over the local spacing.
    3. Build the spanning tree that is best by ease x (pull x pull)^0.1.
    4. Until there are as many edges as in ``network``, build the road with the greatest
       ease x pull x pull x distance saved x journeys^through, times ``triangle`` if it closes one.

    The replica has exactly the network's number of edges, and is connected if there are enough.
    The defaults are one rule for all countries. They and the constants above were chosen on the
    atlas's design countries. Time grows with about the cube of the number of cities.

    Parameters
    ----------
    network
        Gives the cities, with their populations, and the number of edges.
    thrift
        At least 0. Larger values give shorter roads.
    through
        At least 0. Larger values favour shortcuts between whole regions over local ones.
    triangle
        Above 0 and at most 1. Smaller values give fewer triangles.
    seed
        Fixes the cities' luck.

    Examples
    --------
    >>> from lib import highways
    >>> england = highways.load("england")
    >>> detour(england, seed=1).n_edges == england.n_edges
    True
    """
    return network.with_edges(growth(network, Rule(thrift, through, triangle), seed))


def growth(network: HighwayNetwork, rule: Rule, seed: Seed = None) -> np.ndarray:
    """The edges of a replica grown by ``rule``, in the order in which they are built."""
    n, m = network.n_cities, network.n_edges
    pairs, d, blocking, stretch = survey(network.geometry, m)

    # In logarithms, so that products are sums.
    luck = generator(seed).standard_normal(n)
    pull = rule.size * np.log(network.geometry.population) + rule.luck * luck
    pulls = pull[pairs[:, 0]] + pull[pairs[:, 1]]
    ease = -rule.blocking * blocking - rule.thrift * np.log(stretch)

    by_road, linked = no_roads(n), np.zeros((n, n), np.uint8)
    built = [_span(pairs, d, np.argsort(-(ease + TREE_SHARE * pulls)), by_road, linked)[:m]]
    factors = float(rule.saving), np.log(rule.triangle)
    for batch in np.array_split(np.arange(n - 1, m), ROUNDS):
        appeal = ease + pulls + rule.through * np.log(_journeys(pairs, d, by_road))
        built.append(_cut(pairs, d, appeal, *factors, len(batch), by_road, linked))
    return pairs[np.concatenate(built)]


@kernel
def _span(
    pairs: np.ndarray, d: np.ndarray, order: np.ndarray, by_road: np.ndarray, linked: np.ndarray
) -> np.ndarray:
    """Kruskal's rule: in ``order``, build each road between cities that are not yet connected."""
    built = []
    for pair in order:
        i, j = pairs[pair, 0], pairs[pair, 1]
        if by_road[i, j] == np.inf:
            lay_road(by_road, i, j, d[pair])
            linked[i, j] = linked[j, i] = 1
            built.append(pair)
    return np.array(built)


@kernel
def _journeys(pairs: np.ndarray, d: np.ndarray, by_road: np.ndarray) -> np.ndarray:
    """For each road, the cities it would bring nearer to one end times those nearer the other."""
    journeys = np.empty(len(pairs))
    for pair in range(len(pairs)):
        to_i, to_j, length = by_road[pairs[pair, 0]], by_road[pairs[pair, 1]], np.float32(d[pair])
        left = right = np.int32(0)
        for city in range(len(by_road)):
            left = np.int32(left + (to_i[city] + length < to_j[city]))
            right = np.int32(right + (to_j[city] + length < to_i[city]))
        journeys[pair] = max(int(left * right), 1)
    return journeys


@kernel
def _cut(
    pairs: np.ndarray,
    d: np.ndarray,
    appeal: np.ndarray,
    saving: float,
    triangle: float,
    count: int,
    by_road: np.ndarray,
    linked: np.ndarray,
) -> np.ndarray:
    """Build the ``count`` best shortcuts, one by one. All factors come as logarithms.

    A road's merit can only fall as others are built, so it waits in a queue under its last known
    merit, and is looked at again only when it comes to the front.
    """

    def gain(pair: int) -> float:
        saved = max(by_road[pairs[pair, 0], pairs[pair, 1]] - d[pair], 1e-4 * d[pair])
        return appeal[pair] + saving * np.log(saved)

    queue = [(-gain(p), p) for p in range(len(pairs)) if not linked[pairs[p, 0], pairs[p, 1]]]
    heapq.heapify(queue)
    built = np.empty(count, np.int64)
    for place in range(count):
        while True:
            pair = heapq.heappop(queue)[1]
            i, j = pairs[pair, 0], pairs[pair, 1]
            merit = gain(pair) + triangle * _overlap(linked[i], linked[j])
            if not queue or merit >= -queue[0][0]:
                break
            heapq.heappush(queue, (-merit, pair))
        lay_road(by_road, i, j, d[pair])
        linked[i, j] = linked[j, i] = 1
        built[place] = pair
    return built


@kernel
def _overlap(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two cities' rows of links have a neighbour in common."""
    shared = np.uint8(0)
    for city in range(len(first)):
        shared = np.uint8(shared | (first[city] & second[city]))
    return bool(shared)
