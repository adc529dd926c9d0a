"""How a table of text starts: its separator, its quotation mark and its header."""

import csv
import re
from dataclasses import dataclass
from statistics import multimode

from lib.files import headings
from lib.files.numbers import is_number
from lib.files.options import Options

_COMMENT = re.compile(r"\s*[#%]")


@dataclass(frozen=True)
class Dialect:
    """How a line is split into cells. A space stands for any run of blanks."""

    separator: str
    quote: str = '"'
    backslash: bool = False
    """Whether a backslash escapes the quotation mark."""

    def split(self, line: str) -> list[str]:
        """The cells of one line."""
        line = line.replace("\t", " ").strip() if self.separator == " " else line
        form = {"delimiter": self.separator, "quotechar": self.quote, "skipinitialspace": True}
        return [cell.strip() for cell in next(csv.reader([line[:100_000]], **form), [])]  # type: ignore[arg-type]


def dialect_of(lines: list[str], options: Options) -> Dialect:
    """What CleverCSV finds, among the marks that most lines have."""
    import clevercsv

    rows = [line[:2000] for line in lines if line.strip() and not _COMMENT.match(line)][:60][-25:]
    bare = [re.sub('"[^"]*"', "x", row).strip(" ") for row in rows]
    marks = [mark for mark in ",;\t|# " if 2 * sum(mark in row for row in bare) > len(bare)]
    punctuated = (re.split("[,;\t|]", line[:5000]) for line in lines[:30])
    if header := next((cells for cells in punctuated if _has_roles(cells, options)), None):
        line = next(line for line in lines if line.startswith(header[0]) and header[1] in line)
        marks = [mark for mark in ",;\t|" if mark in line]  # blanks lie within its headings
    marks = [options.separator] if options.separator else marks or [","]
    sample = "\n".join([*rows, ""])
    open_question = rows and (len(marks) > 1 or "'" in sample or "\\" in sample)
    found = clevercsv.Sniffer().sniff(sample, delimiters=marks) if open_question else None
    if not found or found.delimiter not in marks:
        return Dialect(marks[0])
    # An apostrophe is part of a name, unless the rows are even only when it is a quotation mark.
    usual, single = (Dialect(found.delimiter, quote, found.escapechar == "\\") for quote in "\"'")
    even = [len({len(d.split(row)) for row in [*rows, lines[0]]}) == 1 for d in (usual, single)]
    needed = even == [False, True] or re.match(r"'\w", lines[0])
    return single if found.quotechar == "'" and needed else usual


def start_of(lines: list[str], dialect: Dialect, options: Options) -> tuple[int, list[str], int]:
    """The line on which the table starts, below any title; its headings, if known; its width."""
    rows = {k: dialect.split(line.lstrip("#%~ ")) for k, line in enumerate(lines)}
    rows = {k: cells for k, cells in rows.items() if sum(map(bool, cells)) > 1}
    data = {k: cells for k, cells in rows.items() if not _COMMENT.match(lines[k])} or rows
    if not data:
        return 0, [], 1
    usual = max(multimode(map(len, data.values())))
    filled = min(multimode(sum(map(bool, cells)) for cells in data.values()))
    blanks = dialect.separator == " "

    def is_full(cells: list[str]) -> bool:
        muxviz = len(headings.matching(cells, "(node|layer)(id|label)")) > 1
        wide = len(cells) == usual or (len(cells) > usual and not blanks)
        return muxviz or all(map(is_number, cells)) or (wide and 2 * sum(map(bool, cells)) > filled)

    first = next((k for k, cells in data.items() if is_full(cells)), min(data))
    for k, cells in rows.items():
        # In a title such as "Roads from Oxford to Bath", blanks separate words.
        if k > first + 3 or (blanks and len(cells) > usual and k != first):
            continue
        # "n1 n2" heads a table, unless n1 or n2 turns up again as a node.
        short = {end for pair in headings.end_pairs(cells, options) for end in pair if len(end) < 3}
        again = any(short.intersection(row) for row in data.values() if row != cells)
        listing = k in (first, first - 1) and len(cells) >= usual * (k != first)
        listing = listing and not options.columns and not any(map(is_number, cells))
        listing = listing and bool(headings.keys(cells) or headings.named(cells, options.id))
        if (_has_roles(cells, options) or listing) and not again:
            below = [row for line, row in data.items() if line > k]
            numbered = [(str(n + 1), len(cells) + 1) for n in range(len(below))]
            if lines[k][0] == '"' and below and [(row[0], len(row)) for row in below] == numbered:
                cells = ["", *cells]  # R gives its row numbers no heading
            return k, cells, len(cells)
    return first, [], max(len(cells) for k, cells in data.items() if k >= first)


def _has_roles(cells: list[str], options: Options) -> bool:
    """Whether these words, as headings, give ends, positions, a geometry or layers."""
    return 1 < len(cells) <= 1000 and bool(
        headings.end_pairs(cells, options)
        or headings.give_positions(cells, options)
        or headings.at_both_ends(cells, "lon")
        or headings.matching(cells, "wkt|geometry|layerlabel")
        or headings.named(cells, options.along)
    )
