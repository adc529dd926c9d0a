"""Signs that a reading, though possible, cannot be what the file means."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from lib.core import earth
from lib.files import headings
from lib.files.options import Options, how, quoted
from lib.files.tables import ENDS, Table, Tables, uses

_NOT_NAMES = {
    "numbers with decimals": r"[+-]?\d*[.,]\d*[1-9]\d*(e[+-]?\d+)?",
    "dates or times": r"(\d{4}[-/.]\d\d?([-/.]\d\d?)?|\d\d?[-/. ]\w{1,3}[-/. ]\d{2,4})([ T].*)?"
    r"|\d\d?:\d\d.*",
    "pieces of other text": r".*[;|\t{}<>=].*|[^(]*\).*|.*\([^)]*|[^\[]*\].*|.*\[[^\]]*"
    r"|.*\s-?\d+\.\d+\s.*",
}
_STAND_INS = {"NULL", "Null", "None", "none", "N/A", "n/a", "NaN", "nan", "-", "--", "?", "-1"}
_NAMES_TOO = {"NA", "null"}
"""These pass for names, unless they would join links that have nothing else in common."""
_STAND_INS |= _NAMES_TOO


def unlike_names(names: Collection[str]) -> str:
    """What many of these are, if not names of places."""
    some = sorted(names)[:: len(names) // 300 + 1]
    for what, pattern in _NOT_NAMES.items():
        if 5 * sum(bool(re.fullmatch(pattern, name[:200])) for name in some) > 2 * len(some):
            return what
    return ""


def check_ends(table: Table, rows: pd.DataFrame, listed: Collection[str], options: Options) -> None:
    """Refuse ends that do not look like places. Those ``listed`` as places are beyond doubt."""
    starts, stops = (uses(rows[end]) for end in ENDS)
    ends = starts.keys() | stops.keys()
    unlisted = ends.difference(listed)
    if all(len(name) == 2 and name.isupper() for name in ends):
        unlisted -= {"NA"}  # a code like the others
    for name in sorted(name for name in unlisted if name in _STAND_INS or "\n" in name):
        if "\n" in name:
            row = rows[ENDS].eq(name).any(axis=1).idxmax()
            raise ValueError(
                f"{table.origin}, row {row}: a name runs over several lines. "
                "Close its quotation mark, or remove the line break."
            )
        if options.missing is None and (name not in _NAMES_TOO or starts[name] + stops[name] > 1):
            raise table.refusal(
                f"is {name!r} a place, or does it stand for none",
                f"To leave its links out give {how(missing=name)}; to keep it, {how(missing='')}",
            )
    if set(ENDS) <= table.used or 2 * len(unlisted) < len(ends):
        return
    source, target = (table.roles[end] for end in ENDS)
    others = [heading for heading in table.headings if heading not in (source, target)]
    rivals = headings.end_pairs(others, Options())
    if what := unlike_names(starts) or unlike_names(stops):
        cause = f"the ends in {source!r} and {target!r} are {what}"
    elif starts.keys().isdisjoint(stops) and starts and stops:
        lone = [heading for heading in headings.place_words(others) if not rivals]
        if min(len(starts), len(stops)) == 1 and len(rows) > 1 and lone:
            rivals = [(lone[0], target) if len(starts) == 1 else (source, lone[0])]
        elif min(len(starts), len(stops)) < 4 and _kind(starts) == _kind(stops):
            return
        cause = f"no name in {source!r} is also in {target!r}"
    else:
        return
    cures = [f"If they are the ends, give {how(source=a, target=b)}" for a, b in rivals[:1]]
    cures += [f"To go on as it is, give {how(source=source, target=target)}"]
    raise table.refusal(
        f"{cause}. The columns are {quoted(table.headings)}, in {table.format}",
        ". ".join(cures) + ". Other cures are --separator, --columns and --place-columns",
    )


def check_positions(found: Tables, table: Table, options: Options) -> None:
    """Forget a position of (0, 0) that stands for none, and refuse one far from all the rest."""
    # A saved table may since have been edited in a spreadsheet, so (0, 0) is still looked for.
    if "lon" not in found.places or options.far == "keep" or (table.saved and not table.start):
        return
    zero, far = _stray(found.places)
    names = found.places.get("name", found.places.index)
    if far.any() and not (options.far or table.saved or found.noun == "airports"):
        raise ValueError(
            f"{table.origin}: {quoted(names[far], 5)} would lie far from all the other places. "
            f"Mend the position, or forget it with {how(far='drop')}, or give {how(far='keep')}."
        )
    if (lost := zero | (far & (options.far == "drop"))).any():
        found.places.loc[lost, ["lon", "lat"]] = np.nan
        note = f"stray positions, such as (0, 0), taken for unknown ({quoted(names[lost], 3)})"
        found.notes[note] = lost.sum()
        found.warnings.append(note)


def _stray(places: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Which places lie at (0, 0) for want of a position, and which others far from all the rest."""
    points = earth.unit_vectors(places["lon"].to_numpy(), places["lat"].to_numpy())
    known = places["lon"].notna().to_numpy()
    # ``write`` spells a true position of (0, 0) with a longitude of -0.0.
    zero = ((places["lon"] == 0) & (places["lat"] == 0) & ~np.signbit(places["lon"])).to_numpy()
    rest, none = points[known & ~zero], np.zeros(len(places), dtype=bool)
    if len(rest) < 2:
        return none, none
    middle = np.median(rest, axis=0)
    km = earth.km_between(points, middle / (np.linalg.norm(middle) or 1))
    gap = earth.km_between(rest, np.array([1.0, 0, 0])).min()
    zero = zero & (gap > 500) & (len(rest) >= 30 or gap > 4 * km[known & ~zero].max())
    # Far is where the distance from the middle leaps sixfold, within the outermost tenth.
    ranked = np.sort(km[known & ~zero])
    outer = ranked[-2 - len(ranked) // 10 :]
    leaps = outer[1:][(outer[1:] > 6 * outer[:-1]) & (outer[1:] > 100)]
    return zero, (km >= leaps[0]) & ~zero if len(leaps) and len(ranked) >= 8 else none


def _kind(names: Collection[str]) -> bool:
    return all(name.isdigit() for name in names)
