"""Who wants to travel where. A demand is an (n, n) array of trips from row to column."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.airlines.multiplex import Multiplex
from lib.core.arguments import number
from lib.core.gravity import MOST_POWER
from lib.flows.places import Network, check_network, crow_km, names, some

NEAR_KM = 1.0
"""Places that are nearer than this count as this far apart, or they would take every trip."""
DRIVING_KM = 150.0
"""Nobody changes planes to reach an airport that is nearer than this."""


def traffic(network: Network) -> np.ndarray:
    """The traffic on each row of ``network.edges``: its weight, or else an estimate.

    The estimate has no unit. It is the square root of the product of the two ends' numbers of
    neighbours, as Barrat and others (2004) found for the seats on the world's air routes.
    """
    if network.weights is not None:
        return network.weights
    neighbors = np.bincount(network.pairs()[0].ravel(), minlength=network.n_places)
    return np.sqrt(neighbors[network.edges[:, -2:]].prod(axis=1))


def masses(network: Network) -> np.ndarray:
    """The size of each place: a city's population, or the :func:`traffic` at an airport."""
    if isinstance(network, Multiplex):
        ends = network.edges[:, 1:].ravel()
        return np.bincount(ends, np.repeat(traffic(network), 2), network.n_places)
    population = network.cities["population"].to_numpy()
    if (unknown := np.isnan(population)).any():
        raise ValueError(
            f"There is no population for {some(names(network)[unknown])}. Fill it in, or make "
            "the demand with sizes of your own, as in flows.gravity(roads, mass=roads.degrees)."
        )
    return population


def gravity(network: Network, *, power: float = 1.0, mass: ArrayLike | None = None) -> np.ndarray:
    """Trips in proportion to mass x mass / distance^power. They add up to 1.

    Distance is along the great circle, and at least 1 km. Two airports within 150 km of each other
    exchange no trips, unless a route links them; they then count as 150 km apart.

    Parameters
    ----------
    network
        Of either family, with up to 5,000 places.
    power
        How strongly distance deters. At 0, a network need have no positions.
    mass
        A size for each place; by default :func:`masses`.

    Examples
    --------
    >>> from lib import highways
    >>> gravity(highways.load("england")).shape
    (136, 136)
    """
    mass = checked_mass(network, mass)
    power = number("power", power, 0, MOST_POWER)
    trips = np.outer(mass / mass.max(), mass / mass.max())
    if power and not network.located:
        raise ValueError(
            "Trips fall with distance, which needs positions. Give the places lon and lat, or make "
            "a demand that ignores distance with flows.gravity(network, power=0)."
        )
    if network.located:
        km = _felt_km(network, mass)
        trips *= np.isfinite(km)
        trips *= np.power(km, -power, out=km)
    np.fill_diagonal(trips, 0)
    return _shares(trips)


def radiation(network: Network, *, mass: ArrayLike | None = None) -> np.ndarray:
    """Trips by the radiation model of Simini and others (2012). They add up to 1.

    Each place sends trips in proportion to its mass m. A place of mass n gets a share of them in
    proportion to n / ((m + s)(m + n + s)), where s is the mass of the other places that are nearer.
    The arguments, and the rule for airports within 150 km, are those of :func:`gravity`.
    """
    mass = checked_mass(network, mass)
    mass, km = mass / mass.max(), _felt_km(network, mass)
    trips = np.zeros_like(km)
    for origin in np.flatnonzero(mass):
        order = np.argsort(km[origin])
        nearer = np.searchsorted(km[origin, order], km[origin] - 1e-6)  # a tie is not nearer
        within = mass[origin] + np.append(0, np.cumsum(mass[order]))[nearer]
        pull = np.isfinite(km[origin]) * mass / (within * (within + mass))
        if pull.any():
            trips[origin] = mass[origin] * pull / pull.sum()
    return _shares(trips)


def checked_demand(network: Network, demand: ArrayLike | None) -> np.ndarray:
    """A copy of ``demand`` as floats, or :func:`gravity` if it is None."""
    if demand is None:
        return gravity(network)
    check_network(network)
    trips = checked_amounts(network, "demand", demand, (network.n_places,) * 2)
    if trips.sum() == trips.trace():
        raise ValueError("The demand has no trip between two different places. Give at least one.")
    return trips


def checked_mass(network: Network, mass: ArrayLike | None) -> np.ndarray:
    """``mass`` as floats, or :func:`masses` if it is None."""
    check_network(network)
    sizes = checked_amounts(
        network, "mass", masses(network) if mass is None else mass, (network.n_places,)
    )
    if np.count_nonzero(sizes) < 2:
        raise ValueError("Trips need two places with a population, traffic or mass above 0.")
    return sizes


def checked_amounts(
    network: Network, what: str, given: ArrayLike, shape: tuple[int, ...]
) -> np.ndarray:
    """Finite numbers of at least 0, by place. A table that names the places may be in any order."""
    if isinstance(given, pd.Series | pd.DataFrame) and given.shape == shape:
        given = _by_name(network, what, given)
    try:
        values = np.array(given, dtype=float, order="C")
    except (TypeError, ValueError):
        raise ValueError(f"{what} must be a plain array of numbers, of shape {shape}.") from None
    if values.shape != shape:
        raise ValueError(
            f"{what} has shape {values.shape}, and this network's places need {shape}. "
            "Was it made for another network?"
        )
    if not (values.min() >= 0 and values.max() < np.inf):
        where = tuple(np.argwhere(~np.isfinite(values) | (values < 0))[0])
        raise ValueError(
            f"{what} is {values[where]:g} for {' to '.join(map(repr, names(network)[[*where]]))}. "
            "It cannot be negative, missing or infinite: give a number of at least 0."
        )
    return values


def _by_name(network: Network, what: str, table: pd.Series | pd.DataFrame) -> ArrayLike:
    places = names(network)
    for axis, labels in enumerate(table.axes):
        if labels.equals(places) or labels.equals(pd.RangeIndex(len(places))):
            continue
        if not (labels.is_unique and places.is_unique and labels.isin(places).all()):
            raise ValueError(
                f"The labels of {what} must name each place once; they begin {some(labels)}. "
                "Rename them, or give a plain array in the order of network.places."
            )
        table = table.reindex(places, axis=axis)
    return table


def _felt_km(network: Network, mass: np.ndarray) -> np.ndarray:
    """The distances that deter travellers; infinite between places that exchange no trips."""
    km = crow_km(network, mass > 0)
    if flown(network):
        linked = np.zeros(km.shape, bool)
        linked[*network.pairs()[0].T] = True
        km[(km < DRIVING_KM) & ~linked & ~linked.T] = np.inf
    np.fill_diagonal(km, np.inf)
    return np.maximum(km, DRIVING_KM if flown(network) else NEAR_KM, out=km)


def flown(network: Network) -> bool:
    """Whether the places are airports, and not cities or stations."""
    return isinstance(network, Multiplex) and network.noun == "airports"


def _shares(trips: np.ndarray) -> np.ndarray:
    if not trips.any():
        raise ValueError(
            f"No trips are left: the places with a mass are airports within {DRIVING_KM:g} km of "
            "each other that no route links. Give more places a mass."
        )
    trips /= trips.sum()
    return trips
