"""Running notebooks with papermill."""

import ast
import copy
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

import joblib
import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from lib.benchmark import sharing
from lib.core import replacing
from lib.publish import exercises
from routebook import kernels
from routebook.contents import numbered, tagged
from routebook.nursery import Nursery, nursery
from routebook.solutions import lifted

Job = TypeVar("Job")
T = TypeVar("T")
Runner = Callable[[NotebookNode, Mapping[str, Any], Path], NotebookNode]

# Each of these libraries would otherwise take every core, in every kernel.
_CORES = (
    "LOKY_MAX_CPU_COUNT",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def declared(notebook: NotebookNode) -> dict[str, Any]:
    """The names in a notebook's ``parameters`` cell, with their defaults."""
    cells = [cell for cell in notebook.cells if tagged(cell, "parameters")]
    if len(cells) != 1:
        raise ValueError("it needs exactly one cell tagged 'parameters'.")
    return {name: ast.literal_eval(value) for name, value in _assignments(cells[0].source)}


def accepted(notebook: NotebookNode, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the settings for which a notebook has a parameter."""
    names = declared(notebook)
    return {key: value for key, value in settings.items() if key in names}


def with_parameters(notebook: NotebookNode, parameters: Mapping[str, Any]) -> NotebookNode:
    """A copy whose ``parameters`` cell holds the given values in place of its defaults."""
    unknown = set(parameters) - set(declared(notebook))
    if unknown:
        raise ValueError(f"it has no parameter {', '.join(sorted(unknown))}.")
    notebook = copy.deepcopy(notebook)
    cell = next(cell for cell in notebook.cells if tagged(cell, "parameters"))
    lines = cell.source.encode().split(b"\n")
    for name, value in _assignments(cell.source):
        if name in parameters:
            line, text = lines[value.lineno - 1], _literal(parameters[name]).encode()
            lines[value.lineno - 1] = line[: value.col_offset] + text + line[value.end_col_offset :]
    cell.source = b"\n".join(lines).decode()
    return notebook


def _literal(value: Any) -> str:
    plain = isinstance(value, str) and re.fullmatch(r"[\w./ -]*", value)
    return f'"{value}"' if plain else repr(value)


def _assignments(source: str) -> list[tuple[str, ast.expr]]:
    found = []
    for line in ast.parse(source).body:
        if not isinstance(line, ast.Assign) or line.lineno != line.end_lineno:
            raise ValueError("its parameters cell must hold one 'name = literal' on each line.")
        found.append((ast.unparse(line.targets[0]), line.value))
    return found


@contextmanager
def side_by_side(
    work: Callable[[Job, Runner], T], jobs: Iterable[Job]
) -> Iterator[Iterator[tuple[Job, T]]]:
    """Each job with its ``work(job, execute)``, as it ends. The kernels share the cores, and
    the results of ``lib.benchmark``.

    Leaving the block, by an error or Ctrl-C, kills the kernels that are still running.
    """
    jobs, stop, cores = list(jobs), Event(), joblib.cpu_count()
    at_once = max(1, min(cores, len(jobs)))
    env = {**dict.fromkeys(_CORES, str(cores // at_once)), "TQDM_DISABLE": "1"}
    pool = ThreadPoolExecutor(at_once)
    forking = sys.platform == "linux" and len(jobs) > at_once
    with replacing.scratch() as results, nursery(env) if forking else nullcontext() as parent:
        run = partial(
            execute, env={**env, sharing.VARIABLE: str(results)}, stop=stop, parent=parent
        )
        try:
            running = {pool.submit(work, job, run): job for job in jobs}
            yield ((running.pop(done), done.result()) for done in as_completed(running))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def execute(
    notebook: NotebookNode,
    parameters: Mapping[str, Any],
    cwd: Path,
    *,
    progress: bool = False,
    env: Mapping[str, str] | None = None,
    stop: Event | None = None,
    parent: Nursery | None = None,
) -> NotebookNode:
    """Run a notebook in ``cwd``. Its ``parameters`` cell then shows the values that ran.

    It is run as a student would: first from top to bottom as it stands, when every check must find
    its exercise untried; then each solution, which its check must accept. The result has the
    solutions as cells. A cell or a check that fails raises ``ValueError``, with any traceback as
    its note.
    """
    chosen = lifted(with_parameters(notebook, parameters))
    cells = chosen.cells
    places = [k for k, cell in enumerate(cells) if not tagged(cell, "solution")]
    untouched = len(places)
    places += [k for k, cell in enumerate(cells) if tagged(cell, "solution", "check")]
    chosen.cells = [copy.deepcopy(cells[k]) for k in places]
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    with replacing.scratch() as private, kernels.kernel(cwd, private, env, stop, parent) as manager:
        source = private / "notebook.ipynb"
        nbformat.write(numbered(chosen), source)
        try:
            done = papermill.execute_notebook(
                str(source).replace("{", "{{").replace("}", "}}"),  # it is taken for a template
                None,
                parameters=dict(parameters),
                kernel_name="python3",
                km=manager,
                progress_bar=progress,
                start_timeout=kernels.PATIENCE,
            )
        except papermill.PapermillExecutionError as error:
            failure = ValueError(f"a cell failed with {error.ename}: {error.evalue}")
            failure.add_note(re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(error.traceback)))
            raise failure from None
        except DeadKernelError:
            raise ValueError("its kernel died, most likely for want of memory.") from None
        except RuntimeError:
            raise kernels.cannot_start(private, "it did not answer") from None
    ran = [cell for cell in done.cells if not tagged(cell, "injected-parameters")]
    if all("..." in cell.source for cell in cells if tagged(cell, "blank")):  # none is answered
        _verify_checks(ran[:untouched], "blank", "before the solution")
    _verify_checks(ran[untouched:], "right", "after the solution")
    done.cells = [cell for _, cell in sorted(dict(zip(places, ran, strict=True)).items())]
    done.metadata.papermill = {"duration": done.metadata.papermill.duration}
    return done


def _verify_checks(cells: list[NotebookNode], outcome: str, when: str) -> None:
    for cell in cells:
        if tagged(cell, "check") and (found := exercises.outcomes(cell)) != {outcome}:
            raise ValueError(f"{when}, this check says {found or 'nothing'}:\n{cell.source}")
