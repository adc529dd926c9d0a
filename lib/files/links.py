"""A table of links: which columns hold the ends, the layer and the weight."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lib.files import checks, geometry, headings, limits, numbers
from lib.files.options import Options, how, quoted
from lib.files.tables import ENDS, Table, renamed, uses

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


def successive(line: pd.Series, order: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the rows that another follows on the same line, and of those others."""
    lines = pd.factorize(line)[0]
    rows = np.lexsort((order, lines))
    onward = lines[rows[:-1]] == lines[rows[1:]]
    return rows[:-1][onward], rows[1:][onward]


def links_of(table: Table, options: Options) -> Table:
    """The table with its columns named by role.

    They are ``source`` and ``target``, or a ``shape``; any ``layer`` and ``weight``; and any facts
    about the ends, such as ``source lon``.
    """
    if table.shapes is None and (drawn := drawn_column(table.cells, "LINESTRING")):
        table.shapes = geometry.from_text(table, table.cells[drawn], options)
    if headings.named(table.headings, options.along):
        _along(table, options)
    table.roles |= {} if "source" in table.roles else _ends(table, options)
    facts = _facts_of_ends(table, options)
    if "source" not in table.roles and table.shapes is None:
        cure = f"Name the ends with {how(source='COLUMN', target='COLUMN')}, or the --crs"
        raise table.refusal("the links have neither named ends nor known positions", cure)
    columns = {end: renamed(table.cells[table.roles[end]]) for end in ENDS if end in table.roles}
    for column in columns.values():
        limits.check(table.origin, len(column.cat.categories), limits.NAMES, "different names")
    columns |= {"layer": _layer(table, options), "weight": _weight(table, options)}
    columns |= {"shape": table.shapes} | facts
    rows = pd.DataFrame({k: v for k, v in columns.items() if v is not None}, table.cells.index)
    for why, unwanted in _unwanted(table, options).items():
        if (unwanted := unwanted[rows.index]).any():
            table.left_out[why], rows = unwanted.sum(), rows[~unwanted]
    return replace(table, cells=rows)


def _ends(table: Table, options: Options) -> dict[str, str]:
    pairs = headings.end_pairs(table.headings, options)
    if pairs and pairs[0][0] == pairs[0][1]:
        raise ValueError("source and target name the same column. Name one for each end.")
    if len(pairs) > 1:  # two pairs may say the same, as u and v do beside from and to
        ends = [np.sort(table.cells[list(pair)].astype(str).fillna(""), axis=1) for pair in pairs]
        if any((other != ends[0]).any() for other in ends):
            cause = f"the ends could be {' or '.join(f'({quoted(pair)})' for pair in pairs[:4])}"
            raise table.doubt(cause, ({"source": a, "target": b} for a, b in pairs[:4]))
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
        drawn = table.shapes is not None and not table.saved
        if drawn or headings.matching(table.headings, "osmid|highway"):
            names = [h for h in names if headings.squash(h) != "layer"]  # a bridge's height
        found = headings.at_both_ends(names, "layer")[:1] or headings.layers(names)
    columns = {h: column for h in found if uses(column := renamed(table.cells[h]))}
    table.roles["layer"] = heading = next(iter(columns), "")
    if not heading:
        return None
    both = pd.DataFrame(columns)
    if len(columns) > 1 and (both.nunique() != len(both.drop_duplicates())).any():
        cause = f"the layer could be any of {quoted(columns)}"
        raise table.doubt(cause, ({"layer": h} for h in [*columns, ""]))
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
        found["codeshares"] = shared & (options.codeshares == "drop")
        note = "rows that are codeshares (--codeshares drop leaves them out)"
        table.notes[note] = shared.sum() - found["codeshares"].sum()
    return found


def _along(table: Table, options: Options) -> None:
    """Turn a list of stops into links between successive ones."""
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
    rows, following = successive(cells[line], ranks)
    table.places = replace(table, cells=cells[others], holds="places", roles={"id": stop})
    table.cells = cells.iloc[rows].assign(**{"next stop": cells[stop].array[following]})
    table.roles = {"source": stop, "target": "next stop", "layer": str(line), "order": order or ""}
    table.exact, table.places.notes = True, Counter()


def _facts_of_ends(table: Table, options: Options) -> dict[str, pd.Series]:
    """The columns such as ``origin_lat``, or else the source's ``lon`` and ``lat`` if named."""
    names, found = list(table.cells), dict[str, str]()
    for fact, plane in (("lon", "x"), ("lat", "y"), ("population", "population")):
        if (given := getattr(options, fact)) is None:
            pair = headings.at_both_ends(names, fact)
            pair = pair or (headings.at_both_ends(names, plane) if options.crs else [])
        else:
            pair = [headings.named(names, heading) or "" for heading in given.split(",")]
        found |= {f"{end} {fact}": h for end, h in zip(ENDS, pair, strict=False) if h}
    if table.places or not {"source lon", "source lat"} <= set(found):
        return {}
    table.roles |= found
    return {role: table.cells[heading] for role, heading in found.items()}
