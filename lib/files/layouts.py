"""What a table holds; and layouts without a header: matrices, OpenFlights, lists of edges."""

import re
from dataclasses import replace
from itertools import combinations, pairwise
from statistics import mode

import numpy as np
import pandas as pd

from lib.files import headings, links, numbers, siblings
from lib.files.numbers import is_number
from lib.files.options import Options, how, quoted
from lib.files.tables import ENDS, PLAIN, Table, distinct, renamed, uses

_ROUTES = {0: "airline", 2: "source", 4: "target", 6: "codeshare"}
_AIRPORTS = {4: "iata", 5: "icao", 1: "name", 2: "city", 3: "country", 6: "lat", 7: "lon"}
_EXTENDED = ["source", "source layer", "target", "target layer", "weight"]


def understood(table: Table, options: Options) -> Table:
    """The table with headings, knowing what it holds."""
    if table.holds:
        return table
    if not table.headings:
        table = _with_headings(table, options)
    names, cells = table.headings, table.cells
    if _is_matrix(table):
        return _from_matrix(table, options)
    pairs = headings.end_pairs(names, options)
    located = headings.give_positions(names, options)
    if pairs and located and not headings.named(names, options.source or options.target):
        # A list of places may have columns such as DST and Source, or the dates from and to.
        pairs = [pair for pair in pairs if links.are_ends(cells[pair[0]], cells[pair[1]])]
    drawn = links.drawn_column(cells, "LINESTRING") or headings.at_both_ends(names, "lon")
    if pairs or drawn or headings.named(names, options.along):
        holds = "links"
    elif len(headings.matching(names, "layer(id|label)")) == 2:
        holds = "layers"
    elif located or headings.keys(names) or headings.named(names, options.id):
        holds = "places"
    else:
        raise no_links(table)
    return replace(table, holds=holds)


def no_links(table: Table) -> ValueError:
    """The error for a table in which no ends were recognised, with the likeliest cure."""
    values = {h: set(renamed(table.cells[h].head(5000))) - {""} for h in table.cells if h.strip()}
    counter = {str(k) for k in range(len(table.cells) + 1)}  # row numbers overlap any numbers

    def promise(pair: tuple[str, str]) -> tuple[bool, bool, int]:
        common, first = len(values[pair[0]] & values[pair[1]]), values[pair[0]]
        return common > 0, len(first) < len(table.cells) or not first <= counter, common

    pairs = [pair for pair in combinations(list(values)[:60], 2) if _alike(*map(values.get, pair))]
    best = max(pairs, key=promise, default=("COLUMN", "COLUMN"))
    cure = f"Name a link's ends, as in {how(source=best[0], target=best[1])}"
    if len(shared := set(table.headings) & set().union(*values.values())) > max(2, len(values) / 2):
        odd = quoted(h for h in table.headings[1:] if h not in shared)
        cure = f"A matrix needs the same labels down its first column as along its top: see {odd}"
    elif (lines := headings.layers(table.headings)) and headings.keys(table.headings):
        along = f"If the rows are stops in order along lines, give {how(along=lines[0])}"
        cure = f"{along}. Otherwise add the file of links. Or: {cure}"
    elif headings.give_positions(table.headings, Options()):
        cure = f"It lists places, so add the file of links. Or: {cure}"
    else:
        listed = ",".join([*ENDS, *"-" * (len(table.headings) - 2)][:20])
        cure += f"; or, if there is no header, list the columns, as in {how(columns=listed)}"
    return table.refusal(f"found no links among the columns {quoted(table.headings)}", cure)


def _with_headings(table: Table, options: Options) -> Table:
    cells = table.cells
    if cells.empty:
        raise ValueError(f"{table.origin} has no rows.")
    while cells.shape[1] > 2 and (cells.iloc[:, -1] == "").all():
        cells = cells.iloc[:, :-1]
    if len(cells) > 4 and _gives_sizes(cells):
        cells, table.notes["first rows taken for the numbers of nodes and edges"] = cells[1:], 1
    first = cells.iloc[0].tolist()
    below = [set(uses(cells[k][1:])) for k in cells]
    numeric = [all(map(is_number, column)) for column in below]
    # Words above numbers are a header, though in no words that are known.
    topped = any(
        n and c and f and not is_number(f) for n, c, f in zip(numeric, below, first, strict=True)
    )
    values = [column | {top} - {""} for column, top in zip(below, first, strict=True)]
    numeric = [all(map(is_number, column)) for column in values]
    width, rest = len(first), table.path.stem.lower()

    def with_names(names: dict[int, str], rows: pd.DataFrame = cells, **more: object) -> Table:
        rows = rows[[k for k in names if k < width]].rename(columns=names)
        return replace(table, cells=rows, headings=list(rows.columns), **more)  # type: ignore[arg-type]

    header = dict(enumerate(distinct(first)))
    headed = with_names(header, cells[1:])
    if options.columns and width <= len(options.columns) <= table.cells.shape[1] + 1:
        names = dict(enumerate(distinct(options.columns)))
        table.used.add("columns")
        table.notes["first rows taken for a header"] = int(topped)
        return with_names(names, cells[int(topped) :])
    if _is_matrix(headed) and (topped or not first[0]):
        return headed
    if len(cells) == width > 2 and set().union(*values) == {"0", "1"}:
        names = dict(enumerate(map(str, range(1, width + 1))))
        matrix = with_names(names).cells
        return replace(
            table, cells=matrix.set_axis(list(names.values())).reset_index(), headings=[]
        )
    routes = all(numeric[1:8:2]) and not any(numeric[2:5:2])
    if width in (8, 9) and (routes or table.path.name == "routes.dat"):
        return with_names(_ROUTES, format="OpenFlights routes", noun="airports")
    if 11 <= width <= 14 and numeric[0] and not numeric[1] and numeric[6] and numeric[7]:
        return with_names(_AIRPORTS, format="OpenFlights airports", noun="airports", directory=True)
    if width == 2 and numeric == [True, False] and rest.endswith(("nodes", "layers")):
        kind = "node" if rest.endswith("nodes") else "layer"
        return with_names({0: f"{kind}ID", 1: f"{kind}Label"})
    recurs = any(name in column for name in first for column in below) or any(map(is_number, first))
    if topped or not (recurs or table.path.suffix.lower() in (".edges", ".edgelist", ".ncol")):
        return headed
    layered = bool(siblings.beside(table.path, "layers"))
    ragged = (cells.iloc[:, :-1] == "").any(axis=None) and width > 2
    roles = None if ragged or options.columns else _edge_list(cells, values, numeric, layered)
    if ragged and not options.columns and (cells[1:].iloc[:, -2] == "").mean() > 0.2:
        cure = "Give a table with one link in each row, and any list of places as another file"
        raise table.refusal("its rows differ in length, and can be read in several ways", cure)
    if roles is None:
        raise table.refusal(
            f"there is no header, and its {width} columns can be read in several ways",
            f"List them all, with - for one to skip, as in {_readings(values, numeric)}",
        )
    # Its weights count only if asked for, or if they are as ``write`` has them.
    if not (layered and "weight" in roles[:width] and not any(map(str.isdigit, values[-1]))):
        table.roles["weight"] = ""
    return with_names(dict(enumerate(roles)), format=f"a list of edges ({' '.join(roles[:width])})")


def _edge_list(
    cells: pd.DataFrame, values: list[set[str]], numeric: list[bool], layered: bool
) -> list[str] | None:
    """The roles of the columns of a list of edges, if only one reading fits them."""
    width, sizes = len(values), [len(column) for column in values]

    def shared(a: int, b: int) -> float:
        """How much two columns have in common; below zero if they cannot both hold ends."""
        common = len(values[a] & values[b]) / max(1, len(values[a] | values[b]))
        return common if _alike(values[a], values[b]) else -1

    if width == 2:
        spaced = all(" " in name for name in values[0])  # then blanks may be the separator
        return ENDS if shared(0, 1) > 0 or (shared(0, 1) == 0 and not spaced) else None
    # Measurements after the ends are too varied to be layers, and seldom equal to an end.
    measured = width > 2 and all(numeric[2:]) and sizes[2] > max(10, len(cells) / 5) and not layered
    if measured and shared(0, 1) > max(0.4, 2 * shared(1, 2)):
        return [*ENDS, "weight"]
    if width > 3 and not any(numeric[:2]) and all(numeric[2:4]) and shared(0, 1) > 0:
        return ENDS  # two names, and then what was measured between them
    if not 3 <= width <= 5 or not (numeric[-1] or width == 3 or shared(1, 3) > 0):
        return None
    within = width > 3 and (cells[1].astype(str) == cells[3].astype(str)).mean()
    extended = within and shared(0, 2) >= 0 and sizes[1] <= max(sizes[0], 2) >= sizes[3]
    if width == 5:
        return _EXTENDED if extended else None
    if all(numeric):
        whole = _alike(values[2], values[0])
        if width == 3 and (not whole or values[2] == {"1"}):
            return [*ENDS, "weight"] if shared(0, 1) >= 0 else None
        in_order = (
            _alike(*values[:2])
            and pd.to_numeric(cells[0].astype(str), errors="coerce").is_monotonic_increasing
        )
        if layered and in_order and whole:
            return ["layer", *ENDS, "weight"]
        meet = shared(1, 2) > min(shared(0, 1), 0.4 if in_order and sizes[0] < sizes[1] else 1)
        few = sizes[0] == 1 or (sizes[0] <= max(sizes[1:3]) and meet)
        counted = sizes[0] == len(cells) > 4 and shared(1, 2) > 0.3 and not _alike(*values[2:4])
        if width == 4 and counted:  # as in the road networks of spatial databases
            return ["edge", *ENDS, "length"]
        if extended and within > 0.5 and not few and sizes[1] < sizes[0]:
            return _EXTENDED
        layer_first = shared(1, 2) >= 0 and whole and (layered or (few and width == 4))
        return ["layer", *ENDS, "weight"] if layer_first else None
    # With names, the two ends are the columns that are alike and have values in common.
    common = {pair: shared(*pair) for pair in combinations(range(3), 2) if shared(*pair) >= 0}
    pairs = [pair for pair in common if 3 * common[pair] > max(common.values()) or len(common) == 1]
    if pairs == [(1, 2)] or (common and not pairs and width == 4):
        return ["layer", *ENDS, "weight"] if numeric[-1] or width == 3 else None
    if pairs == [(0, 1)]:
        return [*ENDS, "weight" if numeric[2] else "layer"][: 3 if width == 3 else 2]
    return _EXTENDED if pairs == [(0, 2)] and extended else None


def _readings(values: list[set[str]], numeric: list[bool]) -> str:
    """The options that could describe these columns."""
    skips = ["-"] * len(values)

    def listed(*roles: str) -> str:
        return ",".join([*roles, *skips][: min(len(values), 20)])

    if len(values) > 2 and all(numeric[-2:]) and not _alike(values[-2], values[-2]):
        orders = (["name", *skips[3:], *axes] for axes in (("lat", "lon"), ("lon", "lat")))
        return " or ".join(how(place_columns=listed(*order)) for order in orders)
    if len(values) == 2 and all(" " in name for name in values[0]):
        return f"{how(columns='source,target')}; or give {how(separator='space')}"
    if len(values) == 1:
        return how(separator=mode(re.findall(r"[^\w\s.\"']", "".join(sorted(values[0]))) or ";"))
    forms = [listed(*ENDS), listed("layer", *ENDS)][: len(values) - 1]
    overlaps = [len(a & b) if _alike(a, b) else 0 for a, b in pairwise(values)]
    if (first := int(np.argmax(overlaps))) > 1 and not numeric[first]:
        forms.insert(0, listed(*skips[:first], *ENDS))
    return " or ".join(how(columns=form) for form in forms)


def _alike(first: set[str] | None, second: set[str] | None) -> bool:
    """Whether two columns could both hold names: both whole numbers, or both not numbers."""
    columns = [first or {""}, second or {""}]
    whole = all(name.removesuffix(".0").isdigit() for column in columns for name in column)
    return whole or not any(all(map(is_number, column)) for column in columns)


def _gives_sizes(cells: pd.DataFrame) -> bool:
    """Whether the first row counts the nodes and the edges below it."""
    first = [cell for cell in cells.iloc[0] if cell]
    if len(first) < 2 or first[-1] != str(len(cells) - 1):
        return False
    return first[0] == str(len(uses(cells[0][1:], cells[1][1:])))


def _is_matrix(table: Table) -> bool:
    labels = table.headings[1:]
    square = len(labels) == len(table.cells) == table.cells.shape[1] - 1 > 1
    return square and set(labels) == set(table.cells.iloc[:, 0])


def _from_matrix(table: Table, options: Options) -> Table:
    """The cells that are neither empty, zero nor infinite, as links with a column ``value``."""
    labels = table.cells.iloc[:, 0].astype(str).to_numpy()
    cells = table.cells[labels].astype(str).replace(r"(?i)^(inf(inity)?|∞)$", "", regex=True)
    column = pd.Series(cells.to_numpy().ravel(), cells.index.repeat(len(labels)), name="the matrix")
    values = numbers.amounts(column, table.origin, options.decimal, "").to_numpy()
    values = values.reshape(len(labels), -1)
    source, target = np.nonzero(values > 0)
    linked = (values > 0) | (values > 0).T | np.eye(len(labels), dtype=bool)
    if linked.all() and len(set(values[source, target])) > 1 and not options.weight:
        raise table.refusal(
            "every pair of places has a number, as in a table of distances",
            f"Put 0 where there is no link; or, if all are linked, give {how(weight='value')}",
        )
    rows = {"source": labels[source], "target": labels[target], "value": values[source, target]}
    matrix = replace(table, format="an adjacency matrix", holds="links", roles=dict(PLAIN))
    return replace(matrix, cells=pd.DataFrame(rows), headings=[], exact=True, listed=list(labels))
