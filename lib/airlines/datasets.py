"""The real airline networks, by name."""

import json

import pandas as pd

from lib.airlines import archives
from lib.airlines.multiplex import Multiplex
from lib.core.locations import DATA

SHIPPED = ("us-2014", "us-2026")


def available() -> list[str]:
    """The names that :func:`load` can open now: the shipped networks, and any fetched ones."""
    return [*SHIPPED, *(name for name in archives.ARCHIVES if archives.path(name).is_file())]


def load(name: str) -> Multiplex:
    """A real airline network. Nothing is downloaded.

    Parameters
    ----------
    name
        ``"us-2014"`` (OpenFlights; marketing carriers, with codeshares) or ``"us-2026"`` (US
        Bureau of Transportation Statistics; operating carriers), which come with the book; or the
        paper's ``"eatn"`` or ``"usatn"``, once ``routebook fetch`` has downloaded them.
    """
    names = (*SHIPPED, *archives.ARCHIVES)
    if name not in names:
        raise ValueError(
            f"There is no airline network {name!r}. Choose from {', '.join(names)}, "
            "or open a file with airlines.read."
        )
    if name not in SHIPPED:
        return archives.open_archive(name)
    folder = DATA / "airlines" / name
    routes = pd.read_csv(folder / "routes.csv", dtype=str, keep_default_na=False)
    airports = pd.read_csv(folder / "airports.csv", keep_default_na=False)
    accounting = json.loads((folder / "accounting.json").read_text(encoding="utf-8"))
    return Multiplex.from_routes(routes, airports, name=name, accounting=accounting)
