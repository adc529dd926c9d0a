"""Finding the separator and the header in the first lines of a table."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from lib.formats import columns
from lib.formats.numbers import is_number
from lib.formats.options import Options

SEPARATORS = ("\t", ";", ",", "|", " ")
WEIGHT = re.compile(r"(?m) \{('weight': [^,{}]+)?\}$")
"""What NetworkX writes after an edge."""

_MUXVIZ = (["nodeid", "nodelabel"], ["layerid", "layerlabel"])


class Header(NamedTuple):
    """How a table starts."""

    separator: str
    """A space stands for any run of blanks."""
    skip: int
    """The number of lines above the first row of data."""
    width: int
    headings: list[str] | None
    """None if no line was recognised as a header."""


class _Row(NamedTuple):
    start: int
    stop: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def split(line: str, separator: str) -> list[str]:
    """The cells of one line."""
    rows = _rows([line], separator)
    return rows[0].cells if rows else []


def find_header(lines: list[str], options: Options) -> Header | None:
    """The start of the table, below any title; None if the lines hold nothing."""
    separators = [options.separator] if options.separator else SEPARATORS
    readings = {separator: rows for separator in separators if (rows := _rows(lines, separator))}
    if not readings:
        return None
    for separator, rows in readings.items():
        for place, row in enumerate(rows[:50]):
            if _is_header(row, rows[:place], rows[place + 1 :], separator, options):
                return _below(row, separator)

    # No heading says "link" or "position". The separator is the one that gives even rows.
    separator = max(readings, key=lambda separator: _evenness(readings[separator], separator))
    rows = [row for row in readings[separator] if not _is_remark(lines[row.start])]
    if not rows:
        return None
    full = [row for row in rows if row.filled > 1] or rows
    width = _usual([len(row.cells) for row in full])
    first = full[0]
    if separator == " " and not columns.key_columns(first.cells[:1], options):
        # Here a title has several cells, so only its length and its lack of numbers tell it.
        first = next(r for r in full if len(r.cells) == width or all(map(is_number, r.cells)))
    if columns.key_columns(first.cells, options) and not any(map(is_number, first.cells)):
        return _below(first, separator)
    data = rows[rows.index(first) :]
    return Header(separator, first.start, max(len(row.cells) for row in data), None)


def _rows(lines: list[str], separator: str) -> list[_Row]:
    if separator == " ":  # a header may be written as a comment
        lines = [WEIGHT.sub("", line).replace("\t", " ").strip().lstrip("#% ") for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, start = [], 0
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                rows.append(_Row(start, reader.line_num, cells))
            start = reader.line_num
    except csv.Error:  # a cell of enormous length
        return []
    return rows


def _is_header(
    row: _Row, above: list[_Row], below: list[_Row], separator: str, options: Options
) -> bool:
    if [columns.squash(cell) for cell in row.cells[:2]] in _MUXVIZ:
        return True
    if row.filled < 2 or len(row.cells) > 5000:
        return False
    if sum(other.filled >= row.filled for other in above) > 3 and separator != " ":
        return False  # the data have begun
    if below and separator == " ":  # a title such as "Roads from Oxford to Bath" has blanks too
        width = _usual([len(other.cells) for other in below])
        if len(row.cells) > width and not columns.describes_places(row.cells, options):
            return False
        if any(re.search("[,;|]", other.cells[0]) for other in below[:3]):
            return False
    elif below and max(len(other.cells) for other in below) < 2:
        return False
    pairs = columns.end_pairs(row.cells, options)
    if not pairs:
        return columns.describes_places(row.cells, options)
    if columns.squash(pairs[0][0]).isalpha() and len(pairs[0][0]) > 3:
        return True
    # "n1 n2" heads a table, unless n1 or n2 turns up again as a node.
    others = [other.cells for other in above + below if other.cells != row.cells]
    return not any(end in cells for cells in others for end in pairs[0])


def _below(row: _Row, separator: str) -> Header:
    return Header(separator, row.stop, len(row.cells), row.cells)


def _is_remark(line: str) -> bool:
    return line.lstrip().startswith(("#", "%"))


def _usual(counts: list[int]) -> int:
    """The commonest count, and the largest of several as common."""
    return max(Counter(counts).items(), key=lambda item: item[::-1])[0]


def _evenness(rows: list[_Row], separator: str) -> float:
    widths = [len(row.cells) for row in rows]
    share = widths.count(_usual(widths)) / len(widths) if _usual(widths) > 1 else 0.0
    return share / 2 if separator == " " else share  # names have blanks in them
