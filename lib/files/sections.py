"""Graph files in sections: Pajek and multinet.

NetworkX's reader of Pajek would merge vertices that share a label, run all relations into one and
misread lists of neighbours, each without a word.
"""

import csv
import re
from collections import defaultdict
from typing import Any
from urllib.parse import unquote

from lib.files import limits
from lib.files.graphs import Edges, Nodes, graph_tables
from lib.files.numbers import is_number
from lib.files.options import Options
from lib.files.tables import Table, damaged

ESCAPED = "percent_encoded"
"""multinet takes only ASCII without commas. An actor attribute of this name says that the file's
other characters are written as in URLs."""

_WORD = re.compile(r'"((?:\\"(?=\S|.*")|[^"])*)"|(\S+)')
_SECTION = re.compile(
    r"(?i)#\s*(TYPE|VERSION|LAYERS|ACTORS|VERTICES|NODES|EDGES|\w+ ATTRIBUTES)\b[\s,]*(.*)"
)


def pajek(text: str, origin: str, options: Options) -> list[Table]:
    """The first network of a Pajek file; its relations, if it has any, are layers."""
    nodes: Nodes = {}
    edges: Edges = []
    relations: dict[str, str] = {}
    section, relation, row, first_mode, aside, more = "", "", 0, 0, False, 0
    for number, line in enumerate(text.split("\n"), 1):
        words = [inside.replace('\\"', '"') or bare for inside, bare in _WORD.findall(line)]
        if not words or words[0].startswith(("%", "#")):
            continue
        if words[0].startswith("*"):
            section, row = words[0].lower()[1:], 0
            if section in ("partition", "vector", "permutation", "cluster", "hierarchy", "network"):
                aside = section != "network" or bool(nodes)
                more += section == "network" and bool(nodes)
            found = re.search(r':\s*(\d+)\s*"?([^"]*)', line)
            if relation := found[1] if found else "":
                relations[relation] = (found and found[2].strip()) or relations.get(
                    relation, relation
                )
        if aside:
            continue
        if section == "vertices" and not nodes and words[1:2] and words[1].isdigit():
            limits.check(origin, int(words[1]), limits.GRAPH_NODES, "nodes in a graph file")
        try:
            if words[0].startswith("*"):
                if section == "vertices":
                    nodes = {str(k + 1): {} for k in range(int(words[1]))}
                    first_mode = int(words[2]) if words[2:] and words[2].isdigit() else 0
            elif section == "vertices":
                nodes[words[0]].update(_vertex(words[1:]))
            else:
                layer, row = words.pop(0)[:-1] if words[0].endswith(":") else relation, row + 1
                data: dict[str, Any] = {"layer": relations.get(layer, layer)} if layer else {}
                if section == "matrix":
                    cells = zip(range(first_mode + 1, len(nodes) + 1), words, strict=True)
                    links = [
                        (str(row), str(k), data | {"value": cell})
                        for k, cell in cells
                        if float(cell)
                    ]
                elif section in ("edgeslist", "arcslist"):
                    links = [(words[0], target, data) for target in words[1:]]
                else:
                    named = dict(zip(["value", *words[3::2]], words[2::2], strict=False))
                    links = [(words[0], words[1], named | data)]
                if section not in ("matrix", "edges", "arcs", "edgeslist", "arcslist"):
                    raise KeyError(section)
                edges += [link for link in links if (nodes[link[0]], nodes[link[1]])]
        except (LookupError, ValueError):
            cause = f"line {number} ({line.strip()[:40]!r}) does not fit its section"
            raise damaged(origin, "Pajek", cause) from None
        limits.check(origin, len(edges), limits.GRAPH_EDGES, "edges in a graph file")
    tables = graph_tables(origin, "Pajek", nodes, edges)
    tables[0].notes["networks of the Pajek project after the first, not read"] = more
    return tables


def _vertex(words: list[str]) -> dict[str, object]:
    data: dict[str, object] = {"label": words[0]} if words else {}
    if len(words) > 2 and is_number(words[1]) and is_number(words[2]):
        data |= {"x": float(words[1]), "y": float(words[2])}
    if len(words) > 3 and not is_number(words[3]):  # NetworkX puts attributes after the shape
        data |= zip(words[4::2], words[5::2], strict=False)
    return data


def multinet(text: str, origin: str, options: Options) -> list[Table]:
    """The actors, and the edges within layers, of a multinet file."""
    limits.check(origin, text.count("\n"), limits.MULTINET_LINES, "lines of multinet")
    rows, section = defaultdict(list), "EDGES"  # a file may be nothing but edges
    for line in map(str.strip, text.split("\n")):
        if found := _SECTION.fullmatch(line):
            section, line = found[1].upper(), found[2]
        if line.strip(", ") and not line.startswith("--"):
            cells = next(csv.reader([line[:100_000]], skipinitialspace=True))
            rows[section].append([cell.strip() for cell in cells])

    decoded = unquote if [ESCAPED, "STRING"] in rows["ACTOR ATTRIBUTES"] else str
    nodes: Nodes = {decoded(r[0]): {} for r in rows["ACTORS"] + rows["VERTICES"] + rows["NODES"]}
    for actor, *values in rows["ACTORS"]:
        for (name, *kind), value in zip(rows["ACTOR ATTRIBUTES"], values, strict=False):
            if value not in ("NA", "nan", "") and name != ESCAPED:
                number = kind and kind[0].lower() != "string" and is_number(value)
                cast = int if value.lstrip("-").isdigit() and kind[:1] == ["INTEGER"] else float
                nodes[decoded(actor)][decoded(name)] = cast(value) if number else decoded(value)

    multilayer = any(cells[0].lower() == "multilayer" for cells in rows["TYPE"])
    roles = (
        ["source", "layer1", "target", "layer2"] if multilayer else ["source", "target", "layer"]
    )
    edges: Edges = []
    for cells in rows["EDGES"]:
        if len(cells) < len(roles):
            raise damaged(
                origin, "multinet", f"the edge {','.join(cells)!r} lacks an actor or a layer"
            )
        # An attribute is declared for one layer, as "layer,name,type", or for all.
        names = [a[-2] for a in rows["EDGE ATTRIBUTES"] if len(a) == 2 or a[0] == cells[2]]
        data = dict(zip(roles + names, map(decoded, cells), strict=False))
        edges.append((data.pop("source"), data.pop("target"), data))
    return graph_tables(origin, "multinet", nodes, edges, {"family": "airlines", "places": ""})
