"""The sheets of an Excel workbook as tables."""

import csv
import io
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from lib.formats import limits, text
from lib.formats.options import Options, names, quoted
from lib.formats.spreadsheet import guarded
from lib.formats.tables import Table, parse_table


def read_sheets(path: Path, options: Options) -> dict[str, Table]:
    """The tables on the visible sheets, or on those that ``options`` names."""
    text.check_file(path, "workbook")
    tables = {}
    for title, stream in _sheets(path, names(options.sheets)).items():
        origin = f"{path.name}, sheet {title!r}"
        if table := parse_table(stream, origin, replace(options, separator="\t")):
            tables[title] = table
    return tables


def _sheets(path: Path, wanted: list[str]) -> dict[str, io.StringIO]:
    import openpyxl

    damaged = ValueError(
        f"{path.name} is not a whole .xlsx workbook. Save it again from Excel, or as CSV."
    )
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile:
        raise damaged from None
    limit = limits.MEGABYTES["workbook"]
    limits.check(path.name, unpacked / 1e6, limit, "MB of unpacked workbook (CSV may be larger)")
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # about styles
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            streams = {
                sheet.title: _as_text(sheet)
                for sheet in book.worksheets
                if (sheet.title in wanted if wanted else sheet.sheet_state == "visible")
            }
    except Exception:  # openpyxl passes on whatever its XML and zip readers raise
        raise damaged from None
    for title in set(wanted) - set(streams):
        raise ValueError(f"{path.name} has no sheet {title!r}. It has {quoted(book.sheetnames)}.")
    return streams


def _as_text(sheet: Any) -> io.StringIO:
    """A sheet as tab-separated text, so that it is read like any other table."""
    sheet.reset_dimensions()  # some programs record a wrong size
    rows = []
    for row in sheet.iter_rows():
        cells = [_shown(cell) for cell in row[: limits.COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        rows.append(cells)
    # A remark to the right of the table gets a column without a heading.
    width = max(map(len, rows), default=0)
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(
        cells + [""] * (width - len(cells)) if cells and place < 300 else cells
        for place, cells in enumerate(rows)
    )
    stream.seek(0)
    return stream


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float):
        value = int(value) if value.is_integer() else value
    if type(value) is int and set(cell.number_format) == {"0"}:  # 7, formatted as 007
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(guarded(value))
