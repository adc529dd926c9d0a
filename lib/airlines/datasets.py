"""The real airline networks, by name."""

import json

import pandas as pd

from lib.airlines import archives, regions
from lib.airlines.multiplex import Multiplex
from lib.core import downloads
from lib.core.locations import DATA

SHIPPED = ("us-2014", "us-2026")
FOLDER = DATA / "airlines"


def catalog() -> pd.DataFrame:
    """Every airline network, indexed by the names that :func:`load` takes.

    The columns are ``title``, ``split``, ``source`` and ``available``. The split is ``"design"``
    for a network that may shape a model, and ``"held-out"`` for one that is kept to judge it.
    A network that is not shipped is available once ``routebook fetch`` has downloaded it.
    """
    table = pd.read_csv(FOLDER / "catalog.csv", index_col="name")
    return table.assign(available=[downloads.at_hand(*_files(name)) for name in table.index])


def available() -> list[str]:
    """The names that :func:`load` can open now: the shipped networks, and any fetched ones."""
    return list(catalog().query("available").index)


def reported() -> list[str]:
    """The available networks on which the book has a report."""
    return [name for name in available() if name in ("us-2014", "us-2026", *archives.ARCHIVES)]


def load(name: str) -> Multiplex:
    """A real airline network. Nothing is downloaded.

    Parameters
    ----------
    name
        ``"us-2014"`` (OpenFlights; marketing carriers, with codeshares) or ``"us-2026"`` (US
        Bureau of Transportation Statistics; operating carriers), which come with the book. After
        ``routebook fetch``, also the paper's ``"eatn"`` and ``"usatn"``, and twelve regions such
        as ``"europe"`` and ``"china"``: see :func:`catalog`.
    """
    names = list(catalog().index)
    if name not in names:
        raise ValueError(
            f"There is no airline network {name!r}. Choose from {', '.join(names)}, "
            "or open a file with airlines.read."
        )
    if name in archives.ARCHIVES:
        return archives.open_archive(name)
    if name in regions.REGIONS:
        return regions.open_region(name)
    folder = FOLDER / name
    routes = pd.read_csv(folder / "routes.csv", dtype=str, keep_default_na=False)
    airports = pd.read_csv(folder / "airports.csv", keep_default_na=False)
    accounting = json.loads((folder / "accounting.json").read_text(encoding="utf-8"))
    return Multiplex.from_routes(routes, airports, name=name, accounting=accounting)


def _files(name: str) -> tuple[str, ...]:
    """The fetched files that a network is made from."""
    if name in archives.ARCHIVES:
        return (archives.ARCHIVES[name],)
    return regions.FILES if name in regions.REGIONS else ()
