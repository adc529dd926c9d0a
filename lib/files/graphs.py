"""Graph files: GraphML, GEXF, GML, Matrix Market and NetworkX's lists of edges.

NetworkX's own readers refuse or misread sound files from graph-tool, igraph and Gephi: vectors,
defaults for all, mixed directions, ``2e+06``. So XML goes through the standard library's parser.
"""

import html
import io
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from lib.files import delimited, limits
from lib.files.numbers import is_number
from lib.files.options import Options
from lib.files.tables import KEY, PLAIN, Table, damaged, identifier, records

Nodes = dict[str, dict[str, Any]]
Edges = list[tuple[str, str, dict[str, Any]]]

_GML = re.compile(r'"([^"]*)"|#.*|([\[\]]|[^\s\[\]"]+)')


def graph_tables(
    origin: str, kind: str, nodes: Nodes, edges: Edges, about: dict[str, Any] | None = None
) -> list[Table]:
    """The two tables of a graph. Labels replace identifiers that only count the nodes."""
    about = about or {}
    nodes = nodes | {end: {} for edge in edges for end in edge[:2] if end and end not in nodes}
    limits.check(origin, len(nodes), limits.GRAPH_NODES, "nodes in a graph file")
    if kind != "multinet":  # which is limited by its lines
        limits.check(origin, len(edges), limits.GRAPH_EDGES, "edges in a graph file")
    written = about.get("family") in ("airlines", "highways")  # as ``write`` marks its files
    bare = {node.removeprefix("n") for node in nodes}
    counted = any(bare == {str(k + first) for k in range(len(nodes))} for first in (0, 1))
    places, called = records(nodes.values()), {node: node for node in nodes}
    if not written and (counted or all(node.startswith("0x") for node in nodes)):
        for attribute in places.columns.intersection(["label", "name"]).sort_values():
            labels = places[attribute].map(identifier)
            if labels.is_unique and labels.all():
                places, called = (
                    places.drop(columns=attribute),
                    dict(zip(nodes, labels, strict=True)),
                )
                break
    places.insert(0, KEY, list(called.values()), allow_duplicates=True)
    links = records(
        data | {"source": called.get(source), "target": called.get(target)}
        for source, target, data in edges
    )
    if not edges:
        raise ValueError(f"{origin} has no edges. Is the file complete?")
    shared: dict[str, Any] = {"exact": True, "decimal": ".", "saved": written}
    if written:
        usual = "airports" if about["family"] == "airlines" else "cities"
        shared |= {"noun": about.get("places", usual) or "", "title": str(about.get("name") or "")}
    elif "crs" in about and {"osmid", "highway"} & set(links):
        shared["noun"] = "cities"
    crs = str(about["crs"]) if "crs" in about else None
    return [
        Table(origin, kind, links, "links", dict(PLAIN), **shared),
        Table(
            origin, kind, places, "places", {"id": KEY}, crs=crs, drawn=kind == "Pajek", **shared
        ),
    ]


def xml(path: Path, options: Options) -> list[Table]:
    """The graph in GraphML or GEXF."""
    limits.check_bytes(path.name, path.stat().st_size, "XML")
    content: str | bytes = path.read_bytes()  # which declare their own encoding
    if options.encoding:
        with delimited.opened(path, options.encoding) as stream:
            content = stream.read()
    readers = {"graphml": ("GraphML", _graphml), "gexf": ("GEXF", _gexf)}
    try:
        root = ElementTree.fromstring(content.lstrip())
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        kind, read = readers.get(root.tag, ("", None))
        graph = read(root) if read else None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise damaged(path.name, "a graph in XML", error) from None
    if graph is None:
        raise ValueError(f"{path.name} is XML of the kind {root.tag!r}. Export GraphML or GeoJSON.")
    tables = graph_tables(path.name, kind, *graph)
    tables[0].used.add("encoding")
    return tables


def _typed(text: str | None, kind: str) -> Any:
    text = text or ""
    if kind == "boolean":
        return text.strip().lower() in ("true", "1")
    if kind in ("int", "integer", "long", "float", "double") and text.strip():
        if "0x" in text:  # as graph-tool writes them
            return float.fromhex(text)
        return int(text) if kind[0] in "il" and text.strip(" \n-").isdigit() else float(text)
    return text or None


def _graphml(root: ElementTree.Element) -> tuple[Nodes, Edges, dict[str, Any]]:
    keys, defaults = {}, {"node": {}, "edge": {}, "graph": {}}  # type: dict[str, Any], dict[str, Any]
    for key in root.iter("key"):
        name, kind = keys[key.attrib["id"]] = (
            key.get("attr.name", key.attrib["id"]),
            key.get("attr.type", ""),
        )
        for tag, values in defaults.items():
            if key.find("default") is not None and key.get("for", "all") in (tag, "all"):
                values[name] = _typed(key.findtext("default"), kind)

    def data(element: ElementTree.Element) -> dict[str, Any]:
        found = dict(defaults[element.tag])
        for item in element.findall("data"):
            name, kind = keys.get(item.attrib["key"], (item.attrib["key"], ""))
            if not len(item):
                found[name] = _typed(item.text, kind)
            elif label := item.findtext(".//NodeLabel", "").strip():  # yEd
                found["label"] = label
        return found

    if len(root.findall("graph")) != 1 or root.find(".//hyperedge") is not None:
        raise ValueError("it must hold one graph, without hyperedges")
    nodes = {
        node.attrib["id"]: data(node) for node in root.iter("node") if node.find("graph") is None
    }
    edges = [(e.attrib["source"], e.attrib["target"], data(e)) for e in root.iter("edge")]
    return nodes, edges, data(root.findall("graph")[0])


def _gexf(root: ElementTree.Element) -> tuple[Nodes, Edges, dict[str, Any]]:
    declared = {
        (group.get("class"), item.attrib["id"]): item
        for group in root.iter("attributes")
        for item in group.findall("attribute")
    }

    def data(element: ElementTree.Element) -> dict[str, Any]:
        given = {v.get("for", v.get("id")): v.get("value") for v in element.findall("attvalues/*")}
        found = {
            item.get("title", key): _typed(
                given.get(key, item.findtext("default")), item.get("type", "")
            )
            for (tag, key), item in declared.items()
            if tag == element.tag
        }
        return {k: v for k, v in element.items() if k in ("label", "weight")} | found

    nodes = {node.attrib["id"]: data(node) for node in root.iter("node")}
    return nodes, [(e.attrib["source"], e.attrib["target"], data(e)) for e in root.iter("edge")], {}


def gml(text: str, origin: str, options: Options) -> list[Table]:
    """The graph in GML: nested lists of keys and values."""
    stack: list[list[tuple[str, Any]]] = [[]]
    key = None
    try:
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
        found = {
            tag: [dict(items) for key, items in graph if key == tag] for tag in ("node", "edge")
        }
        nodes = {identifier(node.pop("id")): node for node in found["node"]}
        edges = [
            (identifier(e.pop("source")), identifier(e.pop("target")), e) for e in found["edge"]
        ]
        if len(nodes) < len(found["node"]):
            raise ValueError("two nodes share an id")
    except (LookupError, TypeError, ValueError) as error:
        raise damaged(origin, "GML", error) from None
    return graph_tables(origin, "GML", nodes, edges, dict(graph))


def matrix_market(text: str, origin: str, options: Options) -> list[Table]:
    """A square matrix. Its places are numbered from 1, and its entries are the column ``value``."""
    from scipy import io as matrices
    from scipy import sparse

    content = b"%%" + text.lstrip().lstrip("%").encode().rstrip() + b"\n"
    try:
        n, columns, entries, *_, symmetry = matrices.mminfo(io.BytesIO(content))
        fits = n == columns <= limits.GRAPH_NODES and entries <= limits.ROWS
        matrix = sparse.coo_array(matrices.mmread(io.BytesIO(content))) if fits else None
    except (ValueError, OverflowError) as error:
        raise damaged(origin, "Matrix Market", error) from None
    if matrix is None:
        raise ValueError(
            f"{origin} is {n:,} by {columns:,}, with {entries:,} entries. A network needs a square "
            f"matrix, of up to {limits.GRAPH_NODES:,} rows and {limits.ROWS:,} entries."
        )
    cells = pd.DataFrame(
        {"source": matrix.row + 1, "target": matrix.col + 1, "value": abs(matrix.data)}
    )
    cells = cells[(matrix.data != 0) & ((matrix.row >= matrix.col) | (symmetry == "general"))]
    roles, listed = dict(PLAIN), [str(k + 1) for k in range(n)]
    return [Table(origin, "Matrix Market", cells, "links", roles, exact=True, listed=listed)]


def networkx_edges(text: str, origin: str, options: Options) -> list[Table]:
    """Lines of two ends and a dictionary of attributes."""
    limits.check(origin, text.count("\n"), limits.ROWS, "rows")
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.fullmatch(r"(\S+)[ ,\t](\S+)[ ,\t]\{(.*)\}\s*", line):
            pairs = re.findall(
                r"""'([^']+)': (?:np\.\w+\()?(?:'([^']*)'|"([^"]*)"|([^,)]*))""", found[3]
            )
            data = {key: "".join(value) for key, *value in pairs}
            rows.append(data | {"source": found[1], "target": found[2]})
        elif line.strip() and not line.startswith("#"):
            cause = f"line {number} is not two names without blanks, and a dictionary"
            raise damaged(origin, "a list of edges from NetworkX", cause)
    roles = dict(PLAIN)
    return [
        Table(
            origin,
            "a list of edges from NetworkX",
            records(rows),
            "links",
            roles,
            decimal=".",
            exact=True,
        )
    ]
