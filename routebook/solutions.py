"""A chapter's solutions, which its source keeps as folded text so that Run All never runs them."""

import copy
import re
from collections.abc import Iterator
from itertools import groupby

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from routebook.contents import numbered, tagged

_FOLDED = re.compile(r"^<details>\n<summary>Solution</summary>\n(.*?)^</details>$", re.M | re.S)
_CODE = re.compile(r"^```python\n(.*?)\n```$", re.M | re.S)


def lifted(notebook: NotebookNode) -> NotebookNode:
    """A copy with each solution as cells tagged ``solution``, between its blank and its check."""
    notebook = copy.deepcopy(notebook)
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        if cell.cell_type != "markdown" or not _FOLDED.search(cell.source):
            cells.append(cell)
            continue
        for place, text in enumerate(_FOLDED.split(cell.source)):
            if place % 2:
                at = len(cells) - (bool(cells) and tagged(cells[-1], "check"))
                cells[at:at] = _cells(text)
            elif text.strip():
                cells.append(new_markdown_cell(text.strip()))
    notebook.cells = cells
    return numbered(notebook)


def by_solution(notebook: NotebookNode) -> Iterator[tuple[bool, Iterator[NotebookNode]]]:
    """The runs of cells of a lifted notebook, each with whether it is a solution."""
    return groupby(notebook.cells, lambda cell: tagged(cell, "solution"))


def _cells(solution: str) -> list[NotebookNode]:
    kinds = (new_markdown_cell, new_code_cell)
    return [
        kinds[place % 2](text.strip(), metadata={"tags": ["solution"]})
        for place, text in enumerate(_CODE.split(solution))
        if text.strip()
    ]
