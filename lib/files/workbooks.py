"""The sheets of a workbook as tables."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from lib.files import delimited, limits
from lib.files.options import Options
from lib.files.spreadsheet import guarded
from lib.files.tables import Table, chosen, identifier, parsing

_UNCOMPUTED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def is_workbook(path: Path) -> bool:
    """Whether a zip file is a workbook, and no archive."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return bool({"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()))


def sheets(path: Path, options: Options) -> list[Table]:
    """The tables on the visible sheets, or on those that ``options`` names."""
    import python_calamine as calamine

    limits.check_bytes(path.name, path.stat().st_size, "workbook")
    faults = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, OSError)
    with parsing(path.name, "a workbook", *faults), path.open("rb") as file:
        padded = _inspect(path) if zipfile.is_zipfile(path) else {}
        book = calamine.CalamineWorkbook.from_filelike(file)
        visible = calamine.SheetVisibleEnum.Visible
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
        titles = chosen(path.name, "sheet", book.sheet_names, options.sheets) or shown
        merged = path.suffix.lower() != ".ods"  # there calamine cannot tell
        found = [book.get_sheet_by_name(name, load_merged_cells=merged) for name in titles]
        texts = {s.name: _as_text(s, s.merged_cell_ranges if merged else [], padded) for s in found}
    tables = []
    for title, text in texts.items():
        if text.strip():
            origin = f"{path.name}, sheet {title!r}"
            table = delimited.parse(io.StringIO(text), origin, replace(options, separator="\t"))
            tables.append(replace(table, format="a workbook", title=title, used={"sheets"}))
    if not tables:
        raise ValueError(f"{path.name} has no rows.")
    return tables


def _inspect(path: Path) -> dict[tuple[str, int, int], int]:
    """Refuse what calamine would pass over, and find the width of numbers shown as 007."""
    import openpyxl

    with zipfile.ZipFile(path) as archive:
        limits.check_bytes(path.name, sum(m.file_size for m in archive.infolist()), "workbook")
        parts = {name: archive.read(name) for name in archive.namelist() if name.endswith(".xml")}
    if re.search(rb'number-rows-spanned="(?!1")', parts.get("content.xml", b"")):
        raise ValueError(f"{path.name} has cells merged over rows. Save it as .xlsx.")
    for content in (parts[name] for name in parts if name.startswith("xl/worksheets/")):
        if found := _UNCOMPUTED.search(content):
            raise ValueError(
                f"{path.name}: the formula in cell {found[1].decode()} has no stored value. "
                "Open the workbook in a spreadsheet program, and save it again."
            )
        last = re.match(rb'<row r="(\d+)', content[content.rfind(b"<row r=") :][:30])
        columns = set(re.findall(rb'<c r="([A-Z]{2,})\d+"[^>/]*>', content))
        size = int(last[1] if last else 0) * 26 ** max(map(len, columns), default=1)
        limits.check(path.name, size, 2 * limits.CELLS, "cells")
    if not re.search(rb'formatCode="00+"', parts.get("xl/styles.xml", b"")):
        return {}
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # about styles
        return {
            (sheet.title, cell.row - 1, cell.column - 1): len(cell.number_format)
            for sheet in openpyxl.load_workbook(file, read_only=True).worksheets
            for row in sheet.iter_rows()
            for cell in row
            if isinstance(cell.value, int | float) and set(cell.number_format) == {"0"}
        }


def _as_text(sheet: Any, merged: Any, padded: dict[tuple[str, int, int], int]) -> str:
    """A sheet as tab-separated text, so that it is read like any other table."""
    cells = sheet.to_python(skip_empty_area=False)
    rows = [[str(guarded(identifier(cell).strip())) for cell in row] for row in cells]
    for (title, row, column), width in padded.items():
        if title == sheet.name:
            rows[row][column] = rows[row][column].zfill(width)
    for (top, left), (bottom, _) in merged or ():
        for below in rows[top + 1 : bottom + 1]:  # a cell merged over rows belongs to each
            below[left : left + 1] = rows[top][left : left + 1]
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)
    return stream.getvalue()
