"""Reading, measuring, drawing and reporting on 50,000 places, each in a new process."""

import sys
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy.spatial import Delaunay

from benchmarks.commands import ROUTEBOOK, row
from benchmarks.highways import towns
from lib import airlines, highways

STEPS = {
    "read": "",
    "read and measure": "network.family.measure(network)",
    "read and plot": "network.plot().figure.savefig('map.png')",
    "read and explore": "network.explore().save('map.html')",
}


def streets(n: int, seed: int = 0) -> nx.MultiDiGraph:
    """A made-up city as OSMnx saves one: dense in the middle, each street there and back."""
    rng = np.random.default_rng(seed)
    side = int(np.ceil(np.sqrt(n)))
    at = np.column_stack(np.divmod(np.arange(n), side)) + rng.normal(0, 0.2, (n, 2))
    sides = Delaunay(at).simplices[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2)
    sides = np.unique(np.sort(sides), axis=0)
    blocks = np.linalg.norm(np.diff(at[sides], axis=1)[:, 0], axis=1)
    sides = sides[np.argsort(blocks * rng.lognormal(0, 0.2, len(sides)))[: int(1.5 * n)]]
    at -= side / 2
    at *= 0.5 + np.linalg.norm(at, axis=1, keepdims=True) / side
    at = ([2.35, 48.86] + at * [0.0015, 0.001]).round(7)
    ids = (rng.choice(10**10, n, replace=False) + 10**6).tolist()
    graph = nx.MultiDiGraph(crs="epsg:4326", created_with="OSMnx", simplified="True")
    for node, (x, y), count in zip(ids, at, np.bincount(sides.ravel(), None, n), strict=True):
        graph.add_node(node, y=str(y), x=str(x), street_count=str(count))
    for way, (u, v) in enumerate(sides):
        bends = np.linspace(at[u], at[v], rng.integers(3, 12))
        bends[1:-1] += rng.normal(0, 3e-5, (len(bends) - 2, 2))
        oneway = rng.random() < 0.2
        facts = {"osmid": str(10**8 + way // 4), "highway": "residential", "oneway": str(oneway)}
        facts |= {"name": f"Rue {way // 9}", "maxspeed": "['30', '50']", "lanes": "2"}
        facts |= {"length": str(rng.uniform(40, 200))}
        for back in range(2 - oneway):
            line = ", ".join(f"{x:.7f} {y:.7f}" for x, y in bends[:: 1 - 2 * back].tolist())
            ends = (ids[v], ids[u]) if back else (ids[u], ids[v])
            graph.add_edge(
                *ends, **facts, reversed=str(bool(back)), geometry=f"LINESTRING ({line})"
            )
    return graph


def flights(n: int, seed: int = 0) -> airlines.Multiplex:
    """STARGEN's routes between airports that are strewn over Europe, four for each."""
    grown, rng = airlines.stargen(n, 4 * n, 100, seed=seed), np.random.default_rng(seed)
    places = pd.DataFrame({"lon": rng.normal(12, 9, n), "lat": rng.normal(48, 5, n)})
    return airlines.Multiplex(grown.edges, places.set_axis([f"A{k}" for k in range(n)]))


def write_all(folder: Path, n: int) -> list[str]:
    """Save a network of ``n`` places in each of the usual forms, and give the files' names."""
    nx.write_graphml(streets(n), folder / "streets.graphml")
    country: highways.HighwayNetwork = towns(n, seed=3)
    country.write(folder / "country.csv")
    country.write(folder / "country.geojson")
    flights(n).write(folder / "flights.csv")
    return ["streets.graphml", "country.csv", "country.geojson", "flights.csv"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for file in write_all(Path(folder), 50_000):
            start = f"from lib import formats; network = formats.read_network({file!r})\n"
            size = f"`{file}`, {Path(folder, file).stat().st_size / 1e6:.0f} MB"
            for step, code in STEPS.items():
                row(f"{size}: {step}", [sys.executable, "-c", start + code], folder)
            command = [ROUTEBOOK, "report", file, "--out", file.replace(".", "-")]
            row(f"{size}: `routebook report`", command, folder)


if __name__ == "__main__":
    main()
