"""Turning executed notebooks into the site, with Jupyter Book."""

import base64
import io
import os
import re
import subprocess
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode
from PIL import Image

from lib.core import workers
from lib.core.sizes import SIZES
from lib.drawing import web
from routebook.contents import TITLE, Page, tagged
from routebook.editions import Editions
from routebook.execute import declared, with_parameters

_PLATE = re.compile(r'<img src="data:image/png;base64,([^"]+)"([^>]*)>')
_MAPS = "network-map.js"


def render(
    root: Path,
    toc: dict[str, Any],
    pages: list[Page],
    executed: Path,
    stage: Path,
    repository: str = "",
) -> Path:
    """Lay the book out in ``stage`` and render it, warnings being errors. Returns the site.

    ``repository``, as ``OWNER/NAME`` on GitHub, adds links to Binder and Colab.
    """
    for source in (root / "book").rglob("*"):
        if source.is_file() and source.suffix not in (".md", ".ipynb"):
            _write(stage / source.relative_to(root / "book"), source.read_bytes())
    _write(stage / "_config.yml", (root / "_config.yml").read_bytes())
    _write(stage / "_toc.yml", yaml.safe_dump(toc))
    editions = Editions(root, pages, {})
    for page in pages:
        ran = executed / f"{page.name}.ipynb"
        if page.is_notebook and ran.is_file():
            notebook = nbformat.read(ran, as_version=4)
            download = editions.instructor(with_parameters(page.notebook(), declared(notebook)))
            _write(
                stage / "_static" / "notebooks" / f"{page.label}.ipynb", nbformat.writes(download)
            )
            _dress(notebook, page, repository)
            _move_figures_out(notebook, page, stage)
            _move_script_out(notebook, page)
            _write(stage / f"{page.name}.ipynb", nbformat.writes(notebook))
        else:
            _write(stage / f"{page.name}.md", _not_run(page) if page.is_notebook else page.text)
    command = [*workers.python("from jupyter_book.cli.main import main; main()"), "build"]
    flags = ["-W", "-n", "--keep-going", "--all", "-q"]
    done = subprocess.run(
        [*command, str(stage), *flags],
        capture_output=True,
        text=True,
        env={**os.environ, "NO_COLOR": "1"},
    )
    if done.returncode:
        warnings = [line for line in done.stderr.splitlines() if re.search("WARNING|ERROR", line)]
        details = "\n".join(warnings) or done.stderr
        raise ValueError(f"Rendering failed:\n{details.replace(str(stage), 'book')}")
    site = stage / "_build" / "html"
    _write(site / "_static" / _MAPS, web.script())  # any earlier, and every page would load it
    return site


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def _static(page: Page, path: str) -> str:
    return f"{'../' * page.name.count('/')}_static/{path}"


def _heading(page: Page) -> str:
    return f"({page.label})=\n" * ("network" in page.parameters) + f"# {page.title}"


def _dress(notebook: NotebookNode, page: Page, repository: str) -> None:
    """Say under the title how the page ran and where to get it, and drop what students fill in."""
    size = declared(notebook)["size"]
    download = _static(page, f"notebooks/{page.label}.ipynb")
    links = [f'<a href="{download}" download>Notebook</a>']
    if repository and page.has_exercises:
        file = f"book/{page.name}.ipynb"
        binder = f"https://mybinder.org/v2/gh/{repository}/HEAD?labpath={file}"
        colab = f"https://colab.research.google.com/github/{repository}/blob/main/{file}"
        install = f"First run: %pip install git+https://github.com/{repository}"
        links += [
            f'<a href="{binder}">Binder</a>',
            f'<a href="{colab}" title="{install}">Colab</a>',
        ]
    note = f"This page ran at <b>{size}</b> size: {SIZES[size]}. <span>{' '.join(links)}</span>"
    opening = next(cell for cell in notebook.cells if TITLE.search(cell.source))
    top = f'{_heading(page)}\n\n<p class="size">{note}</p>\n'
    opening.source = TITLE.sub(lambda _: top, opening.source, count=1)
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "blank", "mistake")]


def _move_figures_out(notebook: NotebookNode, page: Page, stage: Path) -> None:
    """Make each figure a compact file, which a click opens at full size."""
    numbers = count(1)

    def as_file(plate: re.Match[str]) -> str:
        name, data = f"figures/{page.label}-{next(numbers)}.webp", io.BytesIO()
        picture = Image.open(io.BytesIO(base64.b64decode(plate[1]))).convert("RGB")
        picture.save(data, "webp", quality=86)
        _write(stage / "_static" / name, data.getvalue())
        link, size = _static(page, name), f'width="{picture.width}" height="{picture.height}"'
        return f'<a href="{link}"><img src="{link}" {size}{plate[2]}></a>'

    _rewrite(notebook, _PLATE, as_file)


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
    labels = "".join(re.findall(r"^\([\w-]+\)=\n", page.text, re.MULTILINE))
    cure = f"`routebook build {page.name}` runs it, and `routebook build` runs the whole book"
    return f"{labels}{_heading(page)}\n\nThis chapter has not been run yet: {cure}.\n"
