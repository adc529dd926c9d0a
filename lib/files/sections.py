"""Graph files in sections: Pajek and multinet.

NetworkX's reader of Pajek would merge vertices that share a label, run all relations into one and
misread lists of neighbours, each without a word.
"""

import csv
import re
from collections import defaultdict
from urllib.parse import unquote

from lib.files import limits
from lib.files.graphs import Edges, Facts, Nodes, graph_tables
from lib.files.numbers import is_number
from lib.files.options import Options
from lib.files.tables import ENDS, Table, damaged

ESCAPED = "percent_encoded"
"""multinet takes only ASCII without commas. An actor attribute of this name says that the file's
other characters are written as in URLs."""

_WORD = re.compile(r'"((?:\\"(?=\S|.*")|[^"])*)"|(\S+)')
_SECTION = re.compile(
    r"(?i)#\s*(TYPE|VERSION|LAYERS|ACTORS|VERTICES|NODES|EDGES|\w+ ATTRIBUTES)\b[\s,]*(.*)"
)
_OBJECT = r"(?im)^[ \t]*\*(network|partition|vector|permutation|cluster|hierarchy)\b.*"


def pajek(text: str, origin: str, options: Options) -> list[Table]:
    """The first network of a Pajek file; its relations, if it has any, are layers."""
    parts = ["network", *re.split(_OBJECT, text)]
    objects = zip(map(str.lower, parts[::2]), parts[1::2], strict=True)
    networks = [b for kind, b in objects if kind == "network" and re.search(r"(?m)^\s*\*", b)]
    nodes: Nodes = {}
    edges: Edges = []
    relations, section, relation, row, first_mode = {"": ""}, "", "", 0, 0
    for line in "".join(networks[:1]).split("\n"):
        words = [inside.replace('\\"', '"') or bare for inside, bare in _WORD.findall(line)]
        if sizes := re.match(r"(?i)\s*\*vertices\s+(\d+)\s*(\d*)", line):
            limits.check(origin, int(sizes[1]), limits.GRAPH_NODES, "nodes in a graph file")
            nodes, first_mode = {str(k + 1): {} for k in range(int(sizes[1]))}, int(sizes[2] or 0)
        if not words or words[0].startswith(("%", "#")):
            continue
        if words[0].startswith("*"):
            found = re.search(r':\s*(\d+)\s*"?([^"]*)', line)
            section, relation, row = words[0].lower()[1:], found[1] if found else "", 0
            relations |= {relation: found[2].strip()} if found and found[2].strip() else {}
            continue
        layer, row = words.pop(0)[:-1] if words[0].endswith(":") else relation, row + 1
        data = {"layer": relations.get(layer, layer)} if layer else {}
        try:
            if section == "vertices":
                nodes[words[0]].update(_vertex(words[1:]))
            else:
                edges += [link | data for link in _links(section, words, row, first_mode, nodes)]
        except (LookupError, ValueError):
            cause = f"the line {line.strip()[:40]!r} does not fit its section"
            raise damaged(origin, "Pajek", cause) from None
        limits.check(origin, len(edges), limits.GRAPH_EDGES, "edges in a graph file")
    links, places = graph_tables(origin, "Pajek", nodes, edges, {})
    links.notes["networks of the Pajek project after the first, not read"] = len(networks) - 1
    xy = [str(facts[axis]) for facts in nodes.values() for axis in "xy" if axis in facts]
    if xy and all(is_number(text) and "," not in text and abs(float(text)) <= 1 for text in xy):
        places.notes["places whose x and y are a drawing, so that no --crs applies"] = len(nodes)
        places.roles, places.used = places.roles | {"x": ""}, {"crs"}
    return [links, places]


def _vertex(words: list[str]) -> Facts:
    data: Facts = {"label": words[0]} if words else {}
    if len(words) > 2 and is_number(words[1]) and is_number(words[2]):
        data |= {"x": float(words[1]), "y": float(words[2])}
    if len(words) > 3 and not is_number(words[3]):  # NetworkX puts attributes after the shape
        data |= zip(words[4::2], words[5::2], strict=False)
    return data


def _links(section: str, words: list[str], row: int, first_mode: int, nodes: Nodes) -> Edges:
    """The links in one line of a section."""
    if section == "matrix":
        cells = zip(range(first_mode + 1, len(nodes) + 1), words, strict=True)
        links = [{"source": str(row), "target": str(k), "value": v} for k, v in cells if float(v)]
    elif section in ("edgeslist", "arcslist"):
        links = [{"source": words[0], "target": target} for target in words[1:]]
    else:
        named = dict(zip(["value", *words[3::2]], words[2::2], strict=False))
        links = [named | {"source": words[0], "target": words[1]}]
    listed = all(link[end] in nodes for link in links for end in ENDS)
    if not listed or not re.fullmatch("matrix|(edges|arcs)(list)?", section):
        raise ValueError
    return links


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
    roles = ["source", "layer1", "target", "layer2"] if multilayer else [*ENDS, "layer"]
    edges: Edges = []
    for cells in rows["EDGES"]:
        if len(cells) < len(roles):
            raise damaged(origin, "multinet", f"{','.join(cells)!r} lacks an actor or a layer")
        # An attribute is declared for one layer, as "layer,name,type", or for all.
        names = [a[-2] for a in rows["EDGE ATTRIBUTES"] if len(a) == 2 or a[0] == cells[2]]
        edges.append(dict(zip(roles + names, map(decoded, cells), strict=False)))
    return graph_tables(origin, "multinet", nodes, edges, {"family": "airlines", "places": ""})
