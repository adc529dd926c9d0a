"""A table of links: which columns hold the ends, the layer and the weight."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lib.files import checks, geometry, headings, limits, numbers
from lib.files.options import Options, how, quoted
from lib.files.tables import ENDS, KEY, Table, renamed, uses

_OTHERS = "weight|class|departuresperformed|codeshare|wkt.*|geom(etry)?|thegeom"


def columns_needed(names: Sequence[str], options: Options) -> list[str]:
    """The columns that reading a table of links looks at; none if it may be another table."""
    pairs = headings.end_pairs(names, options)
    if not pairs or options.along or headings.give_positions(names, options):
        return []
    given = [options.layer, options.weight, *f"{options.lon},{options.lat}".split(",")]
    wanted = [end for pair in pairs for end in pair] + [headings.named(names, h) for h in given]
    for fact in ("lon", "lat", "x", "y", "population", "layer"):
        wanted += headings.at_both_ends(names, fact)
    wanted += headings.layers(names) + headings.matching(names, _OTHERS)
    return [name for name in names if name in wanted]


def are_ends(first: pd.Series, second: pd.Series) -> bool:
    """Whether two columns hold names, some of which are in both."""
    names = [set(uses(renamed(column))) for column in (first, second)]
    return bool(names[0] & names[1]) and not checks.unlike_names(names[0] | names[1])


def drawn_column(cells: pd.DataFrame, kind: str) -> str | None:
    """The first column of well-known text for geometries of a kind, such as ``POINT``."""
    start = re.compile(rf"(?i)'?(SRID=\d+;)?(MULTI)?{kind} ?Z? ?\(")
    return next((h for h in cells if any(start.match(str(c)) for c in cells[h].head(5))), None)


def successive(stops: pd.Series, line: pd.Series, order: pd.Series) -> tuple[pd.Index, np.ndarray]:
    """The rows that another follows on the same line, and the stop in each following row."""
    lines = pd.factorize(line)[0]
    rows = np.lexsort((order, lines))
    onward = lines[rows[:-1]] == lines[rows[1:]]
    return stops.index[rows[:-1][onward]], stops.to_numpy()[rows[1:][onward]]


def links_of(table: Table, options: Options) -> list[Table]:
    """The table with its columns named by role, and perhaps one of the places that it describes.

    The columns are ``source`` and ``target``, or a ``shape``, and any ``layer`` and ``weight``.
    """
    if table.shapes is None and (drawn := drawn_column(table.cells, "LINESTRING")):
        table.shapes = geometry.from_text(table, table.cells[drawn], options)
    stops = _along(table, options) if headings.named(table.headings, options.along) else None
    table.roles |= {} if "source" in table.roles else _ends(table, options)
    places = stops or _places_at_ends(table, options)
    if "source" not in table.roles and table.shapes is None:
        cure = f"Name the ends with {how(source='COLUMN', target='COLUMN')}, or the --crs"
        raise table.refusal("the links have neither named ends nor known positions", cure)
    columns = {end: renamed(table.cells[table.roles[end]]) for end in ENDS if end in table.roles}
    for column in columns.values():
        limits.check(table.origin, len(column.cat.categories), limits.NAMES, "different names")
    columns |= {"layer": _layer(table, options), "weight": _weight(table, options)}
    columns |= {"shape": table.shapes}
    rows = pd.DataFrame({k: v for k, v in columns.items() if v is not None}, table.cells.index)
    for why, unwanted in _unwanted(table, options).items():
        if (unwanted := unwanted[rows.index]).any():
            table.left_out[why], rows = unwanted.sum(), rows[~unwanted]
    links = replace(table, cells=rows)
    return [links, replace(places, path=table.path, gathered=True)] if places else [links]


def _ends(table: Table, options: Options) -> dict[str, str]:
    pairs = headings.end_pairs(table.headings, options)
    if pairs and pairs[0][0] == pairs[0][1]:
        raise ValueError("source and target name the same column. Name one for each end.")
    if len(pairs) > 1:  # two pairs may say the same, as u and v do beside from and to
        ends = [np.sort(table.cells[list(pair)].astype(str).fillna(""), axis=1) for pair in pairs]
        if any((other != ends[0]).any() for other in ends):
            cures = (how(source=source, target=target) for source, target in pairs[:4])
            cause = f"the ends could be {' or '.join(f'({quoted(pair)})' for pair in pairs[:4])}"
            raise table.refusal(cause, f"Choose {' or '.join(cures)}")
    sequence = headings.matching(table.headings, "(stop|station)?seq(uence)?")
    if pairs and sequence and headings.place_words(table.headings) and not options.source:
        cure = f"Give {how(along=table.headings[0])}, or else {how(source=pairs[0][0])}"
        raise table.refusal("its rows may be stops in order, and not links", cure)
    table.used |= {end for end in ENDS if headings.named(table.headings, getattr(options, end))}
    return dict(zip(ENDS, pairs[0], strict=True)) if pairs else {}


def _layer(table: Table, options: Options) -> pd.Series | None:
    names = [h for h in table.cells if h not in (table.roles.get(end) for end in ENDS)]
    if options.layer is not None:
        found = [h] if (h := headings.named(names, options.layer)) else []
        table.used |= {"layer"} if found else set()
    elif "layer" in table.roles:
        found = [table.roles["layer"]] if table.roles["layer"] else []
    else:
        if table.shapes is not None or headings.matching(table.headings, "osmid|highway"):
            names = [h for h in names if headings.squash(h) != "layer"]  # a bridge's height
        found = headings.at_both_ends(names, "layer")[:1] or headings.layers(names)
    columns = {h: column for h in found if uses(column := renamed(table.cells[h]))}
    table.roles["layer"] = heading = next(iter(columns), "")
    if not heading:
        return None
    if (
        len(columns) > 1
        and ((both := pd.DataFrame(columns)).nunique() != len(both.drop_duplicates())).any()
    ):
        cures = " or ".join(how(layer=h) for h in [*columns, ""])
        raise table.refusal(f"the layer could be any of {quoted(columns)}", f"Choose {cures}")
    layer = columns[heading]
    if not re.search(f"layer|{headings.CARRIER}", headings.squash(heading)):
        if not options.layer and not table.exact and len(uses(layer)) > max(5, 0.8 * len(layer)):
            table.notes[f"columns that name each link, not its layer ({heading!r})"] = 1
            table.roles["layer"] = ""
            return None
        layer = renamed(layer, {"": "unknown"} if (layer == "").any() else {})
    return layer


def _weight(table: Table, options: Options) -> pd.Series | None:
    wanted = table.roles.get("weight", "weight") if options.weight is None else options.weight
    table.roles["weight"] = heading = headings.named(list(table.cells), wanted) or ""
    if not heading:
        return None
    try:
        weights = numbers.amounts(table.cells[heading], table.origin, table.decimal)
    except ValueError as refusal:
        if options.weight:
            raise
        table.notes[f"columns not taken for weights ({refusal})"], table.roles["weight"] = 1, ""
        return None
    table.used.add("weight")
    default = int(not options.weight)  # as in graph files, where only other weights are written
    table.notes[f"rows without a weight, counted as {default}"] = weights.isna().sum()
    return weights.fillna(default)


def _unwanted(table: Table, options: Options) -> dict[str, pd.Series]:
    """The rows that are sound but no links of the network, by the reason."""
    cells, found = table.cells, {}
    names = list(cells)
    if options.layer is None and (layers := headings.at_both_ends(names, "layer")):
        first, second = (renamed(cells[heading]).astype(str) for heading in layers)
        found["a link between layers"] = (first != second) & (second != "")
    if headings.matching(table.headings, "uniquecarrier|airlineid|departuresperformed"):
        service, flown = (headings.named(names, h) for h in ("class", "departuresperformed"))
        if service or flown:
            table.format, table.noun = "BTS T-100", "airports"
            table.used.add("flights")
        cure = "(--flights all keeps them)"
        if service and options.flights != "all":
            found[f"cargo or charter, not class F {cure}"] = cells[service] != "F"
        if flown and options.flights != "all":
            found[f"not flown {cure}"] = numbers.amounts(cells[flown], table.origin, ".") == 0
    if codeshare := headings.named(names, "codeshare"):
        shared = renamed(cells[codeshare]).isin(["Y", "y", "Yes", "yes", "True", "TRUE", "1"])
        table.used.add("codeshares")
        if options.codeshares == "drop":
            found["codeshares"] = shared
        else:
            table.notes["rows that are codeshares (--codeshares drop leaves them out)"] = (
                shared.sum()
            )
    return found


def _along(table: Table, options: Options) -> Table:
    """Turn a list of stops into links between successive ones, and return the stops."""
    names, cells = table.headings, table.cells
    line, order = headings.named(names, options.along), headings.named(names, options.order)
    others = [name for name in names if name not in (line, order)]
    # A station may have another code on each line, so its name comes first.
    keys = [headings.named(others, options.id), *headings.labels(others), *headings.keys(others)]
    if not (stop := next(filter(None, keys), None)):
        raise table.refusal("no column names the stops", f"Name it with {how(id='COLUMN')}")
    table.used |= {"along", "order"} if order else {"along"}
    order = order or next(iter(headings.matching(names, "(stop|station)?(seq.*|order)")), None)
    ranks = numbers.amounts(cells[order], table.origin, table.decimal, "") if order else cells.index
    rows, following = successive(cells[stop], cells[line], ranks)
    table.cells, table.exact = cells.loc[rows].assign(**{"next stop": following}), True
    table.roles = {"source": stop, "target": "next stop", "layer": str(line), "order": order or ""}
    return Table(table.origin, table.format, cells[others], "places", {"id": stop}, used=table.used)


def _places_at_ends(table: Table, options: Options) -> Table | None:
    """The places described in columns such as ``origin_lat``, or by ``lon`` and ``lat`` alone."""
    if table.listed:
        return Table(table.origin, table.format, pd.DataFrame({KEY: table.listed}), "places")
    names, found = list(table.cells), {}
    for fact, plane in (("lon", "x"), ("lat", "y"), ("population", "population")):
        if (given := getattr(options, fact)) is None:
            pair = headings.at_both_ends(names, fact)
            pair = pair or (headings.at_both_ends(names, plane) if options.crs else [])
        else:
            pair = [headings.named(names, heading) or "" for heading in given.split(",")]
        if pair and all(pair):
            found[fact] = pair
    if "lon" not in found or "lat" not in found:
        return None
    sides = []
    for side, end in enumerate(ENDS[: min(len(found["lon"]), len(found["lat"]))]):
        facts = {fact: table.cells[pair[side]] for fact, pair in found.items() if side < len(pair)}
        if end not in table.roles:  # the ends are known only by where they lie
            spot = facts["lon"].astype(str) + " " + facts["lat"].astype(str)
            table.cells[f"{end} position"], table.roles[end] = spot.str.strip(), f"{end} position"
            table.exact = True
        sides.append(pd.DataFrame({KEY: table.cells[table.roles[end]], **facts}).drop_duplicates())
    cells = pd.concat([side.astype(str) for side in sides]).sort_index(kind="stable")
    roles = {"id": KEY} | {fact: fact for fact in found}
    table.used |= set(found)
    cells = cells[cells[KEY] != ""].drop_duplicates()
    origin = f"{table.origin} ({quoted(h for pair in found.values() for h in pair)})"
    return Table(
        origin, table.format, cells, "places", roles, decimal=table.decimal, used=table.used
    )
