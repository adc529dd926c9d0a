"""``rewire`` beside igraph, NetworKit and NetworkX, and the cost of ``gravity``.

The peers get graphs built before the clock starts, and try ten swaps for each link, which is
igraph's default; GlobalCurveball takes its own. Our time includes making and checking the replica.
"""

import time
from contextlib import suppress
from functools import partial

import igraph
import networkit
import networkx as nx
import numpy as np

from benchmarks.highways import towns
from benchmarks.timing import peak_while, seconds, side_by_side
from lib import airlines, highways

SWAPS = 10


def peers(layers: list[np.ndarray]) -> dict[str, float]:
    """Each peer's time to rewire some graphs, given as arrays of pairs."""
    graphs = [nx.convert_node_labels_to_integers(nx.Graph(pairs.tolist())) for pairs in layers]
    twins = [igraph.Graph(list(graph.edges)) for graph in graphs]
    triplets = [networkit.nxadapter.nx2nk(graph) for graph in graphs]

    def by_igraph() -> None:
        for graph in twins:
            graph.rewire(SWAPS * graph.ecount())

    def by_networkit() -> None:
        for graph in triplets:
            networkit.randomization.EdgeSwitching(graph, SWAPS, False).run()

    def by_curveball() -> None:
        for graph in triplets:
            networkit.randomization.GlobalCurveball(graph).run()

    def by_networkx() -> None:
        for graph in graphs:
            with suppress(nx.NetworkXAlgorithmError):  # its way to say that the tries are used up
                nx.double_edge_swap(graph, SWAPS * graph.size(), SWAPS * graph.size())

    works = {
        "igraph": by_igraph,
        "NetworKit's EdgeSwitching": by_networkit,
        "NetworKit's GlobalCurveball": by_curveball,
        "NetworkX": by_networkx,
    }
    return {name: seconds(work) for name, work in works.items()}


def main() -> None:
    networkit.setNumberOfThreads(1)
    air, brazil, large = airlines.load("us-2014"), highways.load("brazil"), towns(10_000)
    by_layer = [air.layer(name).edges[:, 1:] for name in air.layers]
    cases = [
        ("us-2014", airlines, air, by_layer),
        ("Brazil", highways, brazil, [brazil.edges]),
        ("10,000 cities", highways, large, [large.edges]),
    ]
    print("| Work | Ours | Peer | Ratio |\n|---|---|---|---|")
    for name, family, network, layers in cases:
        ours = seconds(partial(family.rewire, network))
        for peer, theirs in peers(layers).items():
            side_by_side(f"rewire {name}, beside {peer}", ours, theirs)

    print("\n| gravity on | First replica | Each further one | Peak MB |\n|---|---|---|---|")
    highways.gravity(towns(20))  # loads the compiled code
    for name, family, network, _ in cases:
        start = time.process_time()
        peak = peak_while(partial(family.gravity, network))
        first, further = time.process_time() - start, seconds(partial(family.gravity, network))
        print(f"| {name} | {first:.2g} s | {further:.2g} s | {peak:,.0f} |")


if __name__ == "__main__":
    main()
