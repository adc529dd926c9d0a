"""BINBALL: layers of like size, each route from a local favourite to a global one."""

import numpy as np

from lib.airlines.distributions import table_3_recipe
from lib.airlines.models.attachment import (
    APPEAL,
    Growing,
    Watcher,
    barabasi_albert_ends,
    by_total_degree,
    finished,
    growing,
    join,
    layer_turns,
)
from lib.airlines.models.sizes import checked_sizes
from lib.airlines.models.tallies import (
    TRIES,
    add_route,
    any_free_route,
)
from lib.airlines.models.urns import (
    Urns,
    draw,
    empty_urns,
    put,
)
from lib.airlines.multiplex import Multiplex
from lib.core.arguments import Seed, generator, number
from lib.core.compiling import helper, kernel
from lib.core.sampling import below
from lib.inference.records import Range, Recipe, record


def _recipe(air: Multiplex) -> Recipe:
    return table_3_recipe(air, degree_weight=Range(0.03, 100, log=True), zero_appeal=APPEAL)


@record("BINBALL", _recipe)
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
    turns = layer_turns(np.ones(layers), n, m, rng)
    # One card for each layer first, so that none is empty; airports repeat only if they must.
    dealt_to = np.concatenate([np.arange(layers), rng.integers(layers, size=max(n - layers, 0))])
    dealt = np.resize(rng.permutation(n), len(dealt_to))
    n_ends = 2 * np.bincount(turns)
    room = np.minimum(np.bincount(dealt_to) + n_ends, n)
    routes = _grow(n, turns, n_ends, room, dealt, dealt_to, weight, appeal, rng)
    return finished(routes, n, "binball", watch, rng)


@kernel
def _grow(
    n: int,
    turns: np.ndarray,
    n_ends: np.ndarray,
    room: np.ndarray,
    dealt: np.ndarray,
    dealt_to: np.ndarray,
    weight: float,
    appeal: float,
    rng: np.random.Generator,
) -> np.ndarray:
    air = growing(n, len(turns), room)
    for card in range(len(dealt)):
        join(air, dealt_to[card], dealt[card])
    _add_routes(air, turns, empty_urns(n_ends), barabasi_albert_ends(n, rng), weight, appeal, rng)
    return air.routes


@helper
def _add_routes(
    air: Growing,
    turns: np.ndarray,
    ends: Urns,
    head_start: np.ndarray,
    weight: float,
    appeal: float,
    rng: np.random.Generator,
) -> None:
    """A weight is a sum of parts: draw a part by its total, then an airport from that part.

    Each layer's urn of ``ends`` gets a ball for each end of its routes.
    """

    def local_end(layer: int) -> int:
        earned = weight * ends.size[layer]
        if rng.random() * (earned + appeal * air.members.size[layer]) < earned:
            return draw(ends, layer, rng)
        return draw(air.members, layer, rng)

    def global_end(step: int) -> int:
        earned = weight * 2 * step
        mark = rng.random() * (earned + len(head_start) + appeal * air.n)
        if mark < earned:
            return by_total_degree(air, step, rng)
        if mark < earned + len(head_start):
            return head_start[below(len(head_start), rng)]
        return below(air.n, rng)

    for step, layer in enumerate(turns):
        u = local_end(layer)
        for attempt in range(TRIES):
            if attempt >= TRIES // 2:  # u may be linked to every airport already
                u = draw(air.members, layer, rng)
            v = global_end(step)
            if add_route(air.flown, layer, u, v):
                break
        else:
            u, v = any_free_route(air.flown, layer, rng)
            join(air, layer, u)
        join(air, layer, v)
        air.routes[step, 0], air.routes[step, 1], air.routes[step, 2] = layer, u, v
        put(ends, layer, u)
        put(ends, layer, v)
