"""A table as a file has it, and the plain tables that are made of all the files."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lib.files import limits
from lib.files.options import how, quoted

File = str | PathLike[str]

ENDS = ["source", "target"]
PLAIN = {"source": "source", "target": "target"}
"""The roles in a table whose format fixes the ends."""

KEY = "node key"
"""The column for identifiers that have no heading of their own."""

ERRORS = {"#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
"""What a spreadsheet leaves in a cell whose formula failed."""


@dataclass(eq=False)
class Table:
    """One file or sheet, or the nodes or edges of a graph, with what its format says of it."""

    origin: str
    """What to call it in messages."""
    format: str
    cells: pd.DataFrame
    """Indexed by row number. Without a header, the columns are 0, 1, ..."""
    holds: str = ""
    """``links``, ``places`` or ``layers``, once that is known."""
    roles: dict[str, str] = field(default_factory=dict)
    """The column for each role that is settled; "" if there is none."""
    headings: list[str] = field(default_factory=list)
    """All of them: of a table of links, ``cells`` may hold only the columns in use."""
    start: str = ""
    """The first rows, for messages."""
    path: Path = Path()
    title: str = ""
    """The name of the network, or of the layer if the table is one of several."""
    noun: str = ""
    """What the format says that the places are."""
    shapes: np.ndarray | None = None
    """A Shapely geometry in degrees, or None, for each row."""
    crs: str | None = None
    decimal: str | None = None
    exact: bool = False
    """Whether the format defines the names, so that none is a slip or a stand-in."""
    saved: bool = False
    """Whether ``write`` made it, so that its positions need no checking."""
    directory: bool = False
    """Whether it lists places whether or not they belong to this network."""
    places: "Table | None" = None
    """The places that a table of links itself lists, as a matrix does."""
    keys: list[str] = field(default_factory=list)
    """The columns by which links might refer to a place, the likeliest first."""
    left_out: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)
    used: set[str] = field(default_factory=set)
    """The options that have had a use here."""

    def __post_init__(self) -> None:
        self.headings = self.headings or [h for h in self.cells if isinstance(h, str)]

    def refusal(self, cause: str, cure: str) -> ValueError:
        """An error that shows the first rows."""
        start = f" It starts {self.start}." if self.start else ""
        return ValueError(f"{self.origin}: {cause}.{start} {cure}.")

    def doubt(self, cause: str, readings: Iterable[dict[str, str]]) -> ValueError:
        """An error that offers the options for each possible reading."""
        return self.refusal(cause, f"Choose {' or '.join(how(**each) for each in readings)}")


@dataclass
class Tables:
    """A network as plain tables, and what became of the files' rows on the way."""

    name: str
    places: pd.DataFrame
    """Indexed by what the links call them; ``name``, ``lon``, ``lat`` and others where known."""
    links: pd.DataFrame
    """``source`` and ``target``, and perhaps ``layer`` and ``weight``; repeats are still there."""
    noun: str = ""
    """``airports``, ``stations`` or ``cities``, if the files give evidence of it."""
    layered: bool = False
    """Whether its layers are of the essence, unlike the operators of roads or power lines."""
    passing: bool = False
    """Whether the links have no ends, but only a ``shape`` that passes the places by."""
    reading: dict[str, str] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    def leave_out(self, rows: Any, why: str, *, fault: bool = True) -> None:
        """Drop the links marked in ``rows``. The user is warned of a fault in the file."""
        if count := int(rows.sum()):
            self.links = self.links[~rows]
            self.left_out[why] += count
            if fault:
                self.warnings.append(f"{count:,} left out: {why}")

    def note(self, what: str, names: Collection[object], cure: str = "") -> None:
        """Count some things, and name the first few."""
        self.notes[f"{what} ({quoted(names, 3)}){cure}"] = len(names)

    def ends(self) -> set[str]:
        """Every name at the end of a link."""
        return set(uses(*(self.links[end] for end in ENDS if end in self.links)))

    def rename(self, columns: list[str], names: Mapping[str, str]) -> None:
        """Replace some names in these columns of the links."""
        self.links = self.links.assign(**{c: renamed(self.links[c], names) for c in columns})

    def accounting(self) -> dict[str, int]:
        """The fates of the rows so far, with room for those that a network adds."""
        fates = {"read": len(self.links) + self.left_out.total(), "kept": 0}
        fates |= {"merged as repeats or return legs": 0, "left out: both ends the same": 0}
        fates |= {f"left out: {why}": int(count) for why, count in self.left_out.items()}
        return fates | self.remarks()

    def remarks(self) -> dict[str, int]:
        """The notes, as entries of the accounting."""
        return {f"note: {note}": int(count) for note, count in self.notes.items() if count}

    def warn(self) -> None:
        """Tell the caller of a reader what was left out for a fault."""
        if self.warnings:
            rows = self.accounting()["read"]
            warnings.warn(f"Of {rows:,} rows, {'; '.join(self.warnings)}.", stacklevel=4)


def holding(tables: Iterable[Table], what: str) -> list[Table]:
    """The tables of links, of places or of layers."""
    return [table for table in tables if table.holds == what]


def chosen(origin: str, what: str, names: list[str], wanted: Sequence[str] | None) -> list[str]:
    """The sheets or layers that the user asked for, if any."""
    if unknown := set(wanted or ()) - set(names):
        raise ValueError(f"{origin} has no {what} {min(unknown)!r}. It has {quoted(names)}.")
    return [name for name in names if name in (wanted or ())]


def distinct(headings: Iterable[str]) -> list[str]:
    """Headings with repeats told apart by trailing blanks, which mean nothing."""
    names = list(headings)
    return [name + " " * names[:k].count(name) for k, name in enumerate(names)]


def identifier(value: object) -> str:
    """A value from a typed format as text; 7.0 is "7", and nothing is ""."""
    if isinstance(value, float):
        return "" if np.isnan(value) else str(int(value) if value.is_integer() else value)
    return "" if value is None or value is pd.NaT else str(value)


def renamed(column: pd.Series, names: Mapping[str, str] | None = None) -> pd.Series:
    """A column as categories of text, some replaced. Each distinct value is looked at once."""
    if column.dtype == "category" and not names:
        return column
    codes, values = pd.factorize(column, use_na_sentinel=False)
    texts = [(names or {}).get(text, text) for text in map(identifier, values.tolist())]
    merged, distinct = pd.factorize(pd.Index(texts, dtype=str))
    categories = pd.Categorical.from_codes(merged[codes], distinct, validate=False)
    return pd.Series(categories, column.index)


def uses(*columns: pd.Series) -> Counter[str]:
    """How often each name occurs in some columns of categories."""
    found: Counter[str] = Counter()
    for column in columns:
        counts = np.bincount(column.array.codes, minlength=len(column.cat.categories))
        names = column.cat.categories[counts > 0].tolist()
        found.update(dict(zip(names, counts[counts > 0].tolist(), strict=True)))
    del found[""]
    return found


def records(rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """A table of attributes, numbered from 1, without nested ones such as drawing styles."""
    flat = [{str(k): v for k, v in row.items() if not isinstance(v, dict | list)} for row in rows]
    width = len({key for row in flat for key in row})
    limits.check("The table of attributes", width * len(flat), limits.CELLS // 3, "cells")
    return pd.DataFrame(flat, index=range(1, len(flat) + 1), dtype=object)


def damaged(origin: str, kind: str, cause: object) -> ValueError:
    """The error for a file that its parser gives up on."""
    detail = f"it lacks {cause}" if isinstance(cause, KeyError) else " ".join(str(cause).split())
    return ValueError(f"{origin} is cut short, damaged or not {kind}: {detail[:150]}.")


@contextmanager
def parsing(origin: str, kind: str, *faults: type[Exception]) -> Iterator[None]:
    """Report these faults as damage to the file."""
    try:
        yield
    except faults as error:
        raise damaged(origin, kind, error) from None
