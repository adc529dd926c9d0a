"""A table of cities or airports: its positions, populations and names."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from lib.core import earth
from lib.formats import columns, numbers
from lib.formats.draft import Places
from lib.formats.options import Options, how, quoted
from lib.formats.tables import Table

_PLANE = (
    r"(node|point)?(x|easting|east)(coord(inate)?)?m?",
    r"(node|point)?(y|northing|north)(coord(inate)?)?m?",
)


def places_of(table: Table, options: Options, *, crs: object = None, keyed: bool = False) -> Places:
    """Interpret a table of places.

    ``crs`` is the coordinate system that its file declares. Unless the rows are ``keyed``
    already, the first column may identify them whatever it is called.
    """
    cells, origin = table.cells, table.origin
    untyped = [heading for heading in cells if cells[heading].dtype == "category"]
    cells = cells.astype(dict.fromkeys(untyped, str))
    headings = [heading for heading in cells.columns if heading.strip()]
    notes: Counter[str] = Counter()
    last = cells[untyped].tail(1).to_numpy().ravel()
    if any(columns.squash(cell) in ("total", "totals", "grandtotal") for cell in last):
        cells, notes["rows of totals below the places, skipped"] = cells.iloc[:-1], 1
    found = {
        fact: columns.fact_column(headings, fact, options, origin)
        for fact in ("lon", "lat", "population")
    }
    plane = [next((h for h in headings if re.fullmatch(p, columns.squash(h))), "") for p in _PLANE]
    crs = options.crs or crs
    if crs and all(plane) and options.lon is None:
        found["lon"], found["lat"] = plane
    elif not options.crs:
        crs = None  # columns called lon and lat hold degrees, whatever x and y hold
    if "" in (options.lon, options.lat):
        found["lon"] = found["lat"] = None

    facts = pd.DataFrame(index=cells.index)
    if found["lon"] and found["lat"]:
        lon, lat = (numbers.degrees(cells[found[axis]], axis, origin) for axis in ("lon", "lat"))
        facts["lon"], facts["lat"] = to_degrees(lon, lat, crs) if crs else (lon, lat)
        facts[facts.isna().any(axis=1)] = np.nan
        check_positions(facts, origin)
    elif found["lon"] or found["lat"]:
        lacking = "lat" if found["lon"] else "lon"
        raise ValueError(
            f"{origin}: found no {lacking} among the columns {quoted(headings)}. "
            f"Name it with {how(**{lacking: 'COLUMN'})}."
        )
    elif all(plane) and options.lon is None:
        notes[
            "places whose x and y were not taken for degrees (if they are, or are projected, "
            "name the system, as in --crs EPSG:4326)"
        ] = len(cells)
    if found["population"]:
        commas = found["lat"] and cells[found["lat"]].astype(str).str.contains(",").any()
        decimal = options.decimal or table.decimal
        facts["population"] = numbers.populations(
            cells[found["population"]], decimal, "," if commas else ".", origin
        )

    others = [heading for heading in headings if heading not in found.values()]
    keys = columns.key_columns(others, options)
    if others and others[0] not in keys and options.id is None and not keyed:
        keys.append(others[0])
    label = columns.label_column(others, options)
    kept = {h: _kept_name(h) for h in others}
    rows = cells[others].rename(columns=kept)
    for place, heading in enumerate(others):
        column = cells[heading]
        if heading == label or (heading in keys and not keyed) or column.dtype == object:
            texts = column.map(identifier).astype(str)
            rows.isetitem(place, texts.mask(texts == ""))
        elif heading in untyped:
            rows.isetitem(place, numbers.as_written(column))
    rows = rows.loc[:, ~rows.columns.duplicated()]
    return Places(
        origin,
        rows.join(facts),
        [kept[key] for key in keys],
        kept[label] if label else None,
        doubt="" if "lon" in facts or all(plane) else _doubt(cells[others], options, origin),
        notes=notes + table.notes,
    )


def to_degrees(x: object, y: object, crs: object) -> tuple[np.ndarray, np.ndarray]:
    """Longitudes and latitudes of coordinates in the system ``crs``."""
    import pyproj

    old = re.search(r"init\W+(epsg:\d+)", str(crs), re.IGNORECASE)  # as early OSMnx wrote it
    try:
        change = pyproj.Transformer.from_crs(old[1] if old else crs, "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError:
        raise ValueError(
            f"The coordinate system {str(crs)[:80]!r} is unknown. "
            f"Name it by its code, as in {how(crs='EPSG:27700')}."
        ) from None
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    lon, lat = change.transform(x.tolist(), y.tolist())
    return np.where(np.isnan(x), np.nan, lon), np.where(np.isnan(y), np.nan, lat)


def check_positions(positions: pd.DataFrame, origin: str) -> None:
    """Refuse a ``lon`` or ``lat`` that cannot be degrees."""
    try:
        earth.check_degrees(positions, origin)
    except ValueError as error:
        if positions[["lon", "lat"]].abs().max(axis=None) <= 360:
            raise
        raise ValueError(
            f"{error} If they are projected, name the system, as in {how(crs='EPSG:27700')}."
        ) from None


def _kept_name(heading: str) -> str:
    name = heading.lower()
    return f"{name} (unused)" if name in ("lon", "lat", "population") else name


def identifier(value: object) -> str:
    """A value from a typed format as text; 7.0 is "7", and nothing is ""."""
    if isinstance(value, float):
        return "" if np.isnan(value) else str(int(value) if value.is_integer() else value)
    return "" if value is None else str(value)


def _doubt(cells: pd.DataFrame, options: Options, origin: str) -> str:
    """An error to raise if two columns look like positions, but their headings do not say so."""
    angles = [
        heading
        for heading, column in cells.items()
        if column.astype(str).str.fullmatch(r"-?1?\d?\d([.,]\d+)?").all()
        and column.astype(str).str.contains("[.,]").any()
    ]
    if len(angles) < 2 or "" in (options.lon, options.lat):
        return ""
    return (
        f"{origin}: found no longitude and latitude among the columns {quoted(cells.columns)}. "
        f"Name them with {how(lon='COLUMN', lat='COLUMN')}, or go without: {how(lon='')}."
    )
