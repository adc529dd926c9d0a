"""The real airline networks, by name."""

import json

import pandas as pd

from lib.airlines import archives, passengers, regions
from lib.airlines.multiplex import Multiplex
from lib.core import downloads
from lib.core.locations import DATA

FOLDER = DATA / "airlines"
SHIPPED = ("us-2014", "us-2026")
"""The networks for judging models that come with the book. Saved reports import this name."""


def catalog(*, everything: bool = False) -> pd.DataFrame:
    """The airline networks on which models are judged, by the names that :func:`load` takes.

    The columns are ``title``, ``split``, ``source`` and ``available``. The split is ``"design"``
    for a network that may shape a model, and ``"held-out"`` for one that is kept to judge it.
    A network that is not shipped is available once ``routebook fetch`` has downloaded it.

    With ``everything``, the networks for the study of flows follow, with the split ``"none"``.
    """
    table = pd.read_csv(FOLDER / "catalog.csv", index_col="name")
    table = table if everything else table[table["split"] != "none"]
    return table.assign(available=[downloads.at_hand(*_files(name)) for name in table.index])


def available() -> list[str]:
    """The names that :func:`load` can open now: the shipped networks, and any fetched ones."""
    return list(catalog(everything=True).query("available").index)


def reported() -> list[str]:
    """The available networks on which the book has a report."""
    return [name for name in available() if name in (*SHIPPED, *archives.ARCHIVES)]


def load(name: str) -> Multiplex:
    """A real airline network. Nothing is downloaded.

    Parameters
    ----------
    name
        ``"us-2014"`` (OpenFlights; marketing carriers, with codeshares) or ``"us-2026"`` (US
        Bureau of Transportation Statistics; operating carriers), which come with the book. After
        ``routebook fetch``, also the paper's ``"eatn"`` and ``"usatn"``, and twelve regions such
        as ``"europe"`` and ``"china"``: see :func:`catalog`.

        For flows there are ``"us-2001"`` and ``"us-2008"``, each one layer weighted by flights,
        and once fetched ``"us-2010"``, weighted by passengers, and ``"world"``.
    """
    names = list(catalog(everything=True).index)
    if name not in names:
        raise ValueError(
            f"There is no airline network {name!r}. Choose from {', '.join(names)}, "
            "or open a file with airlines.read."
        )
    if name in archives.ARCHIVES:
        return archives.open_archive(name)
    if name in regions.REGIONS:
        return regions.open_region(name)
    if name == "world":
        return regions.open_world()
    if name == "us-2010":
        return passengers.open_passengers()
    folder = FOLDER / name
    as_text = dict.fromkeys(("layer", "source", "target"), str)
    routes = pd.read_csv(folder / "routes.csv", dtype=as_text, keep_default_na=False)
    airports = pd.read_csv(folder / "airports.csv", keep_default_na=False)
    accounting = json.loads((folder / "accounting.json").read_text(encoding="utf-8"))
    return Multiplex.from_routes(routes, airports, name=name, accounting=accounting)


def carriers(name: str) -> pd.DataFrame:
    """The airlines of the network that :func:`load` calls ``name``, indexed by layer.

    The column ``name`` has each airline's name, or the layer's own if no other is known. For
    ``"us-2010"`` and ``"us-2026"``, whose layers are the carriers that fly the aircraft, ``feeds``
    lists the airlines under whose brands a regional carrier flies. It is otherwise empty.

    Examples
    --------
    >>> carriers("us-2026").loc["MQ"].tolist()
    ['Envoy Air', 'American']
    """
    layers = pd.Index(load(name).layers, name="layer")
    table = pd.DataFrame({"name": layers, "feeds": ""}, index=layers)
    if _files(name) == regions.FILES:
        table.update(regions.airline_names())
    else:
        known = pd.read_csv(FOLDER / "carriers.csv", index_col="layer", dtype=str)
        table.update(known[known["network"] == ("us-2014" if name == "usatn" else name)])
    return table


def _files(name: str) -> tuple[str, ...]:
    """The fetched files that a network is made from."""
    if name in archives.ARCHIVES:
        return (archives.ARCHIVES[name],)
    if name == "us-2010":
        return (passengers.FILE,)
    return regions.FILES if name in (*regions.REGIONS, "world") else ()
