"""One network as an explorer holds it, and the joining of a user's values to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lib.drawing.naming import check_known
from lib.drawing.routes import layout


@dataclass(frozen=True, eq=False)
class Pane:
    """Places and links, each with a table whose columns can colour them."""

    title: str
    model: str
    words: tuple[str, str]
    """What the places and the links are called."""
    names: pd.Index
    places: pd.DataFrame
    ends: np.ndarray
    """The rows of the two places that each link joins."""
    links: pd.DataFrame
    """A column ``layer`` gives each link's layer."""
    values: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A user's columns for the places, kept apart so that none can move a place."""

    @cached_property
    def degrees(self) -> np.ndarray:
        """The number of links at each place."""
        return np.bincount(self.ends.ravel(), minlength=len(self.names))

    @property
    def located(self) -> bool:
        """Whether any place has a longitude and latitude."""
        return "lon" in self.places and bool(self.places["lon"].notna().any())

    @cached_property
    def xy(self) -> np.ndarray:
        """Degrees east and north, or else the points of a diagram; NaN for a place with neither."""
        if self.located:
            return self.places[["lon", "lat"]].to_numpy(dtype=float)
        return layout(self.places, np.unique(self.ends, axis=0), self.degrees)

    @property
    def people(self) -> np.ndarray | None:
        """The places' populations, if they are known, which then set the sizes of their dots."""
        people = self.places.reindex(columns=["population"]).select_dtypes("number").fillna(0)
        return people.to_numpy(dtype=float).ravel().clip(0) if people.any(axis=None) else None

    @property
    def numbered(self) -> np.ndarray:
        """Whose name is a long number, such as OpenStreetMap's, that would only clutter a map."""
        return np.asarray(self.names.astype(str).str.contains(r"\d{7}"), dtype=bool)

    @property
    def weights(self) -> np.ndarray:
        """How much each place counts in framing a map: an airport by its routes, a city once."""
        return self.degrees if "layer" in self.links else np.ones(len(self.names))

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The columns to offer for the ``"places"`` and the ``"links"``."""
        facts = self.places.drop(
            columns=["lon", "lat"] if self.located else ["x", "y"], errors="ignore"
        )
        facts = facts.dropna(axis=1, how="all").rename(columns=str).reset_index(drop=True)
        if self.words[1] not in facts:
            facts[self.words[1]] = self.degrees
        return {"places": _joined(facts, self.values), "links": self.links}

    def with_values(self, places: pd.DataFrame, links: pd.DataFrame) -> Pane:
        """The same, with more columns, as :meth:`by_place` and :meth:`by_link` give them."""
        return replace(self, values=places, links=_joined(self.links, links))

    def by_place(self, values: Any) -> pd.DataFrame:
        """A user's values as a row for each place, which is empty if they left it out."""
        table, n = _table(values, "places"), len(self.names)
        if isinstance(values, pd.DataFrame | pd.Series) or not isinstance(
            table.index, pd.RangeIndex
        ):
            rows = self._rows(table.index, "places")
            if rows.has_duplicates:
                twice = self.names[rows[rows.duplicated()][0]]
                raise ValueError(f"places: {twice!r} has two rows. Give each place one.")
            table = table.set_axis(rows)
        elif values is not None and len(table) != n:
            raise ValueError(
                f"places: {len(table):,} values for {n:,} {self.words[0]}. Give one for each, or a "
                "Series indexed by name."
            )
        return table.reindex(range(n))

    def by_link(self, values: Any) -> pd.DataFrame:
        """A user's values as a row for each link. A pair's value serves in every layer."""
        table = _table(values, "links")
        if {"source", "target"} <= set(table.index.names):
            table = table.reset_index()
        if "layer" in table and not ("layer" in self.links and "source" in table):
            table = table.rename(columns={"layer": "Layer"})  # here it is a column like any other
        if values is None:
            return table.reindex(range(len(self.ends)))
        if {"source", "target"} <= set(table):
            return self._by_ends(table)
        pairs, pair = np.unique(self.ends, axis=0, return_inverse=True)
        if len(table) not in (len(self.ends), len(pairs)) or set(table.index) != set(
            range(len(table))
        ):
            raise ValueError(
                f"links: {len(table):,} values cannot be matched to {len(self.ends):,} "
                f"{self.words[1]}. Give one for each, or a table with columns source and target."
            )
        rows = range(len(table)) if len(table) == len(self.ends) else pair
        return table.loc[rows].reset_index(drop=True)

    def _by_ends(self, table: pd.DataFrame) -> pd.DataFrame:
        ends = np.column_stack(
            [self._rows(pd.Index(table[end]), "links") for end in ("source", "target")]
        )
        theirs, ours = [*np.sort(ends, axis=1).T], [*self.ends.T]
        if "layer" in table:
            theirs, ours = [*theirs, table["layer"].astype(str)], [*ours, self.links["layer"]]
        given, known = pd.MultiIndex.from_arrays(theirs), pd.MultiIndex.from_arrays(ours)
        for wrong, fault in (
            (~given.isin(known), "are not linked. To show new links, add them with with_edges."),
            (given.duplicated(), "have two rows. Give each link one, for both directions."),
        ):
            if wrong.any():
                source, target = self.names[ends[wrong.argmax()]]
                raise ValueError(f"links: {source!r} and {target!r} {fault}")
        table = table.drop(columns=["source", "target", "layer"], errors="ignore")
        return table.set_axis(given).reindex(known).reset_index(drop=True)

    def _rows(self, keys: pd.Index, argument: str) -> pd.Index:
        """The rows meant by whole numbers, which are positions, or by names."""
        if pd.api.types.is_integer_dtype(keys):
            if len(outside := keys[(keys < 0) | (keys >= len(self.names))]):
                raise ValueError(
                    f"{argument}: there is no place {outside[0]}. Use positions 0 to "
                    f"{len(self.names) - 1}, or names as text."
                )
            return keys
        keys, shared = pd.Index([str(key) for key in keys]), self.names.duplicated(keep=False)
        check_known(keys, self.names, argument)
        if len(unclear := keys[keys.isin(self.names[shared])]):
            raise ValueError(
                f"{argument}: several places are called {unclear[0]!r}. Use positions."
            )
        return pd.Index(np.flatnonzero(~shared)[self.names[~shared].get_indexer(keys)])


def _joined(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Both tables' columns; of two with one name, the user's."""
    return pd.DataFrame({**dict(ours.items()), **dict(theirs.items())}, index=ours.index)


def _table(values: Any, argument: str) -> pd.DataFrame:
    """A table, a Series, a list, or a dict of columns or of single values, as a table."""
    columns = isinstance(values, Mapping) and any(map(pd.api.types.is_list_like, values.values()))
    if values is None or columns or isinstance(values, pd.DataFrame):
        table = pd.DataFrame(values)
    elif isinstance(values, Mapping) or np.ndim(values) == 1:
        column = pd.Series(values)
        table = column.to_frame("value" if column.name is None else column.name)
    else:
        raise ValueError(f"{argument} must be a table, a Series, a dict or a list of values.")
    table = table.rename(columns=str)
    if table.columns.has_duplicates:
        raise ValueError(f"{argument}: two columns have one name. Rename one of them.")
    return table
