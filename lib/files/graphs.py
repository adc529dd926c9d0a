"""Graph files: GraphML, GEXF, GML and NetworkX's lists of edges.

NetworkX's own readers refuse or misread sound files from graph-tool, igraph and Gephi: vectors,
defaults for all, mixed directions, ``2e+06``. So XML goes through the standard library's parser.
"""

import html
import re
import sys
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from lib.files import limits
from lib.files.numbers import is_number
from lib.files.options import Options
from lib.files.tables import KEY, PLAIN, Table, damaged, identifier, parsing, records

Facts = dict[str, Any]
Nodes = dict[str, Facts]
Edges = list[Facts]
"""Each has a ``source`` and a ``target`` among its attributes."""
_Written = tuple[dict[str, str], dict[str, str | None]]
"""An element's own attributes, and the text of its data by key."""

_PIECE = 2**16
_GML = re.compile(r'"([^"]*)"|#.*|([\[\]]|[^\s\[\]"]+)')


def graph_tables(origin: str, kind: str, nodes: Nodes, edges: Edges, about: Facts) -> list[Table]:
    """The two tables of a graph. Labels replace identifiers that only count the nodes."""
    nodes = nodes | {e[end]: {} for e in edges for end in PLAIN if e[end] and e[end] not in nodes}
    limits.check(origin, len(nodes), limits.GRAPH_NODES, "nodes in a graph file")
    if kind != "multinet":  # which is limited by its lines
        limits.check(origin, len(edges), limits.GRAPH_EDGES, "edges in a graph file")
    if not edges:
        raise ValueError(f"{origin} has no edges. Is the file complete?")
    shared: Facts = {"exact": True, "decimal": ".", "crs": str(about.get("crs", "")) or None}
    places, links, called = records(nodes.values()), records(edges), list(nodes)
    bare = {node.removeprefix("n") for node in nodes}
    counted = any(bare == {str(k + first) for k in range(len(nodes))} for first in (0, 1))
    if usual := {"airlines": "airports", "highways": "cities"}.get(str(about.get("family"))):
        shared |= {"saved": True, "title": str(about.get("name") or "")}
        shared["noun"] = about.get("places", usual) or ""
    elif counted or all(node.startswith("0x") for node in nodes):
        for attribute in places.columns.intersection(["label", "name"]).sort_values():
            if (labels := places[attribute].map(identifier)).is_unique and labels.all():
                places, called = places.drop(columns=attribute), labels.tolist()
                for end in PLAIN:
                    links[end] = links[end].map(dict(zip(nodes, called, strict=True)))
                break
    if shared["crs"] and {"osmid", "highway"} & set(links):
        shared["noun"] = "cities"
    places.insert(0, KEY, called, allow_duplicates=True)
    return [
        Table(origin, kind, links, "links", dict(PLAIN), **shared),
        Table(origin, kind, places, "places", {"id": KEY}, **shared),
    ]


def xml(content: str | bytes, origin: str, options: Options) -> list[Table]:
    """The graph in GraphML or GEXF."""
    for tag, most in (("node", limits.GRAPH_NODES), ("edge", limits.GRAPH_EDGES)):
        start = f"<{tag} "  # counting these is far quicker than parsing them
        n = content.count(start) if isinstance(content, str) else content.count(start.encode())
        limits.check(origin, n, most, f"{tag}s in a graph file")
    written: dict[str, list[_Written]] = {"node": [], "edge": [], "hyperedge": []}
    with parsing(origin, "a graph in XML", ParseError, LookupError, ValueError):
        for element in _elements(content.lstrip()):
            if element.tag in written:
                if element.tag != "node" or element.find("graph") is None:
                    written[element.tag].append(_written(element))
                element.clear()  # the whole tree would take ten times the file's size
        root = element
        if kind := {"graphml": "GraphML", "gexf": "GEXF"}.get(root.tag):
            if len(root.findall("graph")) != 1 or written["hyperedge"]:
                raise ValueError("it must hold one graph, without hyperedges")
            facts = _Attributes(root).of
            nodes = {own["id"]: facts("node", own, data) for own, data in written.pop("node")}
            edges = [
                facts("edge", own, data) | {end: own[end] for end in PLAIN}
                for own, data in written.pop("edge")
            ]
            about = facts("graph", *_written(root.findall("graph")[0]))
    if not kind:
        raise ValueError(f"{origin} is XML of the kind {root.tag!r}. Export GraphML or GeoJSON.")
    return graph_tables(origin, kind, nodes, edges, about)


def _elements(content: str | bytes) -> Iterator[Element]:
    """Each element as it ends, and so the root last. The tags lose their namespaces."""
    parser: Any = XMLPullParser()
    for start in range(0, len(content) + _PIECE, _PIECE):
        if piece := content[start : start + _PIECE]:
            parser.feed(piece)
        else:
            parser.close()
        for _, element in parser.read_events():
            element.tag = element.tag.rpartition("}")[2]
            yield element


def _written(element: Element) -> _Written:
    data = {}
    for item in element.findall("data") or element.findall("attvalues/*"):
        key = item.get("key") or item.get("for") or item.attrib["id"]
        if not len(item):
            data[sys.intern(key)] = item.get("value", item.text)
        elif label := item.findtext(".//NodeLabel", "").strip():  # yEd
            data["label"] = label
    return dict(element.attrib), data


class _Attributes:
    """What GraphML declares in ``key`` and GEXF in ``attribute``: names, types and defaults."""

    def __init__(self, root: Element) -> None:
        self.keys: dict[tuple[str, str], tuple[str, str]] = {}
        self.defaults: dict[str, Facts] = {"node": {}, "edge": {}, "graph": {}}
        declared = [(key.get("for", "all"), key) for key in root.iter("key")]
        declared += [(g.attrib["class"], key) for g in root.iter("attributes") for key in g]
        for scope, key in declared:
            name = key.get("attr.name") or key.get("title") or key.attrib["id"]
            kind = key.get("attr.type") or key.get("type", "")
            for tag in self.defaults.keys() if scope == "all" else self.defaults.keys() & {scope}:
                self.keys[tag, key.attrib["id"]] = name, kind
                if key.find("default") is not None:
                    self.defaults[tag][name] = _typed(key.findtext("default"), kind)

    def of(self, tag: str, own: dict[str, str], data: dict[str, str | None]) -> Facts:
        """The attributes of a node, an edge or the graph."""
        found = {k: v for k, v in own.items() if k in ("label", "weight")} | self.defaults[tag]
        for key, text in data.items():
            name, kind = self.keys.get((tag, key), (key, ""))
            found[name] = _typed(text, kind)
        return found


def _typed(text: str | None, kind: str) -> Any:
    text = text or ""
    if kind == "boolean":
        return text.strip().lower() in ("true", "1")
    if kind in ("int", "integer", "long", "float", "double") and text.strip():
        if "0x" in text:  # as graph-tool writes them
            return float.fromhex(text)
        return int(text) if kind[0] in "il" and text.strip(" \n-").isdigit() else float(text)
    return text or None


def gml(text: str, origin: str, options: Options) -> list[Table]:
    """The graph in GML: nested lists of keys and values."""
    stack: list[list[tuple[str, Any]]] = [[]]
    key = None
    with parsing(origin, "GML", LookupError, TypeError, ValueError):
        for token in _GML.finditer(text):
            string, word = token.groups()
            if word == "]":
                stack.pop()
            elif key is None:
                key = word
            elif word == "[":
                stack[-1].append((key, inner := []))  # type: ignore[var-annotated]
                stack, key = [*stack, inner], None
            elif word or string is not None:
                number = word and is_number(word) and "," not in word
                value = _typed(word, "int") if number else word or html.unescape(string)
                stack[-1].append((key, None if word and word.lower() == "nan" else value))
                key = None
        if len(stack) != 1:
            raise ValueError("its brackets do not match")
        graph = dict(stack[0])["graph"]
        listed, edges = ([dict(v) for k, v in graph if k == tag] for tag in ("node", "edge"))
        nodes = {identifier(node.pop("id")): node for node in listed}
        edges = [edge | {end: identifier(edge[end]) for end in PLAIN} for edge in edges]
        if len(nodes) < len(listed):
            raise ValueError("two nodes share an id")
    return graph_tables(origin, "GML", nodes, edges, dict(graph))


def networkx_edges(text: str, origin: str, options: Options) -> list[Table]:
    """Lines of two ends and a dictionary of attributes."""
    limits.check(origin, text.count("\n"), limits.ROWS, "rows")
    entry = re.compile(r"""'([^']+)': (?:np\.\w+\()?(?:'([^']*)'|"([^"]*)"|([^,)]*))""")
    kind, rows = "a list of edges from NetworkX", []
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.fullmatch(r"(\S+)[ ,\t](\S+)[ ,\t]\{(.*)\}\s*", line):
            data = {key: "".join(value) for key, *value in entry.findall(found[3])}
            rows.append(data | {"source": found[1], "target": found[2]})
        elif line.strip() and not line.startswith("#"):
            raise damaged(origin, kind, f"line {number} is not two words and a dictionary")
    return [Table(origin, kind, records(rows), "links", dict(PLAIN), decimal=".", exact=True)]
