"""Each format's writer. They write what they are given; ``writing`` checks the result."""

import csv
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from lib.airlines.multiplex import Multiplex
from lib.formats.multinet import ESCAPED
from lib.formats.spreadsheet import guarded, write_table
from lib.highways.network import HighwayNetwork


def highways_csv(roads: HighwayNetwork, path: Path) -> None:
    """The roads, and beside them ``NAME_cities.csv``."""
    write_table(pd.DataFrame(roads.edges, columns=["source", "target"]), path, index=False)
    write_table(_plain(roads.cities).rename_axis("node"), _beside(path, "cities.csv"))


def airlines_csv(air: Multiplex, path: Path) -> None:
    """The routes, and beside them ``NAME_airports.csv``."""
    write_table(air.routes, path, index=False)
    write_table(_plain(air.airports), _beside(path, "airports.csv"))


def highways_graphml(roads: HighwayNetwork, path: Path) -> None:
    """An undirected graph with ``length`` in km on its edges."""
    _graphml(roads.to_networkx(), "highways", path)


def airlines_graphml(air: Multiplex, path: Path) -> None:
    """An undirected multigraph with ``layer`` on its edges."""
    _graphml(air.to_networkx(), "airlines", path)


def geojson(roads: HighwayNetwork, path: Path) -> None:
    """A point for each city and a straight line for each road."""
    cities = roads.cities
    xy = cities[["lon", "lat"]].to_numpy().tolist()

    def feature(kind: str, coordinates: Any, properties: dict[str, Any]) -> dict[str, Any]:
        geometry = {"type": kind, "coordinates": coordinates} if roads.geometry.located else None
        return {"type": "Feature", "geometry": geometry, "properties": properties}

    facts = cities.drop(columns=["lon", "lat"]).to_dict("records")
    features = [feature("Point", xy[k], {"node": k} | _known(row)) for k, row in enumerate(facts)]
    features += [
        feature("LineString", [xy[a], xy[b]], {"source": a, "target": b})
        for a, b in roads.edges.tolist()
    ]
    document = {"type": "FeatureCollection", "name": roads.name, "features": features}
    path.write_text(json.dumps(document, ensure_ascii=False, allow_nan=False), encoding="utf-8")


def edges(air: Multiplex, path: Path) -> None:
    """Lines of ``layer u v weight``, and beside them ``NAME_nodes.txt`` and ``NAME_layers.txt``."""
    numbers = pd.DataFrame(air.edges + 1).assign(weight=1)
    numbers.to_csv(path, sep=" ", header=False, index=False, lineterminator="\n")
    nodes = _plain(air.airports).rename_axis("nodeLabel").reset_index()
    nodes = nodes.rename(columns={"lat": "nodeLat", "lon": "nodeLong"})
    layers = pd.DataFrame({"layerLabel": air.layers})
    for table, kind in ((nodes, "node"), (layers, "layer")):
        table.insert(0, f"{kind}ID", range(1, len(table) + 1))
        with _beside(path, f"{kind}s.txt").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=" ", lineterminator="\n")
            cells = table.astype(object).map(guarded).where(table.notna(), "\\N")
            writer.writerows([list(table.columns), *cells.to_numpy().tolist()])


def multinet(air: Multiplex, path: Path) -> None:
    """A multinet multiplex."""
    airports = air.airports
    kinds = [{"f": "NUMERIC", "i": "INTEGER"}.get(d.kind, "STRING") for d in airports.dtypes]
    actors = [
        [_escaped(airport)]
        + [
            repr(value) if kind != "STRING" else "NA" if pd.isna(value) else _attribute(value)
            for value, kind in zip(values, kinds, strict=True)
        ]
        for airport, *values in airports.itertuples(name=None)
    ]
    names = [actor[0] for actor in actors]
    layers = [_escaped(layer) for layer in air.layers]
    sections = {
        "TYPE": [["multiplex"]],
        "LAYERS": [[layer, "UNDIRECTED"] for layer in layers],
        "ACTOR ATTRIBUTES": [[_escaped(c), kind] for c, kind in zip(airports, kinds, strict=True)],
        "ACTORS": actors,
        # multinet wants every actor in some layer.
        "VERTICES": [
            [name, layers[0]] for name, k in zip(names, air.degrees, strict=True) if not k
        ],
        "EDGES": [[names[u], names[v], layers[layer]] for layer, u, v in air.edges.tolist()],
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


def _escaped(value: object) -> str:
    text = quote(str(value), safe=" !$&'()*+/:;<=>?@[]^{|}").replace("--", "-%2D")
    return text if text == text.strip() else text.replace(" ", "%20")


def _attribute(value: object) -> str:
    return {"NA": "%4EA", "nan": "%6Ean", "": "NA"}.get(str(value)) or _escaped(value)


def _graphml(graph: Any, family: str, path: Path) -> None:
    import networkx as nx

    graph.graph["family"] = family
    for data in (*graph.nodes.values(), *graph.edges.values()):
        known = _known(data)
        data.clear()
        data.update(known)
    if graph.is_multigraph():  # GraphML wants each edge's id to be its own
        numbered = [(u, v, k, data) for k, (u, v, data) in enumerate(graph.edges(data=True))]
        graph.clear_edges()
        graph.add_edges_from(numbered)
    nx.write_graphml_xml(graph, path)


def _known(facts: dict[str, Any]) -> dict[str, Any]:
    return {
        str(key): value if isinstance(value, int | float) else str(value)
        for key, value in facts.items()
        if pd.isna(value) is not True
    }


def _plain(places: pd.DataFrame) -> pd.DataFrame:
    """The table with no population that reads like 1.234, which could be over a thousand."""
    if "population" not in places or places["population"].dtype.kind != "f":
        return places
    texts = places["population"].map(repr, na_action="ignore").astype(str)
    texts = texts.str.replace(r"\.0$", "", regex=True)
    return places.assign(population=texts.str.replace(r"(\.\d{3})$", r"\g<1>0", regex=True))


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f"{path.stem}_{ending}")
