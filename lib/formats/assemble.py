"""From the draft to a network, accounting for every row."""

import re

import numpy as np
import pandas as pd

from lib.airlines.multiplex import Multiplex, within_limits
from lib.formats import lines, matching
from lib.formats.draft import Draft, Places
from lib.formats.graphs import KEY
from lib.formats.options import Options, how, quoted
from lib.formats.spelling import renamed
from lib.highways.network import HighwayNetwork

MERGED = "merged as repeats or return legs"
LOOPS = "left out: both ends the same"
_ENDS = ["source", "target"]


def multiplex(draft: Draft, options: Options) -> Multiplex:
    """The draft as a multiplex."""
    if not draft.links:
        raise ValueError(
            f"The lines do not say which airports they link; their properties are "
            f"{quoted(draft.headings)}. Name the ends with {how(source='NAME', target='NAME')}."
        )
    rows, fates = _complete_rows(draft, layered=True)
    ends = matching.ends_of(draft.links)
    within_limits(n_airports=len(ends))
    places = matching.one_list(draft, ends)
    airports = None
    if places is not None and ends:
        airports, spelling = _airports(draft, places, ends, options)
        rows = rows.assign(**{end: renamed(rows[end], spelling) for end in _ENDS})
    layers = set(rows["layer"].unique().tolist())
    if layers & set(draft.layer_names):
        labels = {layer: draft.layer_names.get(layer, layer) for layer in layers}
        if len(set(labels.values())) < len(labels):
            labels = {layer: f"{label} ({layer})" for layer, label in labels.items()}
        rows["layer"] = renamed(rows["layer"], labels)
        draft.notes["listed layers without a link"] += len(set(draft.layer_names) - layers)
    _check_some_left(rows, fates)
    accounting = {"read": 0, "kept": 0, MERGED: 0, LOOPS: 0} | fates | _notes(draft)
    return Multiplex.from_routes(rows, airports, name=draft.name, accounting=accounting)


def highways(draft: Draft, options: Options) -> HighwayNetwork:
    """The draft as a highway network."""
    ends = matching.ends_of(draft.links)
    places = matching.one_list(draft, ends)
    if places is not None and places.doubt:
        raise ValueError(places.doubt)
    named = sum(len(links.rows) for links in draft.links) >= len(draft.lines)
    if draft.lines and not (named and places and matching.coverage(places, ends) == len(ends) > 0):
        return _from_lines(draft, places)

    rows, fates = _complete_rows(draft, layered=False)
    _check_some_left(rows, fates)
    if places is None:
        places = Places("", pd.DataFrame({"name": sorted(ends)}), ["name"], "name")
    key, spelling = matching.match(places, ends)
    if 2 * len(spelling) < len(ends):
        raise ValueError(
            f"{places.origin} lacks most of the places that the roads name, such as "
            f"{quoted(sorted(ends - set(spelling)), 3)}. Check that the files belong together, "
            f"or name the column that the roads refer to with {how(id='COLUMN')}."
        )
    used = set(spelling.values())
    table = matching.without_strangers(draft, places, places.rows[key].isin(used), options)
    table = matching.without_repeats(table, key, used, places.origin, draft.notes, near=False)
    table = _located(table, draft)
    position = dict(zip(table[key].tolist(), range(len(table)), strict=True))
    lost = {
        "is not among the cities": ends - set(spelling),
        "has no position": {end for end in spelling if spelling[end] not in position},
    }
    for why, names in lost.items():
        fate = f"left out: an end {why} ({quoted(sorted(names), 3)})"
        rows = _leave_out(rows, rows[_ENDS].isin(names).any(axis=1), fate, fates)
    pairs = [[position[spelling[name]] for name in rows[end].tolist()] for end in _ENDS]
    return _network(cities_of(places, table, key), np.array(pairs, dtype=int).T, fates, draft)


def cities_of(places: Places, table: pd.DataFrame, key: str | None) -> pd.DataFrame:
    """Some rows of ``places`` under the column names that a highway network uses."""
    towns = [k for k in places.keys if re.search("city|town|stadt|ville|c[iu]+dad|place", k)]
    label = places.label or next(iter(towns), key)
    table = table.copy()
    if label:
        names = table[label].fillna(table[key]) if key else table[label]
        table = table.drop(columns=label).rename(columns={"name": "other name"}).assign(name=names)
    if key in table and key != "name":
        counts = table[key].tolist() == [str(k) for k in range(len(table))]
        if counts and key in (KEY, "node"):  # as ``write`` numbers them
            table = table.drop(columns=key)
        elif key == KEY and "id" not in table:
            table = table.rename(columns={KEY: "id"})
    return table if "lon" in table else table.assign(lon=np.nan, lat=np.nan)


def _from_lines(draft: Draft, places: Places | None) -> HighwayNetwork:
    cities = None
    if places is not None:
        if "lon" not in places.rows:
            raise ValueError(
                f"{places.origin} has no positions by which to find its places on the road lines. "
                f"Name their columns with {how(lon='COLUMN', lat='COLUMN')}."
            )
        table = _located(places.rows, draft)
        cities = cities_of(places, table, next(iter(places.keys), None))
    found = lines.link_by_position(draft.lines, cities)
    if found is None:
        assert cities is not None
        roads = lines.derived(draft.lines, cities, draft.name)
        accounting = roads.accounting | _notes(draft)
        return HighwayNetwork(roads.geometry, roads.edges, name=draft.name, accounting=accounting)
    cities, pairs, notes = found
    draft.notes += notes
    return _network(cities, pairs, {"read": len(pairs)}, draft)


def _network(
    cities: pd.DataFrame, pairs: np.ndarray, fates: dict[str, int], draft: Draft
) -> HighwayNetwork:
    proper = np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1)
    edges = np.column_stack(np.divmod(np.unique(proper @ [len(cities), 1]), max(len(cities), 1)))
    counts = {"read": 0, "kept": len(edges), MERGED: len(proper) - len(edges)}
    accounting = counts | {LOOPS: len(pairs) - len(proper)} | fates
    _check_some_left(edges, accounting)
    return HighwayNetwork(cities, edges, name=draft.name, accounting=accounting | _notes(draft))


def _located(table: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    """A highway network has positions for all its cities, or for none."""
    if "lon" not in table or table["lon"].isna().all():
        return table
    draft.notes["listed places without a position, left out"] += int(table["lon"].isna().sum())
    return table.dropna(subset="lon")


def _airports(
    draft: Draft, places: Places, ends: set[str], options: Options
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table of airports, and the identifier in it of each end that it lists."""
    key, spelling = matching.match(places, ends)
    used = set(spelling.values())
    table = matching.without_strangers(draft, places, places.rows[key].isin(used), options)
    draft.notes["listed places without an identifier, left out"] += int(table[key].isna().sum())
    table = table.dropna(subset=key)
    table = matching.without_repeats(table, key, used, places.origin, draft.notes, near=True)
    unlisted = ends - set(spelling)
    draft.notes[f"linked places that are not listed ({quoted(sorted(unlisted), 3)})"] += len(
        unlisted
    )

    label = places.label
    if {"nodeid", "nodelabel"} <= set(table.columns):  # muxViz's numbers only stand for labels
        labels = table["nodelabel"]
        if labels.notna().all() and labels.is_unique and not unlisted & set(labels):
            called = dict(zip(table[key].tolist(), labels.tolist(), strict=True))
            spelling = {end: called[name] for end, name in spelling.items()}
            table, key = table.drop(columns="nodeid"), "nodelabel"
    table = table.set_index(key)
    for heading in (label, "airport"):
        if heading in table and "name" not in table:
            table = table.rename(columns={heading: "name"})
    return table.rename(columns={"airport": "airport name"}), spelling


def _complete_rows(draft: Draft, *, layered: bool) -> tuple[pd.DataFrame, dict[str, int]]:
    """All rows that name two ends and a layer, and the count of the others."""
    tables = []
    for links in draft.links:
        rows = links.rows if layered else links.rows[_ENDS]
        if layered and "layer" not in rows:
            name = links.title if len(draft.links) > 1 else "1"
            rows = rows.assign(layer=pd.Categorical.from_codes(np.zeros(len(rows), int), [name]))
            if len(draft.links) == 1:
                draft.notes["rows in one layer, as no column names it (--layer)"] = len(rows)
        tables.append(rows)
    rows = pd.concat(tables, ignore_index=True)
    fates = {"read": len(rows)}
    missing = (rows["source"] == "") | (rows["target"] == "")
    rows = _leave_out(rows, missing, "left out: an end is missing", fates)
    if layered:
        rows = _leave_out(rows, rows["layer"] == "", "left out: the layer is missing", fates)
    if "target_layer" in rows:
        other = rows.pop("target_layer").astype(str)
        between = other.notna() & (other != rows["layer"].astype(str))
        rows = _leave_out(rows, between, "left out: a link between layers", fates)
    return rows, fates


def _leave_out(
    rows: pd.DataFrame, which: pd.Series, fate: str, fates: dict[str, int]
) -> pd.DataFrame:
    if not which.any():
        return rows
    fates[fate] = int(which.sum())
    return rows[~which]


def _check_some_left(kept: pd.DataFrame | np.ndarray, fates: dict[str, int]) -> None:
    if not len(kept):
        told = "; ".join(f"{fate} {count:,}" for fate, count in fates.items())
        raise ValueError(f"No row links two places (rows {told}). Is the file complete?")


def _notes(draft: Draft) -> dict[str, int]:
    return {f"note: {note}": int(count) for note, count in draft.notes.items() if count}
