"""STARGEN: layers of unequal size, grown around stars."""

import numpy as np

from lib.airlines.distributions import ShiftedExponential, routes_ranges, table_3_recipe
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
    WeightedUrns,
    draw,
    draw_weighted,
    empty_urns,
    put_weighted,
)
from lib.airlines.multiplex import Multiplex
from lib.core.arguments import Seed, generator, number
from lib.core.compiling import helper, kernel
from lib.core.sampling import below
from lib.inference.records import Range, Recipe, record

LAST_CALL = 0.9
"""From this share of the routes on, airports that have no route yet are tried first."""


def _recipe(air: Multiplex) -> Recipe:
    return table_3_recipe(
        air,
        "routes",
        zero_appeal=APPEAL,
        exponent_low=Range(0, 2),
        exponent_high=Range(1, 4),
        crowded_share=Range(0.03, 1),
        **routes_ranges(air),
    )


@record("STARGEN", _recipe)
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
        chances = np.bincount(barabasi_albert_ends(max(layers, 2), rng))[:layers]
    else:
        chances = ShiftedExponential.checked("routes", routes_shift, routes_scale).draw(layers, rng)
    exponents = np.empty(layers)
    exponents[np.argsort(-chances, kind="stable")] = np.sort(rng.uniform(low, high, layers))
    turns = layer_turns(chances, n, m, rng)
    n_ends = 2 * np.bincount(turns)
    routes = _grow(n, turns, n_ends, np.minimum(n_ends, n), exponents, appeal, crowd, rng)
    return finished(routes, n, "stargen", watch, rng)


@kernel
def _grow(
    n: int,
    turns: np.ndarray,
    n_ends: np.ndarray,
    room: np.ndarray,
    exponents: np.ndarray,
    appeal: float,
    crowd: float,
    rng: np.random.Generator,
) -> np.ndarray:
    air, served = growing(n, len(turns), room), np.zeros(n, np.int64)
    ends = WeightedUrns(empty_urns(n_ends), np.empty(2 * len(turns)))
    _add_routes(air, turns, ends, served, exponents, appeal, crowd, rng)
    return air.routes


@helper
def _add_routes(
    air: Growing,
    turns: np.ndarray,
    ends: WeightedUrns,
    served: np.ndarray,
    exponents: np.ndarray,
    appeal: float,
    crowd: float,
    rng: np.random.Generator,
) -> None:
    """In each layer's urn of ``ends``, an airport's balls together weigh degree ** exponent."""
    n, members = air.n, air.members

    def local_end(layer: int) -> int:
        return draw_weighted(ends, layer, rng) if members.size[layer] else below(n, rng)

    def global_end(step: int) -> int:
        if rng.random() * (2 * step + appeal * n) < 2 * step:
            return by_total_degree(air, step, rng)
        return below(n, rng)

    def serve(layer: int, airport: int) -> None:
        degree, power = join(air, layer, airport), exponents[layer]
        gain = degree**power - (degree - 1) ** power if degree > 1 else 1.0
        put_weighted(ends, layer, airport, gain)
        served[airport] = True

    waiting = 0  # the airports before this one are all served
    for step, layer in enumerate(turns):
        if members.size[layer] > crowd:
            u, v = draw(members, layer, rng), draw(members, layer, rng)
        else:
            u, v = local_end(layer), global_end(step)
        for attempt in range(TRIES):
            if add_route(air.flown, layer, u, v):
                break
            v = below(n, rng)
            if step >= LAST_CALL * len(turns) and attempt % 2 == 0:
                while waiting < n and served[waiting]:
                    waiting += 1
                v = waiting if waiting < n else v
            if attempt >= TRIES // 2:  # u may be linked to every airport already
                u = below(n, rng)
        else:
            u, v = any_free_route(air.flown, layer, rng)
        air.routes[step, 0], air.routes[step, 1], air.routes[step, 2] = layer, u, v
        serve(layer, u)
        serve(layer, v)
