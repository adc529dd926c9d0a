"""A gravity model of airlines: routes fall where airports are large and near each other."""

import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.special import ndtri

from lib.airlines.models.sizes import checked_sizes, confined, pairs_among, renumber
from lib.airlines.multiplex import Multiplex
from lib.core.arguments import Seed, generator, number
from lib.core.compiling import kernel
from lib.core.sampling import pick, total
from lib.inference.records import Range, record, searched

MAX_AIRPORTS = 5000
"""The model holds a table of all distances, 200 MB at this size."""

MAX_WORK = 50_000_000_000
"""Every airline weighs every pair, so layers times airports squared may not pass this."""


@record("Gravity model")
@searched(
    mass_spread=Range(0, 8), decay=Range(0, 8), loyalty=Range(0, 8), airline_spread=Range(0, 2)
)
def gravity_model(
    n_airports: int,
    n_routes: int,
    n_layers: int,
    *,
    mass_spread: float = 4.0,
    decay: float = 3.5,
    loyalty: float = 5.0,
    airline_spread: float = 0.6,
    seed: Seed = None,
) -> Multiplex:
    """Draw each airline's routes with weight mass x mass / distance ^ ``decay``.

    Airports are scattered on a square, and have log-normal masses. Each airline multiplies each
    mass by a log-normal factor of its own, which gives it hubs. No airline draws a route twice.
    One end of ``n_airports`` routes is fixed beforehand, so that every airport is served if there
    are as many routes as airports. The defaults are near the medians of fits to design networks.

    Parameters
    ----------
    n_airports, n_routes, n_layers
        The sizes. There may be at most 5,000 airports.
    mass_spread
        The standard deviation of the logarithm of the airports' masses.
    decay
        The power of distance; 0 ignores it.
    loyalty
        The standard deviation of the logarithm of an airline's own factors; at 0 all airlines
        weigh the airports alike.
    airline_spread
        The standard deviation of the logarithm of the airlines' numbers of routes.
    seed
        An integer or a NumPy generator.

    Examples
    --------
    >>> gravity_model(n_airports=417, n_routes=3588, n_layers=37, seed=1)
    <Multiplex 'gravity_model': 417 airports, 3,588 routes, 37 layers>
    """
    n, m, layers = checked_sizes(n_airports, n_routes, n_layers)
    if n > MAX_AIRPORTS or layers * n * n > MAX_WORK:
        raise ValueError(
            f"gravity_model takes at most {MAX_AIRPORTS:,} airports, and {MAX_WORK:,} for layers "
            "times airports squared. Lower n_airports or n_layers."
        )
    mass_spread, loyalty = (
        number("mass_spread", mass_spread, 0, 10),
        number("loyalty", loyalty, 0, 10),
    )
    decay = number("decay", decay, 0, 10)
    airline_spread = number("airline_spread", airline_spread, 0, 10)
    rng = generator(seed)

    xy = rng.random((n, 2))
    apart = pdist(xy)
    nearness = squareform(np.power(apart, -decay, out=apart))
    mass = _log_normal(n, mass_spread) * rng.lognormal(0, loyalty, (layers, n))
    share = _log_normal(layers, airline_spread)
    routes = np.rint(m * share / share.sum()).astype(np.int64)
    routes = confined(routes, m, 1, pairs_among(n))
    sources = rng.permutation(np.where(np.arange(m) < n, np.arange(m), -1))
    edges = _draw(mass, nearness, mass * (mass @ nearness), routes, sources, rng.random((m, 2)))
    xy[renumber(edges, n, rng)] = xy.copy()
    return Multiplex(edges, n, name="gravity_model", xy=xy)


def _log_normal(count: int, spread: float) -> np.ndarray:
    """Evenly spaced quantiles of a log-normal distribution, the largest first."""
    return np.exp(-spread * ndtri((np.arange(count) + 0.5) / count))


@kernel
def _draw(
    mass: np.ndarray,
    nearness: np.ndarray,
    pulls: np.ndarray,
    routes: np.ndarray,
    sources: np.ndarray,
    luck: np.ndarray,
) -> np.ndarray:
    """Rows (layer, airport, airport). A route's source is drawn where ``sources`` has -1.

    ``pulls`` holds, for each layer, the weight of all an airport's open routes together.
    """
    n, row = len(nearness), 0
    edges, taken = np.empty((len(sources), 3), np.int64), np.empty(len(sources))
    weights = np.empty(n)
    for layer in range(len(routes)):
        own, pull = mass[layer], pulls[layer]
        for _ in range(routes[layer]):
            i = sources[row]
            if i < 0 or pull[i] == 0:
                i = pick(pull, luck[row, 0] * total(pull))
            for j in range(n):
                weights[j] = own[j] * nearness[i, j]
            j = pick(weights, luck[row, 1] * (pull[i] / own[i]))
            edges[row, 0], edges[row, 1], edges[row, 2], taken[row] = layer, i, j, nearness[i, j]
            nearness[i, j] = nearness[j, i] = 0.0
            pull[i], pull[j] = _pull(own, nearness, i), _pull(own, nearness, j)
            row += 1
        for flown in range(row - routes[layer], row):  # open them again for the next airline
            i, j = edges[flown, 1], edges[flown, 2]
            nearness[i, j] = nearness[j, i] = taken[flown]
    return edges


@kernel(fastmath={"reassoc"}, _nrt=False)
def _pull(mass: np.ndarray, nearness: np.ndarray, i: int) -> float:
    others = 0.0
    for j in range(len(mass)):
        others += mass[j] * nearness[i, j]
    return mass[i] * others
