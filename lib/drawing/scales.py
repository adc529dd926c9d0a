"""Sorting a column's values into a few coloured classes."""

import math
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.colors import to_hex
from matplotlib.ticker import MaxNLocator

MISSING = "#B9B9B9"
KINDS = (
    "#0072B2", "#D55E00", "#009E73", "#AA3377", "#E69F00", "#332288", "#33BBEE",
    "#CC3311", "#999933", "#EE77AA", "#8C564B", "#117733", "#9467BD", "#44AA99",
)  # fmt: skip
MOST_STEPS = 7
CROWDED = 4000
"""On a map of more places than this, dots and lines get finer."""
# A colour map and the part of it to use, from low values to high.
_RAMPS = {"places": ("viridis", 0.97, 0.05), "links": ("inferno", 0.82, 0.12)}


class Scale(NamedTuple):
    """Each value's class, or -1 if it is missing, and each class's label and colour."""

    classes: np.ndarray
    labels: list[str]
    colors: list[str]
    ordered: bool


def scale(values: pd.Series, part: str) -> Scale:
    """Numbers fall into steps, and anything else into kinds. ``part`` picks the steps' hues."""
    if not _is_number(values):
        return _kinds(values)
    numbers = values.to_numpy(dtype=float, na_value=np.nan)
    distinct = np.unique(numbers[~np.isnan(numbers)])
    if len(distinct) <= MOST_STEPS:
        breaks, labels = distinct[1:], [written(value) for value in distinct]
    else:
        breaks = _breaks(numbers[np.isfinite(numbers)])
        texts = [_brief(value) for value in breaks]
        labels = [f"< {texts[0]}", *map(" to ".join, pairwise(texts)), f"≥ {texts[-1]}"]
    classes = np.where(np.isnan(numbers), -1, np.searchsorted(breaks, numbers, side="right"))
    name, low, high = _RAMPS[part]
    shades = np.linspace(low, high, len(labels))
    if len(distinct) and distinct[0] < 0 < distinct[-1]:  # blue below zero, and red above
        below = np.searchsorted(breaks, 0, side="right" if len(distinct) > MOST_STEPS else "left")
        below += len(distinct) <= MOST_STEPS
        sides = np.linspace(0.3, 0, below)[::-1], np.linspace(0.68, 1, len(labels) - below)
        name, shades = "coolwarm", np.concatenate(sides)
    return Scale(classes, labels, [to_hex(mpl.colormaps[name](one)) for one in shades], True)


def fineness(n_places: int) -> float:
    """1, or for a crowded map the room between its places over that at ``CROWDED``."""
    return min(1.0, float(np.sqrt(CROWDED / n_places)))


def texts(values: pd.Series) -> list[str]:
    """Each value as a reader sees it; empty if it is missing."""
    write = written if _is_number(values) else str
    cells = zip(values.tolist(), values.isna().tolist(), strict=True)
    return ["" if absent else write(one) for one, absent in cells]


def written(value: float) -> str:
    """A number with three significant digits, or all those before the point."""
    if math.isinf(value):
        return str(value).replace("inf", "∞")
    return f"{value:,.0f}" if abs(value) >= 100 or value == round(value) else f"{value:.3g}"


def _is_number(values: pd.Series) -> bool:
    kind = pd.api.types.infer_dtype(values)
    return kind in ("integer", "floating", "mixed-integer-float", "decimal")


def _kinds(values: pd.Series) -> Scale:
    """The commonest kinds get a colour each, and the rest share a grey."""
    words = pd.Series(texts(values))
    counts = (
        words[words != ""].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    )
    labels, colors = list(counts.index[: len(KINDS)]), list(KINDS[: len(counts)])
    classes = pd.Index(labels).get_indexer(words)
    if len(counts) > len(KINDS):
        classes = np.where((classes < 0) & (words != ""), len(labels), classes)
        labels, colors = [*labels, "others"], [*colors, "#7C8791"]
    return Scale(classes, labels, colors, False)


def _breaks(numbers: np.ndarray) -> np.ndarray:
    """Round numbers at equal steps, or at equal ratios if a few values dwarf the rest."""
    low, high = numbers.min(), numbers.max()
    if low >= 0 and np.median(numbers) - low < (high - low) / 8:
        ratios = np.geomspace(
            max(np.quantile(numbers[numbers > 0], 0.05), high / 3000), high, MOST_STEPS + 1
        )
        breaks = np.unique([float(f"{value:.0e}") for value in ratios[1:-1]])
    else:
        inner = np.quantile(numbers, [0.04, 0.96])  # a few strays would leave most steps empty
        ticks = MaxNLocator(MOST_STEPS - 1, steps=[1, 2, 2.5, 5, 10]).tick_values(
            *inner if np.ptp(inner) else (low, high)
        )
        breaks = np.unique([0, *(float(f"{value:.12g}") for value in ticks)])
    breaks = breaks[(breaks > low) & (breaks < high)]
    return breaks if len(breaks) else np.array([(low + high) / 2])


def _brief(value: float) -> str:
    for unit, letter in ((1e9, "bn"), (1e6, "m"), (1e3, "k")):
        if abs(value) >= unit and value % (unit / 10) == 0:
            return f"{value / unit:g}{letter}"
    return f"{Decimal(str(value)).normalize():,f}" if abs(value) >= 1e-6 else f"{value:g}"
