"""``routebook build``: execute the chapters side by side, then render them."""

import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from lib.core import replacing
from lib.core.arguments import count
from routebook import contents, printing
from routebook.contents import Page
from routebook.execute import Runner, accepted, side_by_side
from routebook.render import LEDGER, render

PDF = "roads-and-routes.pdf"


def build(
    root: Path,
    out: Path,
    *,
    chapters: Sequence[str] = (),
    size: str = "standard",
    seed: int = 1,
    repository: str = "",
    pdf: bool = False,
    **choices: str,
) -> Path:
    """Build the book at ``root`` into ``out / "html"``, which changes only if all goes well.

    With ``chapters``, only those are run, and the others keep the results of their last run.
    ``choices``, such as ``country``, reach every chapter that has such a parameter.
    """
    if pdf:
        printing.browser_path()  # fail now rather than after the chapters have run
    toc, pages = contents.contents(root)
    chosen = contents.select(pages, list(chapters)) if chapters else pages
    chosen = [page for page in chosen if page.is_notebook]
    for page in chosen:
        if not all(map(contents.in_step, page.sources)):
            raise ValueError(
                f"{page.name}: its .md and .ipynb are out of step. To keep the .md, run 'routebook "
                f"pair {page.name}'; to keep the notebook, save it in JupyterLab ('make lab')."
            )
    replacing.check_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(replacing.locked(out, wait=False))
        except BlockingIOError:
            raise ValueError(f"Another build is writing to {out}. Wait for it to end.") from None
        executed, site = out / "executed", out / "html"
        listed = {f"{page.name}.ipynb" for page in pages}
        with replacing.staged(executed, lambda _: set(replacing.names(executed)) - listed):
            pass  # only drops the pages that have left the book

        book = [page.name for page in pages if page.is_notebook and page.name != LEDGER]

        def save(page: Page, notebook: NotebookNode) -> None:
            notebook.metadata.update(place=pages.index(page), title=page.title, book=book)
            with replacing.staged(executed) as stage:
                (stage / page.name).parent.mkdir(parents=True, exist_ok=True)
                nbformat.write(notebook, stage / f"{page.name}.ipynb")

        settings = {"size": size, "seed": count("seed", seed, least=0), "results": ".", **choices}
        execute_pages([page for page in chosen if page.name != LEDGER], settings, save)
        if LEDGER in [page.name for page in chosen] or (executed / f"{LEDGER}.ipynb").exists():
            execute_pages([page for page in pages if page.name == LEDGER], settings, save, executed)
        print("Rendering", file=sys.stderr)
        work = held.enter_context(replacing.scratch())
        fresh = render(root, toc, pages, executed, work, repository)
        if pdf:
            printing.print_book(fresh, pages, fresh / PDF)
        with replacing.staged(site, lambda _: replacing.names(site)) as stage:
            for entry in fresh.iterdir():
                shutil.move(entry, stage)
    return site


def execute_pages(
    pages: list[Page],
    settings: Mapping[str, Any],
    keep: Callable[[Page, NotebookNode], None],
    cwd: Path | None = None,
) -> None:
    """Run pages side by side, in ``cwd`` or a temporary folder, and ``keep`` each as it ends."""
    # The longest chapters come late in the book; started first, they leave no core idle at the end.
    with side_by_side(partial(_run, settings, cwd), reversed(pages)) as finished:
        for page, done in tqdm(finished, "Chapters", len(pages), leave=False, disable=None):
            keep(page, done)
            outputs = [output for cell in done.cells for output in cell.get("outputs", [])]
            warnings = "".join(f"\n{one.text}" for one in outputs if one.get("name") == "stderr")
            seconds = done.metadata.papermill.duration
            tqdm.write(f"{seconds:6.0f} s  {page.name}{warnings}", file=sys.stderr)


def _run(
    settings: Mapping[str, Any], cwd: Path | None, page: Page, execute: Runner
) -> NotebookNode:
    try:
        notebook = page.notebook()
        with replacing.scratch() as folder:
            return execute(
                notebook, {**accepted(notebook, settings), **page.parameters}, cwd or folder
            )
    except ValueError as error:
        raise ValueError(
            "\n".join([f"{page.name}: {error}", *getattr(error, "__notes__", [])])
        ) from None
