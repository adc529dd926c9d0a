"""Trips on their shortest ways in km: how far they go, and which links they load."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from lib.core import earth
from lib.core.compiling import kernel
from lib.flows.demand import NEAR_KM, checked_demand, checked_mass
from lib.flows.places import Network, check_network, link_table, names, points
from lib.highways.cities import LEAST_KM

MAX_LINKS = 100_000
"""A search from every place follows every link, so there may be no more than this."""
TIE_KM = 1e-8
"""Ways that differ by less than this are equally short."""


def distances(network: Network) -> np.ndarray:
    """The length in km of the shortest way between every two places; infinite if there is none."""
    return dijkstra(km_graph(network, checked_pairs(network)))


def accessibility(network: Network, *, mass: ArrayLike | None = None) -> pd.Series:
    """For each place, the sum over the others of mass / km by the shortest way (Hansen 1959).

    A place that cannot be reached adds nothing, so no closure can raise the figure. ``mass`` is as
    in :func:`gravity`, and again a distance is at least 1 km.
    """
    mass = checked_mass(network, mass)
    km = np.maximum(distances(network), NEAR_KM)
    np.fill_diagonal(km, np.inf)
    return pd.Series(np.reciprocal(km, out=km) @ mass, names(network), name="accessibility")


def loads(network: Network, *, demand: ArrayLike | None = None) -> pd.DataFrame:
    """The trips on each link, both ways together, if all take the shortest way in km.

    Equally short ways share their trips equally. There is no congestion. A trip between two
    separate pieces of the network loads no link; ``attrs["impossible"]`` has their share.

    Parameters
    ----------
    network
        Of either family, with positions, and up to 5,000 places and 100,000 links.
    demand
        An (n, n) array of trips from row to column; by default :func:`gravity`.

    Returns
    -------
    DataFrame
        A row for each of ``network.pairs()``. ``source`` and ``target`` are rows of
        ``network.places``, and ``source_name`` and ``target_name`` name them. ``load`` is in the
        demand's unit: by default, a share of all trips.
    """
    pairs = checked_pairs(network)
    graph, trips = km_graph(network, pairs), checked_demand(network, demand)
    km = dijkstra(graph)
    on_arc = np.zeros(graph.nnz)
    for far, sent in zip(km, trips, strict=True):
        reached = np.argsort(far)[: np.count_nonzero(far < np.inf)]
        _load_arcs(graph.indptr, graph.indices, graph.data, far, reached, sent, on_arc)
    table = link_table(network, pairs, load=by_link(graph, on_arc))
    table.attrs["impossible"] = float(trips.sum(where=np.isinf(km)) / trips.sum())
    return table


def checked_pairs(network: Network) -> np.ndarray:
    """Each linked pair once, if the network is within the limits."""
    check_network(network)
    if network.n_edges > MAX_LINKS:
        raise ValueError(
            f"{network.n_edges:,} links are too many: trips are routed over up to {MAX_LINKS:,}. "
            "Keep a region or the largest places, with network.among(names)."
        )
    return network.pairs()[0]


def km_graph(network: Network, pairs: np.ndarray) -> csr_array:
    """The lengths of links as a sparse matrix, with an arc each way."""
    vectors = points(network, network.degrees > 0)
    km = np.maximum(earth.km_between(vectors[pairs[:, 0]], vectors[pairs[:, 1]]), LEAST_KM)
    tails, heads = np.concatenate([pairs, pairs[:, ::-1]]).T.astype(np.int32)
    return csr_array((np.tile(km, 2), (tails, heads)), shape=(len(vectors),) * 2)


def by_link(graph: csr_array, on_arc: np.ndarray) -> np.ndarray:
    """Add up each link's two arcs, in the order of the sorted pairs."""
    tails, heads = np.repeat(np.arange(graph.shape[0]), np.diff(graph.indptr)), graph.indices
    order = np.lexsort((np.maximum(tails, heads), np.minimum(tails, heads)))
    return on_arc[order].reshape(-1, 2).sum(axis=1)


@kernel
def _load_arcs(
    start: np.ndarray,
    heads: np.ndarray,
    length: np.ndarray,
    far: np.ndarray,
    reached: np.ndarray,
    trips: np.ndarray,
    load: np.ndarray,
) -> None:
    """Add one origin's trips to ``load``. The places are ``reached`` from it, nearest first.

    These are Brandes' two passes: count the shortest ways out, then gather the trips back.
    """
    ways, onward = np.zeros(len(far)), np.zeros(len(far))
    ways[reached[0]] = 1
    for k in range(len(reached)):
        u = reached[k]
        for arc in range(start[u], start[u + 1]):
            if far[u] + length[arc] <= far[heads[arc]] + TIE_KM:
                ways[heads[arc]] += ways[u]
    for k in range(len(reached) - 1, -1, -1):
        u = reached[k]
        onward[u] = trips[u] / ways[u]  # for each way into u, the trips to u or beyond
        for arc in range(start[u], start[u + 1]):
            if far[u] + length[arc] <= far[heads[arc]] + TIE_KM:
                load[arc] += ways[u] * onward[heads[arc]]
                onward[u] += onward[heads[arc]]
