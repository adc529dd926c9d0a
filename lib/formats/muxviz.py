"""A muxViz configuration: a list of the files that make up a multiplex."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath

from lib.formats import text
from lib.formats.draft import Draft
from lib.formats.options import Options
from lib.formats.roles import add_table, not_understood
from lib.formats.tables import read_table

_ENDINGS = (".edges", ".txt", ".csv", ".dat", ".edgelist", ".tsv")


def configuration(path: Path, options: Options) -> list[list[str]]:
    """The lines ``edges;label;layout`` of a configuration; none if ``path`` is something else."""
    with text.opened(path, "table", options.encoding) as stream:
        start = stream.read(2_000_000)
    first = start.lstrip().partition("\n")[0].split(";")
    if len(first) < 2 or not first[0].strip().lower().endswith(_ENDINGS):
        return []
    lines = [line for line in start.splitlines() if line.strip("; \t")]
    return [[*(cell.strip() for cell in line.split(";")), "", ""][:3] for line in lines]


def add_configuration(draft: Draft, path: Path, lines: list[list[str]], options: Options) -> None:
    """Add the files that a configuration lists."""
    draft.family = "airlines"

    def add(name: str, title: str = "", columns: str | None = None) -> None:
        file = _find(path, name)
        table = read_table(file, replace(options, columns=columns))
        if not add_table(draft, table, file, title, options):
            raise not_understood(table)

    for layout in dict.fromkeys(line[2] for line in lines if line[2]):
        add(layout)
        for places in draft.places:
            places.path = None  # it lists this network's nodes, linked or not
    for edges, label, _ in lines:
        if len(lines) == 1 and label.lower().endswith(_ENDINGS):  # all layers in one list
            add(label)
            add(edges)
        else:
            add(edges, columns="source,target,weight")
            draft.links[-1].rows["layer"] = label or Path(edges).stem


def _find(configuration: Path, name: str) -> Path:
    """muxViz's paths start from its own folder, so look for their last parts beside the file."""
    parts = [part for part in PureWindowsPath(name).parts if part.strip("./\\") and ":" not in part]
    for start in range(len(parts)):
        if (file := configuration.parent.joinpath(*parts[start:])).is_file():
            return file
    raise ValueError(f"{configuration.name} lists {name!r}, which was not found. Put it beside it.")
