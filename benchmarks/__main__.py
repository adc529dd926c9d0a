"""``python -m benchmarks [NAME ...]``: the rows of the book's page on performance."""

import importlib
import subprocess
import sys

NAMES = ["highways", "airlines", "nulls", "percolation", "spectra", "flows", "spreading"]
NAMES += [
    "reading",
    "functions",
    "commands",
    "large",
    "maps",
    "cluster",
    "kernels",
    "coverage",
    "book",
]
PEERS = {
    "networkit": "NetworKit, which the test extra installs only on x86-64 Linux and Windows",
    "EoN": "EoN, which has no wheel: pip install eon",
}

for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}\n", flush=True)
    try:
        importlib.import_module(f"benchmarks.{name}")
    except ModuleNotFoundError as missing:
        if missing.name not in PEERS:
            raise
        print(f"Skipped: it needs {PEERS[missing.name]}.")
        continue
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
