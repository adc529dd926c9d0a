"""The ``.mpx`` files of multinet and uunet."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from lib.formats import graphs, limits, text
from lib.formats.draft import Draft
from lib.formats.numbers import is_number
from lib.formats.options import Options

ESCAPED = "percent_encoded"
"""multinet takes only ASCII without commas. An actor attribute of this name says that the file's
other characters are written as in URLs."""

_SECTION = re.compile(
    r"#\s*(TYPE|VERSION|LAYERS|ACTORS|VERTICES|NODES|EDGES|\w+ ATTRIBUTES)\b[\s,]*(.*)", re.I
)


def add_multinet(draft: Draft, path: Path, options: Options) -> None:
    """Add a multinet file."""
    content = text.read_text(path, "multinet", options.encoding)
    limits.check(path.name, content.count("\n"), limits.MULTINET_LINES, "lines of multinet")
    sections: dict[str, list[tuple[int, list[str]]]] = {}
    for section, number, cells in _rows(content, path):
        sections.setdefault(section, []).append((number, cells))

    def rows(*names: str) -> list[list[str]]:
        return [cells for name in names for _, cells in sections.get(name, [])]

    decoded = unquote if [ESCAPED, "STRING"] in rows("ACTOR ATTRIBUTES") else str
    nodes: graphs.Nodes = {decoded(cells[0]): {} for cells in rows("ACTORS", "VERTICES", "NODES")}
    for actor, *values in rows("ACTORS"):
        for (name, *kind), value in zip(rows("ACTOR ATTRIBUTES"), values, strict=False):
            if value not in ("NA", "nan", "") and name != ESCAPED:
                number_like = kind and kind[0].lower() != "string" and is_number(value)
                cast = int if value.lstrip("-").isdigit() and kind[:1] == ["INTEGER"] else float
                nodes[decoded(actor)][decoded(name)] = (
                    cast(value) if number_like else decoded(value)
                )

    multilayer = any(cells[0].lower() == "multilayer" for cells in rows("TYPE"))
    edges: graphs.Edges = []
    for number, cells in sections.get("EDGES", []):
        if len(cells) < 3 + multilayer:
            cause = f"line {number} lacks an actor or a layer"
            raise graphs.damaged(path, "multinet", cause)
        names = [decoded(cell) for cell in cells[:4]]
        if multilayer:
            edges.append((names[0], names[2], {"layer1": names[1], "layer2": names[3]}))
        else:
            edges.append((names[0], names[1], {"layer": names[2]}))
    nodes |= {end: {} for edge in edges for end in edge[:2] if end and end not in nodes}
    graphs.check_size(path, len(nodes), 0)
    draft.family = "airlines"
    if not multilayer:
        draft.layer_names |= {decoded(cells[0]): decoded(cells[0]) for cells in rows("LAYERS")}
    graphs.add_graph(draft, path, nodes, edges, options)


def _rows(content: str, path: Path) -> Iterator[tuple[str, int, list[str]]]:
    section = "EDGES"  # a file may be nothing but edges
    for number, line in enumerate(content.split("\n"), 1):
        line = line.strip()
        if found := _SECTION.fullmatch(line):
            section, line = found[1].upper(), found[2]
        if line.strip(", ") and not line.startswith("--"):
            try:
                cells = next(csv.reader([line], skipinitialspace=True))
            except csv.Error as error:
                raise graphs.damaged(path, "multinet", error) from None
            yield section, number, [cell.strip() for cell in cells]
