"""The twenty statistics of a multiplex, and the tables of layers and airports behind them."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from lib.airlines.components import largest_curves, removal_steps
from lib.airlines.hubs import is_hub
from lib.airlines.multiplex import Multiplex
from lib.airlines.views import Copies
from lib.core import graphs
from lib.core.compiling import kernel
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
    return pd.Series(values(air), _NAMES.view(), copy=False)


def values(air: Multiplex) -> np.ndarray:
    """What :func:`measure` gives, as a plain array in the order of ``MEASUREMENTS``."""
    if not isinstance(air, Multiplex):
        raise ValueError("measure takes a Multiplex: see airlines.load and Multiplex.from_routes.")
    copies, (pairs, multiplicity) = air.copies(), air.pairs()
    size, m, n_layers = air.n_airports, air.n_routes, air.n_layers
    simple = graphs.adjacency(size, pairs)
    whole, layers = _figures(np.zeros(size, np.int64), *simple), _layers(copies)
    degree = np.bincount(copies.airport, copies.degree, size).astype(np.int64)
    n, hub = int(np.count_nonzero(degree)), hub_layers(air, copies) > 0
    others = np.bincount(copies.airport)[copies.airport] - 1  # the other layers at each copy
    shared = np.bincount(copies.layer, others) @ (1 / layers.airports)
    source, target = pairs.T

    # Over the 2m ends of routes, an airport of degree k is met k times. Whole numbers are exact.
    products = int((degree[source] * degree[target]) @ multiplicity)
    squares, cubes = int(degree @ degree), int(degree**2 @ degree)

    order = (-copies.largest_degrees(size)).argsort(kind="stable")[:n]
    closed = removal_steps(size, order)
    cancelled = np.minimum(closed[source], closed[target])
    attack = largest_curves(np.zeros(size, np.int64), closed, pairs, cancelled, n)[2]

    found = {
        "degree_sd": math.sqrt(n * squares - 4 * m**2) / n,
        "leaf_share": np.count_nonzero(degree == 1) / n,
        "clustering": whole.clustering[0] * size / n,
        "assortativity": _ratio(4 * m * products - squares**2, 2 * m * cubes - squares**2),
        "repeated_route_share": np.count_nonzero(multiplicity > 1) / len(pairs),
        "layers_per_airport": len(copies.airport) / n,
        "layer_airports_sd": _sd(layers.airports, len(copies.airport)),
        "layer_routes_sd": _sd(layers.routes, m),
        "layer_s_metric": _s_metrics(copies, layers).sum() / n_layers,
        "hubs": np.count_nonzero(hub),
        "max_degree": degree.max(),
        "transitivity": whole.transitivity[0],
        "path_length": whole.path_length[0],
        "s_metric": products / m**2,
        "layer_overlap": _ratio(shared, n_layers * (n_layers - 1)),
        "layer_transitivity": layers.transitivity.sum() / n_layers,
        "layer_path_length": layers.path_length.sum() / n_layers,
        "hub_route_share": (hub[source] & hub[target]) @ multiplicity / m,
        "max_core": graphs.max_core(*simple),
        "attack_area": attack[:-1].sum() * size / n**2,
    }
    return np.array([found[name] for name in MEASUREMENTS], float)


def layer_table(air: Multiplex) -> pd.DataFrame:
    """A row per layer: airports, routes, density, transitivity, path length, clustering, s-metric
    and hubs, as in the paper's Tables 1 and 2."""
    copies = air.copies()
    layers = _layers(copies)
    columns = layers._asdict() | {
        "density": 2 * layers.routes / (layers.airports * (layers.airports - 1)),
        "s_metric": _s_metrics(copies, layers),
        "hubs": np.bincount(copies.layer[_hubs(copies)], minlength=air.n_layers),
    }
    index = pd.Index(air.layers, name="layer")
    return pd.DataFrame({name: columns[name] for name in LAYER_COLUMNS}, index, copy=False)


def airport_table(air: Multiplex) -> pd.DataFrame:
    """A row per served airport.

    The columns are total ``degree``; ``neighbors``, ``clustering`` and mean ``distance`` in the
    simple graph (NaN outside its largest component); the number of ``layers`` that serve the
    airport, and the number of ``hub_layers`` in which it is a hub.
    """
    copies = air.copies()
    start, neighbors = graphs.adjacency(air.n_airports, air.pairs()[0])
    degree, label = np.diff(start), graphs.components(start, neighbors)
    inside = label == np.bincount(label).argmax()
    distance = graphs.distance_sums(start, neighbors) / (inside.sum() - 1)
    columns = {
        "degree": air.degrees,
        "neighbors": degree,
        "clustering": graphs.triangles(start, neighbors) / np.maximum(degree * (degree - 1) / 2, 1),
        "distance": np.where(inside, distance, np.nan),
        "layers": np.bincount(copies.airport, minlength=air.n_airports),
        "hub_layers": hub_layers(air, copies),
    }
    served = degree > 0
    rows = {name: column[served] for name, column in columns.items()}
    return pd.DataFrame(rows, air.ids[served], copy=False)


def hub_layers(air: Multiplex, copies: Copies) -> np.ndarray:
    """For each airport, the number of layers in which it is a hub."""
    return np.bincount(copies.airport[_hubs(copies)], minlength=air.n_airports)


def _hubs(copies: Copies) -> np.ndarray:
    routes = np.bincount(copies.layer, copies.degree) / 2
    return is_hub(copies.degree, routes[copies.layer])


class _Figures(NamedTuple):
    """Each holds a value for each of some graphs."""

    airports: np.ndarray
    routes: np.ndarray
    transitivity: np.ndarray
    path_length: np.ndarray
    clustering: np.ndarray


def _layers(copies: Copies) -> _Figures:
    return _figures(copies.layer, *graphs.adjacency(len(copies.layer), copies.ends))


def _s_metrics(copies: Copies, layers: _Figures) -> np.ndarray:
    degrees, first = copies.degree.take(copies.ends), layers.routes.cumsum() - layers.routes
    return np.add.reduceat(degrees[:, 0] * degrees[:, 1], first) / layers.routes**2


def _figures(part: np.ndarray, start: np.ndarray, neighbors: np.ndarray) -> _Figures:
    """For graphs side by side. Node ``u`` belongs to graph ``part[u]``, in rising order."""
    graph = start, neighbors
    triangles, hops = graphs.triangles(*graph), graphs.distance_sums(*graph)
    return _Figures(*_add_up(part, start, triangles, hops, graphs.components(*graph)))


@kernel
def _add_up(
    part: np.ndarray,
    start: np.ndarray,
    triangles: np.ndarray,
    hops: np.ndarray,
    label: np.ndarray,
) -> tuple[np.ndarray, ...]:
    n, parts = len(part), part[-1] + 1
    size, within = np.zeros(n, np.int64), np.zeros(n, np.int64)  # of a component, at its label
    for u in range(n):
        size[label[u]] += 1
        within[label[u]] += hops[u]
    airports, routes = np.empty(parts, np.int64), np.empty(parts, np.int64)
    transitivity, path_length, clustering = np.empty(parts), np.empty(parts), np.empty(parts)
    u = 0
    for graph in range(parts):
        first, largest, closed, triples, local = u, u, 0, 0, 0.0
        while u < n and part[u] == graph:
            degree = start[u + 1] - start[u]
            possible = degree * (degree - 1) // 2
            closed, triples = closed + triangles[u], triples + possible
            local += triangles[u] / max(possible, 1)
            if size[u] > size[largest]:
                largest = u
            u += 1
        airports[graph], routes[graph] = u - first, (start[u] - start[first]) // 2
        transitivity[graph], clustering[graph] = closed / max(triples, 1), local / (u - first)
        path_length[graph] = within[largest] / (size[largest] * (size[largest] - 1))
    return airports, routes, transitivity, path_length, clustering


def _sd(counts: np.ndarray, total: int) -> float:
    """The standard deviation of whole numbers that add up to ``total``."""
    return math.sqrt(len(counts) * int(counts @ counts) - total**2) / len(counts)


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else np.nan
