"""The detour model: connect everyone by the easiest roads, then cut the worst detours."""

import heapq
from dataclasses import dataclass

import numpy as np

from lib.core.arguments import Seed, generator, number
from lib.core.compiling import kernel
from lib.core.crossing import crossed
from lib.highways.models.road_distances import lay_road, no_roads
from lib.highways.models.surveying import survey
from lib.highways.network import HighwayNetwork
from lib.inference.records import Range, record, searched

ROUNDS = 3
"""The shortcuts are built in this many equal rounds, and journeys are counted before each."""


@dataclass(frozen=True)
class Rule:
    """The detour model's three parameters, and the constants that no fit touches.

    Setting ``triangle`` to 1, or any other to 0, removes that ingredient from ``growth``.
    """

    thrift: float = 1.4
    """How strongly a road is discouraged for being long, compared with the local spacing."""
    through: float = 0.45
    """How strongly a shortcut is favoured for the number of journeys that it may shorten."""
    triangle: float = 1.0
    """The factor on a shortcut whose ends already share a neighbour."""
    blocking: float = 0.6
    """How strongly a road is discouraged by the cities beside it, per radian."""
    off_land: float = 7.0
    """How strongly a road is discouraged by the share of it that is at sea or abroad."""
    terrain: float = 0.8
    """The standard deviation of the random part of the logarithm of a road's ease."""
    size: float = 0.5
    """The weight of population in the logarithm of a city's pull, per standard deviation."""
    luck: float = 0.6
    """The standard deviation of the random part of the logarithm of a city's pull."""
    tree_pull: float = 0.35
    """The power to which the cities' pull is raised while the tree is built."""
    saving: float = 1.0
    """The power of the distance that a shortcut saves."""
    crossing: float = 3.0
    """How strongly a shortcut is discouraged if it would cross a road."""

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

    1. Each road between neighbours has an ease. It falls with the road's length over the local
       spacing, with the cities in its way and with its share off the land, and it has a random
       part that stands for the terrain.
    2. Each city has a pull, from its population among the others' and from luck.
    3. Build the spanning tree that is best by ease, with a little regard for pull.
    4. Until there are as many edges as in ``network``, build the road with the greatest
       ease x pull x pull x distance saved x journeys^through. One that would cross a road counts
       for much less, and one that closes a triangle is multiplied by ``triangle``.

    The land is that of the countries in which the cities lie. Cities that lie mostly at sea, as
    made-up ones may, have no coast. The replica has exactly the network's number of edges, and is
    connected if there are enough. The defaults are one rule for all countries. They and the
    constants of ``Rule`` were chosen on the atlas's design countries.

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
        Fixes the cities' luck and the terrain.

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
    n, m, cities, rng = network.n_cities, network.n_edges, network.geometry, generator(seed)
    pairs, d, blocking, stretch, off_land = survey(cities, m)

    # In logarithms, so that products are sums.
    people = np.log(cities.population)
    standing = (people - people.mean()) / people.std() if np.ptp(people) else np.zeros(n)
    pull = rule.size * standing + rule.luck * rng.standard_normal(n)
    pulls = pull[pairs[:, 0]] + pull[pairs[:, 1]]
    ease = -rule.thrift * np.log(stretch) - rule.blocking * blocking - rule.off_land * off_land
    ease += rule.terrain * rng.standard_normal(len(pairs))

    by_road, linked = no_roads(n), np.zeros((n, n), np.uint8)
    roads = np.empty((max(m, n - 1), 2), np.int64)
    _span(pairs, d, np.argsort(-(ease + rule.tree_pull * pulls)), roads, by_road, linked)
    factors = float(rule.saving), np.log(rule.triangle), -float(rule.crossing)
    for turns in np.array_split(np.arange(n - 1, m), ROUNDS):
        appeal = ease + pulls + rule.through * np.log(_journeys(pairs, d, by_road))
        _cut(cities.points, pairs, d, appeal, factors, turns, roads, by_road, linked)
    return roads[:m]


@kernel
def _span(
    pairs: np.ndarray,
    d: np.ndarray,
    order: np.ndarray,
    roads: np.ndarray,
    by_road: np.ndarray,
    linked: np.ndarray,
) -> None:
    """Kruskal's rule: in ``order``, build each road between cities that are not yet connected."""
    turn = 0
    for pair in order:
        i, j = pairs[pair, 0], pairs[pair, 1]
        if by_road[i, j] == np.inf:
            lay_road(by_road, i, j, d[pair])
            linked[i, j] = linked[j, i] = 1
            roads[turn, 0], roads[turn, 1] = i, j
            turn += 1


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
    points: np.ndarray,
    pairs: np.ndarray,
    d: np.ndarray,
    appeal: np.ndarray,
    factors: tuple[float, float, float],
    turns: np.ndarray,
    roads: np.ndarray,
    by_road: np.ndarray,
    linked: np.ndarray,
) -> None:
    """At each of ``turns``, build the best shortcut. All factors come as logarithms.

    A road's merit can only fall as others are built, so it waits in a queue under its last known
    merit, and is looked at again only when it comes to the front.
    """
    saving, triangle, crossing = factors
    crosses = np.zeros(len(pairs), np.bool_)

    def gain(pair: int) -> float:
        saved = max(by_road[pairs[pair, 0], pairs[pair, 1]] - d[pair], 1e-4 * d[pair])
        return appeal[pair] + saving * np.log(saved) + crossing * crosses[pair]

    queue = [(-gain(p), p) for p in range(len(pairs)) if not linked[pairs[p, 0], pairs[p, 1]]]
    heapq.heapify(queue)
    for turn in turns:
        while True:
            pair = heapq.heappop(queue)[1]
            i, j = pairs[pair, 0], pairs[pair, 1]
            rival = -queue[0][0] if queue else -np.inf
            merit = gain(pair) + (triangle if triangle and _overlap(linked[i], linked[j]) else 0.0)
            if merit >= rival and not crosses[pair] and crossed(points, i, j, roads[:turn]):
                crosses[pair] = True
                merit += crossing
            if merit >= rival:
                break
            heapq.heappush(queue, (-merit, pair))
        lay_road(by_road, i, j, d[pair])
        linked[i, j] = linked[j, i] = 1
        roads[turn, 0], roads[turn, 1] = i, j


@kernel
def _overlap(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two cities' rows of links have a neighbour in common."""
    shared = np.uint8(0)
    for city in range(len(first)):
        shared = np.uint8(shared | (first[city] & second[city]))
    return bool(shared)
