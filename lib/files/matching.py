"""Matching the names in links to each other, and to the rows of a list of places."""

import unicodedata
from collections import defaultdict

import numpy as np
import pandas as pd

from lib.core import earth
from lib.files.options import how, quoted
from lib.files.tables import KEY, Table, uses


def variants(columns: list[pd.Series], listed: list[set[str]]) -> dict[str, str]:
    """The commonest spelling for each stray one, unless a list of places has both."""
    counts, spellings = uses(*columns), defaultdict(list)
    for name in counts:
        spellings[_folded(name)].append(name)
    return {
        name: usual
        for names in spellings.values()
        if len(names) > 1 and not any(len(column.intersection(names)) > 1 for column in listed)
        for name in names
        if name != (usual := max(sorted(names), key=counts.__getitem__))
    }


def coverage(places: Table, ends: set[str]) -> int:
    """How many of ``ends`` the best column of ``places`` holds."""
    return max((len(_spellings(places.cells[key], ends)) for key in places.keys), default=0)


def match(places: Table, ends: set[str]) -> tuple[str, dict[str, str]]:
    """The column that the links refer to, and how each of ``ends`` is spelt in it."""
    cells = places.cells
    found = {key: _spellings(cells[key], ends) for key in places.keys}
    most = max(map(len, found.values()), default=0)
    if most < len(ends) and all(map(str.isdecimal, ends)) and "numbered" not in places.used:
        numbers, first = set(map(int, ends)), int("0" not in ends)
        shifted = coverage(places, {str(k + 1 - 2 * first) for k in numbers}) == len(ends)
        if (shifted or 2 * most < len(ends)) and max(numbers) < len(cells) + first:
            cure = f"If they count its rows from {first}, give {how(numbered=str(first))}"
            raise places.refusal("no column holds all the numbers that the links use", cure)
    if not most:
        holding = (h for h in cells.select_dtypes("str") if _spellings(cells[h], ends))
        cause = f"no column holds the names that the links use, such as {quoted(sorted(ends), 3)}"
        cure = f"Name that column with {how(id=next(holding, 'COLUMN'))}"
        raise places.refusal(cause, f"{cure}, or the links' with --source and --target")
    best, lead = [key for key in found if len(found[key]) == most], cells.columns[0]
    if lead in best and lead != KEY:  # an index that pandas or R wrote may mean nothing
        return lead, found[lead]
    if 2 * len(found.get(lead, ())) > most:  # a slip in one link must not pick another column
        best = list(dict.fromkeys([*best, lead]))
    row_of = {key: {name: k for k, name in enumerate(cells[key].tolist())} for key in best}
    rows = pd.DataFrame({k: {end: row_of[k][name] for end, name in found[k].items()} for k in best})
    if (rows.min(axis=1) != rows.max(axis=1)).any():
        raise places.doubt(f"links could refer to any of {quoted(best)}", ({"id": k} for k in best))
    return best[0], found[best[0]]


def repeats(places: Table, key: str, linked: set[str], within_km: float) -> np.ndarray:
    """Which rows only repeat a place. Two places may share a name if no link uses it."""
    cells = places.cells.reset_index(drop=True).reindex(columns=[key, "lon", "lat", "population"])
    spare = np.zeros(len(cells), dtype=bool)
    for name, group in cells[cells[key].duplicated(keep=False)].groupby(key):
        group = group.sort_values("lon", key=pd.isna, kind="stable")
        lon, lat = group[["lon", "lat"]].to_numpy().T
        apart = (earth.great_circle_km(lon[0], lat[0], lon, lat) > within_km).any()
        if not (apart or (np.isnan(lon[0]) and group["population"].nunique() > 1)):
            spare[group.index[1:]] = True
        elif name in linked:
            first, second = places.cells.index[group.index[:2]]
            raise ValueError(
                f"{places.origin}, rows {first} and {second}: two places are called {name!r}, and "
                "a link to it could mean either. Give each place an id of its own, and use the "
                f"ids in the links; or go without positions: {how(lon='')}."
            )
    return spare


def _folded(name: str) -> str:
    """A name without differences of case, spacing or the way its accents are stored."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name).replace("\u200b", "")
    return " ".join(name.casefold().split())


def _spellings(column: pd.Series, ends: set[str]) -> dict[str, str]:
    """Each end as the column spells it: exactly, or else the one value that is nearly the same."""
    values, loose = set(column.dropna().tolist()), defaultdict(list)
    found = {end: end for end in ends & values}
    if len(found) < len(ends):
        for value in values:
            loose[_folded(value).removesuffix(".0")].append(value)
        for end in ends - values:
            if len(near := loose[_folded(end).removesuffix(".0")]) == 1:
                found[end] = near[0]
    return found
