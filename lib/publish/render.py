"""Turning executed notebooks into the site, with Jupyter Book."""

import base64
import io
import re
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode
from PIL import Image

from lib.publish.contents import Page, tagged
from lib.publish.execute import declared
from lib.publish.sizes import SIZES

_TITLE = re.compile(r"^# .*$", re.MULTILINE)
_PLATE = re.compile(r'<img src="data:image/png;base64,([^"]+)"([^>]*)>')


def render(root: Path, toc: dict[str, Any], pages: list[Page], executed: Path, stage: Path) -> Path:
    """Lay the book out in ``stage`` and render it, warnings being errors. Returns the site."""
    shutil.copytree(
        root / "book",
        stage,
        ignore=shutil.ignore_patterns("*.md", "*.ipynb*"),
        copy_function=shutil.copyfile,
    )
    for folder in [stage, *stage.rglob("*/")]:
        folder.chmod(0o755)  # the source may be a read-only install
    shutil.copyfile(root / "_config.yml", stage / "_config.yml")
    (stage / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")
    for page in pages:
        ran, target = executed / f"{page.name}.ipynb", stage / page.name
        if not page.is_notebook:
            shutil.copyfile(page.source, target.with_suffix(".md"))
        elif ran.is_file():
            notebook = _for_the_page(nbformat.read(ran, as_version=4), page, stage)
            nbformat.write(notebook, target.with_suffix(".ipynb"))
        else:
            target.with_suffix(".md").write_text(_not_run(page), encoding="utf-8")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    flags = ["-W", "-n", "--keep-going", "--all", "-q"]
    done = subprocess.run([*command, str(stage), *flags], capture_output=True, text=True)
    if done.returncode:
        warnings = [line for line in done.stderr.splitlines() if re.search("WARNING|ERROR", line)]
        details = "\n".join(warnings) or done.stderr
        raise ValueError(f"Rendering failed:\n{details.replace(str(stage), 'book')}")
    return stage / "_build" / "html"


def _for_the_page(notebook: NotebookNode, page: Page, stage: Path) -> NotebookNode:
    size = declared(notebook)["size"]
    note = f'<p class="size">This page ran at <b>{size}</b> size: {SIZES[size]}.</p>'
    opening = next(cell for cell in notebook.cells if _TITLE.search(cell.source))
    opening.source = _TITLE.sub(
        lambda old: f"{_title(page, old[0])}\n\n{note}\n", opening.source, count=1
    )
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "blank", "mistake")]
    numbers = count(1)

    def as_file(plate: re.Match[str]) -> str:
        path = Path("_static", "figures", f"{page.name.replace('/', '-')}-{next(numbers)}.png")
        (stage / path).parent.mkdir(parents=True, exist_ok=True)
        picture = Image.open(io.BytesIO(base64.b64decode(plate[1]))).convert("RGB")
        picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
            stage / path
        )
        link = "../" * page.name.count("/") + path.as_posix()
        size = f'width="{picture.width}" height="{picture.height}"'
        return f'<a href="{link}"><img src="{link}" {size}{plate[2]}></a>'

    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output.data["text/html"] = _PLATE.sub(as_file, output.data["text/html"])
    return notebook


def _title(page: Page, heading: str) -> str:
    """A report notebook serves several pages, so each is titled by its network."""
    if "network" not in page.parameters:
        return heading
    name = page.parameters["network"]
    name = name.title() if page.source.stem == "highways" else name.upper()
    return f"({page.name.replace('/', '-')})=\n# Report: {name}"


def _not_run(page: Page) -> str:
    text = page.source.read_text(encoding="utf-8")
    labels = re.findall(r"^\([\w-]+\)=\n", text, re.MULTILINE)
    heading = _title(page, _TITLE.findall(text)[0])
    cure = f"`routebook build {page.name}` runs it, and `routebook build` runs the whole book"
    return f"{''.join(labels)}{heading}\n\nThis chapter has not been run yet: {cure}.\n"
