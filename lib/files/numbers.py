"""Degrees and amounts as people write them."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from lib.files.options import how
from lib.files.tables import ERRORS

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_UNKNOWN = {"", "na", "n/a", "nan", "null", "none", "unknown", "-", "–", "—", "?", "..", "<na>"}
_UNKNOWN |= {error.lower() for error in ERRORS}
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
    for row, cell in zip(cells.index, _texts(cells).tolist(), strict=True):
        text = cell.replace(",", ".")
        if not text or is_number(text):
            values.append(float(text or "nan"))
            continue
        angle = _ANGLE.fullmatch(text.upper())
        side = angle[1] + angle[2] + angle[6] if angle else "?"
        if not angle or side not in ("", "-", *("EW" if axis == "lon" else "NS")):
            raise _refusal(cells.name, row, cell, origin, "Give degrees, such as -1.25")
        size = sum(float(part or 0) / 60**k for k, part in enumerate(angle.groups()[2:5]))
        values.append(-size if side in ("-", "S", "W") else size)
    return pd.Series(values, cells.index, dtype=float)


def amounts(
    cells: pd.Series, origin: str, decimal: str | None, likely: str = ".", least: float = 0
) -> pd.Series:
    """A column of numbers, whichever way the thousands are marked.

    ``decimal`` is the decimal mark if that is known. A lone ``likely`` mark before three digits
    is refused, and any other is taken to mark thousands.
    """
    cells = cells.infer_objects()
    if pd.api.types.is_numeric_dtype(cells) and not ((cells < least) | np.isinf(cells)).any():
        return cells.astype(float)
    given = _texts(cells.drop_duplicates())
    texts = given.str.replace(r"(?<=\d)[\s'’_](?=\d{3})", "", regex=True)
    for mark in ",.":
        marked = texts[texts.str.contains(mark, regex=False)]
        grouped = rf"-?[1-9]\d{{0,2}}([{mark}]\d\d)*([{mark}]\d{{3}})+([^\d{mark}]\d+)?"
        if marked.empty or mark == decimal or not marked.str.fullmatch(grouped).all():
            continue
        if not (decimal or mark != likely or marked.str.count("[.,]").max() > 1):
            raise ValueError(
                f"{origin}, row {marked.index[0]}: in {marked.iloc[0]!r}, {mark!r} could mark "
                f"thousands or decimals. Say which mark is the decimal one, as in "
                f"{how(decimal=',' if mark == '.' else '.')}."
            )
        texts = texts.str.replace(mark, "", regex=False)
    if decimal != "." and not (texts.str.contains(",").any() and texts.str.contains(r"\.").any()):
        texts = texts.str.replace(",", ".")
    for row, cell, text in zip(given.index, given.tolist(), texts.tolist(), strict=True):
        if text and ("," in text or not is_number(text) or not least <= float(text) < np.inf):
            raise _refusal(cells.name, row, cell, origin, "Give a plain number, such as 152000")
    values = np.array([float(text or "nan") for text in texts.tolist()])
    return pd.Series(values[pd.factorize(cells, use_na_sentinel=False)[0]], cells.index)


def as_written(cells: pd.Series) -> pd.Series:
    """A column of text as numbers, if writing those gives the same text: "007" stays text."""
    given = cells[cells != ""]
    with suppress(ValueError, OverflowError):
        if len(given) == len(cells) and all(str(int(text)) == text for text in given):
            return cells.astype("int64")
    if all(is_number(text) and "," not in text and repr(float(text)) == text for text in given):
        given = given.astype(float)
    return given.reindex(cells.index)


def _texts(cells: pd.Series) -> pd.Series:
    texts = cells.astype(str).fillna("").str.strip().str.replace("−", "-")
    return texts.mask(texts.str.lower().isin(_UNKNOWN), "")


def _refusal(heading: object, row: object, cell: str, origin: str, cure: str) -> ValueError:
    return ValueError(f"{origin}, row {row}: cannot read {cell[:60]!r} in {heading!r}. {cure}.")
