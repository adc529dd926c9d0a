"""The outlines of the world's countries."""

import json
from functools import cache

import shapely

from lib.core.locations import DATA


@cache
def outlines() -> dict[str, shapely.Geometry]:
    """The shipped outlines, by the names that ``highways.load`` takes."""
    features = json.loads((DATA / "outlines.geojson").read_text(encoding="utf-8"))["features"]
    return {
        item["properties"]["name"]: shapely.geometry.shape(item["geometry"]) for item in features
    }
