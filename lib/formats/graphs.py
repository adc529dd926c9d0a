"""GraphML and GML, and what any graph file adds to the draft."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from lib.formats import columns, limits, text
from lib.formats.draft import Draft
from lib.formats.options import Options
from lib.formats.places import identifier, places_of
from lib.formats.roles import add_links
from lib.formats.tables import Table

KEY = "node key"
"""The column that holds a graph's own identifiers for its nodes."""

Nodes = dict[str, dict[str, Any]]
Edges = list[tuple[str, str, dict[str, Any]]]


def add_graphml(draft: Draft, path: Path, options: Options) -> None:
    """Add a GraphML file."""
    import networkx as nx

    text.check_file(path, "GraphML")
    content = path.read_bytes()
    tags = Counter(re.findall(rb"(?s)<!--.*?(?:-->|\Z)|<(?:\w+:)?(node|edge)\s", content))
    check_size(path, tags[b"node"], tags[b"edge"])
    if options.encoding:  # otherwise the XML declares its own
        content = text.read_text(path, "GraphML", options.encoding).encode()
        content = re.sub(rb"^\s*<\?xml.*?\?>", b"", content, count=1)
    try:
        with warnings.catch_warnings(action="ignore"):  # about ports and untyped keys
            # Edges are numbered afresh: those of two layers may well share an id.
            graph = nx.read_graphml(
                io.BytesIO(content.lstrip()), edge_key_type=lambda _: None, force_multigraph=True
            )
    except Exception as error:  # NetworkX passes on whatever the XML parser or a cast raises
        raise damaged(path, "GraphML", error) from None
    if graph.number_of_edges() < tags[b"edge"]:
        raise ValueError(
            f"{path.name}: only {graph.number_of_edges():,} of its {tags[b'edge']:,} edges can be "
            "read. Save one flat graph to a file, with an id on every edge."
        )
    _add_networkx(draft, path, graph, options)


def add_gml(draft: Draft, path: Path, options: Options) -> None:
    """Add a GML file."""
    import networkx as nx

    content = text.read_text(path, "GML", options.encoding)
    check_size(path, *(len(re.findall(rf"\b{tag}\s*\[", content)) for tag in ("node", "edge")))
    # Few programs declare their parallel edges, and NetworkX refuses undeclared ones.
    content = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", content, count=1)
    try:
        graph = nx.parse_gml(content, label=None)
    except Exception as error:  # a malformed list can raise nearly anything
        raise damaged(path, "GML", error) from None
    _add_networkx(draft, path, graph, options)


def add_graph(
    draft: Draft, path: Path, nodes: Nodes, edges: Edges, options: Options, crs: object = None
) -> None:
    """Add nodes and edges with their attributes."""
    attributes = records(data for _, _, data in edges)
    attributes = attributes.drop(columns=["source", "target"], errors="ignore")
    headings = ["source", "target", *attributes.columns]
    found = columns.link_columns(headings, replace(options, source="source", target="target"), "")
    assert found is not None
    found = found._replace(facts={k: pair for k, pair in found.facts.items() if k == "layer"})
    cells = attributes[found.used[2:]].loc[:, lambda frame: ~frame.columns.duplicated()]
    cells = cells.map(identifier).assign(
        source=[edge[0] for edge in edges], target=[edge[1] for edge in edges]
    )
    add_links(draft, Table(path.name, cells.astype(str), headings), found, path, path.stem, options)

    table = records(nodes.values()).infer_objects().set_axis([repr(node) for node in nodes])
    places = places_of(
        Table(path.name, table, list(table.columns), decimal="."), options, crs=crs, keyed=True
    )
    places.rows.insert(0, KEY, pd.array(list(nodes), dtype=str))
    places.keys, places.doubt = [KEY], ""
    draft.places.append(places)
    draft.headings += [*attributes.columns, *table.columns]


def by_label(nodes: Nodes, edges: Edges) -> tuple[Nodes, Edges]:
    """The graph with labels for identifiers, if those only count the nodes and labels differ."""
    bare = {node.removeprefix("n") for node in nodes}
    counted = any(bare == {str(k + first) for k in range(len(nodes))} for first in (0, 1))
    if not counted and not all(node.startswith("0x") for node in nodes):
        return nodes, edges
    for attribute in ("label", "name"):
        labels = {node: identifier(data.get(attribute)) for node, data in nodes.items()}
        if len(set(labels.values()) - {""}) == len(nodes):
            return (
                {
                    labels[node]: {key: value for key, value in data.items() if key != attribute}
                    for node, data in nodes.items()
                },
                [(labels[source], labels[target], data) for source, target, data in edges],
            )
    return nodes, edges


def records(rows: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """A table of attributes, numbered from 1, without nested ones such as drawing styles."""
    flat = [{str(k): v for k, v in row.items() if not isinstance(v, dict | list)} for row in rows]
    width = len({key for row in flat for key in row})
    limits.check("The table of attributes", width * len(flat), limits.CELLS // 3, "cells")
    return pd.DataFrame(flat, index=range(1, len(flat) + 1), dtype=object)


def check_size(path: Path, n_nodes: int, n_edges: int) -> None:
    """Refuse a graph file before the slow work of parsing it."""
    limits.check(path.name, n_nodes, limits.GRAPH_NODES, "nodes in a graph file")
    limits.check(path.name, n_edges, limits.GRAPH_EDGES, "edges in a graph file")


def damaged(path: Path, kind: str, cause: object) -> ValueError:
    """The error for a file that its parser gives up on."""
    detail = " ".join(str(cause).split())[:150]
    return ValueError(f"{path.name} is cut short, damaged or not {kind}: {detail}.")


def _add_networkx(draft: Draft, path: Path, graph: Any, options: Options) -> None:
    about = graph.graph
    nodes = {
        identifier(node): about.get("node_default", {}) | data
        for node, data in graph.nodes(data=True)
    }
    edges = [
        (identifier(source), identifier(target), about.get("edge_default", {}) | data)
        for source, target, data in graph.edges(data=True)
    ]
    if about.get("family") in ("airlines", "highways"):  # as ``write`` marks its files
        draft.family, draft.name = about["family"], str(about.get("name", ""))
    else:
        nodes, edges = by_label(nodes, edges)
    if "crs" in about and any("osmid" in data or "highway" in data for _, _, data in edges):
        draft.family = "highways"
        options = replace(options, layer=options.layer or "")  # OpenStreetMap's layer is a height
    add_graph(draft, path, nodes, edges, options, about.get("crs"))
