"""A chapter as a notebook for JupyterLab, which knows plain Markdown and no MyST."""

import copy
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from routebook.contents import NOTEBOOK_METADATA, Page, numbered, tagged

_LABEL = re.compile(r"^\([\w-]+\)=\n", re.MULTILINE)
_EXERCISE = re.compile(
    r"^```\{exercise\} *(.*?)\n((?::.*?\n)*)(.*?)^```$", re.MULTILINE | re.DOTALL
)
_GATE = re.compile(r"^```\{solution-(start|end)\}.*?^```$", re.MULTILINE | re.DOTALL)
_ROLE = re.compile(r"\{(ref|term|cite:[pt])\}`([^`]*?)(?:\s*<([^`>]*)>)?`")


class Editions:
    """Rewrites chapters for use outside the book.

    Parameters
    ----------
    root, pages
        The book, for its bibliography and its pages' titles.
    files
        The file name of each page that will lie beside the notebook, so that it can be linked.
    """

    def __init__(self, root: Path, pages: list[Page], files: dict[str, str]) -> None:
        self._root = root
        self._targets = {page.label: (page.title, files.get(page.name)) for page in pages}

    def student(self, chapter: NotebookNode) -> NotebookNode:
        """Exercises with their blanks and checks; no solutions and no outputs."""
        cells: list[NotebookNode] = []
        asked = 0
        for cell, part in _parts(chapter):
            if part == "exercise":
                asked = len(cells)
            if part == "end" and not any(tagged(c, "blank") for c in cells[asked:]):
                cells.append(nbformat.v4.new_markdown_cell("*Your answer:*"))
                cells.append(nbformat.v4.new_code_cell(""))
            if (part in ("text", "exercise") or tagged(cell, "check")) and not tagged(
                cell, "mistake"
            ):
                if cell.cell_type == "code":
                    cell.update(outputs=[], execution_count=None)
                cells.append(cell)
        return self._notebook(cells)

    def instructor(self, chapter: NotebookNode) -> NotebookNode:
        """Exercises with their solutions and a common mistake, and any outputs."""
        cells = []
        for cell, part in _parts(chapter):
            if part == "start":
                cells.append(nbformat.v4.new_markdown_cell("**Solution**"))
            elif tagged(cell, "mistake"):
                text = (
                    f"A common mistake, which the check refuses:\n\n```python\n{cell.source}\n```"
                )
                cells.append(nbformat.v4.new_markdown_cell(text))
            elif part != "end" and not tagged(cell, "blank"):
                cells.append(cell)
        return self._notebook(cells)

    def plain(self, text: str, cited: dict[str, str] | None = None) -> str:
        """MyST text as plain Markdown. The works that it cites are added to ``cited``."""

        def role(match: re.Match[str]) -> str:
            kind, shown, target = match[1], match[2], match[3]
            known = self._targets if kind == "ref" else self._works
            if kind == "term" or any(
                key.strip() not in known for key in (target or shown).split(",")
            ):
                return shown  # Sphinx reports a broken reference, with its page
            if kind == "ref":
                title, file = self._targets[target or shown]
                words = shown if target else title
                return (
                    f"[{words}]({file})" if file else words if target else f"*{words}* in the book"
                )
            works = {key.strip(): self._works[key.strip()] for key in shown.split(",")}
            if cited is not None:
                cited.update({key: entry for key, (_, _, entry) in works.items()})
            if kind == "cite:t":
                return " and ".join(f"{who} ({year})" for who, year, _ in works.values())
            return "(" + "; ".join(f"{who}, {year}" for who, year, _ in works.values()) + ")"

        def exercise(match: re.Match[str]) -> str:
            level = re.search(r":class: *(.*)", match[2])
            return (
                f"### Exercise: {match[1]}{f' ({level[1]})' if level else ''}\n\n{match[3].strip()}"
            )

        return _ROLE.sub(role, _EXERCISE.sub(exercise, _LABEL.sub("", text))).strip()

    def _notebook(self, cells: list[NotebookNode]) -> NotebookNode:
        cited: dict[str, str] = {}
        for cell in cells:
            folded = {"jupyter": {"source_hidden": True}} if tagged(cell, "hide-input") else {}
            tags = [tag for tag in cell.metadata.get("tags", []) if tag != "hide-input"]
            cell.metadata = nbformat.from_dict({**folded, **({"tags": tags} if tags else {})})
            if cell.cell_type == "markdown":
                cell.source = self.plain(cell.source, cited)
        if cited:
            entries = "\n".join(f"- {entry}" for entry in sorted(cited.values()))
            cells.append(nbformat.v4.new_markdown_cell(f"## References\n\n{entries}"))
        metadata = {"kernelspec": NOTEBOOK_METADATA["kernelspec"]}
        return numbered(nbformat.v4.new_notebook(cells=cells, metadata=metadata))

    @cached_property
    def _works(self) -> dict[str, tuple[str, str, str]]:
        """For each BibTeX key: the authors in short, the year, and the full entry."""
        from pybtex.database import parse_file
        from pybtex.richtext import Text
        from pybtex.style.formatting.plain import Style

        works = {}
        bibliography = parse_file(self._root / "book" / "references.bib")
        for key, entry in bibliography.entries.items():
            people = entry.persons.get("author") or entry.persons["editor"]
            names = [str(Text.from_latex(" ".join(p.prelast_names + p.last_names))) for p in people]
            who = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
            works[key] = (
                who,
                entry.fields["year"],
                Style().format_entry(key, entry).text.render_as("text"),
            )
        return works


def _parts(chapter: NotebookNode) -> Iterator[tuple[NotebookNode, str]]:
    """The cells, cut at each solution's gates, as text, exercise, start, solution or end."""
    solving = False
    for cell in copy.deepcopy(chapter.cells):
        if cell.cell_type != "markdown":
            yield cell, "solution" if solving else "text"
            continue
        for place, piece in enumerate(_GATE.split(cell.source)):
            part = nbformat.v4.new_markdown_cell(piece.strip())
            if place % 2:
                solving = piece == "start"
                yield part, piece
            elif part.source:
                yield (
                    part,
                    "solution" if solving else "exercise" if _EXERCISE.search(piece) else "text",
                )
