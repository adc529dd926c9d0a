"""``routebook course``: the chapters as notebooks for students and for their instructor."""

import base64
import io
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from PIL import Image

from routebook import contents, starting
from routebook.cache import Cache
from routebook.contents import Page, as_text
from routebook.editions import Editions
from routebook.execute import accepted, declared, with_parameters
from routebook.inputs import Inputs
from routebook.records import Handouts
from routebook.running import execute_pages

GUIDE = "reference/teaching"
SETTINGS = ("size", "country", "airline")
_PICTURE = re.compile(r'<img src="data:image/\w+;base64,([^"]+)"')


def remembered(root: Path, out: Handouts) -> dict[str, Any]:
    """The settings of the folder's last run, as the notebooks that nobody has changed bear them."""
    found = {"size": "standard"}
    for page in (page for page in contents.contents(root)[1] if page.has_exercises):
        if files := out.unchanged(f"*/??-{page.source.stem}.ipynb"):
            then = declared(nbformat.read(out.folder / files[0], as_version=4))
            default = declared(contents.read(page.source))
            found |= {
                key: then[key] for key in SETTINGS if key in then and then[key] != default.get(key)
            }
    return found


def course(
    root: Path, out: Handouts, settings: Mapping[str, Any], *, built: Path, run: bool = True
) -> None:
    """Write ``student/`` and ``instructor/``; with ``run``, add outputs and figures to the last.

    If there has been a build into ``built``, the chapters share its cache.
    """
    _, pages = contents.contents(root)
    chapters = [page for page in pages if page.has_exercises]
    stems = {page.name: f"{k:02}-{page.source.stem}" for k, page in enumerate(chapters, start=1)}
    editions = Editions(pages, {name: f"{stem}.ipynb" for name, stem in stems.items()})
    sources = {page.name: _set_up(page, settings) for page in chapters}
    titles = {f"{stems[page.name]}.ipynb": page.title for page in chapters}
    files: dict[str, str | bytes] = {
        "README.md": starting.for_instructor(settings),
        "student/README.md": starting.for_students(titles),
    }
    # Chapters that have left the book or changed their number go, and so do stale figures.
    earlier = out.unchanged("student/??-*.ipynb", "instructor/??-*.ipynb")
    drop = [name for name in earlier if Path(name).name not in titles]
    drop += [f"instructor/figures/{Path(name).stem}-[0-9]*" for name in drop]
    for name, source in sources.items():
        files[f"student/{stems[name]}.ipynb"] = as_text(editions.student(name, source))
        solved, file = editions.instructor(name, source), f"instructor/{stems[name]}.ipynb"
        if not _same_cells(out.folder / file, solved):  # or it would lose its outputs
            files[file] = as_text(solved)
            drop += [f"instructor/figures/{stems[name]}-[0-9]*"] * bool(out.unchanged(file))
    for guide in (page for page in pages if page.name == GUIDE):
        files["instructor/teaching-guide.md"] = editions.text(guide.name, guide.text)
    out.write(files, drop=drop)
    left = (
        path
        for part in ("student", "instructor")
        for path in (out.folder / part).glob("??-*.ipynb")
    )
    out.kept += [f"{path.parent.name}/{path.name}" for path in left if path.name not in titles]
    if not run:
        return
    print(f"The notebooks are in {out.folder}. Now running them for the figures.", file=sys.stderr)

    def keep(page: Page, notebook: NotebookNode) -> None:
        solved = editions.instructor(page.name, notebook)
        files[f"instructor/{stems[page.name]}.ipynb"] = as_text(solved)
        for number, picture in _figures(notebook):
            files[f"instructor/figures/{stems[page.name]}-{number}.png"] = picture

    execute_pages(chapters, settings, keep, Cache(built / "cache"), Inputs())
    out.write(files)  # the students' too, in case another run has written since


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
