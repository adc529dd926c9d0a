"""The highway networks by name: those that ship with the book, and two that are fetched."""

import json

import pandas as pd

from lib.core.locations import DATA
from lib.highways import compiled
from lib.highways.network import HighwayNetwork

FOLDER = DATA / "highways"
SHIPPED = ("natural-earth", "openstreetmap", "all-roads", "railways", "random-lines")
SOURCES = (*SHIPPED, "compiled")


def available(source: str = "natural-earth") -> list[str]:
    """The names that ``load`` takes with this ``source``, in alphabetical order."""
    if source not in SOURCES:
        raise ValueError(f"There is no source {source!r}. Use one of {', '.join(SOURCES)}.")
    if source == "compiled":
        return compiled.available()
    return sorted(path.stem for path in (FOLDER / source).glob("*.json"))


def load(name: str, *, source: str = "natural-earth") -> HighwayNetwork:
    """A country's highway network, as ``from_roads`` derives it from public data.

    Parameters
    ----------
    name
        One of ``available(source)``, such as ``"brazil"``, ``"united-states"`` or ``"england"``.
        Capitals and spaces do no harm: ``"United States"`` is the same.
    source
        Whose roads: ``"natural-earth"``, or ``"openstreetmap"`` for a second opinion. For the
        United States the default keeps only the Interstates, and ``"all-roads"`` keeps all of
        Natural Earth's. Each source reaches its own cities, so the lists differ a little.
        ``"railways"`` are Natural Earth's too. ``"random-lines"`` is a control, made by
        ``random_lines`` with seed 1. ``"compiled"`` has two networks that others made,
        ``"roman-empire"`` and ``"africa"``, once ``routebook fetch`` has downloaded them.

    Examples
    --------
    >>> load("england").n_cities
    136
    """
    name = "-".join(str(name).casefold().split())
    if source == "compiled" and name in compiled.FILES:
        return compiled.load(name)
    names = list(compiled.FILES) if source == "compiled" else available(source)
    if name not in names:
        raise ValueError(
            f"There is no highway network {name!r} from {source}. Use one of {', '.join(names)}; "
            "or make your own with highways.read or highways.from_roads."
        )
    stored = json.loads((FOLDER / source / f"{name}.json").read_text(encoding="utf-8"))
    cities = pd.DataFrame(stored["cities"], columns=["name", "lon", "lat", "population"])
    return HighwayNetwork(cities, stored["edges"], name=name, accounting=stored["accounting"])


def catalog(*, dropped: bool = False) -> pd.DataFrame:
    """The countries of the atlas, indexed by the names that ``load`` takes.

    The columns are ``title``, ``continent``, ``split``, and one for each shipped source, such
    as ``railways``, that says whether the country has a network from it. The split is ``"design"``
    for a country on which the detour model was designed and ``"held-out"`` for the rest.

    With ``dropped=True``, the table lists instead the countries that were tried and left out,
    with the ``reason``.
    """
    table = pd.read_csv(FOLDER / "catalog.csv", index_col="name")
    if dropped:
        return table.loc[table["split"] == "dropped", ["title", "continent", "reason"]]
    table = table.assign(**{source: table.index.isin(available(source)) for source in SHIPPED})
    return table[table["split"] != "dropped"].drop(columns="reason")
