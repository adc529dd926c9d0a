"""The book's builds from nothing, and the time of each page within them."""

import sys
import tempfile
from pathlib import Path

import nbformat

from benchmarks.commands import ROUTEBOOK, row
from lib.core.locations import ROOT
from routebook.contents import contents


def main(sizes: list[str]) -> None:
    pages = {page.name: "" for page in contents(ROOT)[1] if page.is_notebook}
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            row(
                f"`routebook build`, {size}",
                [ROUTEBOOK, "build", "--size", size],
                folder,
                NUMBA_CACHE_DIR=folder,
            )
            for name in pages:
                ran = nbformat.read(Path(folder, "_build", "executed", f"{name}.ipynb"), 4)
                pages[name] += f" {ran.metadata.papermill.duration:.0f} s |"
    for name, times in pages.items():
        print(f"| {name} |{times}")


if __name__ == "__main__":
    main(sys.argv[1:] or ["quick", "standard"])
