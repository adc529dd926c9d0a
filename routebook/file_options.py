"""The arguments of ``routebook report`` and ``routebook generate``."""

import argparse
from pathlib import Path
from typing import Any

from lib.core.sizes import SIZES

READING = {
    "source": ("COLUMN", "one end of each link"),
    "target": ("COLUMN", "the other end"),
    "layer": ("COLUMN", "the airline or line of each link; '' for a single layer"),
    "weight": ("COLUMN", "passengers, flights or capacity, to be summed; '' for none"),
    "along": ("COLUMN", "the line of each row, in a table of stops in order"),
    "order": ("COLUMN", "what puts those stops in order (default: the rows)"),
    "numbered": ("0|1", "the links refer to places by row number, counted from this"),
    "id": ("COLUMN", "what the links call each place"),
    "label": ("COLUMN", "the places' names"),
    "lon": ("COLUMN", "longitude in degrees; '' to go without positions"),
    "lat": ("COLUMN", "latitude in degrees"),
    "population": ("COLUMN", "the cities' populations"),
    "columns": ("A,B,C", "the columns of a table without a header, as in layer,source,target"),
    "sheets": ("A,B", "the sheets, GIS layers or files of an archive to read"),
    "encoding": ("NAME", "the text's encoding, such as cp1252 (default: UTF-8)"),
    "separator": ("MARK", "what lies between cells: one character, tab or space"),
    "place_columns": ("A,B,C", "--columns for the list of places, which is the last file"),
    "place_encoding": ("NAME", "--encoding for the list of places"),
    "place_separator": ("MARK", "--separator for the list of places"),
    "missing": ("A,B", "words that stand for no place, such as NULL; '' for none"),
    "decimal": ("MARK", "the decimal mark, '.' or ',', where numbers leave doubt"),
    "crs": ("CODE", "the coordinate system of x and y, such as EPSG:27700"),
    "unlinked": ("keep|drop", "what to do with listed places that have no link"),
    "case": ("keep|merge", "what to do with names that differ only in letter case or spacing"),
    "far": ("keep|drop", "what to do with a position that is far from all the rest"),
    "flights": ("scheduled|all", "which rows of T-100 count (default: scheduled and flown)"),
    "codeshares": ("keep|drop", "what to do with OpenFlights' codeshares (default: keep)"),
}


def add_report(commands: Any) -> None:
    """Add ``report`` to the subcommands."""
    text = "analyse your own network: a page, an executed notebook and CSV tables"
    command = commands.add_parser("report", help=text, description=text)
    command.add_argument(
        "files", nargs="+", metavar="FILE", help="your files, or a shipped name such as england"
    )
    command.add_argument(
        "--out", type=Path, default=Path("report"), metavar="DIR", help="default: report"
    )
    command.add_argument("--title", default="", help="default: the name of the file")
    for name, example in (("places", "stations"), ("links", "tracks")):
        text = f"what to call the {name}, such as {example} (default: as the files do)"
        command.add_argument(f"--{name}", metavar="WORD", help=text)
    command.add_argument(
        "--family", choices=("highways", "airlines"), help="default: worked out from the files"
    )
    command.add_argument("--size", choices=SIZES, default="standard", help="default: standard")
    command.add_argument("--seed", type=int, default=1, help="default: 1")
    _add_reading(command)
    command.set_defaults(run=_report)


def add_generate(commands: Any) -> None:
    """Add ``generate`` to the subcommands."""
    text = "write synthetic networks, by sizes or fitted to your files"
    command = commands.add_parser("generate", help=text, description=text)
    add = command.add_argument
    add("model", metavar="MODEL", help="such as waxman, gsf, gpn, binball, stargen or angel")
    add("--out", type=Path, required=True, metavar="FILE", help="its ending gives the format")
    add("--nodes", "--airports", "--cities", type=int, metavar="N", help="default: 200")
    add("--edges", "--routes", "--roads", type=int, metavar="N", help="default: to suit the nodes")
    add("--layers", type=int, metavar="N", help="airline models only (default: 10)")
    add("--fit", nargs="+", default=[], metavar="FILE", help="fit to files or a shipped name")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="fix a model's keyword")
    add("--count", type=int, default=1, metavar="N", help="how many networks (default: 1)")
    add("--seed", type=int, default=1, help="default: 1")
    add("--force", action="store_true", help="replace files that exist")
    _add_reading(command)
    command.set_defaults(run=_generate)


def _add_reading(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("reading", "needed only for what is not recognised")
    for name, (metavar, text) in READING.items():
        group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=text)


def _chosen(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    given = {name: getattr(arguments, name) for name in (*names, *READING)}
    return {name: value for name, value in given.items() if value is not None}


def _report(arguments: argparse.Namespace) -> None:
    from routebook.reporting import report

    options = _chosen(arguments, "title", "places", "links", "family", "size", "seed")
    page = report(arguments.files, arguments.out, progress=True, **options)
    print(f"The report is at {page.resolve().as_uri()}")


def _generate(arguments: argparse.Namespace) -> None:
    from routebook.generate import generate, keywords

    options = _chosen(arguments, "nodes", "edges", "layers", "fit", "count", "seed", "force")
    for path in generate(arguments.model, arguments.out, fixed=keywords(arguments.set), **options):
        print(path)
