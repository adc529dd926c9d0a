"""The cities of a highway network, and the geometry that all its replicas share."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, squareform

from lib.core import earth
from lib.core.arguments import Refusal

MAX_CITIES = 100_000
"""The most cities that a network can have."""

MAX_TABLE_CITIES = 12_000
"""The most for which there is a table of all distances. It takes 1.2 GB at this size."""

LEAST_KM = 1e-6
"""The length given to a road between two cities at one point."""


class Cities:
    """A checked table of cities, with what can be worked out before any road is laid."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = _checked(table)
        self.located = bool(self.table["lon"].notna().all())
        self.points = earth.unit_vectors(self.table["lon"].to_numpy(), self.table["lat"].to_numpy())

    def __len__(self) -> int:
        return len(self.points)

    def __getstate__(self) -> dict[str, object]:
        # The distance tables are quicker to rebuild than to send to a worker.
        return {key: self.__dict__[key] for key in ("table", "located", "points")}

    def km(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Great-circle lengths between the cities at two arrays of positions."""
        ends = self.points.take(first, axis=0), self.points.take(second, axis=0)
        return np.maximum(earth.km_between(*ends), LEAST_KM)

    def between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The same as shares of the largest: entries of ``distance``, without the table."""
        return self.km(first, second) / self.largest_km

    def off_land(self, pairs: np.ndarray) -> np.ndarray:
        """The share of each pair's road that is at sea, or in a country with none of the cities."""
        from lib.core import land

        return land.off(self.countries, self.points[pairs])

    @cached_property
    def countries(self) -> tuple[str, ...]:
        """The outlines that the cities stand on; none, if most are at sea."""
        from lib.core import land

        return land.countries(self.table["lon"], self.table["lat"])

    def require_positions(self) -> None:
        """Refuse cities whose positions are not known."""
        if not self.located:
            raise ValueError("The models need positions: give the cities lon and lat, in degrees.")

    @cached_property
    def largest_km(self) -> float:
        """The largest distance between two cities."""
        self.require_positions()
        # Cities are compared in groups of near ones, and only in groups that may be far enough.
        groups = np.array_split(KDTree(self.points).indices, 1 + len(self) // 256)
        middles = np.array([group[len(group) // 2] for group in groups])
        radius = np.array([self.km(*both).max() for both in zip(middles, groups, strict=True)])
        at_most = np.triu(self.km(middles[:, None], middles) + radius[:, None] + radius)
        largest = 0.0
        for a, b in zip(*np.divmod(np.argsort(-at_most, axis=None), len(groups)), strict=True):
            if at_most[a, b] <= largest:
                break
            chords = cdist(self.points[groups[a]], self.points[groups[b]])
            i, j = np.divmod(chords.argmax(), len(groups[b]))
            largest = max(largest, float(self.km(groups[a][i], groups[b][j])))
        return largest

    @cached_property
    def scaled_points(self) -> np.ndarray:
        """The cities on a globe whose unit of length is the largest distance."""
        return (self.points - self.points[0]) * (earth.RADIUS_KM / self.largest_km)

    @cached_property
    def distance(self) -> np.ndarray:
        """All distances, as shares of the largest: the d of the models."""
        self.require_positions()
        if len(self) > MAX_TABLE_CITIES:
            raise Refusal(
                "This needs a table of all distances, which is made for up to "
                f"{MAX_TABLE_CITIES:,} cities, and there are {len(self):,}. Keep a region or the "
                "largest cities. Of the models, waxman, gsf and gpn need the table; detour, mst, "
                "rng, gabriel and the other rivals do not."
            )
        table = cdist(self.points, self.points)
        for row in table:  # row by row, so that only one table is ever in memory
            row[:] = np.maximum(earth.arc_km(row), LEAST_KM)
        np.fill_diagonal(table, 0.0)
        table /= table.max()
        table.flags.writeable = False
        return table

    @cached_property
    def pair_distance(self) -> np.ndarray:
        """The same for each pair once, in the order (0, 1), (0, 2), ..., (1, 2), ..."""
        return squareform(self.distance, checks=False)

    @cached_property
    def nearest_first(self) -> np.ndarray:
        """For each city, all the others from nearest to farthest; ties keep the table's order."""
        table = self.distance
        order = np.empty((len(self), len(self) - 1), dtype=np.uint16)
        for city, row in enumerate(table):
            ranked = np.argsort(row)  # several times quicker than the stable sort
            if not np.diff(row[ranked]).all():
                ranked = np.argsort(row, kind="stable")
            order[city] = ranked[1:]
        return order

    @cached_property
    def population(self) -> np.ndarray:
        """Populations, for a model that cannot do without them."""
        values = self.table["population"].to_numpy()
        if not (values > 0).all():
            row = (values > 0).argmin()
            raise Refusal(
                f"cities, row {row} ({self.table['name'][row]!r}): this model needs a population "
                "above 0 for every city. Fill it in, or use waxman or gsf, which need none."
            )
        return values


def _checked(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise ValueError("cities must be a DataFrame with columns name, lon, lat and population.")
    if not {"lon", "lat"} <= set(table.columns) or not table.columns.is_unique:
        raise ValueError(f"cities needs one lon and one lat column; it has {list(table.columns)}.")
    if not 2 <= len(table) <= MAX_CITIES:
        raise ValueError(
            f"cities has {len(table):,} rows; a network has from 2 to {MAX_CITIES:,} cities. "
            "For a larger one, keep a region or the largest cities."
        )
    table = table.reset_index(drop=True)
    numbers = pd.Series(table.index.astype(str))
    table["name"] = table["name"].astype(str).fillna(numbers) if "name" in table else numbers
    for column in ("lon", "lat", "population"):
        given = table.get(column, pd.Series(np.nan, table.index))
        values = pd.to_numeric(given, errors="coerce").astype(float)
        wrong = given.notna() & ~np.isfinite(values) | (column == "population") & (values < 0)
        if wrong.any():
            row = wrong.idxmax()
            raise ValueError(
                f"cities, row {row}: {str(given[row])!r} cannot be a {column}. Give a plain number."
            )
        table[column] = values
    unknown = table[["lon", "lat"]].isna()
    if unknown.any(axis=None) and not unknown.all(axis=None):
        row = unknown.any(axis=1).idxmax()
        raise ValueError(
            f"cities, row {row} ({table['name'][row]!r}): lon or lat is missing. "
            "Give its position, or remove the city and its roads."
        )
    earth.check_degrees(table, "cities")
    first = ["name", "lon", "lat", "population"]
    return table[first + [column for column in table.columns if column not in first]]
