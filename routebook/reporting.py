"""``routebook report``: from a user's files to a page, an executed notebook and tables."""

import sys
import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import nbformat

from lib import airlines, highways
from lib.core.arguments import count
from lib.core.locations import BOOK
from lib.core.sizes import check_size
from lib.core.words import Noun
from lib.formats import read_network
from routebook.records import ReportFolder

Network = highways.HighwayNetwork | airlines.Multiplex
Files = Sequence[str | PathLike[str]]

PAGE, NOTEBOOK, TABLES = "index.html", "report.ipynb", "tables"


def report(
    files: Files,
    out: str | PathLike[str],
    *,
    title: str = "",
    places: str = "",
    links: str = "",
    family: str | None = None,
    size: str = "standard",
    seed: int = 1,
    progress: bool = False,
    **reading: Any,
) -> Path:
    """Run the book's report notebook on a network, and return the path of the page.

    Parameters
    ----------
    files
        What ``lib.formats.read_network`` takes, or one name that ``load`` takes.
    out
        The folder for the page, the notebook, the tables and a clean copy of the network.
        Only the unchanged files of an earlier report are replaced, and only on success.
    title, size, seed
        The notebook's parameters.
    places, links
        What to call them, such as ``"stations"``, or ``"quay,quays"`` to give both forms. By
        default, what the files call them.
    family, **reading
        Passed to the reader.
    progress
        Whether to tell of each step on standard error.
    """
    check_size(size)
    seed, out = count("seed", seed, least=0), Path(out)
    for word in filter(None, (places, links)):
        Noun.of(word)  # so that a wrong one is refused now

    def tell(text: str) -> None:
        if progress:
            print(text, file=sys.stderr, flush=True)

    folder = ReportFolder(out)
    folder.check_free([PAGE, NOTEBOOK])
    network, shipped = open_network(files, family, reading)
    family = "highways" if isinstance(network, highways.HighwayNetwork) else "airlines"
    tell(f"Read as {family}: {_sizes(network)}")
    for what, how in network.reading.items():
        tell(f"{what:>11}: {how}")
    for fate, rows in network.accounting.items():
        tell(f"{rows:>11,} {fate}")

    from routebook import contents, report_page  # slow to import, so after any refusal
    from routebook.execute import execute

    title = title or (
        contents.network_title(shipped) if shipped else network.name or "Your network"
    )
    with folder.staged() as stage:
        source = shipped or _save(network, stage)
        folder.check_free([file.name for file in stage.iterdir()])
        parameters = {"size": size, "seed": seed, "network": source, "title": title}
        parameters |= {"tables": TABLES, "accounting": network.accounting}
        parameters |= {"reading": network.reading, "places": places, "links": links}
        notebook = contents.read(BOOK / "reports" / f"{family}.md")
        tell("Running the analysis")
        try:
            notebook = execute(notebook, parameters, stage, progress=progress)
        except ValueError as failure:
            raise ValueError(f"The analysis stopped, and {out} is as it was: {failure}") from None
        nbformat.write(notebook, stage / NOTEBOOK)
        (stage / PAGE).write_text(report_page.render(notebook, title), encoding="utf-8")
    return out / PAGE


def open_network(files: Files, family: str | None, reading: dict[str, Any]) -> tuple[Network, str]:
    """The network in some files or of a shipped name, and that name if it is one."""
    files = [files] if isinstance(files, str | PathLike) else files
    if len(files) == 1 and not Path(files[0]).is_file():
        name = str(files[0])
        families = [("highways", highways), ("airlines", airlines)]  # some names are in both
        for kind, module in reversed(families) if family == "airlines" else families:
            if name in module.available():
                if reading or family not in (None, kind):
                    raise ValueError(
                        f"{name} ships with the book, among the {kind}: drop the flags."
                    )
                return module.load(name), name
        if not Path(name).suffix and not Path(name).exists():
            names = ", ".join([*airlines.available(), *highways.available()])
            raise ValueError(f"{name} is neither a file nor one of the shipped networks: {names}.")
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # the accounting is shown
        return read_network(*files, family=family, **reading), ""


def _sizes(network: Network) -> str:
    if isinstance(network, airlines.Multiplex):
        airports, routes, layers = network.n_airports, network.n_routes, network.n_layers
        return f"{airports:,} {network.noun}, {routes:,} routes, {layers:,} layers"
    length = f"{network.lengths.sum():,.0f} km" if network.located else "no positions"
    return f"{network.n_cities:,} cities, {network.n_edges:,} roads, {length}"


def _save(network: Network, folder: Path) -> str:
    """Put the network beside the notebook, so that it runs again wherever the folder goes."""
    if len(network.edges) <= 100_000:
        try:
            network.write(folder / "network.graphml")
            return "network.graphml"
        except ValueError:
            pass  # XML cannot hold control characters
    network.write(folder / "network.csv")
    return "network.csv"
