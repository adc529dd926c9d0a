"""ANGEL: a multiplex built layer by layer, on a map. The steps that concern all layers."""

import heapq
import math
from itertools import pairwise

import numpy as np

from lib.airlines.distributions import ShiftedExponential, routes_ranges, table_3_recipe
from lib.airlines.measurements import layer_table
from lib.airlines.models import angel_layers as steps
from lib.airlines.models.angel_kernels import choose_layers, link_hubs
from lib.airlines.models.angel_layers import Layer, Watcher
from lib.airlines.models.sizes import checked_sizes, confined, increments, pairs_among, share_out
from lib.airlines.multiplex import Multiplex
from lib.core.arguments import Seed, generator, number
from lib.inference.records import Range, Recipe, record

# The authors' defaults are for the European network, which has these sizes.
_AIRPORTS, _ROUTES, _LAYERS = 417, 3588, 37


def _recipe(air: Multiplex) -> Recipe:
    per_airport = air.n_routes / air.sizes["n_airports"]
    return table_3_recipe(
        air,
        "layers",
        "airports",
        "routes",
        layers_shift=Range(0, 3),
        layers_scale=Range(0.03 * per_airport, 1.5 * per_airport, log=True),
        airports_shift=Range(0.5, 200, log=True),
        airports_scale=Range(2, 200, log=True),
        **routes_ranges(air),
        point_to_point=Range(0, 1),
    )


@record("ANGEL", _recipe)
def angel(
    n_airports: int,
    n_routes: int,
    n_layers: int,
    *,
    layers_shift: float = 1.0,
    layers_scale: float | None = None,
    airports_shift: float = 40.0,
    airports_scale: float = 20.0,
    routes_shift: float | None = None,
    routes_scale: float | None = None,
    point_to_point: float = 0.1,
    seed: Seed = None,
    watch: Watcher | None = None,
) -> Multiplex:
    """Choose each airline's airports first, then build its routes around hubs, or without them.

    Airports get points on a grid, kept as the columns ``x`` and ``y``, and join some layers. Each
    layer gets a budget of routes and starts as a minimum spanning tree. In a hub-and-spoke layer
    the tree is contracted until hubs appear, the hubs of all layers are linked, and the rest of
    the budget goes to spokes and to pairs drawn by degree. A point-to-point layer spends its
    budget on routes of middling length and on pairs drawn by degree.

    Unlike the authors' program, this one gives exactly ``n_routes``, and its defaults follow the
    sizes asked for. Where the distributions ask for more spanning trees than the routes can pay
    for, or for layers too small to hold them, memberships are taken away or added until they fit.

    Parameters
    ----------
    n_airports, n_routes, n_layers
        The sizes, all exact. Every airport is served, so there must be at least
        ``n_airports - n_layers`` routes.
    layers_shift, layers_scale
        P_layerN: an airport joins ``floor(shift + exponential)`` layers, at least one and at most
        all. The default scale is 3.88 at 8.6 routes per airport, and in proportion otherwise.
    airports_shift, airports_scale
        P_nodeL: layers attract airports in proportion to draws from this shifted exponential.
    routes_shift, routes_scale
        P_edgeL: the layers' budgets, before they are rescaled to ``n_routes``. The defaults are 40
        and 60 at 97 routes per layer, and in proportion otherwise.
    point_to_point
        The share of layers, rounded down, that are point-to-point: the paper's p.
    seed
        An integer or a NumPy generator.
    watch
        Called with a ``Stage`` (layer, step, airports, xy, links, hubs) after each step of each
        layer.

    References
    ----------
    Fügenschuh, Gera and Tagarelli (2020), ANGEL: a synthetic model for airline network generation
    emphasizing layers. Algorithm 2 of Fügenschuh et al. (2021), PLoS ONE 16(10): e0258666.

    Examples
    --------
    >>> angel(n_airports=417, n_routes=3588, n_layers=37, seed=1)
    <Multiplex 'angel': 417 airports, 3,588 routes, 37 layers>
    """
    n, m, n_layers = _connectable(n_airports, n_routes, n_layers)
    per_airport, per_layer = m / n * _AIRPORTS / _ROUTES, m / n_layers * _LAYERS / _ROUTES
    layers_scale = 3.88 * per_airport if layers_scale is None else layers_scale
    routes_shift = 40 * per_layer if routes_shift is None else routes_shift
    routes_scale = 60 * per_layer if routes_scale is None else routes_scale
    p_layers = ShiftedExponential.checked("layers", layers_shift, layers_scale)
    p_airports = ShiftedExponential.checked("airports", airports_shift, airports_scale)
    p_routes = ShiftedExponential.checked("routes", routes_shift, routes_scale)
    n_direct = int(number("point_to_point", point_to_point, 0, 1) * n_layers + 1e-9)
    rng = generator(seed)

    where = _grid_points(n, rng)
    members = _members(p_layers.draw(n, rng), p_airports.draw(n_layers, rng), m, rng)
    budgets = _budgets(np.array([len(own) for own in members]), m, p_routes, rng)
    # Ties go by order, so layers are numbered at random and each lists its airports at random.
    layers: list[Layer] = []
    for k in rng.permutation(n_layers):
        rng.shuffle(members[k])
        layers.append(Layer(len(layers), members[k], where[members[k]], int(budgets[k]), watch))
    _build([layers[k] for k in rng.permutation(n_layers)], n_direct, where, rng)
    return _multiplex(layers, where)


def angel_layer(
    n_airports: int,
    n_routes: int,
    *,
    s_metric: float,
    seed: Seed = None,
    watch: Watcher | None = None,
) -> Multiplex:
    """One ANGEL layer by itself: point-to-point if ``s_metric`` is below 0.5, else hub-and-spoke.

    The s-metric only chooses the kind of layer. ``seed`` and ``watch`` are as for :func:`angel`.

    Examples
    --------
    >>> angel_layer(n_airports=40, n_routes=70, s_metric=0.9, seed=1)
    <Multiplex 'angel': 40 airports, 70 routes, 1 layers>
    """
    n, m, _ = _connectable(n_airports, n_routes, 1)
    n_direct = int(number("s_metric", s_metric, 0) < 0.5)
    rng = generator(seed)
    where, own = _grid_points(n, rng), rng.permutation(n)
    layers = [Layer(0, own, where[own], m, watch)]
    _build(layers, n_direct, where, rng)
    return _multiplex(layers, where)


def replicate_layer(air: Multiplex, layer: object, *, seed: Seed = None) -> Multiplex:
    """An :func:`angel_layer` with the airport count, route count and s-metric of a real layer."""
    real = layer_table(air.layer(layer)).iloc[0]
    sizes = int(real["airports"]), int(real["routes"])
    return angel_layer(*sizes, s_metric=real["s_metric"], seed=seed)


def _connectable(n_airports: int, n_routes: int, n_layers: int) -> tuple[int, int, int]:
    n, m, layers = checked_sizes(n_airports, n_routes, n_layers)
    if m < n - layers:
        raise ValueError(
            f"ANGEL connects each layer and serves every airport, which takes at least "
            f"{n - layers:,} routes here, not {m:,}. Raise n_routes or lower n_airports."
        )
    return n, m, layers


def _grid_points(n: int, rng: np.random.Generator) -> np.ndarray:
    """Distinct points x + iy of a square grid, about a ninth of which are taken."""
    side = 3 * math.isqrt(n)
    x, y = np.divmod(rng.choice(side**2, n, replace=False), side)
    return x + 1j * y


def _members(
    wishes: np.ndarray, appeal: np.ndarray, m: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Each layer's airports, given how many layers each airport wishes to join."""
    n, n_layers = len(wishes), len(appeal)
    counts = np.clip(wishes, 1, n_layers).astype(np.int64)
    counts -= share_out(max(counts.sum() - n_layers - m, 0), counts - 1)  # m must pay for the trees
    chosen = choose_layers(counts, appeal, rng)
    airports = np.repeat(rng.permutation(n), counts)[_grouped(chosen)]
    sizes = np.bincount(chosen, minlength=n_layers)
    members = [airports[low:high] for low, high in pairwise([0, *sizes.cumsum().tolist()])]

    for small in np.repeat(np.arange(n_layers), np.maximum(2 - sizes, 0)):
        large = sizes.argmax()
        if sizes[large] > 2:  # a layer needs two airports: move one over, which costs no route
            moved = rng.choice(np.setdiff1d(members[large], members[small], assume_unique=True))
            members[large] = members[large][members[large] != moved]
            members[small] = np.append(members[small], moved)
            sizes[large] -= 1
        sizes[small] += 1
    return [
        _topped_up(own, size, n, rng) for own, size in zip(members, _roomy(sizes, m), strict=True)
    ]


def _roomy(sizes: np.ndarray, m: int) -> list[int]:
    """The layers' sizes, the smallest raised until together they can hold ``m`` routes."""
    queue = sorted((size, layer) for layer, size in enumerate(sizes.tolist()))
    room = sum(pairs_among(size) for size, _ in queue)
    while room < m:
        size, layer = queue[0]
        heapq.heapreplace(queue, (size + 1, layer))
        room += size
    return [size for size, _ in sorted(queue, key=lambda entry: entry[1])]


def _topped_up(own: np.ndarray, size: int, n: int, rng: np.random.Generator) -> np.ndarray:
    if len(own) == size:
        return own
    others = np.setdiff1d(rng.choice(n, size, replace=False), own, assume_unique=True)
    return np.concatenate([own, others[: size - len(own)]])


def _budgets(
    sizes: np.ndarray, m: int, law: ShiftedExponential, rng: np.random.Generator
) -> np.ndarray:
    """Routes for each layer: the more airports, the more routes, and ``m`` in all."""
    draws = law.draw((64, len(sizes)), rng)
    totals = draws.sum(axis=1)
    miss = np.maximum(abs(totals - 0.95 * m) - 0.05 * m, 0)
    shares = np.sort(draws[miss.argmin()])  # the first with a total of 0.9 m to m, or the nearest
    shares[len(sizes) - len(sizes) // 10 :] *= 1.5
    by_size = np.argsort(sizes, kind="stable")
    budgets = np.empty_like(sizes)
    budgets[by_size] = np.sort(increments(np.rint(np.cumsum(shares) * m / shares.sum())))

    trees, largest = sizes - 1, by_size[-3:]
    budgets = np.maximum(budgets, trees)
    budgets[largest] -= share_out(budgets.sum() - m, (budgets - trees)[largest])
    return confined(budgets, m, trees, sizes * trees // 2)


def _build(layers: list[Layer], n_direct: int, where: np.ndarray, rng: np.random.Generator) -> None:
    """Give the layers their routes; the first ``n_direct`` are point-to-point."""
    for layer in layers:
        steps.plant_tree(layer)
    for layer in layers[:n_direct]:
        steps.finish_point_to_point(layer, rng)
    spoked = layers[n_direct:]
    for layer in spoked:
        steps.find_hubs(layer, rng)
    if spoked and len(layers) > 1:
        _link_hubs(spoked, _hub_subnetwork(spoked, len(layers), rng), where)
    for layer in spoked:
        steps.finish_hub_and_spoke(layer, rng)


def _hub_subnetwork(spoked: list[Layer], n_layers: int, rng: np.random.Generator) -> np.ndarray:
    """The links' ends, two by two, in a configuration model of the hubs with uniform degrees."""
    busiest: dict[int, int] = {}
    for layer in spoked:
        own = zip(
            layer.airports[layer.hubs].tolist(), layer.degree[layer.hubs].tolist(), strict=True
        )
        for hub, degree in own:
            busiest[hub] = max(degree, busiest.get(hub, 0))
    hubs = sorted(busiest, key=busiest.__getitem__)
    top = len(hubs) * (2 if n_layers < 30 else 1)
    # With hundreds of layers, that would draw more links than there are routes to spend.
    top = min(top, 4 * sum(layer.budget for layer in spoked) // len(hubs))
    stubs = rng.permutation(np.repeat(hubs, np.sort(rng.integers(1, max(top, 2), len(hubs)))))
    return stubs[: len(stubs) // 2 * 2]


def _link_hubs(spoked: list[Layer], ends: np.ndarray, where: np.ndarray) -> None:
    """Each layer in turn takes the links from its hubs to other hubs that it does not serve yet."""
    start = np.bincount(ends + 1, minlength=len(where) + 1).cumsum()
    by_hub = _grouped(ends)
    for layer in spoked:
        newcomers, links = link_hubs(ends, start, by_hub, layer.airports, layer.hubs, layer.unspent)
        layer.airports = np.concatenate([layer.airports, newcomers])
        layer.where = where[layer.airports]
        layer.add(links)
        layer.done("hubs linked")


def _grouped(numbers: np.ndarray) -> np.ndarray:
    """A stable ``argsort``, which NumPy does far quicker once no two numbers are equal."""
    return (numbers * len(numbers) + np.arange(len(numbers))).argsort()


def _multiplex(layers: list[Layer], where: np.ndarray) -> Multiplex:
    ends = np.concatenate([layer.airports.take(layer.links) for layer in layers])
    numbers = np.repeat(np.arange(len(layers)), [len(layer.links) for layer in layers])
    xy = np.column_stack([where.real, where.imag]).astype(np.int64)
    return Multiplex(np.column_stack([numbers, ends]), len(where), name="angel", xy=xy)
