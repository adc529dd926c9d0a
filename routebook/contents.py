"""The book's pages as ``_toc.yml`` lists them, and the jupytext pairs behind them."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

import jupytext
import nbformat
import yaml
from nbformat import NotebookNode

from lib.core import replacing
from lib.core.locations import ROOT

TITLE = re.compile(r"^# (.*)$", re.MULTILINE)

KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
PAIRING = {
    "formats": "md,ipynb",
    "cell_metadata_filter": "tags,-all",  # a reader who unfolds a cell has not changed the text
    "notebook_metadata_filter": "-jupytext.text_representation.jupytext_version",
}


@dataclass(frozen=True)
class Page:
    """One page of the book: a notebook to execute, or plain text."""

    name: str
    source: Path
    parameters: dict[str, Any] = field(default_factory=dict)
    part: str = ""
    sequel: Path | None = None
    """A notebook that carries on from the source's results, on the same page."""

    @property
    def sources(self) -> list[Path]:
        """The Markdown files behind the page."""
        return [self.source, self.sequel] if self.sequel else [self.source]

    def notebook(self) -> NotebookNode:
        """The page's cells. The sequel's ``stand-alone`` ones only run what comes before it."""
        notebook = read(self.source)
        if self.sequel:
            notebook.cells += [c for c in read(self.sequel).cells if not tagged(c, "stand-alone")]
        return notebook

    @cached_property
    def text(self) -> str:
        """The page's source."""
        return self.source.read_text(encoding="utf-8")

    @property
    def is_notebook(self) -> bool:
        """Whether the page has cells to run."""
        return self.text.startswith("---") and "kernelspec:" in self.text.split("\n---\n")[0]

    @property
    def has_exercises(self) -> bool:
        """Whether the page is a chapter to teach from."""
        return self.is_notebook and "\n### Exercise " in self.text

    @property
    def label(self) -> str:
        """The page's name without folders, for the files that are made from it."""
        return self.name.replace("/", "-")

    @property
    def file(self) -> str:
        """What a reader opens, from the book's folder."""
        suffix = ".ipynb" if self.is_notebook else ".md"
        return PurePosixPath(self.name).with_name(self.source.stem + suffix).as_posix()

    @property
    def network(self) -> str:
        """The network of a report's page."""
        return str(self.parameters.get("network", ""))

    @property
    def title(self) -> str:
        """The page's heading. A report notebook serves several pages, each under its network."""
        if self.network:
            return f"Report: {self.parameters['title']}"
        return TITLE.findall(self.text)[0]


def book_root() -> Path:
    """The current folder if it holds a copy of the book, and otherwise the installed one."""
    here = Path.cwd()
    return here if (here / "_toc.yml").is_file() and (here / "book").is_dir() else ROOT


def contents(root: Path) -> tuple[dict[str, Any], list[Page]]:
    """The table of contents and its pages, with a page for each network of a report notebook."""
    toc = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    pages: list[Page] = []

    def add(name: str, part: str) -> list[Page]:
        source = root / "book" / f"{name}.md"
        if not source.is_file():
            raise ValueError(f"_toc.yml lists {name}, but there is no {source}.")
        new = [_report(source, network, part) for network in _networks(name)]
        pages.extend(new or [Page(name, source, part=part)])
        return new or pages[-1:]

    def expand(entries: list[dict[str, Any]], part: str) -> list[dict[str, Any]]:
        expanded = []
        for entry in entries:
            expanded += [{**entry, "file": page.name} for page in add(entry["file"], part)]
            if "sections" in entry:
                expanded[-1]["sections"] = expand(entry["sections"], part)
        return expanded

    add(toc["root"], "")
    for part in toc["parts"]:
        part["chapters"] = expand(part["chapters"], part["caption"])
    return toc, pages


def network_title(name: str) -> str:
    """What a shipped or fetched network is called in a heading."""
    from lib import airlines, highways

    return str({**highways.catalog()["title"], **airlines.catalog(everything=True)["title"]}[name])


def _report(source: Path, network: str, part: str) -> Page:
    """A network's page. The airline paper's claims follow on its own networks, or on a twin."""
    name, parameters = f"reports/{network}", {"network": network, "title": network_title(network)}
    if network not in ("eatn", "usatn" if "usatn" in _networks("reports/airlines") else "us-2014"):
        return Page(name, source, parameters, part)
    claims = source.with_name("airline-claims.md")
    return Page(name, source, {**parameters, "every_spectrum": True}, part, claims)


def _networks(name: str) -> list[str]:
    if name == "reports/airlines":
        from lib.airlines.datasets import reported

        return reported()
    return ["england"] if name == "reports/highways" else []


def select(pages: list[Page], names: list[str]) -> list[Page]:
    """The pages named by path, by file, or by the last part of the path."""
    chosen = []
    for name in names:
        stem = Path(name).with_suffix("").as_posix().removeprefix("book/")
        found = [page for page in pages if page.name == stem] or [
            page
            for page in pages
            if stem in (page.name.rpartition("/")[2], page.name.partition("/")[0])
            or any(source.as_posix().endswith(f"/{stem}.md") for source in page.sources)
        ]
        if not found:
            known = ", ".join(page.name for page in pages)
            raise ValueError(f"There is no chapter {name!r}. Choose from: {known}.")
        chosen += [page for page in found if page not in chosen]
    return chosen


def read(source: Path) -> NotebookNode:
    """The notebook in a Markdown file."""
    notebook = jupytext.read(source)
    notebook.metadata = nbformat.from_dict(KERNEL)
    return folded(notebook)


def folded(notebook: NotebookNode) -> NotebookNode:
    """The notebook with its checks, and the code that the site hides, folded in JupyterLab."""
    for cell in notebook.cells:
        if tagged(cell, "hide-input", "remove-input", "check"):
            cell.metadata.jupyter = {"source_hidden": True}
    return notebook


def in_step(source: Path) -> bool:
    """Whether a chapter's ``.ipynb`` has the same cells and tags as its ``.md``."""

    def cells(notebook: NotebookNode) -> list[tuple[str, str, list[str]]]:
        return [(c.cell_type, c.source.strip(), c.metadata.get("tags", [])) for c in notebook.cells]

    twin = source.with_suffix(".ipynb")
    return twin.is_file() and cells(nbformat.read(twin, as_version=4)) == cells(read(source))


def pair(source: Path) -> None:
    """Write a chapter's output-free ``.ipynb`` from its ``.md``."""
    notebook = read(source)
    notebook.metadata.jupytext = PAIRING
    replacing.write(source.with_suffix(".ipynb"), as_text(numbered(notebook)))


def as_text(notebook: NotebookNode) -> str:
    """A notebook as the content of its ``.ipynb`` file."""
    return nbformat.writes(notebook) + "\n"


def numbered(notebook: NotebookNode) -> NotebookNode:
    """The notebook with its cells' ids counted off, so that the same text gives the same file."""
    notebook.nbformat_minor = 5
    for place, cell in enumerate(notebook.cells):
        cell.id = f"cell-{place}"
    return notebook


def tagged(cell: NotebookNode, *tags: str) -> bool:
    """Whether a cell has any of the tags."""
    return any(tag in cell.metadata.get("tags", []) for tag in tags)
