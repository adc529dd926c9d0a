"""Commands and first calls as users meet them: wall time in a new process, on all cores."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.highways import towns
from lib import airlines

ROUTEBOOK = str(Path(sys.executable).with_name("routebook"))
MEASURE = "from lib import {0}; {0}.measure({0}.load({1!r}))"
EXPERIMENT = (
    "from lib import highways, inference\n"
    "inference.compare(highways.load('brazil'), replicas=500, search_replicas=500, seed=1)"
)
FIT = "from lib import {0}, inference; inference.fit({0}.load({1!r}), {2!r}, seed=1)"


def row(work: str, command: list[str], folder: str, **env: str) -> None:
    """Print a command's wall time, and the peak memory of all its processes together."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(command, cwd=folder, env={**os.environ, **env}, **quiet)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(min(0.5, 0.01 + (time.perf_counter() - start) / 50))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    print(
        f"| {work} | {time.perf_counter() - start:.3g} s | {peak / 2**20:,.0f} MB |",
        flush=True,
    )


def main() -> None:
    python = [sys.executable, "-c"]
    with tempfile.TemporaryDirectory() as folder:
        row("`routebook --help`", [ROUTEBOOK, "--help"], folder)
        for family, name in (("highways", "brazil"), ("airlines", "us-2026")):
            command = [*python, MEASURE.format(family, name)]
            for when in ("after install", "in a later process"):
                row(
                    f"First `{family}.measure` {when}",
                    command,
                    folder,
                    NUMBA_CACHE_DIR=folder,
                )
        row(
            "The highway paper on Brazil, 500 replicas throughout",
            [*python, EXPERIMENT],
            folder,
        )
        for fit in (("highways", "brazil", "detour"), ("airlines", "us-2026", "market")):
            row(
                f"A default fit of {fit[2]} to {fit[1]}",
                [*python, FIT.format(*fit)],
                folder,
            )
        towns(500, seed=3).write(Path(folder, "roads.graphml"))
        grown = airlines.stargen(n_airports=500, n_routes=4000, n_layers=20, seed=3)
        airlines.Multiplex.from_routes(grown.routes).write(Path(folder, "routes.csv"))
        for file in ("roads.graphml", "routes.csv"):
            command = [ROUTEBOOK, "report", file, "--out", Path(file).stem]
            row(f"`routebook report {file}`, 500 nodes", command, folder)
        for nodes in ("300", "3000"):
            command = [ROUTEBOOK, "generate", "angel", "--nodes", nodes, "--out", f"{nodes}.csv"]
            row(f"`routebook generate angel --nodes {nodes}`", command, folder)
        command = [ROUTEBOOK, "course", "--no-figures", "--out", "course"]
        row("`routebook course --no-figures`", command, folder)


if __name__ == "__main__":
    main()
