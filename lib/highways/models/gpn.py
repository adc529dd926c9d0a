"""The geographic path network (GPN) of Villas Boas, Rodrigues and Costa.

Here d is the distance between two cities over the largest such distance.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from lib.core.arguments import Seed, count, generator, number
from lib.core.compiling import helper, kernel
from lib.core.sampling import pick, total
from lib.highways.cities import Cities
from lib.highways.models import proximity
from lib.highways.models.decay import MOST_DECAY, at_decay, decay_recipe, require_edges
from lib.highways.network import HighwayNetwork
from lib.inference.records import record

PATIENCE = 1000
"""GPN gives up after this many paths per edge asked for."""

READINGS = ("origin", "current")


class _Rule(NamedTuple):
    distance: np.ndarray
    nearest_first: np.ndarray
    population: np.ndarray
    decay: float
    from_origin: bool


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
    scratch = _scratch(network.n_cities)
    size = _path(ends[0], ends[1], rule, generator(seed), scratch)
    return scratch[0][:size].tolist()


def gpn_limit(network: HighwayNetwork) -> float:
    """A decay up to which GPN reaches the network's edge count with a wide margin."""
    return _limit(network.geometry, network.n_edges)


@proximity.remembered
def _limit(cities: Cities, n_edges: int) -> float:
    decay = MOST_DECAY
    while decay > 1 and any(
        len(_lay(cities, n_edges, decay, "origin", seed, PATIENCE // 25)) < n_edges
        for seed in range(3)
    ):
        decay /= 1.25
    return decay


def _grow(network: HighwayNetwork, decay: float, measured_from: str, seed: Seed) -> np.ndarray:
    laid = _lay(network.geometry, network.n_edges, decay, measured_from, seed, PATIENCE)
    require_edges(network, len(laid), decay)
    return laid


def _lay(
    cities: Cities, n_edges: int, decay: float, measured_from: str, seed: Seed, patience: int
) -> np.ndarray:
    """A row (source, target, path) for each new edge."""
    n, rule, rng = len(cities), _rule(cities, decay, measured_from), generator(seed)
    pull, totals = at_decay(_pull, cities, decay)
    linked, laid = np.zeros((n, n // 8 + 1), np.uint8), np.empty((n_edges + 2 * n, 3), np.int64)
    path, last, made, scratch = 0, n + patience * max(n_edges, 100), 0, _scratch(n)
    while True:
        path, made = _lay_paths(
            pull, totals, rule, rng, scratch, linked, laid, made, n_edges, path, last
        )
        if made + n <= len(laid):
            return laid[:made]
        laid = np.concatenate([laid, laid])


def _pull(cities: Cities, decay: float) -> tuple[np.ndarray, np.ndarray]:
    """exp(-decay d) from each origin, and its total when weighted by population."""
    d, population = cities.distance, cities.population
    # Counting from each city's nearest neighbour leaves the odds alone, and avoids underflow.
    pull = np.take_along_axis(d, cities.nearest_first[:, :1], 1) - d
    pull *= decay
    np.fill_diagonal(pull, -np.inf)
    np.exp(pull, out=pull)
    return pull, np.einsum("ij,j", pull, population)


def _rule(cities: Cities, decay: float, measured_from: str) -> _Rule:
    if measured_from not in READINGS:
        raise ValueError(f"measured_from must be one of {READINGS}, not {measured_from!r}.")
    decay, from_origin = number("decay", decay, 0), measured_from == "origin"
    return _Rule(cities.distance, cities.nearest_first, cities.population, decay, from_origin)


def _scratch(n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Room for a path's stops, its candidates and their weights."""
    return np.empty(n, np.uint32), np.empty(n, np.uint32), np.empty(n)


@kernel(_nrt=False)
def _lay_paths(
    pull: np.ndarray,
    totals: np.ndarray,
    rule: _Rule,
    rng: np.random.Generator,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray],
    linked: np.ndarray,
    laid: np.ndarray,
    made: int,
    n_edges: int,
    path: int,
    last: int,
) -> tuple[int, int]:
    """Both stages of GPN, while ``laid`` has room. Returns how far ``path`` and ``made`` have got.

    ``linked`` has a bit for each pair.
    """
    n, stops = len(pull), scratch[0]
    while path < last and (path < n or made < n_edges) and made + n <= len(laid):
        origin = path if path < n else int(rng.random() * n)
        mark = rng.random() * totals[origin]
        for destination in rule.nearest_first[origin]:
            mark -= rule.population[destination] * pull[origin, destination]
            if mark < 0:
                break
        for stop in range(1, _path(origin, np.int64(destination), rule, rng, scratch)):
            u, v = stops[stop - 1], stops[stop]
            low, high = min(u, v), max(u, v)
            if not linked[low, high >> 3] >> (high & 7) & 1:
                linked[low, high >> 3] |= 1 << (high & 7)
                laid[made, 0], laid[made, 1], laid[made, 2] = u, v, path
                made += 1
        path += 1
    return path, made


@helper
def _path(
    origin: int,
    destination: int,
    rule: _Rule,
    rng: np.random.Generator,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> int:
    """Write one path's stops into the first array of ``scratch``, and return their number."""
    distance, nearest_first, population, decay, from_origin = rule
    stops, candidates, weights = scratch
    span, left = distance[origin, destination], 0
    for city in nearest_first[origin]:
        if distance[origin, city] > span:
            break
        candidates[left] = city
        left += distance[destination, city] <= span
    stops[0], size, first, whole = origin, 1, 0, 0.0
    while left - first > 1:
        # From the origin, the weights hold for every stop, unless those left have underflowed.
        if not from_origin or whole < 1e-200:
            here = origin if from_origin else np.int64(stops[size - 1])
            nearest = np.inf
            for k in range(first, left):
                nearest = min(nearest, distance[here, candidates[k]])
            for k in range(first, left):
                city = candidates[k]
                weights[k] = population[city] * math.exp(decay * (nearest - distance[here, city]))
            whole = total(weights[first:left])
        drawn = first + pick(weights[first:left], rng.random() * whole)
        stop = candidates[drawn]
        if stop == destination:
            break
        stops[size] = stop
        size += 1
        # Candidates are in order from the origin. Of those before the stop, keep any as far off.
        while drawn > first and distance[origin, candidates[drawn - 1]] == distance[origin, stop]:
            candidates[drawn], weights[drawn] = candidates[drawn - 1], weights[drawn - 1]
            drawn -= 1
        first = drawn + 1
        whole = total(weights[first:left])
    stops[size] = destination
    return size + 1
