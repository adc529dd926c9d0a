"""Telling a file's format by its signature; and folders, archives and muxViz's lists of files."""

import gzip
import re
import tempfile
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from lib.files import (
    delimited,
    graphs,
    limits,
    maps,
    matrices,
    sections,
    siblings,
    transport,
    workbooks,
)
from lib.files.layouts import EXTENDED, understood
from lib.files.options import Options, how, quoted
from lib.files.tables import Table, parsing

_XML = r"\W*<(\?xml|!--|!DOCTYPE|graphml|gexf|network)"
_TEXTS = (  # the signature, the reader, and the kind of file for its limit
    (_XML, graphs.xml, "XML"),
    (r"\s*[{\[]\s*[\"{\[\]]", maps.json_tables, "JSON"),
    (r"(?ms).*?^[ \t]*graph\s*\[", graphs.gml, "graph"),
    (r"(?i)([ \t]*([%#].*)?\n)*[ \t]*\*(vertices|network|partition)\b", sections.pajek, "graph"),
    (r"((--.*)?\n)*#(TYPE|VERSION|LAYERS|ACTORS|EDGES|\w+ ATTRIB)", sections.multinet, "graph"),
    (r"(?i)\s*%+MatrixMarket", matrices.matrix_market, "table"),
    (r"(#.*\n)*\S+[ ,\t]\S+[ ,\t]\{('.*)?\}\s", graphs.networkx_edges, "table"),
    (r"(?ms).*?^<(NUMBER OF (NODES|LINKS)|END OF METADATA)>", transport.tntp, "graph"),
)
_FOREIGN = {  # these would pass for tables
    "a Travel Mapping graph (TMG)": r"TMG \d",
    "a DIMACS graph": r"(c\b.*\n)*p (sp|edge|max|min) \d",
    "a MATPOWER case": r"(?ms).*?^(function )?mpc(\.\w+)?\s*=",
}
_BY_ENDING = {".mpx": sections.multinet, ".tntp": transport.tntp}  # these may lack a signature
_UNREAD = {
    ".7z .rar .tar .tgz .bz2 .xz": "Unpack it first",
    ".numbers .parquet .feather .rds .rda .rdata .mat .pkl .pickle .gpickle": "Save it as CSV",
    ".kml .kmz .osm .pbf .dbf .shx .prj .cpg .sbn .sbx": "Give a .shp file, or export GeoJSON",
    ".gephi .dot .gv .gt": "Export it as GraphML",
    ".pdf .png .jpg .md .html .doc .docx .py .r .ipynb": "Give the file of data",
}
_CURES = {ending: cure for endings, cure in _UNREAD.items() for ending in endings.split()}
_LISTED = r"(?i)\s*[^;\n]+\.(edges|txt|csv|dat|edgelist|tsv) *"


def tables_in(path: Path, options: Options) -> list[Table]:
    """The tables in a file, folder or archive, each knowing what it holds."""
    if not path.exists():
        raise ValueError(f"{path} was not found.")
    try:
        tables = _folder(path, path.name, options) if path.is_dir() else _file(path, options)
    except PermissionError:
        raise ValueError(f"You may not read {path}.") from None
    found, failures = [], {}
    for table in tables:
        table.path = path if table.path == Path() else table.path
        table.title = table.title or siblings.stem(path.absolute())
        try:
            found.append(understood(table, options))
        except ValueError as error:
            failures[table] = error
    links = [table for table in found if table.holds == "links"]
    if failures and not links:
        raise failures[max(failures, key=lambda table: table.cells.size)]
    if titles := [table.title for table in failures]:
        links[0].notes[f"sheets not used ({quoted(titles, 5)})"] = len(titles)
    return found


def _file(path: Path, options: Options) -> list[Table]:
    if cure := _CURES.get(path.suffix.lower()):
        raise ValueError(f"{path.name}: {path.suffix} files cannot be read. {cure}.")
    with path.open("rb") as file:
        start = file.read(100)
    zipped = start.startswith(b"PK\3\4")
    if start.startswith(b"\xd0\xcf\x11\xe0") or (zipped and workbooks.is_workbook(path)):
        return workbooks.sheets(path, options)
    if zipped or start.startswith(b"\x1f\x8b"):
        with tempfile.TemporaryDirectory() as folder:
            _unpack(path, Path(folder), zipped=zipped)
            tables = _folder(Path(folder), path.name, options)
        # As if they had been unpacked where the archive is.
        return [replace(t, path=path.with_name(t.path.name or path.name)) for t in tables]
    if start.startswith((b"\0\0\x27\x0a", b"SQLite format 3")):
        return maps.gis_tables(path, options)
    if path.name.lower() == "stop_times.txt":
        return transport.gtfs(path.parent, path.name, options)
    if not options.encoding and re.match(_XML.encode(), start.replace(b"\0", b"")):
        limits.check_bytes(path.name, path.stat().st_size, "XML")
        return graphs.xml(path.read_bytes(), path.name, options)  # it declares its own encoding

    with delimited.opened(path, options.encoding) as stream:
        head = stream.read(5000) + "\n"
        stream.seek(0)
        if foreign := [name for name, sign in _FOREIGN.items() if re.match(sign, head)]:
            raise ValueError(f"{path.name} is {foreign[0]}. Save its links and places as CSV.")
        known = [(read, kind) for sign, read, kind in _TEXTS if re.match(sign, head)]
        read, kind = known[0] if known else (_BY_ENDING.get(path.suffix.lower()), "graph")
        if read:
            limits.check_bytes(path.name, path.stat().st_size, kind)
            tables = read(delimited.take(stream), path.name, options)
        elif re.match(f"{_LISTED};", head):
            tables = _muxviz(path, delimited.take(stream), options)
        else:
            tables = [delimited.parse(stream, path.name, options)]
    tables[0].used.add("encoding")
    return tables


def _unpack(path: Path, folder: Path, *, zipped: bool) -> None:
    faults = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
    with parsing(path.name, "an archive", *faults):
        if zipped:
            with zipfile.ZipFile(path) as archive:
                # GTFS's drawing of its routes is large, and of no use here.
                members = [
                    m for m in archive.infolist() if m.filename[-10:].lower() != "shapes.txt"
                ]
                limits.check_bytes(path.name, sum(m.file_size for m in members), "table")
                archive.extractall(folder, members)
        else:
            with gzip.open(path) as stream:
                content = stream.read(int(limits.MEGABYTES["table"] * 1e6) + 1)
            limits.check_bytes(path.name, len(content), "table")
            (folder / path.stem).write_bytes(content)


def _folder(folder: Path, origin: str, options: Options) -> list[Table]:
    """The one network in a folder, with the lists of places and layers that are there."""
    files = [file for file in sorted(folder.rglob("[!.~]*")) if file.is_file()]
    if len(feeds := [file for file in files if file.name.lower() == "stop_times.txt"]) == 1:
        return transport.gtfs(feeds[0].parent, origin, options)
    chosen = [file for file in files if file.name in (options.sheets or ())]
    others = re.compile(r"(?i)read_?me|licen[cs]e|.*\.(zip|shp\.xml|gz\.gz)$")
    data = [f for f in files if f.suffix.lower() not in _CURES and not others.match(f.name)]
    limits.check(origin, len(chosen or data), 50, "files of data in a folder or archive")
    found, failures, inner = {}, [], replace(options, sheets=None) if chosen else options
    for file in chosen or data:
        try:
            found[file.relative_to(folder)] = tables_in(file, inner)
        except ValueError as error:
            failures.append((file.stat().st_size, str(error)))
    linking = [file.name for file in found if any(table.holds == "links" for table in found[file])]
    if not found or (failures and (chosen or not linking)):
        raise ValueError(max(failures)[1] if failures else f"{origin} has no file of a known kind.")
    if len(linking) > 1 and not chosen:
        names = ",".join([linking[0], *(file.name for file in found if file.name not in linking)])
        cure = f"Choose the files to read, as in {how(sheets=names)}."
        raise ValueError(f"{origin} has several files of links: {quoted(linking)}. {cure}")
    tables = sorted((t for file in found for t in found[file]), key=lambda t: t.holds != "links")
    tables[0].notes.update(f"files not used ({error})" for _, error in failures)
    tables[0].used |= {"sheets"} if chosen else set()
    return tables


def _muxviz(path: Path, text: str, options: Options) -> list[Table]:
    """The files in lines of ``edges;label;layout``, or in one of ``edges;layers;layout``."""
    lines = [[*map(str.strip, row.split(";")), ""][:3] for row in text.splitlines() if ";" in row]

    def table(name: str, columns: str = "") -> Table:
        # muxViz's paths start from its own folder, so look for their last parts beside the file.
        parts = [p for p in PureWindowsPath(name).parts if p.strip("./\\") and ":" not in p]
        files = [path.parent.joinpath(*parts[k:]) for k in range(len(parts))]
        if not (file := next(filter(Path.is_file, files), None)):
            raise ValueError(f"{path.name} lists {name!r}, which was not found. Put it beside it.")
        with delimited.opened(file, options.encoding) as stream:
            found = delimited.parse(stream, file.name, options)
        found.path, found.format, found.roles["weight"] = file, f"muxViz ({path.name})", ""
        given = columns and (options.columns or columns.split(",")[: found.cells.shape[1]])
        return understood(found, replace(options, columns=given or None))

    tables = [table(layout) for layout in dict.fromkeys(line[2] for line in lines if line[2])]
    for edges, label, _ in lines:
        if len(lines) == 1 and re.fullmatch(_LISTED, label):
            tables += [table(label), table(edges, EXTENDED)]
        else:
            tables.append(table(edges, "source,target,weight"))
            tables[-1].cells["layer"] = label or tables[-1].path.stem
    return [replace(each, path=path) for each in tables]
