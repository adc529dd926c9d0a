"""Highway measurements and models beside igraph, NetworKit and NetworkX."""

import time
from collections.abc import Callable
from functools import partial

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas as pd

from benchmarks.timing import peak_megabytes, seconds, side_by_side
from lib import highways


def towns(n: int, seed: int = 0) -> highways.HighwayNetwork:
    """A made-up country as road-like as the real ones: near neighbours, 1.6 roads a city."""
    from scipy.spatial import Delaunay

    rng = np.random.default_rng(seed)
    at = rng.uniform(0, 20, (n, 2))
    cities = pd.DataFrame({"lon": at[:, 0], "lat": at[:, 1], "population": rng.lognormal(11, 1, n)})
    sides = Delaunay(at).simplices[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2)
    mesh = highways.HighwayNetwork(cities, np.unique(np.sort(sides), axis=0))
    shortest = np.argsort(mesh.lengths * rng.lognormal(0, 0.3, mesh.n_edges))
    return mesh.with_edges(mesh.edges[shortest[: int(1.6 * n)]])


def streets(n: int, seed: int = 0, lat: float = 0.0) -> highways.HighwayNetwork:
    """About n places in a made-up city of square blocks, 80 m a side.

    One street in twenty is missing, and one in five has a place 5 m from each end. On the
    equator, most paths tie with others, or all but tie.
    """
    rng, side = np.random.default_rng(seed), round((n / 1.76) ** 0.5)
    corner = np.arange(side * side).reshape(side, side)
    at = np.column_stack(np.divmod(corner.ravel(), side)) - (side - 1) / 2
    pairs = np.vstack(
        [np.column_stack([c[1:].ravel(), c[:-1].ravel()]) for c in (corner, corner.T)]
    )
    kind = rng.random(len(pairs))
    u, v = pairs[kind < 0.2].T
    a, b = len(at) + np.arange(2 * len(u)).reshape(2, -1)
    at = np.vstack([at, (15 * at[u] + at[v]) / 16, (at[u] + 15 * at[v]) / 16]) * 0.08 / 111.2
    cities = pd.DataFrame({"lon": 30 + at[:, 0] / np.cos(np.radians(lat)), "lat": lat + at[:, 1]})
    chains = np.column_stack([u, a, a, b, b, v]).reshape(-1, 2)
    return highways.HighwayNetwork(cities, np.vstack([pairs[kind >= 0.25], chains]))


def in_networkit(roads: highways.HighwayNetwork) -> networkit.Graph:
    twin = networkit.Graph(roads.n_cities, weighted=True)
    for (u, v), length in zip(roads.edges.tolist(), roads.lengths.tolist(), strict=True):
        twin.addEdge(u, v, length)
    return twin


def once(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def exact_betweenness(make: Callable[[int], highways.HighwayNetwork], n: int) -> float:
    """NetworKit's time on ``make(n)``, which is many minutes, estimated from 200 sources.

    Sampling does other work than the exact algorithm, so both are timed on 5,000 places, and
    the estimate is corrected by their ratio there.
    """

    def scaled_up(twin: networkit.Graph) -> float:
        sample = networkit.centrality.EstimateBetweenness(twin, 200, False, False)
        return once(sample.run) * twin.numberOfNodes() / 200

    small = in_networkit(make(5000))
    correction = once(networkit.centrality.Betweenness(small).run) / scaled_up(small)
    return correction * scaled_up(in_networkit(make(n)))


def large() -> None:
    for make in (towns, streets):
        roads = make(50_000)
        work = f"Ten measurements, {roads.n_cities:,} places, {make.__name__}"
        ours = once(partial(highways.measure, roads))
        side_by_side(
            f"{work}; NetworKit's time is estimated", ours, exact_betweenness(make, 50_000)
        )


def fastest_peer(roads: highways.HighwayNetwork) -> float:
    """Betweenness and mean path length alone, on graphs built before the clock starts."""
    km = roads.lengths.tolist()
    graph = igraph.Graph(roads.n_cities, roads.edges.tolist())
    twin = in_networkit(roads)

    def by_igraph() -> None:
        graph.betweenness(weights=km)
        graph.average_path_length(weights=km)

    def by_networkit() -> None:
        networkit.centrality.Betweenness(twin).run()
        networkit.distance.APSP(twin).run()

    return min(seconds(by_igraph), seconds(by_networkit))


def replica_decays(roads: highways.HighwayNetwork) -> dict[str, float]:
    """Decays near those that fits choose: Waxman's limit, and a little more for the others."""
    limit = highways.waxman_limit(roads)
    return {"waxman": limit, "gsf": 1.25 * limit, "gpn": 1.25 * limit}


def main() -> None:
    networkit.setNumberOfThreads(1)
    brazil = highways.load("brazil")
    for roads in (highways.load("england"), brazil, towns(2000)):
        grown = {
            f"{model} replica": highways.MODELS[model](roads, decay=decay, seed=1)
            for model, decay in replica_decays(roads).items()
        }
        for kind, network in {roads.name or "made-up roads": roads, **grown}.items():
            ours = seconds(partial(highways.measure, network))
            work = f"Ten measurements, {roads.n_cities:,} cities, {kind}"
            side_by_side(work, ours, fastest_peer(network))
    tangle = highways.waxman(brazil, decay=5, seed=1)
    ours = seconds(partial(highways.measure, tangle))
    side_by_side("Ten measurements, 487 cities, waxman at decay 5", ours, fastest_peer(tangle))
    large()

    # NetworkX scatters its own points, so it is given the same number, and its cheapest metric.
    decays = replica_decays(brazil)
    peer = seconds(lambda: nx.waxman_graph(brazil.n_cities, 1, 1 / decays["waxman"], L=1, seed=1))
    for model, decay in decays.items():
        ours = seconds(partial(highways.MODELS[model], brazil, decay=decay, seed=1))
        side_by_side(f"One {model} replica, 487 cities", ours, peer)

    code = "from benchmarks.highways import *\n"
    peak = peak_megabytes(code + "highways.measure(streets(50_000))")
    print(f"\nPeak MB measuring 50,000 places on streets: {peak:,.0f}")
    code += "roads = towns(10_000)\n"
    code += "for m in ('waxman', 'gsf', 'gpn'): highways.MODELS[m](roads, decay=100, seed=1)"
    print(f"Peak MB growing all three models on 10,000 cities: {peak_megabytes(code):,.0f}")


if __name__ == "__main__":
    main()
