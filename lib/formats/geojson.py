"""GeoJSON: points are places and lines are roads."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lib.formats import columns, graphs, text
from lib.formats.draft import Draft
from lib.formats.options import Options
from lib.formats.places import check_positions, identifier, places_of, to_degrees
from lib.formats.roles import add_links
from lib.formats.tables import Table


def add_geojson(draft: Draft, path: Path, options: Options) -> None:
    """Add the features of a GeoJSON file."""
    import shapely

    content = text.read_text(path, "GeoJSON", options.encoding)
    try:
        document = json.loads(content)
        features = [document] if document["type"] == "Feature" else document["features"]
        graphs.check_size(path, 0, len(features))
        shapes = np.array([_shape(feature.get("geometry")) for feature in features], dtype=object)
        properties = [
            ({"id": feature["id"]} if "id" in feature else {}) | (feature.get("properties") or {})
            for feature in features
        ]
        crs = options.crs or ((document.get("crs") or {}).get("properties") or {}).get("name")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        if "too large" in str(error):
            raise
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise graphs.damaged(path, "GeoJSON", cause) from None
    if crs:
        shapes = shapely.transform(
            shapes, lambda xy: np.column_stack(to_degrees(xy[:, 0], xy[:, 1], crs))
        )
    xy, feature = shapely.get_coordinates(shapes, return_index=True)
    check_positions(pd.DataFrame(xy, feature + 1, ["lon", "lat"]), path.name)

    dimension = shapely.get_dimensions(shapes)
    is_line = dimension == 1
    for k in np.flatnonzero(dimension < 0):  # without a geometry, its properties tell what it is
        is_line[k] = bool(columns.end_pairs(list(properties[k]), options))
    single = shapely.get_num_coordinates(shapes) <= 1
    is_point = ~is_line & single & ((dimension == 0) | (dimension.max(initial=-1) < 0))
    draft.notes["features that are neither a point nor a line"] += int((~is_line & ~is_point).sum())
    draft.family = draft.family or "highways"
    draft.name = draft.name or str(document.get("name") or "")
    if is_point.any():
        _add_points(draft, path, shapes[is_point], _table(properties, is_point), options)
    if is_line.any():
        _add_lines(draft, path, shapes[is_line], _table(properties, is_line), options)


def _shape(geometry: dict[str, Any] | None) -> Any:
    import shapely

    if not geometry:
        return None
    if geometry["type"] == "LineString" and len(geometry["coordinates"]) == 1:
        geometry = geometry | {"coordinates": geometry["coordinates"] * 2}
    try:
        shape = shapely.geometry.shape(geometry)
    except shapely.errors.ShapelyError as error:
        raise ValueError(error) from None
    return None if shape.is_empty else shape


def _table(properties: list[dict[str, Any]], chosen: np.ndarray) -> pd.DataFrame:
    rows = np.flatnonzero(chosen)
    return graphs.records(properties[k] for k in rows).set_axis(rows + 1)


def _add_points(
    draft: Draft, path: Path, points: np.ndarray, cells: pd.DataFrame, options: Options
) -> None:
    import shapely

    draft.headings += list(cells.columns)
    table = Table(path.name, cells.infer_objects(), list(cells.columns))
    places = places_of(table, replace(options, lon="", lat="", crs=None))
    if options.lon != "":
        centres = shapely.centroid(points)
        places.rows["lon"], places.rows["lat"] = shapely.get_x(centres), shapely.get_y(centres)
    places.path = path
    draft.places.append(places)


def _add_lines(
    draft: Draft, path: Path, lines: np.ndarray, cells: pd.DataFrame, options: Options
) -> None:
    draft.lines += list(lines)
    headings = list(cells.columns)
    draft.headings += headings
    if found := columns.link_columns(headings, options, path.name):
        # A property called "layer" is the GIS's, or a bridge's height.
        layers = [h for h in found.layers if options.layer or columns.squash(h) != "layer"]
        found = found._replace(layers=layers, facts={})
        texts = cells[found.used].map(identifier).astype(str)
        add_links(draft, Table(path.name, texts, headings), found, path, path.stem, options)
