"""Delimited text as a table of text cells, indexed by row number."""

import io
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from lib.formats import columns, limits, text
from lib.formats.header import WEIGHT, Header, find_header, split
from lib.formats.options import Options, how, names
from lib.formats.spreadsheet import unguarded

_CHUNK = 600_000
_MISSING = ("\\N", "#N/A")  # MySQL's mark, which OpenFlights uses, and Excel's


@dataclass
class Table:
    """The cells of one file or sheet. Of a table of links only the columns in use are kept."""

    origin: str
    """What to call it in messages."""
    cells: pd.DataFrame
    headings: list[str] | None
    """All its headings; None if it has none, when the columns of ``cells`` are 0, 1, ..."""
    notes: Counter[str] = field(default_factory=Counter)
    decimal: str | None = None
    """The decimal mark, where the format fixes it."""
    directory: bool = False
    """Whether the format lists the places of the whole world."""


def read_table(path: Path, options: Options) -> Table:
    """The table in a text file."""
    with text.opened(path, "table", options.encoding) as stream:
        table = parse_table(stream, path.name, options)
    if table is None:
        raise ValueError(f"{path.name} has no rows.")
    return table


def parse_table(stream: TextIO, origin: str, options: Options) -> Table | None:
    """The table in a stream of text; None if it holds nothing."""
    start = stream.read(200_000) + stream.readline(200_000)
    if re.search(r"[\x00-\x08]", start):
        raise text.not_text(origin, options.encoding)
    lines = io.StringIO(start).readlines()
    header = find_header(lines[:300], options)
    if header is None:
        return None
    limits.check(origin, header.width, limits.COLUMNS, "columns")
    headings = header.headings or names(options.columns) or None
    if headings:
        headings = _distinct([unguarded(heading) for heading in headings])
        header = header._replace(width=len(headings))
    links = columns.link_columns(headings, options, origin) if headings else None
    wanted = [
        k for k in range(header.width) if not (links and headings) or headings[k] in links.used
    ]

    body = _Body("".join(lines[header.skip :]), stream, header, origin, options.encoding)
    most = (limits.CELLS if links or header.width <= 9 else limits.PLACE_CELLS) // header.width
    most = min(most, limits.ROWS)
    if headings and not links and header.separator == " ":
        body.gather_labels(headings)
    frame = _parse(body, wanted, most + 2, limits.NAMES if links or not headings else most + 2)
    limits.check(origin, len(frame) - 1, most, f"rows in a table of {header.width} columns")
    frame.index += header.skip
    notes = Counter({"line breaks inside quoted cells": max(0, body.lines - len(frame))})
    if header.headings is None:
        title = [line for line in lines[: header.skip] if re.match(r"\W*\w", line)]
        notes["lines above the table, taken for a title"] = len(title)
    notes["comment lines among the rows, skipped"] = body.remarks

    for row in frame.index[frame[header.width] != b""][:1]:
        raise _too_many_cells(origin, row, header)
    cells = pd.DataFrame({k: _tidied(frame[k]) for k in wanted}, frame.index)
    blank = np.logical_and.reduce([(cells[k] == "").to_numpy() for k in wanted])
    unused = frame[blank].drop(columns=wanted)
    blank[blank] = unused.isin([b"", b" ", b"\t"]).all(axis=1).to_numpy()
    body.check_end(frame.index[-1])
    if headings:
        again = np.logical_and.reduce([(cells[k] == headings[k]).to_numpy() for k in wanted])
        notes["repeats of the header, skipped"] = int(again.sum())
        cells.columns = pd.Index([headings[k] for k in wanted])
        blank |= again
    return Table(origin, cells[~blank], headings, +notes)


class _Body:
    """The rows below the header, as pandas reads them, watched for signs of damage."""

    def __init__(
        self, start: str, rest: TextIO, header: Header, origin: str, encoding: str | None
    ) -> None:
        self.header, self.origin, self.encoding = header, origin, encoding
        # An empty first row, one cell too wide, makes pandas keep a row's surplus cell.
        self._start = header.separator.join(['""'] * (header.width + 1)) + "\n" + start
        self._rest = rest
        self._tail = ""
        self.lines = self.remarks = 0

    def __iter__(self) -> "_Body":  # pandas takes nothing for a file that lacks this
        return self

    def __next__(self) -> str:
        raise StopIteration

    def read(self, size: int = -1) -> str:
        chunk = self._start or self._rest.read(size) + self._rest.readline(1_000_000)
        self._start = ""
        if "\0" in chunk:
            raise text.not_text(self.origin, self.encoding)
        if not chunk.endswith("\n") and len(chunk) >= size + 1_000_000 > 1_000_000:
            raise ValueError(f"{self.origin} has a line of over a megabyte, so it is no table.")
        self._tail = (self._tail + chunk[-20_000:])[-20_000:]
        self.lines += chunk.count("\n")
        blanks = self.header.separator == " "
        if any(mark in chunk for mark in "#%:"):  # between separators, "#1" could be a name
            remark = r"[ \t]*[#%]" if blanks else r'# |"?(?:Sources?|Notes?): '
            chunk, remarks = re.subn(f"\n(?:{remark}).*", "\n", f"\n{chunk}")
            chunk, self.remarks = chunk[1:], self.remarks + remarks
        if blanks and "{" in chunk:
            chunk = WEIGHT.sub("", chunk)
        return chunk

    def gather_labels(self, headings: list[str]) -> None:
        """In a list of nodes or layers, put quotes round a label that has blanks in it."""
        labels = [k for k, h in enumerate(headings) if re.search("label|name", h.lower())]
        if labels:
            before, after = labels[0], len(headings) - labels[0] - 1
            left = rf'( *(?:[^\s"]+[ \t]+){{{before}}})'
            right = rf'((?:[ \t]+[^\s"]+){{{after}}}[ \t]*)'
            row = rf'(?m)^{left}([^\s"][^\n"]{{0,200}}?){right}$'
            self._start = re.sub(row, r'\1"\2"\3', self._start + self._rest.read())

    def check_end(self, row: int) -> None:
        """Refuse a file that stops in the middle of a row."""
        *_, previous, last = ["", *self._tail.split("\n")]
        cells, before = (len(split(line, self.header.separator)) for line in (last, previous))
        remark = re.match(r"\s*[#%]|\W?\w+: ", last) or (cells == 1 and " " in last.strip())
        if 0 < cells < min(before, self.header.width) and not remark:
            raise ValueError(
                f"{self.origin} seems cut short: its last row, {row}, stops after {cells} of "
                f"{before} cells. Fetch the file again, or complete or remove that row."
            )


def _parse(body: _Body, wanted: list[int], most: int, most_names: int) -> pd.DataFrame:
    header, parts = body.header, []
    try:
        reader = pd.read_csv(
            body,
            sep=r"\s+" if header.separator == " " else header.separator,
            header=None,
            # One byte of an unused cell is enough to tell that it is there.
            dtype={k: "category" if k in wanted else "S1" for k in range(header.width + 1)},
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            nrows=most,
            low_memory=header.width > 6,  # joining chunks would take longer than parsing them
            chunksize=_CHUNK,  # so that a refusal does not wait for the whole file
        )
        for part in reader:
            n_names = max(len(part[k].cat.categories) for k in wanted[:3])
            limits.check(body.origin, n_names, most_names, "different names")
            parts.append(part)
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _too_many_cells(body.origin, int(line[1]) - 1 + header.skip, header) from None
        raise ValueError(
            f"{body.origin} is cut short or damaged: a quotation mark is never closed."
        ) from None
    if len(parts) == 1:
        return parts[0]
    joined = {k: pd.api.types.union_categoricals([part[k] for part in parts]) for k in wanted}
    frame = pd.concat([part.drop(columns=wanted) for part in parts])
    return frame.join(pd.DataFrame(joined))


def _too_many_cells(origin: str, row: int, header: Header) -> ValueError:
    return ValueError(
        f"{origin}, row {row}: there are more cells than the table's {header.width} columns. "
        f"Put quotes round a cell that contains {header.separator!r}, or name another separator "
        f"with {how(separator=';')}."
    )


def _tidied(column: pd.Series) -> pd.Categorical:
    """The cells without padding. Each distinct value is looked at once."""
    values = [unguarded(value.strip()) for value in column.cat.categories.tolist()]
    codes, distinct = pd.factorize(
        np.array(["" if value in _MISSING else value for value in values], dtype=object)
    )
    return pd.Categorical.from_codes(codes[column.array.codes], distinct, validate=False)


def _distinct(headings: list[str]) -> list[str]:
    """Tell repeated headings apart by trailing blanks, which change nothing that they mean."""
    return [heading + " " * headings[:k].count(heading) for k, heading in enumerate(headings)]
