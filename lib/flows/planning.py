"""The best new links, one after another, by the saving for each kilometre built.

Weighing one candidate takes a pass over all trips, and there are as many candidates as trips. So
each first gets a cheap ceiling on its saving, and only those whose ceiling could win are weighed.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.core import arguments
from lib.core.compiling import kernel
from lib.core.land import off_land
from lib.flows.demand import DRIVING_KM, checked_demand, flown
from lib.flows.places import Network, check_network, crow_km, link_table
from lib.flows.routing import TIE_KM, distances
from lib.highways.cities import LEAST_KM
from lib.highways.network import HighwayNetwork

MAX_PLANNED = 2_000
"""The ceilings cost the cube of the number of places: some seconds for each link at this size."""

_NO_WAY = 1e9  # km; the kernels' fast arithmetic allows no infinity
_BATCH = 512


def best_new_links(
    network: Network, count: int, *, demand: ArrayLike | None = None, on_land: bool | None = None
) -> pd.DataFrame:
    """Up to ``count`` straight links to build, each the best once those before it are built.

    The best link is the one that shortens the mean trip most for each km of its own length. Where
    the network is in pieces, links that make impossible trips possible come before all others, by
    the trips that they allow for each km. The list ends early if no link would help anybody.
    No route is proposed between airports within 150 km of each other.

    Parameters
    ----------
    network
        Of either family, with positions, and up to 2,000 places.
    count
        How many links to build.
    demand
        An (n, n) array of trips from row to column; by default :func:`gravity`.
    on_land
        Whether a link must keep off the sea, and inside the countries of the network's places.
        By default a road must, and a route need not. Lakes, mountains and parks are not known.

    Returns
    -------
    DataFrame
        A row for each link in building order, with its ends as in :func:`loads`, and its length
        ``km``. ``saved_km`` is the fall in the mean of the trips that were possible before it, and
        ``joined`` is the share of all trips that it makes possible.
    """
    check_network(network, MAX_PLANNED, "new links are planned")
    count = arguments.count("count", count, least=0)
    if on_land not in (None, True, False):
        raise ValueError(f"on_land must be True, False or None, not {on_land!r}.")
    trips = checked_demand(network, demand)
    trips = (trips + trips.T) / trips.sum()
    km = distances(network)
    crow = np.clip(crow_km(network, trips.any(axis=0)), LEAST_KM, _NO_WAY)
    on_land = isinstance(network, HighwayNetwork) if on_land is None else on_land
    sites = _Sites(network, crow, on_land)
    built: list[tuple[int, int, float, float]] = []
    while len(built) < count and (link := _next_link(sites, km, crow, trips)):
        i, j, *_ = link
        built.append(link)
        through = km[:, [i]] + crow[i, j] + km[[j]]
        km = np.minimum(km, np.minimum(through, through.T))
    rows = np.reshape(built, (-1, 4))
    pairs = rows[:, :2].astype(np.int64)
    return link_table(network, pairs, km=crow[*pairs.T], saved_km=rows[:, 2], joined=rows[:, 3])


class _Sites:
    """The pairs that may be linked. The land under a pair is looked at only if it might win."""

    def __init__(self, network: Network, crow: np.ndarray, on_land: bool) -> None:
        self.crow, self.on_land = crow, on_land
        self.allowed = np.triu((crow < _NO_WAY) & (crow >= DRIVING_KM * flown(network)), k=1)
        self.lon, self.lat = network.places[["lon", "lat"]].to_numpy().T

    def best(
        self, ceiling: np.ndarray, gain: Callable[[int, int], float]
    ) -> tuple[int, int, float] | None:
        """The pair with most ``gain`` for each km, and that gain. None exceeds its ``ceiling``."""
        pairs = np.argwhere(self.allowed & (ceiling > 0))
        hope = ceiling[*pairs.T] / self.crow[*pairs.T]
        order, found, record = np.argsort(-hope), None, 0.0
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            if self.on_land:
                self.allowed[*pairs[batch].T] = self._dry(pairs[batch])
            for (i, j), most in zip(pairs[batch].tolist(), hope[batch], strict=True):
                if most <= record:
                    return found
                if self.allowed[i, j] and (value := gain(i, j)) / self.crow[i, j] > record:
                    found, record = (i, j, value), value / self.crow[i, j]
        return found

    def _dry(self, pairs: np.ndarray) -> np.ndarray:
        known = ~np.isnan(self.lon)
        return off_land(self.lon[known], self.lat[known], (np.cumsum(known) - 1)[pairs]) == 0


def _next_link(
    sites: _Sites, km: np.ndarray, crow: np.ndarray, trips: np.ndarray
) -> tuple[int, int, float, float] | None:
    """The ends of the best link, the km that it saves and the share of trips that it allows."""
    possible = np.isfinite(km)
    if trips[~possible].any():
        piece = possible.argmax(axis=1)  # each is known by its first place
        between = np.zeros_like(trips)
        np.add.at(between, (piece[:, None], piece), trips * ~possible)
        joined = between[piece[:, None], piece]
        if link := sites.best(joined, lambda i, j: joined[i, j]):
            return link[0], link[1], 0.0, link[2]
    km, trips = np.minimum(km, _NO_WAY), trips * possible
    ceiling = _ceilings(km, crow, trips)
    ceiling = np.minimum(ceiling, ceiling.T) * (possible & (km > crow + TIE_KM))
    link = sites.best(ceiling, lambda i, j: _saving(km, trips, i, j, crow[i, j]))
    return link and (link[0], link[1], link[2] / (trips.sum() / 2), 0.0)


@kernel(fastmath=True)
def _saved_from(km: np.ndarray, trips: np.ndarray, origin: int, j: int, to_j: float) -> float:
    """The trips x km saved on trips from ``origin``, if j could be reached in ``to_j`` km."""
    saved = 0.0
    for end in range(len(km)):
        saved += trips[origin, end] * max(km[origin, end] - to_j - km[j, end], 0.0)
    return saved


@kernel
def _saving(km: np.ndarray, trips: np.ndarray, i: int, j: int, length: float) -> float:
    """The trips x km saved by a new link. ``trips`` has both ways, so we follow i to j alone."""
    saved = 0.0
    for origin in range(len(km)):
        if km[i, origin] + length < km[j, origin]:
            saved += _saved_from(km, trips, origin, j, km[i, origin] + length)
    return saved


@kernel(fastmath=True)
def _ceilings(km: np.ndarray, crow: np.ndarray, trips: np.ndarray) -> np.ndarray:
    """At row j and column i, a number that the saving of a link from i to j cannot exceed.

    No link brings j nearer to an origin than a straight one would. And a link that cuts some share
    of that distance saves at most that share of what the straight one saves.
    """
    n = len(km)
    ceiling = np.zeros((n, n))
    for j in range(n):
        for origin in range(n):
            way, straight = km[j, origin], crow[j, origin]
            if straight < way < _NO_WAY:
                rate = _saved_from(km, trips, origin, j, straight) / (way - straight)
                for i in range(n):
                    ceiling[j, i] += rate * max(way - km[origin, i] - crow[j, i], 0.0)
    return ceiling
