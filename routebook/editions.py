"""A chapter as a notebook that leaves the book's folder: for a course, or as a download."""

import copy
import re
from collections.abc import Mapping

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from routebook.contents import KERNEL, Page, folded, numbered, tagged
from routebook.links import relink
from routebook.solutions import by_solution, lifted

BIBLIOGRAPHY = "reference/bibliography"

_ENTRY = re.compile(r'^- <a id="([\w-]+)"></a>(.*(?:\n  .*)*)', re.MULTILINE)
_OWN_COPY = '"roads-and-routes/"  # change this to the folder of your copy of the project'
_INSTALL = """# Installs the book's library if need be. Restart the kernel if you are asked to.
from importlib.util import find_spec

project = {project}
if not find_spec("routebook"):
    %pip install --quiet "{{project}}"
"""


class Editions:
    """Rewrites pages for use away from the others. The works that one cites are listed at its end.

    Parameters
    ----------
    pages
        The book.
    addresses
        Where each page is to be found, by its name. A link to any other becomes its words.
    """

    def __init__(self, pages: list[Page], addresses: Mapping[str, str]) -> None:
        self._pages, self._addresses = pages, addresses
        listed = "".join(page.text for page in pages if page.name == BIBLIOGRAPHY)
        self._works = {f"#{key}": entry for key, entry in _ENTRY.findall(listed)}

    def student(self, name: str, chapter: NotebookNode) -> NotebookNode:
        """Exercises with their blanks and checks; no solutions and no outputs."""
        cells: list[NotebookNode] = []
        for solution, run in by_solution(lifted(chapter)):
            if not solution:
                cells += run
            elif not tagged(cells[-1], "blank"):
                cells += [new_markdown_cell("*Your answer:*"), new_code_cell("")]
        for cell in cells:
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
        return self._notebook(name, cells)

    def instructor(self, name: str, chapter: NotebookNode) -> NotebookNode:
        """Exercises with their solutions as cells in place of the blanks, and any outputs."""
        cells = []
        for solution, run in by_solution(lifted(chapter)):
            cells += [new_markdown_cell("**Solution**")] * solution
            cells += [cell for cell in run if not tagged(cell, "blank")]
        return self._notebook(name, cells)

    def download(self, name: str, chapter: NotebookNode, repository: str) -> NotebookNode:
        """The source, with a cell under its opening text that installs the library."""
        project = f'"git+https://github.com/{repository}"' if repository else _OWN_COPY
        cells = copy.deepcopy(chapter.cells)
        cells.insert(1, new_code_cell(_INSTALL.format(project=project).strip()))
        notebook = self._notebook(name, cells)
        for cell in notebook.cells:
            if "jupyter" in cell.metadata:
                cell.metadata.cellView = "form"  # how Colab folds a cell
        return notebook

    def text(self, name: str, text: str) -> str:
        """A page of plain Markdown."""
        cells = self._notebook(name, [new_markdown_cell(text)]).cells
        return "\n\n".join(cell.source for cell in cells)

    def _notebook(self, name: str, cells: list[NotebookNode]) -> NotebookNode:
        cited = set()

        def address(page: Page, anchor: str) -> str | None:
            if page.name == BIBLIOGRAPHY and anchor in self._works:
                cited.add(self._works[anchor])
                return None
            return self._addresses[page.name] + anchor if page.name in self._addresses else None

        for cell in cells:
            tags = cell.metadata.get("tags")
            cell.metadata = from_dict({"tags": tags} if tags else {})  # less the record of a run
            if cell.cell_type == "markdown":
                cell.source = relink(cell.source, name, self._pages, address)
        if cited:
            entries = "".join(f"\n- {entry}" for entry in self._works.values() if entry in cited)
            cells.append(new_markdown_cell(f"## References\n{entries}"))
        return numbered(folded(new_notebook(cells=cells, metadata=KERNEL)))
