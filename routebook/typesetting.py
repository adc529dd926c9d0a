"""Running Jupyter Book, which then renders again only the pages that have changed."""

import re
import shutil
import subprocess
from collections.abc import Collection, Mapping
from pathlib import Path

from lib.core import replacing, workers
from routebook.cache import Cache, digest
from routebook.inputs import Inputs

# Sphinx makes millions of objects and keeps them. Seeking garbage would take a third of its time.
_MAIN = "import gc; gc.set_threshold(10**6); from jupyter_book.cli.main import main; main()"
_ACROSS = ("objects.inv", "search.html")
"""These hold what each page shows of the others: their titles and labels, and the menu."""

_BEYOND = re.compile(rb'_images/|_downloads/|id="equation-')
"""What else a page may have put in the site, and that Sphinx would not take out again."""


def typeset(
    files: Mapping[str, bytes], pages: Collection[str], stage: Path, cache: Cache, inputs: Inputs
) -> Path:
    """Lay ``files`` out in ``stage`` and render them, warnings being errors. Returns the site,
    which must be left as it is.

    ``pages`` names those that are pages. Sphinx does not warn again of a page that it has read
    before. So the stage is used again only if the cache knows it as what a run without warnings
    left, and nothing but pages has changed.
    """
    site = stage / "_build" / "html"
    frame = {name: None if name in pages else digest(files[name]) for name in sorted(files)}

    def state() -> str:
        there = {name: digest((stage / name).read_bytes()) for name in replacing.names(stage)}
        return digest(inputs.everything, stage.absolute(), frame, there)

    if cache.get(state()) is None and stage.exists():
        shutil.rmtree(stage)
    changed = [name for name in files if _read(stage / name) != files[name]]
    if not changed:
        return site
    for name in changed:
        write(stage / name, files[name])
        # Sphinx would go by the file's time, which a disk may round off.
        (stage / "_build" / ".doctrees" / name).with_suffix(".doctree").unlink(missing_ok=True)
        if _BEYOND.search(_read((site / name).with_suffix(".html")) or b""):
            shutil.rmtree(site)
    if site.exists():
        shutil.rmtree(site / "_static")  # some are copied last, and linked otherwise if there
    before = [_read(site / name) for name in _ACROSS]
    _sphinx(stage)
    if any(before) and before != [_read(site / name) for name in _ACROSS]:
        shutil.rmtree(site)
        _sphinx(stage)
    if not inputs.touched():
        cache.put(state(), b"")
    return site


def _sphinx(stage: Path) -> None:
    done = subprocess.run(
        [*workers.python(_MAIN), "build", str(stage), "-W", "-n", "--keep-going", "-q"],
        capture_output=True,
        text=True,
    )
    if done.returncode:
        warnings = [line for line in done.stderr.splitlines() if re.search("WARNING|ERROR", line)]
        details = re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(warnings) or done.stderr)
        raise ValueError(f"Rendering failed:\n{details.replace(str(stage), 'book')}")


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def write(path: Path, content: str | bytes) -> None:
    """Write a file, and make its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
