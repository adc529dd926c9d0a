"""Percolation beside igraph, which recomputes the affected components at each step.

Needs the airline paper's archives: run ``routebook fetch`` first.
"""

from collections import Counter, defaultdict

import igraph
import numpy as np

from benchmarks.timing import seconds, side_by_side
from lib import airlines
from lib.airlines.multiplex import Multiplex
from lib.airlines.percolation import CURVES, percolate, removal_order

PAIRS = (
    ("site-degree-descending", "bond-random"),
    ("site-closeness-descending", "bond-max-degree-descending"),
)


def largest(graph: igraph.Graph) -> int:
    # The base class skips the wrapper object, which would cost more than the search.
    return np.bincount(igraph.GraphBase.connected_components(graph)).max()


def with_igraph(air: Multiplex, order: np.ndarray) -> np.ndarray:
    """The four curves for positions of airports, or rows of ``air.edges``.

    The peer is given the order, and leaves alone every graph that a step does not touch.
    """
    whole = igraph.Graph(air.n_airports, air.pairs()[0].tolist())
    layers, places = [], defaultdict(dict)
    for layer in range(air.n_layers):
        served, ends = np.unique(air.edges[air.edges[:, 0] == layer, 1:], return_inverse=True)
        layers.append(igraph.Graph(len(served), ends.reshape(-1, 2).tolist()))
        for place, airport in enumerate(served.tolist()):
            places[airport][layer] = place
    flying = Counter(map(tuple, air.edges[:, 1:].tolist()))
    n, left = len(places), [graph.vcount() for graph in layers]
    shares, share = [largest(graph) / graph.vcount() for graph in layers], largest(whole) / n
    rows = [(share, sum(shares) / len(shares), min(shares), max(shares))]
    for item in order.tolist():
        if order.ndim == 1:
            whole.delete_edges(whole.incident(item))
            for layer, place in places[item].items():
                graph = layers[layer]
                graph.delete_edges(graph.incident(place))
                left[layer] -= 1
                shares[layer] = largest(graph) / graph.vcount() if left[layer] else 0
            share = largest(whole) / n if any(left) else 0
        else:
            layer, u, v = item
            graph = layers[layer]
            graph.delete_edges(graph.get_eid(places[u][layer], places[v][layer]))
            shares[layer] = largest(graph) / graph.vcount()
            flying[u, v] -= 1
            if not flying[u, v]:
                whole.delete_edges(whole.get_eid(u, v))
                share = largest(whole) / n
        rows.append((share, sum(shares) / len(shares), min(shares), max(shares)))
    return np.array(rows)


def race(name: str, site: str, bond: str) -> None:
    air = airlines.load(name)
    orders = (
        air.airports.index.get_indexer(removal_order(air, site, seed=1)),
        air.edges[removal_order(air, bond, seed=1).index],
    )
    for strategy, order in zip((site, bond), orders, strict=True):
        ours = percolate(air, strategy, seed=1)[list(CURVES)]
        np.testing.assert_allclose(ours, with_igraph(air, order), atol=1e-12)
    side_by_side(
        f"{name}: {site} and {bond}",
        seconds(lambda: [percolate(air, strategy, seed=1) for strategy in (site, bond)]),
        seconds(lambda: [with_igraph(air, order) for order in orders]),
    )


if __name__ == "__main__":
    for name in ("eatn", "us-2026"):
        for pair in PAIRS:
            race(name, *pair)
