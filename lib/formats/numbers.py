"""Degrees and populations as people write them."""

import re

import numpy as np
import pandas as pd

from lib.formats.options import how

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_UNKNOWN = {"", "na", "n/a", "nan", "null", "none", "unknown", "-", "–", "—", "?", "..", "<na>"}
_PART = r"(\d+(?:\.\d+)?)"
_ANGLE = re.compile(
    rf"(-?)([NSEW]?) *{_PART} *[°º]? *(?:{_PART} *['′’] *)?(?:{_PART} *(?:[\"″”]|'') *)?([NSEW]?)"
)


def is_number(text: str) -> bool:
    """Whether ``text`` is a plain number, with a decimal point or comma."""
    return bool(_NUMBER.fullmatch(text))


def degrees(cells: pd.Series, axis: str, origin: str) -> pd.Series:
    """A column of coordinates as numbers. ``axis`` is ``"lon"`` or ``"lat"``."""
    values = []
    for row, cell in _texts(cells).items():
        text = cell.replace(",", ".")
        if not text or is_number(text):
            values.append(float(text or "nan"))
            continue
        angle = _ANGLE.fullmatch(text.upper())
        side = angle[1] + angle[2] + angle[6] if angle else "?"
        if not angle or side not in ("", "-", *("EW" if axis == "lon" else "NS")):
            raise _refusal(cells, row, origin, "Give degrees, such as -1.25.")
        size = sum(float(part or 0) / 60**k for k, part in enumerate(angle.groups()[2:5]))
        values.append(-size if side in ("-", "S", "W") else size)
    return pd.Series(values, cells.index, dtype=float)


def populations(cells: pd.Series, decimal: str | None, likely: str, origin: str) -> pd.Series:
    """A column of populations as numbers, whichever way the thousands are marked.

    ``decimal`` is the decimal mark if that is known, and ``likely`` the one that the table's
    coordinates use.
    """
    if pd.api.types.is_numeric_dtype(cells):
        texts, decimal = _texts(cells), "."
    else:
        texts = _texts(cells).str.replace(r"(?<=\d)[\s'’_](?=\d{3})", "", regex=True)
    for mark in ",.":
        marked = texts[texts.str.contains(mark, regex=False)]
        grouped = marked.str.fullmatch(
            rf"[1-9]\d{{0,2}}([{mark}]\d\d)*([{mark}]\d{{3}})+([^\d{mark}]\d+)?"
        )
        if marked.empty or mark == decimal or not grouped.all():
            continue
        certain = decimal or mark != likely or marked.str.count("[.,]").max() > 1
        if not certain:
            row = marked.index[0]
            raise ValueError(
                f"{origin}, row {row}: in the population {marked[row]!r}, {mark!r} could mark "
                f"thousands or decimals. Say which mark is the decimal one, as in "
                f"{how(decimal=',' if mark == '.' else '.')}."
            )
        texts = texts.str.replace(mark, "", regex=False)
    if decimal != "." and not (texts.str.contains(",").any() and texts.str.contains(r"\.").any()):
        texts = texts.str.replace(",", ".")
    for row, text in texts.items():
        if text and ("," in text or not is_number(text) or not 0 <= float(text) < np.inf):
            raise _refusal(cells, row, origin, "Give a number of people, such as 152000.")
    return texts.map(lambda text: float(text or "nan")).astype(float)


def as_written(cells: pd.Series) -> pd.Series:
    """A column of text as numbers, if writing those gives the same text: "007" stays text."""
    given = cells[cells != ""]
    try:
        if len(given) == len(cells) and all(str(int(text)) == text for text in given):
            return cells.astype("int64")
    except (ValueError, OverflowError):
        pass
    if all(is_number(text) and "," not in text and repr(float(text)) == text for text in given):
        return given.astype(float).reindex(cells.index)
    return given.reindex(cells.index)


def _texts(cells: pd.Series) -> pd.Series:
    texts = cells.astype(str).fillna("").str.strip().str.replace("−", "-")
    return texts.mask(texts.str.lower().isin(_UNKNOWN), "")


def _refusal(cells: pd.Series, row: object, origin: str, cure: str) -> ValueError:
    return ValueError(
        f"{origin}, row {row}: cannot read {str(cells[row])[:60]!r} in column "
        f"{str(cells.name).strip()!r}. {cure}"
    )
