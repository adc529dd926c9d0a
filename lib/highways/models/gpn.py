"""The geographic path network (GPN) of Villas Boas, Rodrigues and Costa.

Here d is the distance between two cities over the largest such distance.
"""

import numpy as np
import pandas as pd

from lib.core.arguments import Seed, count, generator, number
from lib.core.compiling import kernel
from lib.core.sampling import pick, total
from lib.highways.cities import Cities
from lib.highways.models.decay import MOST_DECAY, decay_recipe, require_edges
from lib.highways.network import HighwayNetwork
from lib.inference.records import record

PATIENCE = 1000
"""GPN gives up after this many paths per edge asked for."""

READINGS = ("origin", "current")


@record("GPN", lambda network: decay_recipe(gpn_limit(network)))
def gpn(
    network: HighwayNetwork, *, decay: float, measured_from: str = "origin", seed: Seed = None
) -> HighwayNetwork:
    """Link cities by paths that pass through the towns on the way: the geographic path network.

    An origin draws its destination j with weight population_j exp(-decay d), and lays a path
    to it as ``gpn_path`` describes. Every city is an origin once; then random cities are, until
    there are at least as many edges as in ``network``.

    Parameters
    ----------
    network
        Gives the cities, which all need a population, and the number of edges.
    decay
        How quickly a city's pull falls with distance.
    measured_from
        Whether a stop on a path is weighed by its distance from the path's ``"origin"``, as the
        paper writes, or from the ``"current"`` city.
    seed
        An int or a NumPy generator.

    Raises
    ------
    Refusal
        If ``decay`` is so large that new edges stop turning up; see ``gpn_limit``.
    """
    return network.with_edges(_grow(network, decay, measured_from, seed)[:, :2])


def gpn_growth(
    network: HighwayNetwork, *, decay: float, measured_from: str = "origin", seed: Seed = None
) -> pd.DataFrame:
    """The edges of ``gpn`` in the order laid: ``source``, ``target`` and the ``path`` number."""
    laid = _grow(network, decay, measured_from, seed)
    return pd.DataFrame(laid, columns=["source", "target", "path"])


def gpn_path(
    network: HighwayNetwork,
    origin: int,
    destination: int,
    *,
    decay: float,
    measured_from: str = "origin",
    seed: Seed = None,
) -> list[int]:
    """One GPN path between two cities, as the positions of its stops, both ends included.

    The candidates are no farther from either end than the ends are from each other. The next
    stop is drawn from them with weight population exp(-decay d); it is then dropped, with all
    that are nearer to the origin, until the destination is drawn.
    """
    ends = [count("origin", origin, least=0), count("destination", destination, least=0)]
    if max(ends) >= network.n_cities or origin == destination:
        raise ValueError(f"Give two different cities from 0 to {network.n_cities - 1}, not {ends}.")
    rule = _rule(network.geometry, decay, measured_from)
    stops, scratch = np.empty((2, network.n_cities), np.int64), np.empty(network.n_cities)
    size = _path(ends[0], ends[1], *rule, generator(seed), stops[0], stops[1], scratch)
    return stops[0, :size].tolist()


def gpn_limit(network: HighwayNetwork) -> float:
    """A decay up to which GPN reaches the network's edge count with a wide margin."""
    decay = MOST_DECAY
    while decay > 1 and any(
        len(_lay(network, decay, "origin", seed, PATIENCE // 25)) < network.n_edges
        for seed in range(3)
    ):
        decay /= 1.25
    return decay


def _grow(network: HighwayNetwork, decay: float, measured_from: str, seed: Seed) -> np.ndarray:
    laid = _lay(network, decay, measured_from, seed, PATIENCE)
    require_edges(network, len(laid), decay)
    return laid


def _lay(
    network: HighwayNetwork, decay: float, measured_from: str, seed: Seed, patience: int
) -> np.ndarray:
    cities = network.geometry
    rule = _rule(cities, decay, measured_from)
    # Counting from each city's nearest neighbour leaves the odds alone, and avoids underflow.
    pull = np.take_along_axis(cities.distance, cities.nearest_first[:, :1], 1) - cities.distance
    pull *= decay
    np.fill_diagonal(pull, -np.inf)
    np.exp(pull, out=pull)
    most_paths = patience * max(network.n_edges, 100)
    totals = np.einsum("ij,j", pull, cities.population)
    return _lay_paths(pull, totals, network.n_edges, most_paths, *rule, generator(seed))


def _rule(
    cities: Cities, decay: float, measured_from: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float, bool]:
    if measured_from not in READINGS:
        raise ValueError(f"measured_from must be one of {READINGS}, not {measured_from!r}.")
    decay = number("decay", decay, 0)
    return (
        cities.distance,
        cities.nearest_first,
        cities.population,
        decay,
        measured_from == "origin",
    )


@kernel
def _lay_paths(
    pull: np.ndarray,
    totals: np.ndarray,
    n_edges: int,
    most_paths: int,
    distance: np.ndarray,
    nearest_first: np.ndarray,
    population: np.ndarray,
    decay: float,
    from_origin: bool,
    rng: np.random.Generator,
) -> np.ndarray:
    """Both stages of GPN. Returns a row (source, target, path) for each new edge."""
    n = len(distance)
    linked = np.zeros((n, n), np.bool_)
    stops, candidates, weights = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n)
    laid = [(0, 0, 0) for _ in range(0)]
    for path in range(n + most_paths):
        if path >= n and len(laid) >= n_edges:
            break
        origin = path if path < n else int(rng.random() * n)
        mark = rng.random() * totals[origin]
        for destination in nearest_first[origin]:
            mark -= population[destination] * pull[origin, destination]
            if mark < 0:
                break
        size = _path(
            origin, np.int64(destination),
            distance, nearest_first, population, decay, from_origin,
            rng, stops, candidates, weights,
        )  # fmt: skip
        for stop in range(1, size):
            u, v = stops[stop - 1], stops[stop]
            if not linked[u, v]:
                linked[u, v] = linked[v, u] = True
                laid.append((u, v, path))
    return np.array(laid)


@kernel
def _path(
    origin: int,
    destination: int,
    distance: np.ndarray,
    nearest_first: np.ndarray,
    population: np.ndarray,
    decay: float,
    from_origin: bool,
    rng: np.random.Generator,
    stops: np.ndarray,
    candidates: np.ndarray,
    weights: np.ndarray,
) -> int:
    """Write one path into ``stops`` and return its size; the last two arrays are scratch."""
    span, left = distance[origin, destination], 0
    for city in nearest_first[origin]:
        if distance[origin, city] > span:
            break
        if distance[destination, city] <= span:
            candidates[left] = city
            left += 1
    stops[0], size = origin, 1
    while left > 1:
        here = origin if from_origin else stops[size - 1]
        nearest = np.inf
        for k in range(left):
            nearest = min(nearest, distance[here, candidates[k]])
        for k in range(left):
            city = candidates[k]
            weights[k] = population[city] * np.exp(decay * (nearest - distance[here, city]))
        stop = candidates[pick(weights[:left], rng.random() * total(weights[:left]))]
        if stop == destination:
            break
        stops[size] = stop
        size += 1
        kept = 0
        for k in range(left):
            if candidates[k] != stop and distance[origin, candidates[k]] >= distance[origin, stop]:
                candidates[kept] = candidates[k]
                kept += 1
        left = kept
    stops[size] = destination
    return size + 1
