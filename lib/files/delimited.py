"""Delimited text as a table of text cells."""

import codecs
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from lib.files import headings, limits
from lib.files.dialects import Dialect, dialect_of, start_of
from lib.files.links import columns_needed
from lib.files.options import Options, how, quoted
from lib.files.spreadsheet import unguarded
from lib.files.tables import Table, damaged, distinct

_MISSING = ("", "\\N", "#N/A")  # MySQL's mark, which OpenFlights uses, and Excel's
_WRITTEN = re.compile(
    r"node,name,lon,lat,population\b|(airport|station|place)(,|$)|nodeID nodeLabel\b"
)
"""How ``write`` heads its lists of places."""


@contextmanager
def opened(path: Path, encoding: str | None) -> Iterator[TextIO]:
    """A file as a stream of text."""
    limits.check_bytes(path.name, path.stat().st_size, "table")
    try:
        codec = codecs.lookup(io.TextIOWrapper(io.BytesIO(), encoding or "utf-8").encoding).name
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from None
    try:
        with path.open(encoding="utf-8-sig" if codec == "utf-8" else codec) as stream:
            yield stream
    except UnicodeError:
        raise ValueError(
            f"{path.name} is not {encoding or 'UTF-8'} text. It is binary or damaged, or it needs "
            f"its encoding named, as in {how(encoding='cp1252')}; latin-1 and utf-16 are others."
        ) from None


def take(stream: TextIO, size: int = -1) -> str:
    """The next whole lines of a stream, of about ``size`` characters."""
    text = stream.read(size) + stream.readline()
    if "\0" in text:
        raise UnicodeError
    return text


def parse(stream: TextIO, origin: str, options: Options, only: Sequence[str] = ()) -> Table:
    """The table in a stream of text. Of a table of links, only the columns in use are kept.

    A format that fixes its headings names the columns to keep in ``only``.
    """
    lines = take(stream, 200_000).split("\n", 200)[:200]
    if not any(line.strip() for line in lines):
        raise ValueError(f"{origin} has no rows.")
    ours = origin.endswith(("_cities.csv", "_airports.csv", "_nodes.txt"))
    if written := bool(ours and _WRITTEN.match(lines[0])):
        dialect = Dialect(" " if lines[0].startswith("nodeID ") else ",")
        first, names, width = 0, dialect.split(lines[0]), len(dialect.split(lines[0]))
    else:
        dialect = dialect_of(lines, options)
        first, names, width = start_of(lines, dialect, options)
    limits.check(origin, width, limits.COLUMNS, "columns")
    names, blanks = distinct(map(unguarded, names)), dialect.separator == " "
    table = Table(origin, f"a table separated by {dialect.separator!r}", pd.DataFrame())
    table.exact = table.saved = written
    table.headings, table.used = names, {"separator", "encoding"}
    table.start = quoted([line for line in lines[first:] if line.strip()][:3])
    table.decimal = options.decimal or ("." if blanks else None)  # programs mark no thousands
    table.noun = "places" if written and names[0] == "place" else ""
    titles = [line for line in lines[:first] if re.match(r"[^#%]*\w", line) and not names]
    table.notes["lines above the table, taken for a title"] = len(titles)

    wanted = [h for h in names if headings.named(only, h)] or columns_needed(names, options)
    # One byte of an unused cell is enough to tell that it is there.
    room = max(width, *(len(dialect.split(line)) for line in lines[first:][:20]))
    kinds = dict.fromkeys(range(min(room, limits.COLUMNS) + 1), "S1")
    kinds |= {k: "category" for k in range(width) if not wanted or names[k] in wanted}
    weight = headings.named(wanted, options.weight or "weight")
    if weight and dialect.separator != ";" and options.decimal != ",":
        kinds[names.index(weight)] = ""  # for pandas to read as numbers, if they are plain
    most = min(limits.ROWS, (limits.CELLS if wanted or width <= 9 else limits.PLACE_CELLS) // width)
    body = _Body(stream, dialect, table, first + bool(names), most)
    frame = body.frame(kinds)
    table.cells = _cells(frame, kinds, width, table)
    swallowed = body.n_rows + (not body.tail.endswith("\n")) - (len(frame) - 1)
    table.notes["line breaks inside quoted cells"] = max(0, swallowed)

    *_, previous, last = ["", *body.tail.split("\n")]
    found, expected = len(dialect.split(last)), min(width, len(dialect.split(previous)))
    if 0 < found < expected and not (found == 1 and " " in last.strip()):
        raise ValueError(
            f"{origin} seems cut short: its last row stops after {found} of {expected} cells. "
            "Fetch the file again, or complete or remove that row."
        )
    return table


@dataclass(eq=False)
class _Body(io.TextIOBase):
    """The rows below the header, handed to pandas in pieces and without comments."""

    stream: TextIO
    dialect: Dialect
    table: Table
    skip: int
    most: int
    lead: str = ""
    tail: str = ""
    n_rows: int = 0

    def read(self, size: int | None = -1) -> str:
        text, blanks = take(self.stream, size or -1), self.dialect.separator == " "
        self.n_rows += text.count("\n")
        limits.check(self.table.origin, self.n_rows, self.most, "rows in a table of this width")
        text = text.replace('\\"', '""') if self.dialect.backslash else text
        if "#" in text or "%" in text or ":" in text:  # between other separators "#1" may be a name
            remark = r"[ \t]*[#%]" if blanks else r'# |"?(?:Sources?|Notes?): '
            text, remarks = re.subn(f"\n(?:{remark}).*", "\n", f"\n{text}")
            text = text[1:]
            self.table.notes["comment lines, skipped"] += remarks
        if blanks and headings.matching(self.table.headings[1:2], ".*(label|name)"):
            after = rf'((?:[ \t]+[^\s"]+){{{len(self.table.headings) - 2}}}[ \t]*)'
            label = rf'(?m)^( *\S+[ \t]+)([^\s"][^\n"]{{0,200}}?){after}$'  # it may have blanks
            text = re.sub(label, r'\1"\2"\3', text)
        text, self.lead, self.tail = self.lead + text, "", (self.tail + text[-20_000:])[-20_000:]
        return text

    def frame(self, kinds: dict[int, str]) -> pd.DataFrame:
        """All rows, by their line numbers."""
        self.stream.seek(0)
        for _ in range(self.skip):
            self.stream.readline()
        separator, quote = self.dialect.separator, self.dialect.quote
        # An empty first row that is too wide makes pandas keep a row's surplus cell.
        self.lead = separator.join([quote * 2] * len(kinds)) + "\n"
        numeric = {k: _MISSING for k, kind in kinds.items() if not kind}
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = pd.read_csv(
                    self,
                    sep=r"\s+" if separator == " " else separator,
                    quotechar=quote,
                    header=None,
                    dtype={k: kind for k, kind in kinds.items() if kind},
                    na_filter=bool(numeric),
                    na_values=numeric,
                    keep_default_na=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    low_memory=len(kinds) > 12,  # joining chunks takes longer than parsing them
                )
        except pd.errors.ParserError as error:
            if line := re.search(r"fields in line (\d+)", str(error)):
                raise _too_many_cells(self.table, int(line[1]) - 1 + self.skip) from None
            raise damaged(self.table.origin, "a table", "a quotation is never closed") from None
        return frame.set_axis(frame.index + self.skip)


def _cells(frame: pd.DataFrame, kinds: dict[int, str], width: int, table: Table) -> pd.DataFrame:
    """The columns in use, without padding, empty rows or repeats of the header."""
    for k in frame.columns[width:]:
        if (surplus := frame[k] != b"").any():
            raise _too_many_cells(table, surplus.idxmax())
    texts = [k for k, kind in kinds.items() if kind == "category"]
    cells = frame[[k for k, kind in kinds.items() if kind != "S1"]]
    for k in texts:  # each distinct value is looked at once
        values = [unguarded(value.strip()) for value in frame[k].cat.categories.tolist()]
        codes, names = pd.factorize(pd.Index(["" if v in _MISSING else v for v in values], str))
        codes = codes.astype(frame[k].array.codes.dtype)[frame[k].array.codes]
        cells[k] = pd.Categorical.from_codes(codes, names, validate=False)
    blank = np.logical_and.reduce([(cells[k] == "").to_numpy() for k in texts])
    blank[blank] = frame[blank].drop(columns=texts).isin([b"", b" ", np.nan]).all(axis=1)
    if names := table.headings:
        again = np.logical_and.reduce([(cells[k] == names[k]).to_numpy() for k in texts])
        table.notes["repeats of the header, skipped"] = again.sum()
        cells, blank = cells.rename(columns=names.__getitem__), blank | again
    return cells[~blank]


def _too_many_cells(table: Table, row: object) -> ValueError:
    return ValueError(
        f"{table.origin}, row {row}: there are more cells than columns in {table.format}, which "
        f"starts {table.start}. Put quotes round a cell that contains the separator, or name "
        f"another, as in {how(separator=';')}."
    )
