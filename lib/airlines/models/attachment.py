"""BINBALL and STARGEN: multiplexes grown route by route, by preferential attachment.

To draw an airport in proportion to its degree, both draw one end of an earlier route.
"""

from collections.abc import Callable

import numpy as np

from lib.airlines.distributions import ShiftedExponential, routes_ranges, table_3_recipe
from lib.airlines.models.draws import (
    TRIES,
    below,
    by_weight,
    claim,
    claim_next_pair,
    hash_table,
    route_key,
    slot,
)
from lib.airlines.models.sizes import checked_sizes, confined, pairs_among
from lib.airlines.multiplex import Multiplex
from lib.core.arguments import Seed, generator, number
from lib.core.compiling import kernel
from lib.inference.records import Range, Recipe, record

Watcher = Callable[[tuple[int, int, int]], object]


_APPEAL = Range(0.01, 30, log=True)


def _binball_recipe(air: Multiplex) -> Recipe:
    return table_3_recipe(air, degree_weight=Range(0.03, 100, log=True), zero_appeal=_APPEAL)


@record("BINBALL", _binball_recipe)
def binball(
    n_airports: int,
    n_routes: int,
    n_layers: int,
    *,
    degree_weight: float = 1.0,
    zero_appeal: float = 0.9,
    seed: Seed = None,
    watch: Watcher | None = None,
) -> Multiplex:
    """Grow layers of like size, each route from a local favourite to a global one.

    The airports are dealt out among the layers. Each route goes to a layer chosen uniformly. One
    end is an airport of that layer, drawn with weight ``degree_weight * local degree +
    zero_appeal``. The other is any airport, drawn with weight ``degree_weight * total degree +
    zero_appeal + head start``, where the head start is its degree in a Barabási–Albert tree.

    Parameters
    ----------
    n_airports, n_routes, n_layers
        The sizes. Routes and layers are exact; some airports may be left without a route.
    degree_weight
        What each route adds to an airport's weight: the authors' alpha.
    zero_appeal
        The weight of an airport without routes.
    seed
        An integer or a NumPy generator.
    watch
        Called with ``(layer, local end, global end)`` for each route, in the order of growth.

    References
    ----------
    Basu, Sundaram and Dippel (2015), Multiplex networks: a generative model and algorithmic
    complexity. Algorithm 1 of Fügenschuh et al. (2021), PLoS ONE 16(10): e0258666.

    Examples
    --------
    >>> binball(n_airports=417, n_routes=3588, n_layers=37, seed=1)
    <Multiplex 'binball': 417 airports, 3,588 routes, 37 layers>
    """
    n, m, layers = checked_sizes(n_airports, n_routes, n_layers)
    weight = number("degree_weight", degree_weight, 0, 1e9)
    appeal = number("zero_appeal", zero_appeal, 0, 1e9)
    rng = generator(seed)
    turns = _turns(np.ones(layers), n, m, rng)
    # One card for each layer first, so that none is empty; airports repeat only if they must.
    dealt_to = np.concatenate([np.arange(layers), rng.integers(layers, size=max(n - layers, 0))])
    dealt = np.resize(rng.permutation(n), len(dealt_to))
    start = _starts(np.bincount(dealt_to) + 2 * np.bincount(turns))
    tree = _barabasi_albert_ends(n, rng)
    first_end = _starts(2 * np.bincount(turns))
    routes = _grow_binball(n, turns, first_end, dealt, dealt_to, start, tree, weight, appeal, rng)
    return _finished(routes, n, "binball", watch)


def _stargen_recipe(air: Multiplex) -> Recipe:
    return table_3_recipe(
        air,
        "routes",
        zero_appeal=_APPEAL,
        exponent_low=Range(0, 2),
        exponent_high=Range(1, 4),
        crowded_share=Range(0.03, 1),
        **routes_ranges(air),
    )


@record("STARGEN", _stargen_recipe)
def stargen(
    n_airports: int,
    n_routes: int,
    n_layers: int,
    *,
    zero_appeal: float = 1.1,
    exponent_low: float = 1.1,
    exponent_high: float = 1.8,
    crowded_share: float = 0.25,
    routes_shift: float | None = None,
    routes_scale: float | None = None,
    seed: Seed = None,
    watch: Watcher | None = None,
) -> Multiplex:
    """Grow layers of unequal size around stars, by stronger than linear attachment.

    Layers start empty, and some are likelier than others to get the next route. One end is drawn
    within the layer with weight ``local degree ** exponent``, the other among all airports with
    weight ``total degree + zero_appeal``. On a loop or a repeat the second end is redrawn
    uniformly; in the last tenth of the routes, an airport that has no route yet is tried first.

    Parameters
    ----------
    n_airports, n_routes, n_layers
        The sizes. Routes and layers are exact; some airports may be left without a route.
    zero_appeal
        The weight of an airport without routes.
    exponent_low, exponent_high
        The layers' exponents are uniform between these; the least likely layer gets the largest.
    crowded_share
        Once a layer serves more than this share of all airports, both ends are uniform within it.
    routes_shift, routes_scale
        The paper's P_edgeL: layers are likely in proportion to draws from this shifted
        exponential. Give both or neither; without them, the proportions are the degrees of a
        Barabási–Albert tree on the layers, as in the authors' program.
    seed
        An integer or a NumPy generator.
    watch
        Called with ``(layer, local end, global end)`` for each route, in the order of growth.

    References
    ----------
    Fügenschuh, Gera and Lory (2018), A synthetic model for multilevel air transportation
    networks. Algorithm 1 of Fügenschuh et al. (2021), PLoS ONE 16(10): e0258666.

    Examples
    --------
    >>> stargen(n_airports=417, n_routes=3588, n_layers=37, seed=1)
    <Multiplex 'stargen': 417 airports, 3,588 routes, 37 layers>
    """
    n, m, layers = checked_sizes(n_airports, n_routes, n_layers)
    appeal = number("zero_appeal", zero_appeal, 0, 1e9)
    low = number("exponent_low", exponent_low, 0, 10)
    high = number("exponent_high", exponent_high, low, 10)
    crowd = number("crowded_share", crowded_share, 0, 1) * n
    rng = generator(seed)
    if routes_shift is None and routes_scale is None:
        chances = np.bincount(_barabasi_albert_ends(max(layers, 2), rng))[:layers]
    else:
        chances = ShiftedExponential.checked("routes", routes_shift, routes_scale).draw(layers, rng)
    exponents = np.empty(layers)
    exponents[np.argsort(-chances, kind="stable")] = np.sort(rng.uniform(low, high, layers))
    turns = _turns(chances, n, m, rng)
    start = _starts(2 * np.bincount(turns))
    routes = _grow_stargen(turns, start, exponents, appeal, crowd, rng.permutation(n), rng)
    return _finished(routes, n, "stargen", watch)


def _turns(chances: np.ndarray, n: int, m: int, rng: np.random.Generator) -> np.ndarray:
    """The layer of each route, drawn by ``chances``, such that none is empty or overfull."""
    routes = rng.multinomial(m, chances / chances.sum())
    routes = confined(routes, m, np.ones_like(routes), np.full_like(routes, pairs_among(n)))
    return rng.permutation(np.repeat(np.arange(len(routes)), routes))


def _starts(lengths: np.ndarray) -> np.ndarray:
    """Where each layer's stretch begins, and the last one ends, in an array that they share."""
    return np.concatenate([[0], np.cumsum(lengths)])


def _finished(routes: np.ndarray, n: int, name: str, watch: Watcher | None) -> Multiplex:
    if watch is not None:
        for layer, local_end, global_end in routes.tolist():
            watch((layer, local_end, global_end))
    return Multiplex(routes, n, name=name)


@kernel
def _barabasi_albert_ends(n: int, rng: np.random.Generator) -> np.ndarray:
    """Both ends of every link of a tree in which each newcomer attaches by degree."""
    ends = np.zeros(2 * (n - 1), np.int64)
    for newcomer in range(1, n):
        known = 2 * (newcomer - 1)
        ends[known] = ends[below(known, rng)]
        ends[known + 1] = newcomer
    return ends


@kernel
def _grow_binball(
    n: int,
    turns: np.ndarray,
    first_end: np.ndarray,
    dealt: np.ndarray,
    dealt_to: np.ndarray,
    start: np.ndarray,
    tree: np.ndarray,
    weight: float,
    appeal: float,
    rng: np.random.Generator,
) -> np.ndarray:
    layers = len(start) - 1
    routes = np.empty((len(turns), 3), np.int64)
    members, n_members = np.empty(start[-1], np.int64), np.zeros(layers, np.int64)
    ends, n_ends = np.empty(first_end[-1], np.int64), np.zeros(layers, np.int64)
    cursor = np.zeros(layers, np.int64)
    taken, joined = hash_table(len(turns)), hash_table(min(len(members), layers * n))

    def join(layer: int, airport: int) -> None:
        if claim(joined, layer * n + airport):
            members[start[layer] + n_members[layer]] = airport
            n_members[layer] += 1

    def any_member(layer: int) -> int:
        return members[start[layer] + below(n_members[layer], rng)]

    for card in range(len(dealt)):
        join(dealt_to[card], dealt[card])
    for step, layer in enumerate(turns):
        earned = weight * n_ends[layer]
        if rng.random() * (earned + appeal * n_members[layer]) < earned:
            u = ends[first_end[layer] + below(n_ends[layer], rng)]
        else:
            u = any_member(layer)
        earned = weight * 2 * step
        for attempt in range(TRIES):
            if attempt >= TRIES // 2:  # u may be linked to every airport already
                u = any_member(layer)
            mark = rng.random() * (earned + len(tree) + appeal * n)
            if mark < earned:
                v = routes[below(step, rng), 1 + below(2, rng)]
            elif mark < earned + len(tree):
                v = tree[below(len(tree), rng)]
            else:
                v = below(n, rng)
            if u != v and claim(taken, route_key(layer, u, v, n)):
                break
        else:
            cursor[layer] = claim_next_pair(taken, layer, n, cursor[layer])
            u, v = cursor[layer] // n, cursor[layer] % n
            join(layer, u)
        join(layer, v)
        routes[step, 0], routes[step, 1], routes[step, 2] = layer, u, v
        for airport in (u, v):
            ends[first_end[layer] + n_ends[layer]] = airport
            n_ends[layer] += 1
    return routes


@kernel
def _grow_stargen(
    turns: np.ndarray,
    start: np.ndarray,
    exponents: np.ndarray,
    appeal: float,
    crowd: float,
    waiting: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Each end of a route carries what it added to ``degree ** exponent`` of its airport, so
    drawing an end by that weight draws an airport by its own."""
    n, m, layers = len(waiting), len(turns), len(exponents)
    routes = np.empty((m, 3), np.int64)
    members, n_members = np.empty(2 * m, np.int64), np.zeros(layers, np.int64)
    ends, n_ends = np.empty(2 * m, np.int64), np.zeros(layers, np.int64)
    running_total, cursor = np.empty(2 * m), np.zeros(layers, np.int64)
    served, next_waiting = np.zeros(n, np.bool_), 0
    taken, joined = hash_table(m), hash_table(min(2 * m, layers * n))
    local_degree = np.zeros(len(joined), np.int32)  # by slot in joined
    for step, layer in enumerate(turns):
        first = start[layer]
        if n_members[layer] > crowd:
            u = members[first + below(n_members[layer], rng)]
            v = members[first + below(n_members[layer], rng)]
        else:
            if n_ends[layer]:
                u = ends[first + by_weight(running_total[first : first + n_ends[layer]], rng)]
            else:
                u = below(n, rng)
            if rng.random() * (2 * step + appeal * n) < 2 * step:
                v = routes[below(step, rng), 1 + below(2, rng)]
            else:
                v = below(n, rng)
        for attempt in range(TRIES):
            if u != v and claim(taken, route_key(layer, u, v, n)):
                break
            v = below(n, rng)
            if step >= 0.9 * m and attempt % 2 == 0:
                while next_waiting < n and served[waiting[next_waiting]]:
                    next_waiting += 1
                v = waiting[next_waiting] if next_waiting < n else v
            if attempt >= TRIES // 2:  # u may be linked to every airport already
                u = below(n, rng)
        else:
            cursor[layer] = claim_next_pair(taken, layer, n, cursor[layer])
            u, v = cursor[layer] // n, cursor[layer] % n
        routes[step, 0], routes[step, 1], routes[step, 2] = layer, u, v
        for airport in (u, v):
            if claim(joined, layer * n + airport):
                members[first + n_members[layer]], served[airport] = airport, True
                n_members[layer] += 1
            place = slot(joined, layer * n + airport)
            degree, local_degree[place] = local_degree[place], local_degree[place] + 1
            gain = (degree + 1) ** exponents[layer] - degree ** exponents[layer] if degree else 1.0
            last = first + n_ends[layer]
            ends[last] = airport
            running_total[last] = gain + (running_total[last - 1] if last > first else 0.0)
            n_ends[layer] += 1
    return routes
