"""The generators beside the authors' program, and ``measure`` beside igraph.

The authors' program no longer runs on current NetworkX. It was once timed beside a yardstick,
so its time on this machine is taken as that many yardsticks.
"""

import tracemalloc
from collections.abc import Callable
from functools import partial

import networkx as nx

from benchmarks.timing import seconds, side_by_side
from lib import airlines
from tests.oracles import airlines as oracle

# The authors' time for one replica at EATN's sizes, in yardsticks.
AUTHORS = {"binball": 2.5, "stargen": 2.8, "angel": 11.4}


def replica(model: str, *sizes: int) -> object:
    return airlines.MODELS[model](*sizes).routes


def peak_bytes(work: Callable[[], object]) -> int:
    """The most that ``work`` allocates at once, through Python, NumPy or Numba."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    print("| Work | Ours | Peer | Ratio |\n|---|---|---|---|")
    for model, yardsticks in AUTHORS.items():
        yardstick = seconds(
            lambda: nx.betweenness_centrality(nx.barabasi_albert_graph(300, 4, seed=0))
        )
        ours = seconds(partial(replica, model, 417, 3588, 37))
        side_by_side(f"{model} at EATN's sizes", ours, yardsticks * yardstick)
    networks = {name: airlines.load(name) for name in airlines.datasets.reported()}
    networks["a small ANGEL"] = airlines.angel(60, 200, 5, seed=1)
    networks["a world-sized STARGEN"] = airlines.stargen(3400, 34_000, 300, seed=1)
    for name, air in networks.items():
        ours, peer = seconds(partial(airlines.measure, air)), seconds(partial(oracle.measure, air))
        side_by_side(f"measure {name}, beside igraph", ours, peer)

    print("\n| Ten times the airports and routes of | Time | Memory |\n|---|---|---|")
    for model in AUTHORS:
        for n, m, layers in ((417, 3588, 37), (3400, 34_000, 37), (3400, 34_000, 300)):
            small, large = (partial(replica, model, k * n, k * m, layers) for k in (1, 10))
            time, memory = seconds(large) / seconds(small), peak_bytes(large) / peak_bytes(small)
            print(f"| {model}, {n} / {m} / {layers} | {time:.1f} | {memory:.1f} |")


if __name__ == "__main__":
    main()
