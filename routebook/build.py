"""``routebook build``: execute the chapters side by side, then render them."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import joblib
import nbformat
from filelock import FileLock, Timeout
from tqdm import tqdm

from routebook import contents, printing
from routebook.contents import Page
from routebook.execute import accepted, execute, share_cores
from routebook.render import render

PDF = "roads-and-routes.pdf"
LEDGER = "ledger/claims"
"""The page that gathers the other pages' findings, and so runs after them."""


def build(
    root: Path,
    out: Path,
    *,
    chapters: Sequence[str] = (),
    size: str = "standard",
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
        if not contents.in_step(page.source):
            raise ValueError(
                f"{page.name}: its .md and .ipynb are out of step. To keep the .md, run 'routebook "
                f"pair {page.name}'; to keep the notebook, save it in JupyterLab ('make lab')."
            )
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".lock").acquire(timeout=0)
    except Timeout:
        raise ValueError(f"Another build is writing to {out}. Wait for it to end.") from None
    with lock:
        executed, work, site = out / "executed", out / "work", out / "html"
        shutil.rmtree(work, ignore_errors=True)
        for old in executed.rglob("*.ipynb"):
            if old.relative_to(executed).with_suffix("").as_posix() not in {p.name for p in pages}:
                old.unlink()
        settings = {"size": size, "results": "../../executed", **choices}
        execute_pages([page for page in chosen if page.name != LEDGER], settings, out)
        if LEDGER in [page.name for page in chosen] or (executed / f"{LEDGER}.ipynb").exists():
            execute_pages([page for page in pages if page.name == LEDGER], settings, out)
        print("Rendering", file=sys.stderr)
        fresh = render(root, toc, pages, executed, work / "stage", repository)
        if pdf:
            printing.print_book(fresh, pages, fresh / PDF)
        if site.exists():
            site.rename(work / "previous")
        fresh.rename(site)
        shutil.rmtree(work)
    return site


def execute_pages(pages: list[Page], settings: Mapping[str, Any], out: Path) -> None:
    """Run pages side by side, and save each under ``out / "executed"`` as it ends."""
    if not pages:
        return
    cores = joblib.cpu_count()
    workers = min(cores, len(pages))
    # The longest chapters come late in the book; started first, they leave no core idle at the end.
    jobs = (joblib.delayed(_run)(page, settings, out, cores // workers) for page in reversed(pages))
    finished = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)(jobs)
    for line in tqdm(finished, total=len(pages), desc="Chapters", leave=False, disable=None):
        tqdm.write(line, file=sys.stderr)


def _run(page: Page, settings: Mapping[str, Any], out: Path, cores: int) -> str:
    share_cores(cores)
    folder = out / "work" / page.label
    folder.mkdir(parents=True)
    try:
        notebook = contents.read(page.source)
        done = execute(notebook, {**accepted(notebook, settings), **page.parameters}, folder)
    except ValueError as error:
        raise ValueError(f"{page.name}: {error}") from None
    target = out / "executed" / f"{page.name}.ipynb"
    target.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(done, folder / "done.ipynb")
    (folder / "done.ipynb").replace(target)
    outputs = [output for cell in done.cells for output in cell.get("outputs", [])]
    warnings = "".join(f"\n{output.text}" for output in outputs if output.get("name") == "stderr")
    return f"{done.metadata.papermill.duration:6.0f} s  {page.name}{warnings}"
