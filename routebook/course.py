"""``routebook course``: the chapters as notebooks for students and for their instructor."""

import base64
import hashlib
import io
import json
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from PIL import Image

from routebook import contents
from routebook.build import execute_pages
from routebook.contents import Page
from routebook.editions import Editions
from routebook.execute import accepted, with_parameters

GUIDE = "reference/teaching"
_PICTURE = re.compile(r'<img src="data:image/\w+;base64,([^"]+)"')


class Handouts:
    """A folder in which only our own untouched files are ever replaced."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.kept: list[str] = []
        """The files that were left alone because someone had changed them."""
        self._record = folder / ".routebook-course.json"
        self._written = json.loads(self._record.read_bytes()) if self._record.exists() else {}

    def write(self, name: str, content: bytes | str | NotebookNode) -> None:
        """Write one file, unless it is there already and is not as we left it."""
        text = content if isinstance(content, str | bytes) else nbformat.writes(content) + "\n"
        data, path = text.encode() if isinstance(text, str) else text, self.folder / name
        if path.exists() and _digest(path.read_bytes()) not in (
            self._written.get(name),
            _digest(data),
        ):
            self.kept += [name] * (name not in self.kept)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        self._written[name] = _digest(data)
        self._record.write_text(json.dumps(self._written, indent=0), encoding="utf-8")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def course(
    root: Path, out: Handouts, settings: Mapping[str, Any], *, built: Path, run: bool = True
) -> None:
    """Write ``student/`` and ``instructor/``; with ``run``, add outputs and figures to the last.

    A chapter that was executed into ``built`` from the same text and settings is not run again.
    """
    _, pages = contents.contents(root)
    chapters = [page for page in pages if page.has_exercises]
    stems = {page.name: f"{k:02}-{page.source.stem}" for k, page in enumerate(chapters, start=1)}
    editions = Editions(root, pages, {name: f"{stem}.ipynb" for name, stem in stems.items()})
    sources = {page.name: _set_up(page, settings) for page in chapters}
    for name, source in sources.items():
        out.write(f"student/{stems[name]}.ipynb", editions.student(source))
        solved, file = editions.instructor(source), f"instructor/{stems[name]}.ipynb"
        if not _same_cells(out.folder / file, solved):  # or it would lose its outputs
            out.write(file, solved)
    for guide in (page for page in pages if page.name == GUIDE):
        out.write("instructor/teaching-guide.md", editions.plain(guide.text))
    if not run:
        return
    print(f"The notebooks are in {out.folder}. Now running them for the figures.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        done = {page.name: built / f"{page.name}.ipynb" for page in chapters}
        stale = [page for page in chapters if not _same_cells(done[page.name], sources[page.name])]
        execute_pages(stale, settings, Path(scratch))
        done |= {page.name: Path(scratch, "executed", f"{page.name}.ipynb") for page in stale}
        for name, path in done.items():
            notebook = nbformat.read(path, as_version=4)
            out.write(f"instructor/{stems[name]}.ipynb", editions.instructor(notebook))
            for number, picture in _figures(notebook):
                out.write(f"instructor/figures/{stems[name]}-{number}.png", picture)


def _set_up(page: Page, settings: Mapping[str, Any]) -> NotebookNode:
    notebook = contents.read(page.source)
    return with_parameters(notebook, accepted(notebook, settings))


def _same_cells(path: Path, notebook: NotebookNode) -> bool:
    """Whether a file holds this notebook's cells, with or without outputs."""
    try:
        cells = nbformat.read(path, as_version=4).cells
    except (OSError, ValueError):
        return False
    return [cell.source for cell in cells] == [cell.source for cell in notebook.cells]


def _figures(notebook: NotebookNode) -> Iterator[tuple[str, bytes]]:
    """Each figure as a PNG, numbered in order; the frames of a slider get a second number."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    figures = [_PICTURE.findall(output.get("data", {}).get("text/html", "")) for output in outputs]
    for number, frames in enumerate(filter(None, figures), start=1):
        for place, frame in enumerate(frames, start=1):
            picture = io.BytesIO()
            Image.open(io.BytesIO(base64.b64decode(frame))).save(picture, "png")
            yield f"{number:02}" + f"-{place:02}" * (len(frames) > 1), picture.getvalue()
