"""Reading each of the user's files by its kind, and finding those that go with them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from lib.formats import columns, muxviz, siblings, text
from lib.formats.draft import Draft
from lib.formats.geojson import add_geojson
from lib.formats.graphs import add_gml, add_graphml
from lib.formats.lines import places_at_ends
from lib.formats.matching import coverage, ends_of
from lib.formats.multinet import add_multinet
from lib.formats.options import COLUMN_OPTIONS, Options, how, quoted
from lib.formats.pajek import add_pajek
from lib.formats.roles import add_table, not_understood
from lib.formats.spelling import unify_spellings
from lib.formats.tables import read_table
from lib.formats.workbooks import read_sheets

File = str | PathLike[str]

_UNREAD = {
    ".zip .gz .bz2 .xz .7z .tar .tgz": "Unpack it first.",
    ".xls .ods .numbers .parquet": "Save it as .xlsx or CSV.",
    ".shp .gpkg .kml .kmz .osm .pbf": "Export it as GeoJSON, for example from QGIS.",
    ".gexf .gephi .dot": "Export it as GraphML.",
}


def gather(files: Sequence[File], options: Options, family: str | None) -> Draft:
    """Everything in ``files`` and in their side files."""
    if not files or not all(isinstance(file, str | PathLike) for file in files):
        raise ValueError("Give the paths of one or more files, each as its own argument.")
    paths = list(dict.fromkeys(Path(file) for file in files))
    draft = Draft()
    for path in paths:
        add_file(draft, path, options)
    if not draft.links and not draft.lines and draft.places:
        _find_links(draft, paths[0], options)
    if not draft.links and not draft.lines:
        raise ValueError(
            f"Found no links in {quoted(path.name for path in paths)}, whose columns are "
            f"{quoted(draft.headings)}. Add the file of roads or routes, or name a link's ends "
            f"with {how(source='COLUMN', target='COLUMN')}."
        )
    main = draft.links[0].path if draft.links else paths[0]
    if not draft.places:
        _find_places(draft, main, options, family or draft.family)
    draft.places = draft.places or places_at_ends(draft.lines, draft.links)
    if draft.links and not draft.layer_names and "layer" in draft.links[0].rows:
        _find_layers(draft, main, options)
    check_used(draft, options)
    unify_spellings(draft, options)
    draft.name = draft.name or main.stem
    return draft


def add_file(draft: Draft, path: Path, options: Options) -> None:
    """Add one file."""
    suffix = path.suffix.lower()
    for suffixes, cure in _UNREAD.items():
        if suffix in suffixes.split():
            text.check_file(path, "table")
            raise ValueError(f"{path.name}: {suffix} files cannot be read. {cure}")
    draft.titles.append(path.stem)
    _READERS.get(suffix, _add_text)(draft, path, options)


def check_used(draft: Draft, options: Options) -> None:
    """Refuse an option that names a column which no file has."""
    for option in COLUMN_OPTIONS:
        wanted = getattr(options, option)
        if wanted and not columns.named(draft.headings, wanted):
            raise ValueError(
                f"There is no column {wanted!r} for --{option}. "
                f"The columns are {quoted(dict.fromkeys(draft.headings))}."
            )


def _add_text(draft: Draft, path: Path, options: Options) -> None:
    if lines := muxviz.configuration(path, options):
        muxviz.add_configuration(draft, path, lines, options)
    elif path.name.lower() == "airlines.dat":
        draft.notes["files not needed (airlines.dat: layers go by their codes)"] = 1
    elif not add_table(draft, table := read_table(path, options), path, path.stem, options):
        raise not_understood(table)


def _add_workbook(draft: Draft, path: Path, options: Options) -> None:
    tables = read_sheets(path, options)
    if not tables:
        raise ValueError(f"{path.name} has no rows.")
    unused = [t for t, table in tables.items() if not add_table(draft, table, path, t, options)]
    if len(unused) == len(tables) or (unused and not draft.links and len(tables) > 1):
        raise not_understood(max((tables[t] for t in unused), key=lambda table: table.cells.size))
    draft.titles += list(tables)
    draft.notes[f"sheets not used ({quoted(unused, 5)})"] += len(unused)


_READERS: dict[str, Callable[[Draft, Path, Options], None]] = {
    ".graphml": add_graphml,
    ".xml": add_graphml,
    ".gml": add_gml,
    ".net": add_pajek,
    ".paj": add_pajek,
    ".pajek": add_pajek,
    ".mpx": add_multinet,
    ".geojson": add_geojson,
    ".json": add_geojson,
    ".xlsx": _add_workbook,
    ".xlsm": _add_workbook,
}


def _find_links(draft: Draft, path: Path, options: Options) -> None:
    """The user opened the list of places: take the one file of links that is named like it."""
    if re.search(siblings.PLACE_WORDS, path.stem.lower()):
        for group in siblings.beside(path, siblings.LINK_WORDS)[:1]:
            if len(group) > 1:
                raise _choice(path, group)
            add_file(draft, group[0], options)


def _find_places(draft: Draft, path: Path, options: Options, family: str | None) -> None:
    words = {
        "airlines": siblings.PLACE_WORDS,
        "highways": f"{siblings.CITY_WORDS}|{siblings.NODE_WORDS}|stations|stops",
    }.get(family or "", siblings.PLACE_WORDS)
    ends = ends_of(draft.links)
    for group in siblings.beside(path, words):
        fitting = {}
        for file in group:
            side = Draft()
            try:
                add_file(side, file, replace(options, columns=None, separator=None, sheets=None))
            except ValueError as error:
                why = f"It was read because it lies beside {path.name}; move it to go without."
                raise ValueError(f"{error} {why}") from None
            if not side.places or side.links:
                continue
            if not ends or 2 * coverage(side.places[0], ends) >= len(ends):
                fitting[file] = side
            else:
                draft.notes[f"side files not used, as few names match ({file.name!r})"] = 1
        if len(fitting) > 1:
            raise _choice(path, list(fitting))
        for side in fitting.values():
            draft.places, draft.family = side.places, draft.family or side.family
            draft.headings += side.headings
            draft.titles += side.titles
            return


def _find_layers(draft: Draft, path: Path, options: Options) -> None:
    if path.suffix.lower() not in _READERS and path.suffix.lower() != ".csv":
        for group in siblings.beside(path, siblings.LAYER_WORDS)[:1]:
            side = Draft()
            table = read_table(group[0], Options(encoding=options.encoding))
            if add_table(side, table, group[0], "", options):
                draft.layer_names = side.layer_names


def _choice(path: Path, files: list[Path]) -> ValueError:
    return ValueError(
        f"{path.name} could go with any of {quoted(file.name for file in files)}. "
        "Name the one to use as a second file."
    )
