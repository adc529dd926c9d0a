"""Closures, loads and new links beside igraph and NetworKit, which search the network afresh."""

from collections.abc import Callable
from functools import partial

import igraph
import networkit
import numpy as np
import pandas as pd

from benchmarks.timing import peak_megabytes, seconds, side_by_side
from lib import airlines, flows, highways
from lib.highways.network import HighwayNetwork

SAMPLE = 30
"""A peer is timed on so many closures or candidates, and its time is scaled up to all."""


def with_igraph(n: int, edges: np.ndarray, km: np.ndarray) -> list[list[float]]:
    return igraph.Graph(n, edges.tolist()).distances(weights=km)


def with_networkit(n: int, edges: np.ndarray, km: np.ndarray) -> np.ndarray:
    graph = networkit.Graph(n, weighted=True)
    graph.addEdges((km, tuple(np.ascontiguousarray(edges.T, np.uint64))))
    return networkit.distance.APSP(graph).run().getDistances(asarray=True)


def each_of(search: Callable, networks: list[tuple]) -> None:
    for network in networks:
        search(*network)


def closures(name: str) -> None:
    """The peers are timed on their searches alone, without adding up the trips."""
    roads = highways.load(name)
    trips, n, m = flows.gravity(roads), roads.n_cities, roads.n_edges
    rest = [(n, np.delete(roads.edges, k, 0), np.delete(roads.lengths, k)) for k in range(m)]
    before = np.array(with_igraph(n, roads.edges, roads.lengths))
    for link, others in zip(flows.critical_links(roads).itertuples(), rest, strict=True):
        after = np.array(with_igraph(*others))
        left = np.isfinite(after)
        extra = np.average((after - before)[left], weights=trips[left])
        expected = extra, trips[~left].sum()
        np.testing.assert_allclose((link.extra_km, link.stranded), expected, rtol=0, atol=1e-9)
    ours = seconds(lambda: flows.critical_links(roads, demand=trips))
    for peer, search in (("igraph", with_igraph), ("NetworKit", with_networkit)):
        each = seconds(partial(each_of, search, rest[:SAMPLE])) / SAMPLE
        side_by_side(f"critical_links, {name} ({n} cities), beside {peer}", ours, each * m)


def scattered(n: int) -> HighwayNetwork:
    """Random cities, with as many roads each as a real country has."""
    rng = np.random.default_rng(1)
    cities = {"lon": rng.uniform(0, 30, n), "lat": rng.uniform(0, 30, n)}
    table = pd.DataFrame(cities | {"population": 1e4 * (1 + rng.pareto(1, n))})
    return highways.gabriel(HighwayNetwork(table, []))


def large(function: str, n: int, *extra: int) -> None:
    roads, call = scattered(n), f"flows.{function}(scattered({n}), *{extra})"
    took = seconds(lambda: getattr(flows, function)(roads, *extra), least=1)
    memory = peak_megabytes(f"from benchmarks.flows import flows, scattered; {call}")
    print(f"| {function}, {n:,} cities | {took:.1f} s | {memory:.0f} MB |", flush=True)


def new_links(name: str) -> None:
    """The peer is NumPy, which tries each candidate on a table of distances that it is given."""
    roads = highways.load(name)
    trips, km, n = flows.gravity(roads), flows.distances(roads), roads.n_cities

    def weigh() -> list[float]:
        ways = (km[:, [0]] + 100 + km[[j]] for j in range(1, SAMPLE + 1))
        return [np.vdot(trips, np.maximum(km - way, 0)) for way in ways]

    peer = seconds(weigh) / SAMPLE * 10 * n * (n - 1) / 2
    ours = seconds(lambda: flows.best_new_links(roads, 10))
    side_by_side(f"best_new_links, ten in {name}, beside NumPy", ours, peer)


if __name__ == "__main__":
    networkit.setNumberOfThreads(1)
    for name in ("france", "japan", "united-states", "india"):
        closures(name)
    new_links("brazil")
    large("critical_links", 3000)
    large("best_new_links", flows.MAX_PLANNED, 1)
    air = airlines.load("us-2026")
    print(f"| impact, us-2026 | {seconds(lambda: flows.impact(air, fail=['WN'])) * 1e3:.0f} ms |")
