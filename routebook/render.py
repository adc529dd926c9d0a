"""Turning executed notebooks into the site, with Jupyter Book."""

import base64
import io
import posixpath
import re
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any

import joblib
import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from PIL import Image

from lib.core.sizes import SIZES
from lib.drawing import web
from routebook.cache import Cache, digest
from routebook.contents import TITLE, Page, as_text, numbered, tagged
from routebook.editions import Editions
from routebook.execute import accepted, declared, with_parameters
from routebook.inputs import Inputs
from routebook.links import relink
from routebook.search import write_index
from routebook.solutions import by_solution
from routebook.typesetting import typeset, write

_PLATE = re.compile(r'<img src="data:image/png;base64,([^"]+)"([^>]*)>')
_MAPS = "network-map.js"
NOTEBOOKS = "notebooks"
"""The site's folder of downloads."""

COLAB_BRANCH = "generated-for-colab"
"""Where the workflow puts them for Colab. It is overwritten at each build."""
LEDGER = "ledger/claims"
"""The page that gathers the other pages' findings, and so runs after them, and only in a build."""


def render(
    root: Path,
    toc: dict[str, Any],
    pages: list[Page],
    executed: Path,
    stage: Path,
    site: Path,
    cache: Cache,
    inputs: Inputs,
    repository: str = "",
) -> None:
    """Lay the book out in ``stage`` and render it into ``site``, warnings being errors.

    ``repository``, as ``OWNER/NAME`` on GitHub, adds links to Binder and Colab.
    """
    files = {
        source.relative_to(root / "book").as_posix(): source.read_bytes()
        for source in (root / "book").rglob("[!.]*")
        if source.is_file() and source.suffix not in (".md", ".ipynb")
    }
    files["_config.yml"] = (root / "_config.yml").read_bytes()
    files["_toc.yml"] = yaml.safe_dump(toc).encode()
    home = f"https://github.com/{repository}/blob/HEAD/book"
    editions = Editions(pages, {page.name: f"{home}/{page.file}" for page in pages if repository})
    texts, downloads = {}, {}
    figures: dict[str, bytes] = {}
    for page in pages:
        ran = executed / f"{page.name}.ipynb"
        if not (page.is_notebook and ran.is_file()):
            text = _not_run(page) if page.is_notebook else _linked(page.text, page, pages)
            texts[f"{page.name}.md"] = text.encode()
            continue
        notebook, buttons = nbformat.read(ran, as_version=4), ""
        if page.name != LEDGER:
            chapter = page.notebook()
            chapter = with_parameters(chapter, accepted(chapter, declared(notebook)))
            downloads[page.label] = as_text(editions.download(page.name, chapter, repository))
            buttons = _buttons(page, downloads[page.label], repository)
        _dress(notebook, page, buttons)
        _fold_solutions(notebook)
        _link_pages(notebook, page, pages)
        figures |= _move_figures_out(notebook, page)
        _move_script_out(notebook, page)
        texts[f"{page.name}.ipynb"] = as_text(numbered(notebook)).encode()

    def compact(png: bytes) -> bytes:
        return cache.remember(digest(inputs.tools, png), lambda: _webp(png))

    pool = ThreadPoolExecutor(max(1, joblib.cpu_count() - 1))  # Sphinx has the other core
    try:
        compacted = pool.map(compact, figures.values())
        shutil.copytree(
            typeset(files | texts, texts, stage, cache, inputs), site, dirs_exist_ok=True
        )
        write_index(site, pages, cache, inputs)
        for name, webp in zip(figures, compacted, strict=True):
            write(site / "_static" / name, webp)
    finally:
        pool.shutdown(cancel_futures=True)
    write(site / "_static" / _MAPS, web.script())  # any earlier, and every page would load it
    for label, download in downloads.items():
        write(site / NOTEBOOKS / f"{label}.ipynb", download)


def _static(page: Page, path: str) -> str:
    return f"{'../' * page.name.count('/')}_static/{path}"


def _buttons(page: Page, download: str, repository: str) -> str:
    """Where to get a page's notebook. A browser will not save a file of a site on the disk, but
    only show it, so the link holds the notebook itself."""
    data = f"data:application/x-ipynb+json;base64,{base64.b64encode(download.encode()).decode()}"
    links = [f'<a href="{data}" download="{page.label}.ipynb">Notebook</a>']
    if repository and page.has_exercises:
        binder = f"https://mybinder.org/v2/gh/{repository}/HEAD?labpath=book/{page.file}"
        colab = f"https://colab.research.google.com/github/{repository}/blob/{COLAB_BRANCH}"
        links += [
            f'<a href="{binder}">Binder</a>',
            f'<a href="{colab}/{page.label}.ipynb">Colab</a>',
        ]
    return " ".join(links)


def _dress(notebook: NotebookNode, page: Page, buttons: str) -> None:
    """Say under the title how the page ran, and where to get it."""
    size = declared(notebook)["size"]
    note = f"This page ran at <b>{size}</b> size: {SIZES[size]}. <span>{buttons}</span>"
    opening = next(cell for cell in notebook.cells if TITLE.search(cell.source))
    top = f'# {page.title}\n\n<p class="size">{note}</p>\n'
    opening.source = TITLE.sub(lambda _: top, opening.source, count=1)


def _fold_solutions(notebook: NotebookNode) -> None:
    """Put each executed solution under a lid, and drop what only a student runs."""
    cells: list[NotebookNode] = []
    numbers = count(1)
    for solution, run in by_solution(notebook):
        if solution:
            title = f"<summary>Solution to exercise {next(numbers)}</summary>"
            lid = f'<details class="solution">{title}'
            cells += [new_markdown_cell(lid), *run, new_markdown_cell("</details>")]
        else:
            cells += [cell for cell in run if not tagged(cell, "blank", "check")]
    notebook.cells = cells


def _linked(text: str, page: Page, pages: list[Page]) -> str:
    def address(target: Page, anchor: str) -> str:
        return posixpath.relpath(f"/{target.name}.html", f"/{page.name}/..") + anchor

    return relink(text, page.name, pages, address, strict=True)


def _link_pages(notebook: NotebookNode, page: Page, pages: list[Page]) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _linked(cell.source, page, pages)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "text/markdown" in data:
                data["text/markdown"] = _linked(data["text/markdown"], page, pages)


def _move_figures_out(notebook: NotebookNode, page: Page) -> dict[str, bytes]:
    """Make each figure a file, which a click opens at full size. Returns the PNGs, by file."""
    figures: dict[str, bytes] = {}

    def as_file(plate: re.Match[str]) -> str:
        name = f"figures/{page.label}-{len(figures) + 1}.webp"
        figures[name] = base64.b64decode(plate[1])
        picture = Image.open(io.BytesIO(figures[name]))
        link, size = _static(page, name), f'width="{picture.width}" height="{picture.height}"'
        return f'<a href="{link}"><img src="{link}" {size}{plate[2]}></a>'

    _rewrite(notebook, _PLATE, as_file)
    return figures


def _webp(png: bytes) -> bytes:
    data = io.BytesIO()
    # The default method takes twice as long, to make the file 5% smaller.
    Image.open(io.BytesIO(png)).convert("RGB").save(data, "webp", quality=85, method=2)
    return data.getvalue()


def _move_script_out(notebook: NotebookNode, page: Page) -> None:
    """Have a page with maps load their script once, from a file that all such pages share."""
    tags = iter([f'<script defer src="{_static(page, _MAPS)}"></script>'])
    _rewrite(notebook, web.TAG, lambda _: next(tags, ""))


def _rewrite(
    notebook: NotebookNode, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]
) -> None:
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if "text/html" in output.get("data", {}):
                output.data["text/html"] = pattern.sub(new, output.data["text/html"])
                if not output.data["text/html"]:
                    cell.outputs.remove(output)


def _not_run(page: Page) -> str:
    cure = f"`routebook build {page.name}` runs it, and `routebook build` runs the whole book"
    return f"# {page.title}\n\nThis chapter has not been run yet: {cure}.\n"
