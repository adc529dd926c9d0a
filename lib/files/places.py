"""A table of places: its positions, populations and names."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from lib.files import geometry, headings, numbers
from lib.files.links import drawn_column
from lib.files.options import Options, how, quoted
from lib.files.tables import ENDS, ERRORS, KEY, Table, renamed


def indexed(places: Table, key: str | None = None) -> pd.DataFrame:
    """The places by a key, which is by default their likeliest, and with names in ``name``."""
    rows = places.cells.set_index(key or next(iter(places.keys), KEY))
    label = places.roles["label"].lower()
    moved = {"name": "other name", label: "name"} if label in rows and label != "name" else {}
    return rows.rename(columns=moved)


def by_name(places: pd.DataFrame) -> pd.DataFrame:
    """Indexed places as rows with ``name``, ``lon`` and ``lat``, and any id that says more."""
    key, ids = str(places.index.name), pd.Series(places.index)
    rows = places.reset_index(drop=True)
    towns = headings.towns([key, *rows])
    if "name" not in rows and towns and towns[0] != key and not headings.labels([key]):
        rows = rows.rename(columns={towns[0]: "name"})
    counted = key in (KEY, "node") and ids.tolist() == [str(k) for k in range(len(ids))]
    key = "id" if key == KEY and "id" not in rows else key
    if "name" in rows and not counted and key not in rows and places.index.name:
        rows.insert(0, key, ids)
    rows["name"] = rows["name"].fillna(ids) if "name" in rows else ids
    return rows if "lon" in rows else rows.assign(lon=np.nan, lat=np.nan)


def at_ends(links: Table, rows: pd.DataFrame) -> Table:
    """The places that the rows of links describe, in columns such as ``source lon``."""
    sides = [rows.filter(regex=f"^{end}") for end in ENDS if f"{end} lon" in rows]
    sides = [side.rename(columns=lambda role: role.partition(" ")[2] or KEY) for side in sides]
    cells = pd.concat([side.drop_duplicates().astype(str) for side in sides]).drop_duplicates()
    roles = {"id": KEY} | {fact: fact for fact in cells.columns[1:]}
    cells = cells.sort_index(kind="stable")
    return replace(links, cells=cells, holds="places", roles=roles, shapes=None, exact=False)


def places_of(table: Table, options: Options) -> Table:
    """The table with ``lon``, ``lat`` and ``population`` as numbers, and headings in lower case."""
    table, cells = replace(table, roles=dict(table.roles)), table.cells
    if not cells.columns[0].strip() and (cells.iloc[:, 0] != "").any():
        cells = cells.rename(columns={cells.columns[0]: KEY})  # as pandas and R write their index
    cells = cells[[heading for heading in cells if heading.strip()]]
    untyped = list(cells.select_dtypes("category"))
    cells = cells.astype(dict.fromkeys(untyped, str)).infer_objects()
    if not table.exact and headings.matching(cells[untyped][-1:].values.flat, "(grand)?totals?"):
        cells, table.notes["rows of totals below the places, skipped"] = cells[:-1], 1

    facts = _positions(table, cells, options)
    if people := _column(table, cells, "population", options):
        commas = facts and cells[table.roles.get("lat", people)].astype(str).str.contains(",").any()
        likely = "," if commas and "lat" in table.roles else "."
        facts["population"] = numbers.amounts(cells[people], table.origin, table.decimal, likely)
    others = [h for h in cells if h not in map(table.roles.get, ("lon", "lat", "population"))]
    given = table.roles.get("id") or headings.named(others, options.id)
    keys = [given] if given else headings.keys(others) + others[:1]
    labels = headings.labels(others) if options.label is None else [options.label]
    table.roles["label"] = label = headings.named(others, next(iter(labels), "")) or ""
    table.used |= {"label"} if label else set()
    table.used |= {"id"} if headings.named(keys, options.id) else set()

    rows: dict[str, pd.Series] = {}
    for heading in others:
        column, name = cells[heading], heading.lower()
        if heading in (*keys, label) or column.dtype == object:
            column = renamed(column).astype(str)
            column = column.mask(column.isin({""} if table.exact else {"", *ERRORS}))
        elif heading in untyped:
            column = numbers.as_written(column)
        rows.setdefault(name + " (unused)" * (name in ("lon", "lat", "population")), column)
    keys = [key for key in dict.fromkeys(map(str.lower, keys)) if key in rows]
    if options.numbered or not keys:
        numerals = np.arange(len(cells)) + int(options.numbered or 0)
        rows[KEY] = pd.Series(numerals, cells.index).astype(str)
        keys = [KEY] if options.numbered else []
        table.used |= {"numbered"} if keys else set()
    return replace(table, cells=pd.DataFrame(rows | facts, cells.index), keys=keys)


def _column(table: Table, cells: pd.DataFrame, fact: str, options: Options) -> str | None:
    """The one column for a fact, if there is one."""
    given = table.roles.get(fact)
    found = [given] if given else headings.facts(list(cells), fact, options)
    if len(found) > 1:
        raise table.doubt(f"{fact} could be any of {quoted(found)}", ({fact: h} for h in found[:4]))
    if found:
        table.roles[fact] = found[0]
        table.used.add(fact)
    return found[0] if found else None


def _positions(table: Table, cells: pd.DataFrame, options: Options) -> dict[str, pd.Series]:
    """``lon`` and ``lat`` in degrees, if the table gives them."""
    if "" in (options.lon, options.lat):
        return {}
    names, crs = list(cells), options.crs or table.crs
    if table.shapes is not None and not (options.lon and options.lat):
        return dict(geometry.positions(table.shapes, cells.index))
    plane = [next(iter(headings.facts(names, axis, options)), "") for axis in "xy"]
    plane = [] if table.roles.get("x") == "" or not all(plane) else plane  # not a drawing's
    if crs and plane and not (options.lon or "lon" in table.roles):
        table.roles |= {"lon": plane[0], "lat": plane[1]}
        if not table.crs and geometry.seem_swapped(cells[plane], crs):
            cause = f"the places lie in the sea, but on land if {plane[0]!r} is the latitude"
            raise table.doubt(cause, ({"lon": x, "lat": y} for x, y in (plane[::-1], plane)))
    elif not options.crs:
        crs = None  # columns called lon and lat hold degrees, whatever x and y hold
    lon, lat = (_column(table, cells, axis, options) for axis in ("lon", "lat"))
    if lon and lat:
        projected = crs and not geometry.system(crs).is_geographic
        x, y = (
            numbers.amounts(cells[h], table.origin, table.decimal, "", -np.inf)
            if projected
            else _angles(table, cells, h, axis)
            for h, axis in ((lon, "lon"), (lat, "lat"))
        )
        table.used.add("crs")
        xy = geometry.in_degrees(np.column_stack([x, y]), crs, table.origin, cells.index)
        return {"lon": pd.Series(xy[:, 0], cells.index), "lat": pd.Series(xy[:, 1], cells.index)}
    if lon or lat:
        lacking = "lat" if lon else "lon"
        cure = f"Name it with {how(**{lacking: 'COLUMN'})}, or go without: {how(lon='')}"
        raise table.refusal(f"found no {lacking} among the columns {quoted(names)}", cure)
    points = drawn_column(cells, "POINT")
    if points and (shapes := geometry.from_text(table, cells[points], options)) is not None:
        return dict(geometry.positions(shapes, cells.index))
    if plane:
        x, y = plane
        table.notes[
            f"places whose {x} and {y} were not taken for positions (if they are degrees, give "
            f"--lon {x} --lat {y}, or --lon {y} --lat {x}; if projected, name the --crs)"
        ] = len(cells)
    elif not table.exact and (angles := _like_positions(cells)):
        cure = f"Name them with {how(lon='COLUMN', lat='COLUMN')}, or go without: {how(lon='')}"
        raise table.refusal(f"the columns {quoted(angles)} may be positions", cure)
    return {}


def _angles(table: Table, cells: pd.DataFrame, heading: str, axis: str) -> pd.Series:
    """One coordinate, with any minutes, seconds and hemisphere from columns of their own."""
    values = numbers.degrees(cells[heading], axis, table.origin)
    size, negative = values.abs(), np.signbit(values)
    if (size.dropna() % 1 == 0).all():
        for unit, share in (("m(in(ute)?s?)?", 60), ("s(ec(ond)?s?)?", 3600)):
            parts = headings.matching(cells, f"{axis}(g|g?itude)?{unit}|{unit}{axis}(g|g?itude)?")
            beside = headings.matching(cells.loc[:, heading:].columns[1:3], f"(?=...){unit}")
            if found := parts or beside:
                size += numbers.degrees(cells[found[0]], axis, table.origin).fillna(0) / share
    sides: dict[str, str] = {}
    for name, letters in (("lon", "(?i)e|w|east|west"), ("lat", "(?i)n|s|north|south")):
        for h in cells.select_dtypes("str"):
            given = set(cells[h].dropna().tolist()) - {""}
            if given and all(re.fullmatch(letters, cell) for cell in given):
                sides.setdefault(name, h)
    said = axis in sides and re.match(f"{axis}|hemi|ns$|ew$", headings.squash(sides[axis]))
    if said or len(sides) == 2:
        negative |= cells[sides[axis]].str.upper().str.startswith(("S", "W"), na=False)
    return size.mask(negative, -size)


def _like_positions(cells: pd.DataFrame) -> list[str]:
    """The two columns of decimals that could be degrees, if one keeps to a narrow band."""
    texts = cells.head(50).astype(str)
    found = [h for h in texts if texts[h].str.fullmatch(r"-?1?\d?\d[.,]\d+").all()]
    sizes = texts[found].replace(",", ".", regex=True).astype(float).abs()
    return found if len(found) == 2 and (sizes.max() < 1.5 * sizes.min()).any() else []
