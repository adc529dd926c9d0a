"""The detour model: connect everyone by the easiest roads, then cut the worst detours."""

import math
from dataclasses import dataclass

import numpy as np

from lib.core.arguments import Seed, generator, number
from lib.core.compiling import helper, kernel
from lib.core.crossing import crossed, draw, no_lines
from lib.core.graphs import root
from lib.core.queues import Queue, empty_queue, pop, push, replace
from lib.highways.models.building import (
    Roads,
    Search,
    build,
    by_road,
    require_size,
    search_in,
    unbuilt,
)
from lib.highways.models.journeys import journeys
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

    Raises
    ------
    Refusal
        If cities times roads exceed 10,000 million, as past 80,000 cities with 125,000 roads.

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
    require_size(network)
    pairs, d, blocking, stretch, off_land = survey(cities, m)

    # In logarithms, so that products are sums.
    people = np.log(cities.population)
    standing = (people - people.mean()) / people.std() if np.ptp(people) else np.zeros(n)
    pull = rule.size * standing + rule.luck * rng.standard_normal(n)
    pulls = pull[pairs[:, 0]] + pull[pairs[:, 1]]
    ease = -rule.thrift * np.log(stretch) - rule.blocking * blocking - rule.off_land * off_land
    ease += rule.terrain * rng.standard_normal(len(pairs))

    roads, laid, lines = unbuilt(n, pairs, d), np.empty(max(m, n - 1), np.int64), no_lines(m + n)
    search, queue = search_in(roads, cities.scaled_points), empty_queue(len(pairs))
    best_first = np.argsort(-(ease + rule.tree_pull * pulls))
    _span(roads, best_first, np.arange(n), cities.points, lines, laid)
    factors = float(rule.saving), math.log(rule.triangle), -float(rule.crossing)
    for turns in np.array_split(np.arange(n - 1, m), ROUNDS):
        if len(turns):
            apart, served = journeys(roads)
            appeal = ease + pulls + rule.through * np.log(np.maximum(served, 1))
            known = apart, *np.zeros((2, len(pairs)), bool)
            _cut(roads, search, queue, appeal, known, factors, turns, cities.points, lines, laid)
    return pairs[laid[:m]]


@kernel(_nrt=False)
def _span(
    roads: Roads,
    order: np.ndarray,
    leader: np.ndarray,
    points: np.ndarray,
    lines: np.ndarray,
    laid: np.ndarray,
) -> None:
    """Kruskal's rule: in ``order``, build each road between cities that are not yet connected."""
    turn = np.int64(0)
    for pair in order:
        i, j = roads.pairs[pair, 0], roads.pairs[pair, 1]
        first, second = root(leader, i), root(leader, j)
        if first != second:
            leader[first] = second
            build(roads, pair)
            draw(lines, turn, points, i, j)
            laid[turn] = pair
            turn += 1


@kernel(_nrt=False)
def _cut(
    roads: Roads,
    search: Search,
    queue: Queue,
    appeal: np.ndarray,
    known: tuple[np.ndarray, np.ndarray, np.ndarray],
    factors: tuple[float, float, float],
    turns: np.ndarray,
    points: np.ndarray,
    lines: np.ndarray,
    laid: np.ndarray,
) -> None:
    """At each of ``turns``, build the best shortcut. All factors come as logarithms.

    A road's merit can only fall as others are built, so it waits in a queue under its last known
    merit, and is looked at again only when it comes to the front. What is ``known`` of it is how
    far apart its ends are by road, whether it closes a triangle, and whether it crosses a road.
    """
    (apart, closes, crosses), (saving, triangle, crossing) = known, factors

    def merit(pair: int) -> float:
        saved = max(apart[pair] - roads.length[pair], 1e-4 * roads.length[pair])
        gain = appeal[pair] + saving * math.log(saved)
        return gain + triangle * closes[pair] + crossing * crosses[pair]

    size = np.int64(0)
    for pair in range(len(appeal)):
        if not roads.built[pair]:
            size = push(queue, size, -merit(pair), pair)
    for turn in turns:
        pair = -1
        while queue.items[0] != pair:  # until one stays at the front when it is looked at
            pair = queue.items[0]
            i, j = roads.pairs[pair, 0], roads.pairs[pair, 1]
            apart[pair] = by_road(roads, search, pair, apart[pair])
            closes[pair] = triangle != 0 and _share_a_neighbor(roads, i, j)
            replace(queue, size, -merit(pair), pair)
            if queue.items[0] == pair:
                draw(lines, turn, points, i, j)
                if not crosses[pair] and crossed(lines, turn):
                    crosses[pair] = True
                    replace(queue, size, -merit(pair), pair)
        size = pop(queue, size)
        build(roads, pair)
        laid[turn] = pair


@helper
def _share_a_neighbor(roads: Roads, i: int, j: int) -> bool:
    for a in range(roads.start[i], roads.stop[i]):
        for b in range(roads.start[j], roads.stop[j]):
            if roads.to[a] == roads.to[b]:
                return True
    return False
