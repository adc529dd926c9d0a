"""Highway measurements and models beside igraph, NetworKit and NetworkX."""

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
    """About n places in a made-up city of square blocks, 80 m a side. On the equator, paths tie.

    One street in twenty is missing, and one in five has a place 5 m from each end.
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


def fastest_peer(roads: highways.HighwayNetwork) -> float:
    """Betweenness and mean path length alone, on graphs built before the clock starts."""
    km = roads.lengths.tolist()
    graph = igraph.Graph(roads.n_cities, roads.edges.tolist())
    twin = networkit.Graph(roads.n_cities, weighted=True)
    for (u, v), length in zip(roads.edges.tolist(), km, strict=True):
        twin.addEdge(u, v, length)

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

    # NetworkX scatters its own points, so it is given the same number, and its cheapest metric.
    decays = replica_decays(brazil)
    peer = seconds(lambda: nx.waxman_graph(brazil.n_cities, 1, 1 / decays["waxman"], L=1, seed=1))
    for model, decay in decays.items():
        ours = seconds(partial(highways.MODELS[model], brazil, decay=decay, seed=1))
        side_by_side(f"One {model} replica, 487 cities", ours, peer)

    code = "from benchmarks.highways import *\nroads = towns(10_000)\n"
    peak = peak_megabytes(code + "highways.measure(roads)")
    print(f"\nPeak MB measuring 10,000 cities: {peak:,.0f}")
    code += "for m in ('waxman', 'gsf', 'gpn'): highways.MODELS[m](roads, decay=100, seed=1)"
    print(f"Peak MB growing all three models on them: {peak_megabytes(code):,.0f}")


if __name__ == "__main__":
    main()
