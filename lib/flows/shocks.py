"""What travellers lose when places or links close, or when airlines fail or merge."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import dijkstra

from lib.airlines.multiplex import Multiplex
from lib.core.compiling import kernel
from lib.core.graphs import adjacency, components
from lib.flows.demand import checked_demand, traffic
from lib.flows.events import closures, failures, layered, mergers
from lib.flows.places import Network, names
from lib.flows.routing import checked_pairs, km_graph

Place = str | int

FIGURES = ("stranded", "stranded_others", "extra_km", "extra_legs", "extra_changes", "displaced")


@dataclass(frozen=True, eq=False)
class Impact:
    """What :func:`impact` found.

    Each ``extra`` is a mean over the trips that remain possible, and compares those same trips
    before and after. It is 0 if none remains, so read ``stranded`` first.
    """

    stranded: float
    """The share of all trips that were possible, and are no longer."""
    stranded_others: float
    """The part of ``stranded`` that neither starts nor ends at a closed place."""
    extra_km: float
    """On the shortest way in km. NaN for a network without positions."""
    extra_legs: float
    """On the way with fewest links."""
    extra_changes: float
    """On the way with fewest changes of airline. A merger can make it negative. 0 for roads."""
    displaced: float
    """The share of the network's :func:`traffic` that was on the lost links. NaN for roads."""
    places: pd.DataFrame = field(repr=False)
    """A row for each place, with ``stranded`` and each ``extra`` for the trips to and from it, its
    share of all ends of ``trips``, and whether it is ``closed``."""

    @property
    def summary(self) -> pd.Series:
        """The six figures, as a row for a table."""
        return pd.Series({name: getattr(self, name) for name in FIGURES})


def impact(
    network: Network,
    *,
    close: Iterable[Place | tuple[Place, Place]] = (),
    fail: Iterable[str] = (),
    merge: Iterable[Iterable[str]] = (),
    demand: ArrayLike | None = None,
) -> Impact:
    """What happens to trips if all these things happen at once.

    Travellers keep their plans, and every link that is left has room for them all.

    Parameters
    ----------
    network
        Of either family, with up to 5,000 places and 100,000 links.
    close
        Places, by name or by row, such as ``"ATL"``; and links, as pairs of places.
    fail
        Layers of a multiplex whose routes all stop.
    merge
        Groups of layers that become one airline and keep all their routes.
    demand
        An (n, n) array of trips from row to column; by default :func:`gravity`.

    Examples
    --------
    >>> from lib import airlines
    >>> impact(airlines.load("us-2026"), fail=["WN"]).extra_legs > 0
    True
    """
    checked_pairs(network)
    closed, lost = closures(network, close)
    lost |= failures(network, fail)
    before = layered(network)
    after = np.column_stack([mergers(network, merge), before[:, 1:]])[~lost]
    trips = checked_demand(network, demand)
    trips = (trips + trips.T) / (2 * trips.sum())

    old, new = _costs(network, before), _costs(network, after)
    possible = new["extra_legs"] >= 0
    cut = (old["extra_legs"] >= 0) & ~possible
    ends, remaining = trips.sum(axis=1), trips.sum(axis=1, where=possible)
    sums = {"stranded": (trips.sum(axis=1, where=cut), ends)}
    for name in old:
        extra = np.subtract(new[name], old[name], out=np.zeros_like(trips), where=possible)
        sums[name] = np.einsum("ij,ij->i", trips, extra), remaining

    places = pd.DataFrame({name: _mean(*pair) for name, pair in sums.items()}, names(network))
    figures = {name: _mean(total.sum(), base.sum()) for name, (total, base) in sums.items()}
    figures["stranded_others"] = trips.sum(where=cut & ~closed & ~closed[:, None])
    if isinstance(network, Multiplex):
        figures["displaced"] = _mean(traffic(network)[lost].sum(), traffic(network).sum())
    return Impact(
        **{name: float(figures.get(name, np.nan)) for name in FIGURES},
        places=places.assign(trips=ends, closed=closed),
    )


def _mean(total: np.ndarray, trips: np.ndarray) -> np.ndarray:
    return total / np.where(trips > 0, trips, 1)


def _costs(network: Network, links: np.ndarray) -> dict[str, np.ndarray]:
    """For every two places, the least km, legs and changes over rows (layer, place, place)."""
    n = network.n_places
    pairs = np.column_stack(np.divmod(np.unique(links[:, 1] * n + links[:, 2]), n))
    costs = {"extra_km": dijkstra(km_graph(network, pairs))} if network.located else {}
    costs["extra_legs"] = _hops(n, pairs, n)
    # A ticket takes you anywhere in one connected piece of one layer. Link places to their tickets.
    copies, ends = np.unique(links[:, :1] * n + links[:, 1:], return_inverse=True)
    pieces = components(*adjacency(len(copies), ends.reshape(-1, 2)))
    tickets, ticket = np.unique(pieces, return_inverse=True)
    offers = np.column_stack([copies % n, n + ticket])
    costs["extra_changes"] = _hops(n + len(tickets), offers, n) // 2
    return costs


def _hops(n_nodes: int, pairs: np.ndarray, n: int) -> np.ndarray:
    """The fewest links between every two of the first ``n`` nodes, or -1 if there is no way."""
    table, hops = np.empty((n, n), np.int16), np.empty(n_nodes, np.int16)
    _search(*adjacency(n_nodes, pairs), table, hops, np.empty(n_nodes, np.uint32))
    return table


@kernel
def _search(
    start: np.ndarray, neighbors: np.ndarray, table: np.ndarray, hops: np.ndarray, queue: np.ndarray
) -> None:
    """Fill each row of ``table`` by a breadth-first search."""
    for origin in range(len(table)):
        for node in range(len(hops)):
            hops[node] = -1
        hops[origin], queue[0], done, found = 0, origin, 0, 1
        while done < found < len(hops):
            u = queue[done]
            done += 1
            for arc in range(np.uint64(start[u]), np.uint64(start[u + 1])):
                v = neighbors[arc]
                if hops[v] < 0:
                    hops[v], queue[found] = hops[u] + 1, v
                    found += 1
        for node in range(len(table)):
            table[origin, node] = hops[node]
