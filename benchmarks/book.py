"""The book's builds from nothing and again, and the time of each page within them.

They are builds of a copy, with whatever fetched data ``ROUTEBOOK_DATA`` or the cache folder holds.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import nbformat

from benchmarks.commands import ROUTEBOOK, row
from lib.core import downloads
from lib.core.locations import ROOT
from routebook.contents import contents, pair

EDITED = "book/highways/paths.md"


def main(sizes: list[str]) -> None:
    fetched = sum(map(downloads.at_hand, downloads.SOURCES))
    print(f"With {fetched} of the {len(downloads.SOURCES)} files that `routebook fetch` gets.\n")
    pages = {page.name: "" for page in contents(ROOT)[1] if page.is_notebook}
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "book", Path(folder, "book"))
            for name in ("_toc.yml", "_config.yml"):
                shutil.copy(ROOT / name, folder)
            _build(size, "from nothing", folder)
            _build(size, "with nothing changed", folder)
            with Path(folder, EDITED).open("a", encoding="utf-8") as chapter:
                chapter.write("\nOne more sentence.\n")
            pair(Path(folder, EDITED))
            _build(size, "after an edit to one chapter's prose", folder)
            for name in pages:
                ran = nbformat.read(Path(folder, "_build", "executed", f"{name}.ipynb"), 4)
                pages[name] += f" {ran.metadata.papermill.duration:.0f} s |"
    for name, times in pages.items():
        print(f"| {name} |{times}")


def _build(size: str, when: str, folder: str) -> None:
    command = [ROUTEBOOK, "build", "--size", size]
    row(f"`routebook build`, {size}, {when}", command, folder, NUMBA_CACHE_DIR=folder, CI="")


if __name__ == "__main__":
    main(sys.argv[1:] or ["quick", "standard"])
