"""Matching the ends of links to the rows of a list of places."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from lib.core import earth
from lib.formats.draft import Draft, Links, Places
from lib.formats.options import Options, how, quoted
from lib.formats.siblings import belong_together

SAME_AIRPORT_KM = 25
"""Rows for one code that lie this close are one airport, surveyed twice."""


def ends_of(links: Iterable[Links]) -> set[str]:
    """Every name at the end of a link."""
    columns = [table.rows[end] for table in links for end in ("source", "target")]
    return {name for column in columns for name in column.unique().tolist()} - {""}


def coverage(places: Places, ends: set[str]) -> int:
    """How many of ``ends`` the best column of ``places`` holds."""
    return max((len(_spellings(places.rows[key], ends)) for key in places.keys), default=0)


def one_list(draft: Draft, ends: set[str]) -> Places | None:
    """The draft's lists of places as one."""
    lists = draft.places
    if len(lists) > 1 and ends:
        # Of a workbook's sheets, some may list other things; and positions beat bare names.
        lists = [places for places in lists if coverage(places, ends)] or lists
        lists = [places for places in lists if "lon" in places.rows] or lists
        unused = [p.origin for p in draft.places if not any(p is kept for kept in lists)]
        draft.notes[f"lists of places not used ({quoted(unused, 3)})"] += len(unused)
    for places in lists:
        draft.notes += places.notes
    if len(lists) <= 1:
        return lists[0] if lists else None
    if any(places.keys != lists[0].keys for places in lists):
        raise ValueError(
            f"There are several lists of places, with different columns: "
            f"{quoted(places.origin for places in lists)}. Give one file, or choose sheets with "
            f"{how(sheets='ROADS,CITIES')}."
        )
    rows = pd.concat([places.rows for places in lists], ignore_index=True)
    return replace(lists[0], rows=rows.set_axis(rows.index + 1))


def match(places: Places, ends: set[str]) -> tuple[str, dict[str, str]]:
    """The column that the links refer to, and how each of ``ends`` is spelt in it."""
    found = {key: _spellings(places.rows[key], ends) for key in places.keys}
    most = max(map(len, found.values()), default=0)
    if not most:
        raise ValueError(
            f"No column of {places.origin} ({quoted(places.rows.columns)}) holds the names that "
            f"the links use, such as {quoted(sorted(ends), 3)}. "
            f"Name that column with {how(id='COLUMN')}, or the links' with --source and --target."
        )
    best = [key for key in found if len(found[key]) == most]
    first = "node" if "node" in best else places.rows.columns[0]
    if first in best:
        return first, found[first]
    if 2 * len(found.get(first, ())) > most:  # a slip in one link must not pick another column
        best.append(first)
    rows = [{name: row for row, name in places.rows[key].items()} for key in best]
    if any(
        rows[0][name] != other[found[key][end]]
        for key, other in zip(best, rows, strict=True)
        for end, name in found[best[0]].items()
        if end in found[key]
    ):
        raise ValueError(
            f"{places.origin}: the links could refer to any of {quoted(best)}. "
            f"Choose with {how(id='COLUMN')}."
        )
    return best[0], found[best[0]]


def is_own(places: Places, draft: Draft) -> bool:
    """Whether a list was made for these links: it is in their file, or named after it."""
    return places.path is None or any(
        links.path == places.path or belong_together(links.path, places.path)
        for links in draft.links
    )


def without_strangers(
    draft: Draft, places: Places, linked: pd.Series, options: Options
) -> pd.DataFrame:
    """The rows that belong to the network: all, unless the list is a directory of the world."""
    strangers = int((~linked).sum())
    foreign = not is_own(places, draft)
    directory = places.directory or (foreign and strangers > max(100, linked.sum()))
    if options.unlinked == "keep" or not (directory or options.unlinked == "drop"):
        draft.notes["listed places without a link, kept"] += strangers
        return places.rows
    draft.notes["listed places without a link, left out (--unlinked keep keeps them)"] += strangers
    return places.rows[linked]


def without_repeats(
    rows: pd.DataFrame, key: str, used: set[str], origin: str, notes: Counter[str], near: bool
) -> pd.DataFrame:
    """The rows, with one for each name that a link uses.

    With ``near``, rows are the same place if they lie close together or have no position.
    """
    distinct = rows.drop_duplicates()
    again = distinct[key].duplicated(keep=False) & distinct[key].notna()
    groups = distinct[again & (distinct[key].isin(used) | near)].groupby(key)
    spare = []
    for name, group in groups:
        known = group.dropna(subset="lon") if "lon" in group else group
        first = (known if len(known) else group).iloc[0]
        km = 0.0
        if "lon" in group and len(known):
            km = earth.great_circle_km(first["lon"], first["lat"], known["lon"], known["lat"]).max()
        differ = km > 0 or "lon" not in group or group.nunique().max() > 1
        if name in used and (km > SAME_AIRPORT_KM if near else differ):
            raise ValueError(
                f"{origin}, rows {group.index[0]} and {group.index[1]}: two places are called "
                f"{name!r}, and a link to it could mean either. Give each place an id of its own, "
                "and use the ids in the links."
            )
        spare += [row for row in group.index if row != first.name]
    distinct = distinct.drop(spare)
    notes["places listed more than once, merged"] += len(rows) - len(distinct)
    return distinct


def folded(name: str) -> str:
    """A name without differences of case, spacing or the way its accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("\u200b", "").casefold().split())


def _spellings(column: pd.Series, ends: set[str]) -> dict[str, str]:
    """Each end as the column spells it: exactly, or else the one value that is nearly the same."""
    values = set(column.dropna().tolist())
    found = {end: end for end in ends & values}
    if len(found) < len(ends):
        loose: dict[str, list[str]] = {}
        for value in values:
            loose.setdefault(folded(value).removesuffix(".0"), []).append(value)
        for end in ends - values:
            if len(options := loose.get(folded(end).removesuffix(".0"), [])) == 1:
                found[end] = options[0]
    return found
