"""CSV tables in which a name such as ``=1+1`` is not run as a formula."""

import re
from os import PathLike
from pathlib import Path

import pandas as pd

from lib.core import replacing

# Apostrophes count towards the match, so that removing one undoes adding one exactly.
_FORMULA = re.compile(r"'*(?!-[\d.]+$)[=+\-@\t\r]")


def guarded(value: object) -> object:
    """``value``, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguarded(text: str) -> str:
    """``text`` without the apostrophe that ``guarded`` adds."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def write_table(
    table: pd.DataFrame | pd.Series, path: str | PathLike[str], *, index: bool = True
) -> None:
    """Save a table as UTF-8 CSV in which text stays text in a spreadsheet.

    A cell or heading that starts with ``=``, ``+``, ``-`` or ``@`` gets an apostrophe in front,
    which the readers take off again. Numbers are written in full.

    Parameters
    ----------
    table
        What to save.
    path
        The file to write, in a folder that exists.
    index
        Whether the row labels become the first columns.
    """
    if not Path(path).parent.is_dir():
        raise ValueError(f"There is no folder {Path(path).parent}. Make it first.")
    replacing.write(Path(path), as_csv(table, index=index))


def as_csv(table: pd.DataFrame | pd.Series, *, index: bool = True) -> bytes:
    """What :func:`write_table` saves."""
    frame = pd.DataFrame(table)
    frame = frame.reset_index(allow_duplicates=True) if index else frame.copy()
    for place, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            frame.isetitem(place, _guarded_column(frame.iloc[:, place]))
    # The byte-order mark is what tells Excel that the file is UTF-8; other programs can trip
    # over it, so plain ASCII goes without.
    text = frame.rename(columns=guarded).to_csv(index=False, lineterminator="\r\n")
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _guarded_column(column: pd.Series) -> pd.Series:
    distinct = column.unique() if column.dtype == "str" else column
    return column.map(guarded) if any(guarded(v) is not v for v in distinct) else column
