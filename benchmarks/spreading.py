"""Outbreaks beside EoN's discrete SIR, and an epidemic on the world's airports beside SciPy.

The second needs OpenFlights' routes: run ``routebook fetch`` first.
"""

import EoN
import networkx as nx
import numpy as np
from scipy import stats
from scipy.sparse import csr_array

from benchmarks.timing import seconds, side_by_side
from lib import airlines, highways
from lib.flows.contagion import outbreaks
from lib.flows.demand import traffic
from lib.flows.metapopulation import epidemic
from tests.oracles import spreading as oracle

RUNS = 10_000


def by_eon(graph: nx.Graph, chance: float) -> np.ndarray:
    """Final sizes. Drawing the first places here saves EoN some time in each run."""
    rng = np.random.default_rng(1)
    firsts = rng.integers(len(graph), size=RUNS).tolist()
    return np.array([EoN.basic_discrete_SIR(graph, chance, u, rng=rng)[3][-1] for u in firsts])


def race_outbreaks(network: airlines.Multiplex | highways.HighwayNetwork, chance: float) -> None:
    graph, theirs = oracle.graph_of(network), []  # the peer is given its graph ready-made
    peer = seconds(lambda: theirs.append(by_eon(graph, chance)), least=1)
    ours = outbreaks(network, transmission=chance, runs=RUNS, seed=1)
    assert stats.ks_2samp((ours * network.n_places).round(), theirs[0]).pvalue > 0.001
    side_by_side(
        f"{network.name}: {RUNS:,} outbreaks at {chance}",
        seconds(lambda: outbreaks(network, transmission=chance, runs=RUNS, seed=1)),
        peer,
    )


def race_epidemic() -> None:
    world, rng = airlines.load("world"), np.random.default_rng(1)
    runs = [epidemic(world, source="JFK", cases=1000, seed=rng) for _ in range(10)]
    people = runs[0]["population"].to_numpy()
    shares = csr_array(oracle.whereabouts(world, traffic(world), people, 0.005))
    setting = (shares, people, world.airports.index.get_loc("JFK"), 1000, 2.5, 5)
    ours = np.median([run.to_numpy().T[:3] for run in runs], axis=0)
    theirs = np.median([oracle.array_chain(*setting, rng) for _ in runs], axis=0)
    reached = np.isfinite(ours[0]) & np.isfinite(theirs[0])
    gaps = ours[:, reached] - theirs[:, reached]
    assert np.mean(np.isfinite(ours[0]) == np.isfinite(theirs[0])) > 0.995
    assert (abs(gaps.mean(axis=1)) < [0.5, 0.5, 0.001]).all()
    time = seconds(lambda: epidemic(world, source="JFK", seed=1))
    side_by_side(
        "world: an epidemic, and a plain chain",
        time,
        seconds(lambda: oracle.array_chain(*setting, rng)),
    )
    side_by_side(
        "world: an epidemic, and SciPy's ODE solver",
        time,
        seconds(lambda: oracle.ode(*setting, until=365)),
    )
    print(
        "\nMean gap to the chain in arrival, peak and share infected:", gaps.mean(axis=1).round(4)
    )


if __name__ == "__main__":
    for chance in (0.05, 0.2, 0.5):
        race_outbreaks(airlines.load("us-2026"), chance)
    for chance in (0.05, 0.5, 0.7):
        race_outbreaks(highways.load("brazil"), chance)
    race_epidemic()
