"""Geospatial files, in which points are places and lines are links; and other JSON."""

import json
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from lib.files import geometry, headings, limits
from lib.files.options import Options
from lib.files.tables import Table, chosen, parsing, records


def json_tables(text: str, origin: str, options: Options) -> list[Table]:
    """GeoJSON; or lists of rows, which are tables like any other."""
    with parsing(origin, "JSON", ValueError, RecursionError):
        document = json.loads(text)
    members = document if isinstance(document, dict) else {"": document}
    if {"features", "geometry", "coordinates", "geometries"} & set(members):
        return _geojson(document, origin, options)
    tables = [
        Table(f"{origin}, list {name!r}", "JSON", records(rows), title=name, decimal=".")
        for name, rows in members.items()
        if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)
    ]
    if not tables:
        raise ValueError(f"{origin} is JSON, but has no list of links. Save GeoJSON or CSV.")
    return tables


def gis_tables(path: Path, options: Options) -> list[Table]:
    """The layers of a shapefile or GeoPackage."""
    import pyogrio

    limits.check_bytes(path.name, path.stat().st_size, "map")
    faults = (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, UnicodeError)
    tables, how = [], {"encoding": options.encoding, "max_features": limits.GRAPH_EDGES + 1}
    with (
        parsing(path.name, "a whole shapefile or GeoPackage", *faults),
        warnings.catch_warnings(action="ignore"),  # about measures and unusual endings
    ):
        names = pyogrio.list_layers(path)[:, 0].tolist()
        wanted = names[1:] and chosen(path.name, "layer", names, options.sheets)
        for name in wanted or names:
            about, _, shapes, columns = pyogrio.raw.read(path, layer=name, **how)
            origin = f"{path.name}, layer {name!r}" if names[1:] else path.name
            cells = pd.DataFrame(dict(zip(about["fields"], columns, strict=True)), dtype=object)
            layer = Table(origin, "a GIS layer", cells, title=name, decimal=".")
            layer.used = {"encoding", "sheets"} if wanted else {"encoding"}
            if shapes is not None:
                layer.shapes = shapely.from_wkb(shapes, on_invalid="ignore")
            tables += [layer] if shapes is None else _by_kind(layer, about["crs"], options)
    return _some(tables, path.name)


def _geojson(document: dict[str, Any], origin: str, options: Options) -> list[Table]:
    faults = (ValueError, LookupError, TypeError, AttributeError, shapely.errors.ShapelyError)
    with parsing(origin, "GeoJSON", *faults):
        alone = document if "geometry" in document else {"geometry": document}
        rows, shapes = [], []
        for feature in document.get("features", [alone]):
            known = {"id": feature["id"]} if "id" in feature else {}
            for shape in _shapes(feature.get("geometry")):
                rows.append(known | (feature.get("properties") or {}))
                shapes.append(shape)
        crs = ((document.get("crs") or {}).get("properties") or {}).get("name")
    whole = Table(origin, "GeoJSON", records(rows), title=str(document.get("name") or ""))
    whole.shapes = np.array(shapes, dtype=object)
    if "family" in document or (rows and rows[0].get("node") == 0):  # as ``write`` has it
        whole.exact = whole.saved = True
        whole.noun = str(document.get("places", "cities"))
    return _some(_by_kind(whole, crs, options), origin)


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


def _by_kind(whole: Table, crs: str | None, options: Options) -> list[Table]:
    """A table of the lines and one of the points."""
    shapes = np.where(shapely.is_empty(whole.shapes), np.array(None), np.asarray(whole.shapes))
    limits.check(whole.origin, len(shapes), limits.GRAPH_EDGES, "features")
    shapes = geometry.shapes_in_degrees(shapes, options.crs or crs, whole.origin)
    cells = whole.cells.reset_index(drop=True).reindex(range(len(shapes)))
    cells.index, whole.decimal, whole.used = cells.index + 1, ".", whole.used | {"crs"}
    dimension = shapely.get_dimensions(shapes)
    is_line = dimension == 1
    is_point = (dimension == 0) & (shapely.get_num_coordinates(shapes) == 1)
    # Without a geometry, a feature is a link if it names two ends.
    pairs = headings.end_pairs(list(cells), options)
    named = cells[list(pairs[0])].notna().all(axis=1).to_numpy() if pairs else np.False_
    is_line |= (dimension < 0) & (named | (is_line.any() and not is_point.any()))
    is_point |= (dimension < 0) & ~is_line
    tables = []
    for holds, rows in (("links", is_line), ("places", is_point)):
        part = cells[rows].dropna(axis=1, how="all")
        table = replace(whole, cells=part, holds=holds, shapes=shapes[rows], headings=[], roles={})
        table.notes = whole.notes.copy()
        tables += [table] * bool(rows.any())
    if tables:
        tables[0].notes["features that are neither a point nor a line"] = sum(~is_line & ~is_point)
    return tables


def _some(tables: list[Table], origin: str) -> list[Table]:
    if not tables:
        raise ValueError(f"{origin} has neither points nor lines.")
    return tables
