"""Getting each page its outputs: from the cache, or else by running it."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from lib.core import replacing
from routebook.cache import Cache
from routebook.contents import Page, numbered
from routebook.execute import Runner, accepted, side_by_side, with_parameters
from routebook.inputs import Inputs, PageInputs
from routebook.solutions import lifted


def execute_pages(
    pages: list[Page],
    settings: Mapping[str, Any],
    keep: Callable[[Page, NotebookNode], None],
    cache: Cache,
    inputs: Inputs,
    *,
    cwd: Path | None = None,
    found_there: object = None,
) -> None:
    """``keep`` each page with its outputs, as soon as it has them.

    Those that the cache lacks run side by side, in temporary folders or else in ``cwd``. Their
    outputs then also depend on what is ``found_there``.
    """
    waiting = []
    for job in [_Job(page, settings, inputs, cwd, found_there) for page in pages]:
        if job.inputs.known and (run := cache.get(job.inputs.key)):
            keep(job.page, done := job.page_with(run))
            _announce("reused", job.page, done)
        else:
            waiting.append(job)
    with side_by_side(_run, _in_turn(waiting)) as finished:
        for job, run in tqdm(finished, "Chapters", len(waiting), leave=False, disable=None):
            remark = ""
            if not job.inputs.known:
                remark = " (runs each time: its code does not show which files it reads)"
            elif job.inputs.touched():
                remark = " (will run again: code or data changed during the build)"
            else:
                cache.put(job.inputs.key, run)
                cache.trim()
            keep(job.page, done := job.page_with(run))
            _announce(f"{done.metadata.papermill.duration:.0f} s", job.page, done, remark)


class _Job:
    """A page, read once, so that what runs is what its key was made from."""

    def __init__(
        self,
        page: Page,
        settings: Mapping[str, Any],
        shared: Inputs,
        cwd: Path | None,
        more: object,
    ) -> None:
        self.page, self.cwd = page, cwd
        with _naming(page):
            self.notebook = page.notebook()
            self.parameters = {**accepted(self.notebook, settings), **page.parameters}
            self._cells = lifted(with_parameters(self.notebook, self.parameters)).cells
        self.inputs = PageInputs(shared, _code(self._cells), page.name, more)

    def page_with(self, run: bytes) -> NotebookNode:
        """The page's prose, around the code cells of a run."""
        notebook = nbformat.v4.reads(run.decode())
        ran = iter(notebook.cells)
        notebook.cells = [next(ran) if one.cell_type == "code" else one for one in self._cells]
        return numbered(notebook)


def _in_turn(jobs: list[_Job]) -> list[_Job]:
    """The order to start in, from that of the book.

    The longest pages come late in the book, so going backwards leaves no core idle at the end. But
    the last few are alike, and side by side would each compile the same kernels. So the first
    quarter of the book, which needs others, runs while the last page compiles them.
    """
    others, quarter = jobs[:-1], len(jobs) // 4
    return [*jobs[-1:], *others[:quarter], *reversed(others[quarter:])]


def _run(job: _Job, execute: Runner) -> bytes:
    with _naming(job.page), replacing.scratch() as folder:
        done = execute(job.notebook, job.parameters, job.cwd or folder)
    done.cells = _code(done.cells)
    return nbformat.v4.writes(done).encode()


def _code(cells: list[NotebookNode]) -> list[NotebookNode]:
    return [cell for cell in cells if cell.cell_type == "code"]


@contextmanager
def _naming(page: Page) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(
            "\n".join([f"{page.name}: {error}", *getattr(error, "__notes__", [])])
        ) from None


def _announce(how: str, page: Page, done: NotebookNode, remark: str = "") -> None:
    outputs = [output for cell in done.cells for output in cell.get("outputs", [])]
    warnings = "".join(f"\n{one.text}" for one in outputs if one.get("name") == "stderr")
    tqdm.write(f"{how:>8}  {page.name}{remark}{warnings}", file=sys.stderr)
