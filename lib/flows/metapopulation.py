"""An epidemic among the people of every place, who visit each other along the links."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import breadth_first_order, dijkstra

from lib.airlines.multiplex import MAX_AIRPORTS, Multiplex
from lib.core.arguments import Seed, count, generator, number
from lib.flows.demand import NEAR_KM, checked_amounts, masses, traffic
from lib.flows.places import Network, check_network, names, row_of, some

PER_AIRPORT = 1_000_000
"""The people whom the mean airport serves, unless populations are given."""
MOST_PEOPLE = 10**12
MAX_DAYS = 36_500


def epidemic(
    network: Network,
    *,
    source: str | int,
    r0: float = 2.5,
    infectious_days: float = 5.0,
    travel: float = 0.005,
    cases: int = 10,
    population: ArrayLike | None = None,
    close: Iterable[str | int] = (),
    arrival_only: bool = False,
    seed: Seed = None,
) -> pd.DataFrame:
    """One run of an SIR epidemic in every place, day by day, until nobody is infectious.

    Each day some of a place's people visit a neighbour, and meet its people instead of their own.
    A susceptible person is infected with probability 1 - exp(-x r0 / infectious_days), where x is
    the infectious share of those whom the people of that place meet. An infectious person recovers
    with probability 1 / infectious_days. Both numbers are drawn as binomials.

    A link carries as many visitors one way as the other, in proportion to its weight. Without
    weights, routes go by :func:`traffic`, and roads by the product of their ends' populations over
    their length.

    Parameters
    ----------
    network
        Of either family, with up to 100,000 places.
    source, cases
        The name or row of the place where it starts, and how many are infectious there on day 0.
    r0
        How many people one case infects, while all are susceptible.
    infectious_days
        For how long a case is infectious, on average: from 1 to 365.
    travel
        The share of all people who are away on a day, before any closure. Halve it to halve the
        traffic on every link.
    population
        The people at each place, rounded to whole ones; by default the column ``population``.
        Airports without that column share a million people apiece, in proportion to their traffic.
    close
        Places whose links carry nobody. Their people stay, and the lost visits are not made up.
    arrival_only
        Stop once every place within reach has had a case, and give only the column ``arrival``.
        Its days are the same, and take under half the time.

    Returns
    -------
    DataFrame
        A row for each place, under its name. ``arrival`` is the day of its first case and ``peak``
        the first day with most of its people infectious; both are infinite if it escaped.
        ``infected`` is the share of its ``population`` who caught the disease.

    Examples
    --------
    >>> from lib import airlines
    >>> epidemic(airlines.load("us-2008"), source="JFK", seed=1)["arrival"].idxmin()
    'JFK'
    """
    people = _people(network, population)
    first, rng = row_of(network, source), generator(seed)
    recovery = 1 / number("infectious_days", infectious_days, 1, 365)
    contacts = number("r0", r0, 0) * recovery
    if count("cases", cases) > people[first]:
        raise ValueError(
            f"{cases:,} cases are more than the {people[first]:,} people of {source!r}. "
            "Give fewer cases, or another population."
        )
    meets = _mixing(network, people, number("travel", travel, 0, 1), close)

    infectious = np.zeros_like(people)
    infectious[first] = cases
    susceptible, most = people - infectious, infectious.copy()
    arrival = np.where(infectious > 0, 0, np.inf)
    peak = arrival.copy()
    waiting = len(breadth_first_order(meets > 0, first, return_predecessors=False)) - 1
    for day in range(1, MAX_DAYS + 1):
        caught = rng.binomial(susceptible, -np.expm1(-contacts * (meets @ (infectious / people))))
        susceptible -= caught
        infectious += caught - rng.binomial(infectious, recovery)
        if waiting:
            reached = (caught > 0) & np.isinf(arrival)
            arrival[reached], waiting = day, waiting - int(np.count_nonzero(reached))
        if arrival_only and not (waiting and infectious.any()):
            return pd.DataFrame({"arrival": arrival}, names(network))
        peak[infectious > most] = day
        most = np.maximum(most, infectious)
        if not infectious.any():
            columns = {"arrival": arrival, "peak": peak, "infected": 1 - susceptible / people}
            return pd.DataFrame({**columns, "population": people}, names(network))
    raise ValueError(
        f"The epidemic was not over after {MAX_DAYS:,} days. Give fewer infectious_days, or an r0 "
        "further from 1."
    )


def effective_distance(
    network: Network, *, source: str | int, population: ArrayLike | None = None
) -> pd.Series:
    """Brockmann and Helbing's (2013) distance from ``source`` to each place; infinite if cut off.

    A link that takes the share P of those who leave a place has the length 1 - ln P in that
    direction, and the distance is that of the shortest path. Travellers are shared among links as
    in :func:`epidemic`, so only roads without weights need a ``population``.
    """
    check_network(network, MAX_AIRPORTS, "epidemics are followed")
    first = row_of(network, source)
    needed = population is not None or not _has_traffic(network)
    lengths = _visits(network, _people(network, population) if needed else None)
    leaving = np.repeat(lengths.sum(axis=1), np.diff(lengths.indptr))
    lengths.data = 1 + np.log(leaving) - np.log(lengths.data)
    return pd.Series(dijkstra(lengths, indices=first), names(network), name="effective_distance")


def _has_traffic(network: Network) -> bool:
    return isinstance(network, Multiplex) or network.weights is not None


def _people(network: Network, population: ArrayLike | None) -> np.ndarray:
    check_network(network, MAX_AIRPORTS, "epidemics are followed")
    if population is None and "population" not in network.places:
        sizes = masses(network)
        population = np.maximum(1, PER_AIRPORT * sizes / (sizes.mean() or 1))
    elif population is None:
        population = pd.to_numeric(network.places["population"], errors="coerce").to_numpy(float)
        if (unknown := np.isnan(population)).any():
            raise ValueError(
                f"There is no population for {some(names(network)[unknown])}. Fill it in, or give "
                "a number for every place as population."
            )
    people = checked_amounts(network, "population", population, (network.n_places,)).round()
    if (wrong := (people < 1) | (people > MOST_PEOPLE)).any():
        raise ValueError(
            f"The population of {some(names(network)[wrong])} is not from 1 to {MOST_PEOPLE:,}. "
            "Give every place a number of people, even a junction."
        )
    return people.astype(np.int64)


def _visits(network: Network, people: np.ndarray | None) -> csr_array:
    """The traffic from each place to each neighbour, in any unit. The matrix is symmetric."""
    ends = network.edges[:, -2:].astype(np.int32)
    if people is None or _has_traffic(network):
        amounts = traffic(network)
    elif network.located:
        amounts = people[ends].prod(axis=1, dtype=float) / np.maximum(network.lengths, NEAR_KM)
    else:
        raise ValueError(
            "The traffic on a road is estimated from its length. Give the cities lon and lat, or "
            "the roads weights."
        )
    one_way = csr_array((amounts, tuple(ends.T)), shape=(network.n_places,) * 2)
    return one_way + one_way.T  # a sum keeps no zeros, so a link without traffic is no link


def _mixing(
    network: Network, people: np.ndarray, travel: float, close: Iterable[str | int]
) -> csr_array:
    """Row i has the shares of the people of place i who spend the day in each place."""
    is_open = np.ones(len(people))
    closed = close if isinstance(close, Iterable) and not isinstance(close, str) else [close]
    is_open[[row_of(network, place) for place in closed]] = 0
    visits = _visits(network, people)
    visits *= travel * people.sum() / (visits.sum() or 1)
    visits = diags_array(is_open / people) @ visits @ diags_array(is_open)
    away = visits.sum(axis=1)
    if away.max() > 1 + 1e-9:
        raise ValueError(
            f"More people would leave {some(names(network)[away > 1 + 1e-9])} in a day than live "
            f"there. Keep travel below {travel / away.max():.2g}, or give larger populations."
        )
    return csr_array(visits + diags_array(np.maximum(1 - away, 0)))
