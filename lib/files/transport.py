"""Formats of transport research: GTFS and TNTP."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lib.files import delimited, headings, numbers
from lib.files.links import successive
from lib.files.options import Options, quoted
from lib.files.tables import ENDS, PLAIN, Table, damaged, renamed

GTFS_FILES = (
    *("agency", "stops", "routes", "trips", "calendar", "calendar_dates", "shapes"),
    *("frequencies", "transfers", "feed_info", "fare_attributes", "fare_rules", "pathways"),
)


def gtfs(folder: Path, origin: str, options: Options) -> list[Table]:
    """Links between the successive stops of each trip, with stops merged by parent station."""
    paths = {path.name.lower(): path for path in folder.iterdir()}

    def part(name: str, needed: Sequence[str], optional: Sequence[str] = ()) -> pd.DataFrame:
        path, wanted = paths.get(f"{name}.txt"), [*needed, *optional]
        if not path and name in ("stops", "trips"):
            raise ValueError(f"{origin}: a GTFS feed needs {name}.txt beside stop_times.txt.")
        if not path or (name != "stop_times" and path.stat().st_size < 9):
            return pd.DataFrame(columns=wanted, dtype=str)
        with delimited.opened(path, options.encoding) as stream:
            # The header is the line that has this heading.
            cells = delimited.parse(stream, path.name, Options(along=wanted[0]), wanted).cells
        cells = cells.rename(columns={h: headings.named(wanted, str(h)) or h for h in cells})
        if lacking := set(needed) - set(cells):
            raise damaged(path.name, "GTFS", f"it lacks the column {quoted(sorted(lacking))}")
        cells = cells.reindex(columns=wanted, fill_value="")
        return cells if name == "stop_times" else cells.astype(str)

    calls = part("stop_times", ["trip_id", "stop_id", "stop_sequence"])
    stops = part("stops", ["stop_id"], ["stop_name", "stop_lat", "stop_lon", "parent_station"])
    trips = part("trips", ["trip_id", "route_id"])
    routes = part("routes", ["route_id"], ["route_short_name", "agency_id", "route_type"])
    agencies = part("agency", [], ["agency_name", "agency_id"])
    repeats = part("frequencies", ["trip_id", "start_time", "end_time", "headway_secs"])

    children = stops[stops["parent_station"].isin(stops["stop_id"])]
    calls = calls[calls["stop_id"] != ""]  # a call at an area, on demand
    stop = renamed(calls["stop_id"], _lookup(children, "stop_id", "parent_station"))
    order = numbers.amounts(calls["stop_sequence"], "stop_times.txt", ".")
    rows, following = successive(calls["trip_id"], order)
    trip = calls["trip_id"].iloc[rows]
    route = renamed(trip, dict.fromkeys(trip.cat.categories, "") | _lookup(trips, *trips))
    agency = renamed(route, _lookup(routes, "route_id", "agency_id"))
    sole = {"": agencies["agency_name"].iloc[0]} if len(agencies) == 1 else {}
    cells = pd.DataFrame({"source": stop.iloc[rows], "target": stop.array[following]})
    cells["route"] = renamed(route, _labels(routes, "route_id", "route_short_name"))
    cells["agency"] = renamed(agency, _labels(agencies, "agency_id", "agency_name") | sole)
    cells["mode"] = renamed(route, _lookup(routes, "route_id", "route_type"))
    start, end = (pd.to_timedelta(repeats[h], errors="coerce") for h in ("start_time", "end_time"))
    headway = pd.to_timedelta(pd.to_numeric(repeats["headway_secs"], errors="coerce"), unit="s")
    runs = np.ceil((end - start) / headway).groupby(repeats["trip_id"]).sum()
    cells["trips"] = runs.reindex(trip.cat.categories, fill_value=1).to_numpy()[trip.cat.codes]

    roles = PLAIN | {"layer": "route", "weight": "trips"}
    links = Table(origin, "GTFS", cells, "links", roles, noun="stations", exact=True)
    links.notes["stops merged into their parent station"], links.used = len(children), {"encoding"}
    stops = stops.drop(children.index).drop(columns="parent_station")
    places = Table(origin, "GTFS", stops, "places", {"id": "stop_id"}, exact=True, directory=True)
    return [links, places]


def _lookup(table: pd.DataFrame, key: str, value: str) -> dict[str, str]:
    return dict(zip(table[key], table[value], strict=True))


def _labels(table: pd.DataFrame, key: str, name: str) -> dict[str, str]:
    """What to call each ``key``: its name, if the names tell all apart."""
    return _lookup(table, key, name) if table[name].is_unique and table[name].all() else {}


def tntp(text: str, origin: str, options: Options) -> list[Table]:
    """A network, or its nodes, from Transportation Networks for Research."""
    if re.search(r"<TOTAL OD FLOW>|(?m:^Origin\s+\d)|\A\s*From\s+To\s+Volume", text):
        raise ValueError(f"{origin} lists trips or flows. Give the network, NAME_net.tntp.")
    lines = [line.strip(" \t;") for line in text.split("\n") if not line.lstrip().startswith("<")]
    rows = [line.split() for line in lines if line[:1].isdigit()]
    header = next((h for h in reversed(lines) if re.match(r"~.*\t|~ *\w+_|[A-Za-z]", h)), "")
    names = [name.strip() for name in header.strip("~ \t").split("\t" if "\t" in header else None)]
    cells = pd.DataFrame(rows, range(1, len(rows) + 1))
    if cells.shape[1] < 2:
        raise damaged(origin, "TNTP", "it has no rows")
    if "<END OF METADATA>" not in text and not headings.end_pairs(names, options):
        cells = cells.reindex(columns=range(3)).set_axis(["node", "x", "y"], axis=1)
        xy = cells[["x", "y"]].apply(pd.to_numeric, errors="coerce")
        # The format leaves the system open. Degrees lie close together, far from the origin.
        local = (xy.max() - xy.min() < xy.abs().min() / 5) & (xy.abs().max() <= [180, 90])
        crs = "EPSG:4326" if local.all() else None
        return [Table(origin, "TNTP", cells, "places", crs=crs, decimal=".")]
    stated = re.search(r"<NUMBER OF LINKS>\s*(\d+)", text)
    if stated and len(rows) < int(stated[1]):
        raise damaged(origin, "TNTP", f"it has {len(rows):,} of its {stated[1]} links")
    if not len(set(names)) == len(names) == cells.shape[1]:
        names = [*ENDS, "capacity", "length"]
    cells = cells.iloc[:, : len(names)].set_axis(names[: cells.shape[1]], axis=1)
    roles = {"source": names[0], "target": names[1], "layer": ""}
    return [Table(origin, "TNTP", cells, "links", roles, noun="cities", exact=True, decimal=".")]
