"""Tables without a header: OpenFlights' files, and lists of edges."""

import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pandas as pd

from lib.formats.draft import Draft
from lib.formats.numbers import is_number
from lib.formats.options import how, quoted
from lib.formats.siblings import LAYER_WORDS, beside
from lib.formats.tables import Table

EDGE_LISTS = (".edges", ".edgelist", ".ncol")

_SIDE = re.compile("(node|layer)s$")
_ROUTES = {0: "airline", 2: "source", 4: "target"}
_AIRPORTS = {4: "iata", 5: "icao", 1: "name", 2: "city", 3: "country", 6: "lat", 7: "lon"}


def with_headings(table: Table, path: Path, draft: Draft) -> Table | None:
    """The table with its columns named from what they hold; None if that cannot be done."""
    cells = table.cells
    while cells.shape[1] > 2 and (cells.iloc[:, -1] == "").all():
        cells = cells.iloc[:, :-1]
    if cells.empty or not 2 <= cells.shape[1] <= 14:
        return None
    values = [set(cells[k].unique()) - {""} for k in cells]
    whole = [all(value.isdigit() for value in column) for column in values]
    numeric = [all(map(is_number, column)) for column in values]

    codes_and_ids = numeric[1:8:2] == [True] * 4 and not (numeric[2] or numeric[4])
    if len(values) in (8, 9) and (codes_and_ids or path.name.lower() == "routes.dat"):
        headings = _ROUTES
    elif len(values) >= 11 and whole[0] and not numeric[1] and numeric[6] and numeric[7]:
        headings, draft.family = _AIRPORTS, "airlines"
    elif len(values) == 2 and whole[0] and not numeric[1] and (kind := _SIDE.search(path.stem)):
        headings = {0: f"{kind[1]}ID", 1: f"{kind[1]}Label"}
    elif len(values) <= 5 and _starts_with_data(cells, path) and not _is_matrix(cells):
        layered = bool(draft.layer_names or beside(path, LAYER_WORDS))
        roles = _edge_list(values, whole, numeric, layered)
        if roles is None:
            raise ValueError(
                f"{table.origin} has no header, and a row such as {quoted(cells.iloc[0])} can be "
                f"read in several ways. List its columns, as in "
                f"{how(columns='layer,source,target')} or --columns source,target,weight."
            )
        headings = dict(enumerate(roles))
    else:
        return None
    cells = cells[list(headings)].rename(columns=headings)
    return replace(
        table, cells=cells, headings=list(cells.columns), directory=headings is _AIRPORTS
    )


def _starts_with_data(cells: pd.DataFrame, path: Path) -> bool:
    """Whether the first row is a link, and not a header in unknown words."""
    first, rest = cells.iloc[0], cells.iloc[1:]
    if all(map(is_number, first)) or first.iloc[-1].replace(".", "").isdigit():
        return True
    rest = rest[(rest[0] != first[0]) | (rest[1] != first[1])]
    seen = [set(rest[k].unique()) - {""} for k in rest]
    numbers_below = any(column and all(map(is_number, column)) for column in seen)
    if numbers_below and not any(map(is_number, first)):
        return False
    return path.suffix.lower() in EDGE_LISTS or bool(set(first) & set().union(*seen))


def _is_matrix(cells: pd.DataFrame) -> bool:
    square = cells.shape[0] == cells.shape[1] > 2
    return square and all(cells.iloc[k, k] == "0" for k in range(len(cells)))


def _edge_list(
    values: list[set[str]], whole: list[bool], numeric: list[bool], layered: bool
) -> list[str] | None:
    """The roles of the first columns of a list of edges; what follows them is a weight."""
    width = len(values)

    def ends(first: int, second: int) -> bool:
        return (whole[first] and whole[second]) or not (numeric[first] or numeric[second])

    if width == 2:
        return ["source", "target"] if ends(0, 1) else None
    if width == 5 and ends(0, 2) and ends(1, 3) and numeric[4]:  # muxViz's extended list
        return ["source", "source layer", "target", "target layer"]
    if not all(numeric[3:]) or width == 5:
        return None
    if all(numeric):
        weights_third = len(values[0]) > max(5, 2 * len(values[2])) and not layered  # u v w time
        if (
            all(whole[:3])
            and not weights_third
            and (width == 4 or (layered and len(values[2]) > 1))
        ):
            return ["layer", "source", "target"]
        weight = width == 3 and (not whole[2] or values[2] == {"1"})
        return ["source", "target"] if weight and ends(0, 1) else None

    # With names, the two ends are the columns that are alike and have values in common.
    pairs = [pair for pair in combinations(range(3), 2) if ends(*pair)]
    if len(pairs) > 1:
        shared = {(a, b): len(values[a] & values[b]) for a, b in pairs}
        pairs = [pair for pair in pairs if 3 * shared[pair] > max(shared.values())]
        pairs = pairs or ([(1, 2)] if width == 4 else [])
    if pairs == [(1, 2)]:
        return ["layer", "source", "target"]
    if pairs == [(0, 1)]:
        return ["source", "target"] if numeric[2] else ["source", "target", "layer"]
    return None
