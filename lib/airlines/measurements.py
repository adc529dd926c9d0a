"""The twenty statistics of a multiplex, and the tables of layers and airports behind them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lib.airlines.components import largest_after_closures
from lib.airlines.hubs import is_hub
from lib.airlines.multiplex import Copies, Multiplex
from lib.core import graphs
from lib.core.labels import vocabulary

_FITTING = {
    "degree_sd": "Spread of degrees",
    "leaf_share": "Share of leaves",
    "clustering": "Clustering",
    "assortativity": "Assortativity",
    "repeated_route_share": "Share of repeated routes",
    "layers_per_airport": "Layers per airport",
    "layer_airports_sd": "Spread of layers' airports",
    "layer_routes_sd": "Spread of layers' routes",
    "layer_s_metric": "Layers' s-metric",
    "hubs": "Hubs",
}
_JUDGING = {
    "max_degree": "Largest degree",
    "transitivity": "Transitivity",
    "path_length": "Path length (hops)",
    "s_metric": "s-metric",
    "layer_overlap": "Overlap of layers",
    "layer_transitivity": "Layers' transitivity",
    "layer_path_length": "Layers' path length (hops)",
    "hub_route_share": "Share of routes between hubs",
    "max_core": "Largest core",
    "attack_area": "Area under attack",
}

MEASUREMENTS = vocabulary(_FITTING | _JUDGING)
"""The names that ``measure`` gives, with their labels in figures."""

FITTING = tuple(_FITTING)
"""The statistics that a search for parameters may look at."""

JUDGING = tuple(_JUDGING)
"""The statistics that are kept back to judge a model."""

LAYER_COLUMNS = vocabulary(
    {
        "airports": "Airports",
        "routes": "Routes",
        "density": "Density",
        "transitivity": "Transitivity",
        "path_length": "Path length (hops)",
        "clustering": "Clustering",
        "s_metric": "s-metric",
        "hubs": "Hubs",
    }
)

_NAMES = pd.Index(FITTING + JUDGING)


def measure(air: Multiplex) -> pd.Series:
    """The twenty statistics by which multiplexes are compared.

    Airports without routes are left out. *Total degree* counts a pair once for each layer that
    links it; the *simple* graph counts it once. Path lengths are in hops within the largest
    component, and standard deviations are the population form. An undefined value is NaN.

    ======================== ==================================================================
    ``degree_sd``            standard deviation of total degree
    ``leaf_share``           share of airports of total degree 1
    ``clustering``           mean local clustering of the simple graph; 0 below degree 2
    ``assortativity``        correlation of the total degrees at the two ends of all routes
    ``repeated_route_share`` share of linked pairs that more than one layer links
    ``layers_per_airport``   mean number of layers that serve an airport
    ``layer_airports_sd``    standard deviation of the layers' numbers of airports
    ``layer_routes_sd``      standard deviation of the layers' numbers of routes
    ``layer_s_metric``       mean over layers of the s-metric
    ``hubs``                 number of airports that are a hub (:func:`is_hub`) in some layer
    ``max_degree``           largest total degree
    ``transitivity``         of the simple graph
    ``path_length``          mean distance in the simple graph
    ``s_metric``             sum over all m routes of the product of total degrees, over m²
    ``layer_overlap``        share of one layer's airports in another, mean over ordered pairs
    ``layer_transitivity``   mean over layers; 0 for a layer with no two adjacent routes
    ``layer_path_length``    mean over layers
    ``hub_route_share``      share of routes between two hubs
    ``max_core``             largest k-core of the simple graph
    ``attack_area``          mean share of airports in the largest component after 0 to n - 1
                             removals, by falling largest degree in a layer; ties in table order
    ======================== ==================================================================
    """
    if not isinstance(air, Multiplex):
        raise ValueError("measure takes a Multiplex: see airlines.load and Multiplex.from_routes.")
    copies, (pairs, multiplicity) = air.copies(), air.pairs()
    simple = graphs.adjacency(air.n_airports, pairs)
    nodes, layers = _nodes(*simple), _layers(copies)
    total = air.degrees
    served = total > 0
    degree, n = total[served], np.count_nonzero(served)
    source, target = air.edges[:, 1], air.edges[:, 2]
    hub = _hub_layers(air, copies) > 0
    visits = np.bincount(copies.airport, minlength=air.n_airports)
    shared = ((visits[copies.airport] - 1) / layers["airports"][copies.layer]).sum()

    local = np.zeros(air.n_airports, dtype=np.int64)
    np.maximum.at(local, copies.airport, copies.degree)
    order = np.argsort(-local, kind="stable")[:n]
    attack = largest_after_closures(air.n_airports, pairs[:, 0], pairs[:, 1], order)

    # Over the ends of routes, an airport of degree k is met k times.
    product = np.mean(total[source] * total[target])
    mean_end = np.average(degree, weights=degree)
    variance = np.average((degree - mean_end) ** 2, weights=degree)

    values = {
        "degree_sd": degree.std(),
        "leaf_share": np.count_nonzero(degree == 1) / n,
        "clustering": nodes.clustering.sum() / n,
        "assortativity": _ratio(product - mean_end**2, variance),
        "repeated_route_share": np.count_nonzero(multiplicity > 1) / len(pairs),
        "layers_per_airport": len(copies.airport) / n,
        "layer_airports_sd": layers["airports"].std(),
        "layer_routes_sd": layers["routes"].std(),
        "layer_s_metric": layers["s_metric"].mean(),
        "hubs": np.count_nonzero(hub),
        "max_degree": degree.max(),
        "transitivity": nodes.triangles.sum() / max(nodes.triples.sum(), 1),
        "path_length": nodes.distance[nodes.component.argmax()],
        "s_metric": product / air.n_routes,
        "layer_overlap": _ratio(shared, air.n_layers * (air.n_layers - 1)),
        "layer_transitivity": layers["transitivity"].mean(),
        "layer_path_length": layers["path_length"].mean(),
        "hub_route_share": np.count_nonzero(hub[source] & hub[target]) / air.n_routes,
        "max_core": graphs.max_core(*simple),
        "attack_area": attack[:-1].mean() * air.n_airports / n,
    }
    return pd.Series(np.array([values[name] for name in MEASUREMENTS]), _NAMES.copy())


def layer_table(air: Multiplex) -> pd.DataFrame:
    """A row per layer: airports, routes, density, transitivity, path length, clustering, s-metric
    and hubs, as in the paper's Tables 1 and 2."""
    return pd.DataFrame(_layers(air.copies()), index=pd.Index(air.layers, name="layer"))


def airport_table(air: Multiplex) -> pd.DataFrame:
    """A row per served airport.

    The columns are total ``degree``; ``neighbors``, ``clustering`` and mean ``distance`` in the
    simple graph (NaN outside its largest component); the number of ``layers`` that serve the
    airport, and the number of ``hub_layers`` in which it is a hub.
    """
    copies = air.copies()
    start, neighbors = graphs.adjacency(air.n_airports, air.pairs()[0])
    nodes = _nodes(start, neighbors)
    inside = nodes.label == nodes.component.argmax()
    columns = {
        "degree": air.degrees,
        "neighbors": np.diff(start),
        "clustering": nodes.clustering,
        "distance": np.where(inside, nodes.hops / (inside.sum() - 1), np.nan),
        "layers": np.bincount(copies.airport, minlength=air.n_airports),
        "hub_layers": _hub_layers(air, copies),
    }
    return pd.DataFrame(columns, index=air.airports.index)[air.degrees > 0]


class _Nodes(NamedTuple):
    """Facts about each node of a simple graph."""

    triangles: np.ndarray
    triples: np.ndarray
    clustering: np.ndarray
    hops: np.ndarray
    label: np.ndarray
    component: np.ndarray  # its size, at the component's lowest node; 0 at the others
    distance: np.ndarray  # the mean within the component, at its lowest node


def _nodes(start: np.ndarray, neighbors: np.ndarray) -> _Nodes:
    degree = start[1:] - start[:-1]
    triangles, triples = graphs.triangles(start, neighbors), degree * (degree - 1) // 2
    hops, label = graphs.distance_sums(start, neighbors), graphs.components(start, neighbors)
    size = np.bincount(label, minlength=len(label))
    distance = np.bincount(label, hops, len(label)) / np.maximum(size * (size - 1), 1)
    clustering = triangles / np.maximum(triples, 1)
    return _Nodes(triangles, triples, clustering, hops, label, size, distance)


def _layers(copies: Copies) -> dict[str, np.ndarray]:
    """All layers at once, as one graph in which each layer has its own copies of its airports."""
    nodes = _nodes(*graphs.adjacency(len(copies.layer), copies.ends))
    airports = np.bincount(copies.layer)
    first = np.cumsum(airports) - airports

    def per_layer(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, first, dtype=np.result_type(values, np.int64))

    routes = per_layer(copies.degree) // 2
    source, target = copies.ends.T
    products = np.bincount(copies.layer[source], copies.degree[source] * copies.degree[target])
    is_largest = nodes.component == np.maximum.reduceat(nodes.component, first)[copies.layer]
    largest = np.flatnonzero(is_largest)
    return {
        "airports": airports,
        "routes": routes,
        "density": 2 * routes / (airports * (airports - 1)),
        "transitivity": per_layer(nodes.triangles) / np.maximum(per_layer(nodes.triples), 1),
        "path_length": nodes.distance[largest[np.searchsorted(largest, first)]],
        "clustering": per_layer(nodes.clustering) / airports,
        "s_metric": products / routes**2,
        "hubs": per_layer(is_hub(copies.degree, routes[copies.layer])),
    }


def _hub_layers(air: Multiplex, copies: Copies) -> np.ndarray:
    hub = is_hub(copies.degree, np.bincount(air.edges[:, 0])[copies.layer])
    return np.bincount(copies.airport[hub], minlength=air.n_airports)


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else np.nan
