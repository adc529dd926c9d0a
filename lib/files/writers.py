"""Each format's writer. They write what they are given; ``writing`` checks the result."""

import csv
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

import pandas as pd

from lib.files.sections import ESCAPED
from lib.files.spreadsheet import as_csv, guarded
from lib.files.tables import ENDS, Tables


def csv_files(network: Tables, path: Path) -> None:
    """The links, and beside them ``NAME_cities.csv`` or, with layers, ``NAME_airports.csv``."""
    layered = "layer" in network.links
    key = network.noun.removesuffix("s") if network.noun in ("airports", "stations") else "place"
    places = _plain(network.places).rename_axis(key if layered else "node")
    path.write_bytes(as_csv(_with_names(network), index=False))
    _beside(path, "airports.csv" if layered else "cities.csv").write_bytes(as_csv(places))


def graphml(network: Tables, path: Path) -> None:
    """An undirected graph whose edges are in the order of the links."""
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    graph = ElementTree.Element("graph", edgedefault="undirected")
    keys: dict[tuple[str, str, str], str] = {}
    kinds = {bool: "boolean", int: "long", float: "double"}

    def describe(element: ElementTree.Element, facts: dict[str, Any]) -> None:
        for name, value in _known(facts).items():
            kind = kinds.get(type(value), "string")
            key = keys.setdefault((element.tag, name, kind), f"d{len(keys)}")
            ElementTree.SubElement(element, "data", key=key).text = str(value)

    describe(graph, _about(network))
    for node, facts in _rows(network.places).items():
        describe(ElementTree.SubElement(graph, "node", id=str(node)), facts)
    for k, facts in enumerate(network.links.to_dict("records")):
        ends = {end: str(facts.pop(end)) for end in ENDS}
        describe(ElementTree.SubElement(graph, "edge", ends, id=str(k)), facts)
    for (tag, name, kind), key in keys.items():
        declared = {"id": key, "for": tag, "attr.name": name, "attr.type": kind}
        ElementTree.SubElement(root, "key", declared)
    root.append(graph)
    ElementTree.indent(root, " ")
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def geojson(network: Tables, path: Path) -> None:
    """A point for each place and a straight line for each link, where positions are known."""
    places = _rows(network.places)
    xy = {node: [facts.pop("lon", None), facts.pop("lat", None)] for node, facts in places.items()}
    xy = {node: position for node, position in xy.items() if pd.notna(position[0])}
    if not xy and "layer" in network.links:
        raise ValueError("no place has a position, which GeoJSON needs.")

    def feature(nodes: list[Any], facts: dict[str, Any]) -> dict[str, Any]:
        spots = [xy.get(node) for node in nodes]
        kind, coordinates = ("Point", spots[0]) if len(nodes) == 1 else ("LineString", spots)
        geometry = {"type": kind, "coordinates": coordinates} if all(spots) else None
        return {"type": "Feature", "geometry": geometry, "properties": _known(facts)}

    features = [feature([node], {"node": node} | facts) for node, facts in places.items()]
    links = _with_names(network).to_dict("records")
    features += [feature([link["source"], link["target"]], link) for link in links]
    document = {"type": "FeatureCollection", **_about(network), "features": features}
    path.write_text(json.dumps(document, ensure_ascii=False, allow_nan=False), encoding="utf-8")


def edge_list(network: Tables, path: Path) -> None:
    """Lines of ``layer u v weight``, and beside them ``NAME_nodes.txt`` and ``NAME_layers.txt``."""
    links, (layer, layers) = network.links, pd.factorize(network.links["layer"])
    ends = {end: network.places.index.get_indexer(links[end]) + 1 for end in ENDS}
    numbers = pd.DataFrame({"layer": layer + 1, **ends, "weight": links.get("weight", 1)})
    numbers.to_csv(path, sep=" ", header=False, index=False, lineterminator="\n")
    nodes = _plain(network.places).rename_axis("nodeLabel").reset_index()
    nodes = nodes.rename(columns={"lat": "nodeLat", "lon": "nodeLong"})
    for table, kind in ((nodes, "node"), (pd.DataFrame({"layerLabel": layers}), "layer")):
        table.insert(0, f"{kind}ID", range(1, len(table) + 1))
        with _beside(path, f"{kind}s.txt").open("w", encoding="utf-8", newline="") as file:
            cells = table.astype(object).map(guarded).where(table.notna(), "\\N")
            writer = csv.writer(file, delimiter=" ", lineterminator="\n")
            writer.writerows([list(table.columns), *cells.to_numpy().tolist()])


def multinet(network: Tables, path: Path) -> None:
    """A multinet multiplex."""
    places, links = network.places, network.links
    kinds = [{"f": "NUMERIC", "i": "INTEGER"}.get(d.kind, "STRING") for d in places.dtypes]
    names = {name: _escaped(name) for name in (*places.index, *links["layer"].unique())}
    actors = [
        [names[place], *map(_attribute, values, kinds)]
        for place, *values in places.itertuples(name=None)
    ]
    layers = [names[layer] for layer in links["layer"].unique()]
    weighted = ["weight"] * ("weight" in links)
    edges = links[[*ENDS, "layer", *weighted]].to_numpy().tolist()
    lone = places.index.difference(links["source"]).difference(links["target"])
    sections = {
        "TYPE": [["multiplex"]],
        "LAYERS": [[layer, "UNDIRECTED"] for layer in layers],
        "ACTOR ATTRIBUTES": [[_escaped(c), kind] for c, kind in zip(places, kinds, strict=True)],
        "EDGE ATTRIBUTES": [[name, "NUMERIC"] for name in weighted],
        "ACTORS": actors,
        "VERTICES": [[names[place], layers[0]] for place in lone],  # every actor needs a layer
        "EDGES": [[*(names[name] for name in edge[:3]), *map(repr, edge[3:])] for edge in edges],
    }
    if any("%" in cell for rows in sections.values() for row in rows for cell in row):
        sections["ACTOR ATTRIBUTES"].append([ESCAPED, "STRING"])
        sections["ACTORS"] = [[*actor, "yes"] for actor in actors]
    content = "\n".join(
        f"#{title}\n" + "".join(",".join(row) + "\n" for row in rows)
        for title, rows in sections.items()
        if rows
    )
    path.write_bytes(content.encode("ascii"))


def _about(network: Tables) -> dict[str, str]:
    family = "airlines" if "layer" in network.links else "highways"
    return {"name": network.name, "family": family, "places": network.noun}


def _with_names(network: Tables) -> pd.DataFrame:
    """The links with the names of their ends, and with the unit in the heading of their length."""
    links = network.links.rename(columns={"length": "length_km"})
    if "name" not in network.places:
        return links
    return links.assign(**{f"{end}_name": links[end].map(network.places["name"]) for end in ENDS})


def _rows(places: pd.DataFrame) -> dict[Any, dict[str, Any]]:
    return {node: {} for node in places.index} | places.to_dict("index")


def _known(facts: dict[str, Any]) -> dict[str, Any]:
    given = ((key, value) for key, value in facts.items() if pd.isna(value) is not True)
    return {str(k): v if isinstance(v, int | float) else str(v) for k, v in given}


def _escaped(value: object) -> str:
    text = quote(str(value), safe=" !$&'()*+/:;<=>?@[]^{|}").replace("--", "-%2D")
    return text if text == text.strip() else text.replace(" ", "%20")


def _attribute(value: object, kind: str) -> str:
    text = "" if pd.isna(value) else str(value)
    special = {"NA": "%4EA", "nan": "%6Ean", "": "NA"}
    return repr(value) if kind != "STRING" else special.get(text) or _escaped(value)


def _plain(places: pd.DataFrame) -> pd.DataFrame:
    """The table without 1.234, which could be over a thousand, and (0, 0), which could be none."""
    if {"lon", "lat"} <= set(places):
        zero = (places["lon"] == 0) & (places["lat"] == 0)
        places = places.assign(lon=places["lon"].mask(zero, -0.0))
    if "population" not in places or places["population"].dtype.kind != "f":
        return places
    texts = places["population"].map(repr, na_action="ignore").astype(str)
    texts = texts.str.replace(r"\.0$", "", regex=True)
    return places.assign(population=texts.str.replace(r"(\.\d{3})$", r"\g<1>0", regex=True))


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f"{path.stem}_{ending}")
