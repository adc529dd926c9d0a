"""From the files that a user names, and those beside them, to plain tables."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from lib.files import siblings, sources, transport
from lib.files.joining import joined
from lib.files.layouts import no_links
from lib.files.links import links_of
from lib.files.matching import coverage
from lib.files.options import POLICIES, Options, how, quoted
from lib.files.places import by_name, indexed, places_of
from lib.files.tables import ENDS, KEY, File, Table, Tables, holding, uses


def read(files: Sequence[File], options: Options, *, prefer: str = "") -> Tables:
    """The network in some files. Of side files that fit alike, the one named ``prefer`` is used."""
    given = _named_tables(files, options)
    if not holding(given, "links"):
        raise no_links(max(given, key=lambda table: table.cells.size))
    tables = [links_of(table, options) for table in holding(given, "links")]
    tables += holding(given, "layers")
    main, side = tables[0], replace(options, separator=None, sheets=None, along=None)
    if not holding(tables, "layers") and main.start and main.path.suffix != ".csv":
        with suppress(ValueError, IndexError):
            path = siblings.beside(main.path, "layers")[0][0]
            tables += holding(sources.tables_in(path, side), "layers")
    failures: dict[str, str] = {}

    def network(lists: list[Table]) -> Tables:
        found = joined(tables + lists, options)
        _check_used(given + tables + lists, options, failures)
        return found

    if lists := holding(given, "places"):
        return network(lists)
    for group in siblings.beside(main.path, siblings.PLACES):
        fitting = {}
        for path in [path for path in group if prefer in path.stem.lower()] or group:
            try:  # a file that merely lies nearby never stops the reading
                if lists := holding(_place_tables(path, side), "places"):
                    _check_fit(places_of(lists[0], options), main)
                    fitting[path.name] = network(lists)
            except ValueError as error:
                failures[path.name] = str(error)
        if len(fitting) == 1:
            return fitting.popitem()[1]
        failures |= {name: f"{name} and another fit alike. Name one of them." for name in fitting}
    found = network([])
    for name, why in failures.items():
        found.notes[f"side files not used ({why})"] = 1
        if siblings.belong_together(main.path, main.path.with_name(name)):
            found.warnings.append(f"none has a position, as {name} was not used: {why.rstrip('.')}")
    return found


def read_places(file: File, options: Options) -> pd.DataFrame:
    """A list of places alone, with ``name``, ``lon`` and ``lat``."""
    tables = sources.tables_in(Path(file), options)
    lists = [places_of(table, options) for table in holding(tables, "places")]
    if len(located := [places for places in lists if "lon" in places.cells]) != 1:
        cause = f"found {len(located)} lists with positions, among {quoted(tables[0].headings)}"
        raise tables[0].refusal(cause, f"Give {how(lon='COLUMN', lat='COLUMN')}, or --sheets")
    _check_used(tables, options, {})
    return by_name(indexed(located[0]))


def read_lines(file: File, *, crs: str | None = None) -> np.ndarray:
    """The lines of a GeoJSON file, shapefile or GeoPackage, as Shapely geometries in degrees."""
    tables = holding(sources.tables_in(Path(file), Options(crs=crs)), "links")
    lines = [line for t in tables if t.shapes is not None for line in t.shapes if line is not None]
    if not lines:
        raise ValueError(f"{file} has no lines. Give GeoJSON, a shapefile or a GeoPackage of them.")
    return np.array(lines, dtype=object)


def _named_tables(files: Sequence[File], options: Options) -> list[Table]:
    if not files or not all(isinstance(file, str | PathLike) for file in files):
        raise ValueError("Give the paths of one or more files, each as its own argument.")
    paths = list(dict.fromkeys(map(Path, files)))
    # These are read with stop_times.txt, or not needed: OpenFlights' layers go by their codes.
    feeds = {path.parent for path in paths if path.name.lower() == "stop_times.txt"}
    spare = [p for p in paths if p.parent in feeds and p.stem.lower() in transport.GTFS_FILES]
    paths = [p for p in paths if p not in spare and p.name != "airlines.dat"] or paths
    apart = options.place_columns or options.place_separator or options.place_encoding
    last = _place_tables if apart and len(paths) > 1 else sources.tables_in
    return [t for p in paths[:-1] for t in sources.tables_in(p, options)] + last(paths[-1], options)


def _place_tables(path: Path, options: Options) -> list[Table]:
    tables = sources.tables_in(path, options.for_places())
    for table in tables:
        table.used = table.used - {"columns"} | {f"place_{name}" for name in table.used}
    return tables


def _check_fit(places: Table, links: Table) -> None:
    """Refuse a list that lacks half the ends, or lies away from lines that name none."""
    if "source" in links.cells:
        ends = set(uses(*(links.cells[end] for end in ENDS)))
        fits = 2 * coverage(places, ends) >= len(ends)
    else:
        area = shapely.box(*shapely.total_bounds(links.cells["shape"].to_numpy())).buffer(0.1)
        xy = places.cells.reindex(columns=["lon", "lat"]).to_numpy().T
        fits = shapely.contains_xy(area, *xy).sum() > 1
    if not fits:
        raise ValueError(f"{places.origin} holds few of the places that are linked.")


def _check_used(tables: list[Table], options: Options, failures: dict[str, str]) -> None:
    """Refuse an option that found no use."""
    used = set(POLICIES).union(*(table.used for table in tables))
    for name, value in asdict(options).items():
        if value and name not in used:
            names = dict.fromkeys(h for table in tables for h in table.headings if h != KEY)
            raise ValueError(
                f"--{name.replace('_', '-')} {value!r} has no use in {tables[0].origin}, read as "
                f"{tables[0].format}. The columns are {quoted(names)}. Change it or leave it out."
                + "".join(f" A side file was not used: {why}" for why in failures.values())
            )
