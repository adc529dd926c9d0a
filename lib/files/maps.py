"""Geospatial files, in which points are places and lines are links; and other JSON."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from lib.files import geometry, headings, limits
from lib.files.options import Options, quoted
from lib.files.tables import Table, damaged, records


def json_tables(text: str, origin: str, options: Options) -> list[Table]:
    """GeoJSON; or lists of rows, which are tables like any other."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise damaged(origin, "JSON", error) from None
    members = document if isinstance(document, dict) else {"": document}
    if {"features", "geometry", "coordinates", "geometries"} & set(members):
        return _geojson(document, origin, options)
    lists = {
        name: rows
        for name, rows in members.items()
        if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)
    }
    if not lists:
        raise ValueError(
            f"{origin} is JSON, but has no list of links. Save GeoJSON, GraphML or CSV."
        )
    return [
        Table(f"{origin}, list {name!r}", "JSON", records(rows), title=name, decimal=".")
        for name, rows in lists.items()
    ]


def gis_tables(path: Path, options: Options) -> list[Table]:
    """The layers of a shapefile or GeoPackage."""
    import pyogrio

    limits.check_bytes(path.name, path.stat().st_size, "map")
    tables = []
    try:
        with warnings.catch_warnings(action="ignore"):  # about measures and unusual endings
            names = pyogrio.list_layers(path)[:, 0].tolist()
            several = len(names) > 1
            if several and (unknown := set(options.sheets or ()) - set(names)):
                raise ValueError(
                    f"{path.name} has no layer {min(unknown)!r}. It has {quoted(names)}."
                )
            for name in (several and options.sheets) or names:
                about, _, shapes, columns = pyogrio.raw.read(
                    path, layer=name, encoding=options.encoding, max_features=limits.GRAPH_EDGES + 1
                )
                origin = f"{path.name}, layer {name!r}" if several else path.name
                cells = pd.DataFrame(dict(zip(about["fields"], columns, strict=True)), dtype=object)
                if shapes is None:
                    found = [Table(origin, "a GIS table", cells, decimal=".")]
                else:
                    crs = options.crs or about["crs"]
                    shapes = shapely.from_wkb(shapes, on_invalid="ignore")
                    found = _features(origin, "a GIS layer", shapes, cells, crs, options)
                for table in found:
                    table.title = name
                    table.used |= {"encoding", "sheets"} if several else {"encoding"}
                tables += found
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, UnicodeError) as error:
        raise damaged(path.name, "a whole shapefile or GeoPackage", error) from None
    if not tables:
        raise ValueError(f"{path.name} has neither points nor lines.")
    return tables


def _geojson(document: dict[str, Any], origin: str, options: Options) -> list[Table]:
    try:
        features = document.get(
            "features", [document if "geometry" in document else {"geometry": document}]
        )
        found = [
            (feature, shape) for feature in features for shape in _shapes(feature.get("geometry"))
        ]
        properties = [
            ({"id": feature["id"]} if "id" in feature else {}) | (feature.get("properties") or {})
            for feature, _ in found
        ]
        crs = options.crs or ((document.get("crs") or {}).get("properties") or {}).get("name")
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        shapely.errors.ShapelyError,
    ) as error:
        raise damaged(origin, "GeoJSON", error) from None
    shapes = np.array([shape for _, shape in found], dtype=object)
    tables = _features(origin, "GeoJSON", shapes, records(properties), crs, options)
    if not tables:
        raise ValueError(f"{origin} has neither points nor lines.")
    for table in tables:
        table.title = str(document.get("name") or "")
        if properties[0].get("node") == 0 or "family" in document:  # as ``write`` has it
            table.exact = table.saved = True
            table.noun = str(document.get("places", "cities"))
            if table.holds == "links" and "layer" in table.cells:
                table.roles["layer"] = "layer"
    return tables


def _shapes(member: dict[str, Any] | None) -> Iterator[Any]:
    """The geometries in a member of GeoJSON. A position's third and fourth numbers are dropped."""

    def flat(items: list[Any]) -> list[Any]:
        return [flat(item) for item in items if item] if isinstance(items[0], list) else items[:2]

    if member and member["type"] == "GeometryCollection":
        for part in member["geometries"]:
            yield from _shapes(part)
    elif member and member["coordinates"]:
        coordinates = flat(member["coordinates"])
        coordinates *= 2 if member["type"] == "LineString" and len(coordinates) == 1 else 1
        yield shapely.geometry.shape({"type": member["type"], "coordinates": coordinates})
    else:
        yield None


def _features(
    origin: str,
    kind: str,
    shapes: np.ndarray,
    cells: pd.DataFrame,
    crs: str | None,
    options: Options,
) -> list[Table]:
    """A table of the lines and one of the points."""
    shapes[shapely.is_empty(shapes)] = None
    limits.check(origin, len(shapes), limits.GRAPH_EDGES, "features")
    shapes = geometry.shapes_in_degrees(shapes, crs, origin)
    cells = (
        cells.reset_index(drop=True).reindex(range(len(shapes))).set_axis(range(1, len(shapes) + 1))
    )
    dimension = shapely.get_dimensions(shapes)
    is_line = dimension == 1
    is_point = (dimension == 0) & (shapely.get_num_coordinates(shapes) == 1)
    # Without a geometry, a feature is a link if it names two ends.
    pairs = headings.end_pairs(list(cells), options)
    named = cells[list(pairs[0])].notna().all(axis=1).to_numpy() if pairs else np.False_
    is_line |= (dimension < 0) & (named | (is_line.any() and not is_point.any()))
    is_point |= (dimension < 0) & ~is_line
    tables = [
        Table(
            origin,
            kind,
            cells[rows].dropna(axis=1, how="all"),
            holds,
            shapes=shapes[rows],
            decimal=".",
            used={"crs"},
        )
        for holds, rows in (("links", is_line), ("places", is_point))
        if rows.any()
    ]
    if tables:
        tables[0].notes["features that are neither a point nor a line"] = (
            ~is_line & ~is_point
        ).sum()
    return tables
