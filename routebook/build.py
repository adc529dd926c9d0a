"""``routebook build``: execute the chapters side by side, then render them."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from nbformat import NotebookNode

from lib.core import replacing
from lib.core.arguments import count
from lib.publish import ledger
from routebook import contents, printing
from routebook.cache import Cache
from routebook.contents import Page
from routebook.inputs import Inputs
from routebook.render import LEDGER, render
from routebook.running import execute_pages
from routebook.typesetting import write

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
    fresh: bool = False,
    **choices: str,
) -> Path:
    """Build the book at ``root`` into ``out / "html"``, which changes only if all goes well.

    With ``chapters``, only those are run, and the others keep the results of their last run.
    ``choices``, such as ``country``, reach every chapter that has such a parameter.

    A page takes its outputs from the cache if nothing that they depend on has changed, but never
    if ``fresh``, nor in a book that is to be published at a ``repository``.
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
    replacing.check_folder(out / "cache")
    replacing.check_folder(out / "sphinx")
    (out / "cache").mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(replacing.locked(out, wait=False))
        except BlockingIOError:
            raise ValueError(f"Another build is writing to {out}. Wait for it to end.") from None
        executed, site = out / "executed", out / "html"
        cache, inputs = Cache(out / "cache", fresh=fresh or bool(repository)), Inputs()
        held.callback(cache.trim)
        listed = {f"{page.name}.ipynb" for page in pages}
        with replacing.staged(executed, lambda _: set(replacing.names(executed)) - listed):
            pass  # only drops the pages that have left the book

        book = [page.name for page in pages if page.is_notebook and page.name != LEDGER]

        def save(page: Page, notebook: NotebookNode) -> None:
            notebook.metadata.update(place=pages.index(page), title=page.title, book=book)
            name, content = f"{page.name}.ipynb", contents.as_text(notebook).encode()
            if not (executed / name).is_file() or (executed / name).read_bytes() != content:
                with replacing.staged(executed) as stage:
                    write(stage / name, content)

        settings = {"size": size, "seed": count("seed", seed, least=0), "results": ".", **choices}
        execute_pages(
            [page for page in chosen if page.name != LEDGER], settings, save, cache, inputs
        )
        if LEDGER in [page.name for page in chosen] or (executed / f"{LEDGER}.ipynb").exists():
            last = [page for page in pages if page.name == LEDGER]
            found = ledger.findings(executed), ledger.unrun(executed)
            execute_pages(last, settings, save, cache, inputs, cwd=executed, found_there=found)
        print("Rendering", file=sys.stderr)
        with replacing.staged(site, lambda _: replacing.names(site)) as stage:
            render(root, toc, pages, executed, out / "sphinx", stage, cache, inputs, repository)
            if pdf:
                printing.print_book(stage, pages, stage / PDF)
    return site
