"""Running Jupyter Book, which then reads again only the pages that have changed."""

import os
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


def typeset(
    files: Mapping[str, bytes], pages: Collection[str], stage: Path, cache: Cache, inputs: Inputs
) -> Path:
    """Lay ``files`` out in ``stage`` and render them, warnings being errors. Returns the site.

    ``pages`` names those that are pages. Sphinx does not warn again of a page that it has read
    before. So the stage is used again only if the cache knows it as what a run without warnings
    left, and nothing but pages has changed. Every page is linked and written anew.
    """
    site = stage / "_build" / "html"
    frame = {name: None if name in pages else digest(files[name]) for name in sorted(files)}

    def state() -> str:
        names = (name for name in replacing.names(stage) if not name.startswith("_build/html/"))
        there = {name: digest((stage / name).read_bytes()) for name in names}
        return digest(inputs.everything, stage.absolute(), frame, there)

    stale = stage if cache.get(state()) is None else site
    if stale.exists():
        shutil.rmtree(stale)
    for name, content in files.items():
        path = stage / name
        if not path.is_file() or path.read_bytes() != content:
            write(path, content)
            # Sphinx would go by the file's time, which a disk may round off.
            (stage / "_build" / ".doctrees" / name).with_suffix(".doctree").unlink(missing_ok=True)
    done = subprocess.run(
        [*workers.python(_MAIN), "build", str(stage), "-W", "-n", "--keep-going", "-q"],
        capture_output=True,
        text=True,
        env={**os.environ, "NO_COLOR": "1"},
    )
    if done.returncode:
        warnings = [line for line in done.stderr.splitlines() if re.search("WARNING|ERROR", line)]
        details = "\n".join(warnings) or done.stderr
        raise ValueError(f"Rendering failed:\n{details.replace(str(stage), 'book')}")
    if not inputs.touched():
        cache.put(state(), b"")
    return site


def write(path: Path, content: str | bytes) -> None:
    """Write a file of the stage or of its site."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
