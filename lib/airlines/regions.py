"""OpenFlights' routes of 2014: the whole world, twelve regions, and the airlines' names."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lib.airlines.multiplex import Multiplex
from lib.core import downloads

FILES = ("routes.dat", "airports.dat")
LEAST_ROUTES = 20
"""An airline is a layer of a region if it flies at least this many routes there."""


class Region(NamedTuple):
    """The airports in some countries or time zones, less those in some other countries."""

    countries: tuple[str, ...] = ()
    zones: tuple[str, ...] = ()
    without: tuple[str, ...] = ()


REGIONS = {
    "europe": Region(zones=("Europe/",), without=("Russia", "Turkey")),
    "russia": Region(("Russia",)),
    "canada": Region(("Canada",)),
    "japan": Region(("Japan",)),
    "southeast-asia": Region(
        (
            *("Brunei", "Burma", "Cambodia", "Indonesia", "Laos", "Malaysia", "Philippines"),
            *("Singapore", "Thailand", "Vietnam"),
        )
    ),
    "china": Region(("China",)),
    "india": Region(("India",)),
    "middle-east": Region(
        (
            *("Bahrain", "Iran", "Iraq", "Israel", "Jordan", "Kuwait", "Lebanon", "Oman", "Qatar"),
            *("Saudi Arabia", "Turkey", "United Arab Emirates", "Yemen"),
        )
    ),
    "mexico": Region(("Mexico",)),
    "south-america": Region(
        (
            *("Argentina", "Bolivia", "Brazil", "Chile", "Colombia", "Ecuador", "Paraguay"),
            *("Peru", "Uruguay", "Venezuela"),
        )
    ),
    "africa": Region(zones=("Africa/",)),
    "oceania": Region(zones=("Australia/", "Pacific/")),
}

_ROUTE_COLUMNS = {0: "layer", 1: "number", 2: "source", 4: "target", 6: "codeshare"}
_AIRPORT_COLUMNS = {
    1: "name",
    2: "city",
    3: "country",
    4: "airport",
    6: "lat",
    7: "lon",
    11: "zone",
}
_FACTS = ["airport", "name", "city", "country", "lon", "lat"]


def open_world() -> Multiplex:
    """Every route, codeshares included. An airport that the source does not list has no facts."""
    routes, airports = _tables("world")
    return Multiplex.from_routes(routes, _served(airports, routes), name="world")


def open_region(name: str) -> Multiplex:
    """The routes with both ends in a region, without codeshares and the smallest airlines."""
    world, airports = _tables(name)
    region = REGIONS[name]
    inside = airports["country"].isin(region.countries) | airports["zone"].str.startswith(
        region.zones
    )
    codes = airports.loc[inside & ~airports["country"].isin(region.without), "airport"]

    placed = world[world["placed"]]
    home = placed[_within(placed, codes)]
    flown = home[home["codeshare"] == ""]
    sizes = Multiplex.from_routes(flown).routes["layer"].value_counts()
    kept = flown[flown["layer"].isin(sizes.index[sizes >= LEAST_ROUTES])]
    accounting = {
        "read": len(world),
        "left out: an end is not in the table of airports": len(world) - len(placed),
        "left out: an end outside the region": len(placed) - len(home),
        "left out: a codeshare": len(home) - len(flown),
        f"left out: the airline has under {LEAST_ROUTES} routes": len(flown) - len(kept),
    }
    return Multiplex.from_routes(kept, _served(airports, kept), name=name, accounting=accounting)


def airline_names() -> pd.Series:
    """Names by code. Codes are reused, so the join goes by the number that each route gives."""
    needed_by = "The list of airlines' names"
    listed = _table(downloads.checked("airlines.dat", needed_by), {0: "number", 1: "name"})
    flying = _tables(needed_by)[0].drop_duplicates("layer")
    return flying.merge(listed, on="number").set_index("layer")["name"]


def _table(path: Path, columns: dict[int, str]) -> pd.DataFrame:
    names = list(columns.values())
    return pd.read_csv(path, usecols=list(columns), names=names, dtype=str, na_filter=False)


def _tables(needed_by: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    return _parsed(*(downloads.checked(file, needed_by) for file in FILES))


@lru_cache(maxsize=1)  # the files are checked by hash before each call, so they cannot differ
def _parsed(routes_file: Path, airports_file: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    routes, airports = _table(routes_file, _ROUTE_COLUMNS), _table(airports_file, _AIRPORT_COLUMNS)
    return routes.assign(placed=_within(routes, airports["airport"])), airports


def _within(routes: pd.DataFrame, codes: pd.Series) -> pd.Series:
    return routes["source"].isin(codes) & routes["target"].isin(codes)


def _served(airports: pd.DataFrame, routes: pd.DataFrame) -> pd.DataFrame:
    codes = pd.concat([routes["source"], routes["target"]]).unique()
    return airports.loc[airports["airport"].isin(codes), _FACTS]
