"""What the files say, before it is put together as a network of either family."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd


@dataclass
class Links:
    """One row for each row of links in a file."""

    path: Path
    title: str
    """The name of its layer, should it be one of several tables without a layer column."""
    rows: pd.DataFrame
    """Text columns ``source`` and ``target``, and perhaps ``layer`` and ``target_layer``."""


@dataclass
class Places:
    """A list of cities or airports."""

    origin: str
    rows: pd.DataFrame
    """``lon``, ``lat`` and ``population`` as numbers where given, and the other columns."""
    keys: list[str]
    """The columns by which links might refer to a place."""
    label: str | None = None
    """The column of names."""
    path: Path | None = None
    """Its file, unless it came with the links."""
    gathered: bool = False
    """Whether it was gathered from positions in the table of links, and so defines no names."""
    directory: bool = False
    """Whether it is known to list places whether or not they belong to this network."""
    doubt: str = ""
    """Why a highway network should not go ahead without positions."""
    notes: Counter[str] = field(default_factory=Counter)


@dataclass
class Draft:
    """Everything found so far."""

    name: str = ""
    links: list[Links] = field(default_factory=list)
    places: list[Places] = field(default_factory=list)
    layer_names: dict[str, str] = field(default_factory=dict)
    lines: list[Any] = field(default_factory=list)
    """Road lines in degrees, one Shapely geometry or None for each feature."""
    notes: Counter[str] = field(default_factory=Counter)
    headings: list[str] = field(default_factory=list)
    """Every heading and attribute name met."""
    titles: list[str] = field(default_factory=list)
    """The names of the files and sheets."""
    family: str | None = None
    """The family, where the format or a column leaves no doubt."""
