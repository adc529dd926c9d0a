"""Names of airports and layers: always text, and in one order whatever the order of the rows."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd


def text(values: Iterable[object]) -> pd.Index:
    """Identifiers as text. A whole number is written as one, even from a column of floats."""
    if isinstance(values, pd.Index) and values.dtype == "str":
        return pd.Index(values.array)
    return pd.Index(
        [str(int(v) if isinstance(v, float) and v.is_integer() else v) for v in values], dtype=str
    )


def in_order(names: Iterable[str]) -> pd.Index:
    """The distinct names, sorted: numerals first, so that 2 comes before 10, then the rest."""
    return pd.Index(sorted(set(names), key=lambda s: (0, len(s), s) if s.isdigit() else (1, 0, s)))


@lru_cache(maxsize=16)
def numerals(how_many: int) -> pd.Index:
    """The names "0", "1", ... that a model gives to its airports and layers."""
    return text(range(how_many))


def coded(column: pd.Series | pd.Index, label: str) -> tuple[np.ndarray, pd.Index]:
    """Each entry as a position among the column's distinct identifiers, and those identifiers."""
    codes, values = pd.factorize(column)
    names = text(values.astype(values.categories.dtype) if values.dtype == "category" else values)
    blank = np.append(names.str.strip() == "", True)  # code -1 is a missing value
    if blank[codes].any():
        row = blank[codes].argmax()
        raise ValueError(
            f"{label} is empty in row {row}. Fill it in or remove the row. If it says NA or NAN "
            "in your file, open the file with airlines.read, which keeps such names."
        )
    return codes, names
