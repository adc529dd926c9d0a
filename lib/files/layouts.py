"""What a table holds; and layouts without a header: matrices, OpenFlights, lists of edges."""

import re
from dataclasses import replace
from itertools import combinations
from statistics import mode

import pandas as pd

from lib.files import headings, links, matrices, siblings
from lib.files.numbers import is_number
from lib.files.options import Options, how, quoted
from lib.files.tables import ENDS, Table, distinct, renamed, uses

_ROUTES = {0: "airline", 2: "source", 4: "target", 6: "codeshare"}
_AIRPORTS = {4: "iata", 5: "icao", 1: "name", 2: "city", 3: "country", 6: "lat", 7: "lon"}
_WEIGHTED, _LAYERED = "source,target,weight", "layer,source,target,weight"
EXTENDED = "source,source layer,target,target layer,weight"


def understood(table: Table, options: Options) -> Table:
    """The table with headings, knowing what it holds."""
    if not table.holds and not table.headings:
        table = _with_headings(table, options)
    if table.holds:
        return table
    names, cells = table.headings, table.cells
    if matrices.is_matrix(table):
        return matrices.from_cells(table, cells[cells.iloc[:, 0].tolist()], options)
    pairs = headings.end_pairs(names, options)
    located = headings.give_positions(names, options)
    if pairs and located and not headings.named(names, options.source or options.target):
        # A list of places may have columns such as DST and Source, or the dates from and to.
        pairs = [pair for pair in pairs if links.are_ends(cells[pair[0]], cells[pair[1]])]
    drawn = links.drawn_column(cells, "LINESTRING")
    if pairs or drawn or headings.named(names, options.along):
        return replace(table, holds="links")
    if len(headings.matching(names, "layer(id|label)")) == 2:
        return replace(table, holds="layers")
    if located or headings.keys(names) or headings.named(names, options.id):
        return replace(table, holds="places")
    raise no_links(table)


def no_links(table: Table) -> ValueError:
    """The error for a table in which no ends were recognised, with the likeliest cure."""
    names = [h for h in table.cells if h.strip()][:60]
    values = [set(uses(renamed(table.cells[h].head(5000)))) for h in names]
    ends = [names[k] for k in _likeliest_ends(values, len(table.cells))] or ["COLUMN"] * 2
    cure = f"Name a link's ends, as in {how(source=ends[0], target=ends[1])}"
    if len(shared := set(names) & set().union(*values)) > max(2, len(values) / 2):
        odd = quoted(h for h in table.headings[1:] if h not in shared)
        cure = f"A matrix needs the same labels down its first column as along its top: see {odd}"
    elif (lines := headings.layers(names)) and headings.keys(names):
        along = f"If the rows are stops in order along lines, give {how(along=lines[0])}"
        cure = f"{along}. Otherwise add the file of links. Or: {cure}"
    elif headings.give_positions(names, Options()):
        cure = f"It lists places, so add the file of links. Or: {cure}"
    elif len(values) > 1:
        cure += f"; or, if there is no header, give {_readings(values, len(table.cells))}"
    return table.refusal(f"found no links among the columns {quoted(table.headings)}", cure)


def _with_headings(table: Table, options: Options) -> Table:
    cells = table.cells
    if cells.empty:
        raise ValueError(f"{table.origin} has no rows.")
    while cells.shape[1] > 2 and (cells.iloc[:, -1] == "").all():
        cells = cells.iloc[:, :-1]
    sizes = [cell for cell in cells.iloc[0] if cell]
    counts = len(cells) > 4 and sizes[1:][-1:] == [str(len(cells) - 1)]
    if counts and sizes[0] == str(len(uses(cells[0][1:], cells[1][1:]))):
        cells, table.notes["first rows taken for the numbers of nodes and edges"] = cells[1:], 1
    first, width = cells.iloc[0].tolist(), cells.shape[1]
    below = [set(uses(cells[k][1:])) for k in cells]
    values = [below[k] | {first[k]} - {""} for k in cells]
    numeric = list(map(_numeric, values))
    # Words above numbers are a header, though in no words that are known.
    topped = any(below[k] and _numeric(below[k]) and not numeric[k] for k in cells)

    def with_names(names: dict[int, str], rows: pd.DataFrame = cells, **more: object) -> Table:
        rows = rows[[k for k in names if k < width]].rename(columns=names)
        return replace(table, cells=rows, headings=list(rows.columns), **more)  # type: ignore[arg-type]

    if options.columns and width <= len(options.columns) <= table.cells.shape[1] + 1:
        table.used.add("columns")
        table.notes["first rows taken for a header"] = int(topped)
        return with_names(dict(enumerate(distinct(options.columns))), cells[int(topped) :])
    headed = with_names(dict(enumerate(distinct(first))), cells[1:])
    if matrices.is_matrix(headed) and (topped or not first[0]):
        return headed
    if len(cells) == width > 2 and set().union(*values) == {"0", "1"}:
        return matrices.from_cells(table, cells.set_axis(range(1, width + 1), axis=1), options)
    routes = all(numeric[1:8:2]) and not any(numeric[2:5:2])
    if width in (8, 9) and (routes or table.path.name == "routes.dat"):
        return with_names(_ROUTES, format="OpenFlights routes", noun="airports")
    if 11 <= width <= 14 and numeric[0] and not numeric[1] and numeric[6] and numeric[7]:
        return with_names(_AIRPORTS, format="OpenFlights airports", noun="airports", directory=True)
    if numeric == [True, False] and (kind := re.search("(?i)(node|layer)s$", table.path.stem)):
        return with_names({0: f"{kind[1]}ID", 1: f"{kind[1]}Label"})
    recurs = any(name in column for name in first for column in below) or any(map(is_number, first))
    if topped or not (recurs or table.path.suffix.lower() in (".edges", ".edgelist", ".ncol")):
        return headed
    gaps = (cells.iloc[:, :-1] == "").any(axis=1).mean() if width > 2 else 0
    if gaps > 0.2 and not options.columns:
        cure = "Give a table with one link in each row, and any list of places as another file"
        raise table.refusal("its rows differ in length, and can be read in several ways", cure)
    layered = bool(siblings.beside(table.path, "layers"))
    if gaps or options.columns or not (layout := _layout(cells, values, layered)):
        cause = f"there is no header, and its {width} columns can be read in several ways"
        raise table.refusal(cause, f"Give {_readings(values, len(cells))}")
    roles = layout.split(",")[:width]
    # Its weights count only if asked for, or if they are as ``write`` has them.
    if not (layered and "weight" in roles and not any(map(str.isdigit, values[-1]))):
        table.roles["weight"] = ""
    return with_names(dict(enumerate(roles)), format=f"a list of edges ({' '.join(roles)})")


def _layout(cells: pd.DataFrame, values: list[set[str]], layered: bool) -> str | None:
    """The roles of the columns of a list of edges, if only one reading fits them."""
    width, sizes, numeric = len(values), list(map(len, values)), list(map(_numeric, values))

    def shared(a: int, b: int) -> float:
        """How much two columns have in common; below zero if they cannot both hold ends."""
        common = len(values[a] & values[b]) / max(1, len(values[a] | values[b]))
        return common if _alike(values[a], values[b]) else -1

    if width < 3:
        spaced = all(" " in name for name in values[0])  # then blanks may be the separator
        fits = width == 2 and (shared(0, 1) > 0 if spaced else _alike(*values))
        return _WEIGHTED if fits else None
    first, second = shared(0, 1), shared(1, 2)
    within = width > 3 and (cells[1].astype(str) == cells[3].astype(str)).mean()
    extended = within and shared(0, 2) >= 0 and sizes[1] <= max(sizes[0], 2) >= sizes[3]
    # Measurements after the ends are too varied to be layers, and seldom equal to an end.
    varied = all(numeric[2:]) and sizes[2] > max(10, len(cells) / 5) and not layered
    rules: list[tuple[object, str | None]] = [
        (varied and first > max(0.4, 2 * second), _WEIGHTED),
        (numeric[:4] == [False, False, True, True] and first > 0, "source,target"),
        (width > 5 or not (numeric[-1] or width == 3 or shared(1, 3) > 0), None),
        (width == 5, EXTENDED if extended else None),
    ]
    if all(numeric):
        whole, four = _alike(values[2], values[0]), width == 4
        ranks = pd.to_numeric(cells[0].astype(str), errors="coerce")
        in_order = first >= 0 and ranks.is_monotonic_increasing
        meet = second > min(first, 0.4 if in_order and sizes[0] < sizes[1] else 1)
        few = sizes[0] == 1 or (sizes[0] <= max(sizes[1:3]) and meet)
        counted = sizes[0] == len(cells) > 4 and second > 0.3  # as in spatial databases
        rules += [
            (not four and (not whole or values[2] == {"1"}), _WEIGHTED if first >= 0 else None),
            (layered and in_order and whole, _LAYERED),
            (four and counted and not _alike(*values[2:4]), "edge,source,target,length"),
            (extended and within > 0.5 and not few and sizes[1] < sizes[0], EXTENDED),
            (second >= 0 and whole and (layered or (few and four)), _LAYERED),
        ]
    else:  # with names, the two ends are the columns that are alike and have values in common
        common = {pair: shared(*pair) for pair in combinations(range(3), 2) if shared(*pair) >= 0}
        pairs = [p for p in common if 3 * common[p] > max(common.values()) or len(common) == 1]
        weighed = numeric[-1] or width == 3
        rules += [
            (weighed and (pairs == [(1, 2)] or (common and not pairs and width == 4)), _LAYERED),
            (pairs == [(0, 1)] and width > 3, "source,target"),
            (pairs == [(0, 1)], _WEIGHTED if numeric[2] else "source,target,layer"),
            (pairs == [(0, 2)] and extended, EXTENDED),
        ]
    return next((layout for fits, layout in rules if fits), None)


def _readings(values: list[set[str]], n_rows: int) -> str:
    """The options that could describe these columns, the likeliest first."""
    if len(values) == 1:
        return how(separator=mode(re.findall(r"[^\w\s.\"']", "".join(sorted(values[0]))) or ";"))
    if len(values) == 2 and all(" " in name for name in values[0]):
        return f"{how(columns='source,target')}; or give {how(separator='space')}"
    width, option = len(values), "columns"
    ends = _likeliest_ends(values[:60], n_rows)
    forms = [dict(enumerate(ENDS)), dict(enumerate(["layer", *ENDS]))][: width - 1]
    if width > 2 and all(_numeric(v) and not _alike(v, v) for v in values[-2:]):
        axes, option = (("lat", "lon"), ("lon", "lat")), "place_columns"
        forms = [{0: "name", width - 2: a, width - 1: b} for a, b in axes]
    elif ends and ends[0] > 1 and not _numeric(values[ends[0]]):
        forms.insert(0, dict(zip(ends, ENDS, strict=True)))
    lists = (",".join(form.get(k, "-") for k in range(min(width, 20))) for form in forms)
    return " or ".join(how(**{option: text}) for text in lists) + ", where - skips a column"


def _likeliest_ends(values: list[set[str]], n_rows: int) -> tuple[int, ...]:
    """The two columns that have most in common. Row numbers overlap any numbers, so come last."""
    counter = set(map(str, range(n_rows + 1)))

    def promise(pair: tuple[int, ...]) -> tuple[bool, bool, int]:
        common, first = len(values[pair[0]] & values[pair[1]]), values[pair[0]]
        return common > 0, len(first) < n_rows or not first <= counter, common

    pairs = [(a, b) for a, b in combinations(range(len(values)), 2) if _alike(values[a], values[b])]
    return max(pairs, key=promise) if pairs else ()


def _numeric(column: set[str]) -> bool:
    return all(map(is_number, column))


def _alike(first: set[str], second: set[str]) -> bool:
    """Whether two columns could both hold names: both whole numbers, or both not numbers."""
    columns = [first or {""}, second or {""}]
    whole = all(name.removesuffix(".0").isdigit() for column in columns for name in column)
    return whole or not any(map(_numeric, columns))
