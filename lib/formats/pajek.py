"""Pajek networks.

NetworkX's reader would merge vertices that share a label, run all relations into one and misread
lists of neighbours, each without a word; so the sections are read here.
"""

import re
from pathlib import Path

from lib.formats import graphs, text
from lib.formats.draft import Draft
from lib.formats.numbers import is_number
from lib.formats.options import Options

_WORD = re.compile(r'"((?:\\"(?=\S|.*")|[^"])*)"|(\S+)')
_SECTIONS = ("*vertices", "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")


def add_pajek(draft: Draft, path: Path, options: Options) -> None:
    """Add a Pajek file; its relations, if it has any, are layers."""
    nodes: graphs.Nodes = {}
    edges: graphs.Edges = []
    relations: dict[str, str] = {}
    section, relation, matrix_row = "", "", 0
    for number, line in enumerate(text.read_text(path, "Pajek", options.encoding).split("\n"), 1):
        words = [inside.replace('\\"', '"') or bare for inside, bare in _WORD.findall(line)]
        if not words or words[0].startswith("%"):
            continue
        try:
            if words[0].startswith("*"):
                if nodes and words[0].lower() in ("*partition", "*vector", "*network"):
                    draft.notes["parts of the Pajek project after the first network"] = 1
                    break
                section, relation, matrix_row = words[0].lower(), "", 0
                if section == "*vertices":
                    graphs.check_size(path, int(words[1]), 0)
                    nodes = {str(k + 1): {} for k in range(int(words[1]))}
                elif found := re.search(r':\s*(\d+)\s*"?([^"]*)', line):
                    relation = found[1]
                    relations[relation] = found[2].strip() or relations.get(relation, relation)
            elif section not in _SECTIONS:
                raise KeyError(words[0])
            elif section == "*vertices":
                nodes[words[0]].update(_vertex(words[1:]))
            else:
                layer = words.pop(0)[:-1] if words[0].endswith(":") else relation
                matrix_row += 1
                pairs, data = _links(section, words, matrix_row, len(nodes))
                data |= {"layer": relations.get(layer, layer)} if layer else {}
                for source, target in pairs:
                    _ = nodes[source], nodes[target]
                    edges.append((source, target, data))
                graphs.check_size(path, 0, len(edges))
        except (LookupError, ValueError) as error:
            if "too large" in str(error):
                raise
            cause = f"line {number} ({line.strip()[:40]!r}) does not fit its section"
            raise graphs.damaged(path, "Pajek", cause) from None
    graphs.add_graph(draft, path, *graphs.by_label(nodes, edges), options)


def _vertex(words: list[str]) -> dict[str, object]:
    data: dict[str, object] = {"label": words[0]} if words else {}
    if len(words) > 2 and is_number(words[1]) and is_number(words[2]):
        data |= {"x": float(words[1]), "y": float(words[2])}
    if len(words) > 3 and not is_number(words[3]):  # NetworkX puts attributes after the shape
        data |= zip(words[4::2], words[5::2], strict=False)
    return data


def _links(
    section: str, words: list[str], row: int, n: int
) -> tuple[list[tuple[str, str]], dict[str, str]]:
    """The pairs on one line, and their attributes."""
    if section == "*matrix":
        cells = zip(range(1, n + 1), words, strict=True)
        return [(str(row), str(column)) for column, cell in cells if float(cell)], {}
    if section.endswith("list"):
        return [(words[0], target) for target in words[1:]], {}
    return [(words[0], words[1])], dict(zip(words[3::2], words[4::2], strict=False))
