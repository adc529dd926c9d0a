"""What BINBALL and STARGEN share: both grow route by route, by preferential attachment."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lib.airlines.models.sizes import confined, pairs_among, renumber
from lib.airlines.models.tallies import RouteSet, Visits, no_routes, no_visits, visit
from lib.airlines.models.urns import Urns, empty_urns, put
from lib.airlines.multiplex import Multiplex
from lib.core.compiling import helper, kernel
from lib.core.sampling import below, shuffled
from lib.inference.records import Range

Watcher = Callable[[tuple[int, int, int]], object]

APPEAL = Range(0.01, 30, log=True)
"""Generous values for ``zero_appeal``."""


class Growing(NamedTuple):
    """A multiplex of ``n`` airports, part of whose routes are laid."""

    n: int
    routes: np.ndarray  # rows (layer, local end, global end), in the order of growth
    flown: RouteSet
    members: Urns  # for each layer, a ball for each of its airports
    visits: Visits


def layer_turns(chances: np.ndarray, n: int, m: int, rng: np.random.Generator) -> np.ndarray:
    """The layer of each route, drawn by ``chances``, such that none is empty or overfull."""
    routes = rng.multinomial(m, chances / chances.sum())
    routes = confined(routes, m, 1, pairs_among(n))
    return shuffled(np.arange(len(routes)).repeat(routes), rng)


def finished(
    routes: np.ndarray, n: int, name: str, watch: Watcher | None, rng: np.random.Generator
) -> Multiplex:
    """The multiplex of some routes, which ``watch`` sees in the order of growth."""
    renumber(routes, n, rng)
    if watch is not None:
        for layer, local_end, global_end in routes.tolist():
            watch((layer, local_end, global_end))
    return Multiplex(routes, n, name=name)


@kernel
def growing(n: int, m: int, room: np.ndarray) -> Growing:
    """An empty multiplex with room for ``m`` routes, and for so many airports in each layer."""
    members = empty_urns(room)
    visits = no_visits(n, len(room), len(members.balls))
    return Growing(n, np.empty((m, 3), np.int64), no_routes(n, len(room), m), members, visits)


@helper
def join(air: Growing, layer: int, airport: int) -> int:
    """Make an airport a member of a layer, and return how often it has joined that layer."""
    times = visit(air.visits, layer, airport)
    if times == 1:
        put(air.members, layer, airport)
    return times


@helper
def by_total_degree(air: Growing, so_far: int, rng: np.random.Generator) -> int:
    """An airport drawn in proportion to its degree: either end of any of the routes so far."""
    end = below(2 * so_far, rng)
    return air.routes[end // 2, 1 + end % 2]


@kernel
def barabasi_albert_ends(n: int, rng: np.random.Generator) -> np.ndarray:
    """Both ends of every link of a tree in which each newcomer attaches by degree."""
    ends = np.zeros(2 * (n - 1), np.int64)
    for newcomer in range(1, n):
        known = 2 * (newcomer - 1)
        ends[known] = ends[below(known, rng)]
        ends[known + 1] = newcomer
    return ends
