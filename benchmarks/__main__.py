"""``python -m benchmarks [NAME ...]``: the rows of the book's page on performance."""

import subprocess
import sys

NAMES = ["highways", "airlines", "nulls", "percolation", "spectra", "flows", "spreading"]
NAMES += ["reading", "functions", "commands", "maps", "cluster", "kernels", "coverage", "book"]

for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
