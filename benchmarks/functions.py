"""Every public function on a usual input and on one ten times as large, with its peak memory.

Each size runs in a process of its own, on inputs made from seeds.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import joblib
from shapely import linestrings

from benchmarks.highways import towns
from benchmarks.timing import peak_while, seconds
from lib import airlines, highways, inference

Work = Callable[[], object]


def highway_work(scale: int, folder: Path) -> dict[str, Work]:
    roads = towns(400 * scale, seed=7)
    decay = 20 * scale**0.5
    lines = linestrings(roads.cities[["lon", "lat"]].to_numpy()[roads.edges])
    extra = {name: {"decay": decay} for name in ("waxman", "gsf", "gpn")}
    fit = inference.given(roads, "gpn", decay=decay)
    roads.write(folder / "roads.graphml")
    return {
        "highways.measure": partial(highways.measure, roads),
        **{
            f"highways.{name}": partial(model, roads, seed=1, **extra.get(name, {}))
            for name, model in highways.MODELS.items()
        },
        "highways.from_roads": partial(highways.from_roads, lines, roads.cities),
        "HighwayNetwork.write": partial(roads.write, folder / "copy.graphml"),
        "highways.read": partial(highways.read, folder / "roads.graphml"),
        "HighwayNetwork.plot": lambda: roads.plot().figure.canvas.draw(),
        "inference.fit, GPN, 2 replicas": partial(inference.fit, roads, "gpn", replicas=2, seed=1),
        "Fit.ensemble, GPN, 20 replicas": partial(fit.ensemble, 20, seed=1),
    }


def airline_work(scale: int, folder: Path) -> dict[str, Work]:
    sizes = {"n_airports": 300 * scale, "n_routes": 2500 * scale, "n_layers": 20}
    air = airlines.stargen(**sizes, seed=7)
    air = airlines.Multiplex.from_routes(air.routes)
    air.write(folder / "routes.csv")
    return {
        "airlines.measure": partial(airlines.measure, air),
        **{f"airlines.{name}": partial(m, **sizes, seed=1) for name, m in airlines.MODELS.items()},
        "airlines.percolate": partial(airlines.percolate, air, "site-closeness-descending", seed=1),
        "Multiplex.write": partial(air.write, folder / "copy.csv"),
        "airlines.read": partial(airlines.read, folder / "routes.csv"),
        "Multiplex.plot": lambda: air.plot().figure.canvas.draw(),
        "inference.compare, 20 replicas": partial(inference.compare, air, replicas=20, seed=1),
    }


def spectral_work(scale: int, folder: Path) -> dict[str, Work]:
    air = airlines.stargen(n_airports=80 * scale, n_routes=400 * scale, n_layers=8, seed=7)
    return {"airlines.spectrum, 80 and 800 airports": partial(airlines.spectrum, air, seed=1)}


def timed(scale: int) -> None:
    """Print the name, seconds and extra megabytes of every piece of work at one scale."""
    with tempfile.TemporaryDirectory() as folder, joblib.parallel_config(n_jobs=1):
        for make in (highway_work, airline_work, spectral_work):
            for name, work in make(scale, Path(folder)).items():
                print(name, seconds(work, budget=0.15, least=1), peak_while(work), sep="\t")


def main() -> None:
    command = [sys.executable, "-m", "benchmarks.functions"]
    small, large = (
        [
            line.split("\t")
            for line in subprocess.check_output([*command, scale], text=True).splitlines()
        ]
        for scale in ("1", "10")
    )
    for (name, usual, _), (_, tenfold, megabytes) in zip(small, large, strict=True):
        a, b = 1e3 * float(usual), 1e3 * float(tenfold)
        print(f"| {name} | {a:,.1f} ms | {b:,.0f} ms | {b / a:.0f} | {float(megabytes):,.0f} MB |")


if __name__ == "__main__":
    timed(int(sys.argv[1])) if sys.argv[1:] else main()
