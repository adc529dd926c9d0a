"""Names that differ only in letter case or spacing, such as ``lhr`` among many ``LHR``."""

from collections import Counter

import pandas as pd

from lib.formats.draft import Draft
from lib.formats.matching import folded, is_own
from lib.formats.options import Options, quoted


def unify_spellings(draft: Draft, options: Options) -> None:
    """Give each place and layer its commonest spelling, unless the files define the names.

    A graph file defines them all, and so does a file of places that is named after the links.
    Any list that has two spellings of a place defines those.
    """
    if options.case == "keep":
        return
    lists = [places for places in draft.places if not places.gathered]
    files = {links.path for links in draft.links}
    defined = options.case is None and any(is_own(p, draft) and p.path not in files for p in lists)
    listed = [set(places.rows[key].tolist()) for places in lists for key in places.keys]
    for headings in (("source", "target"), ("layer", "target_layer")):
        cells = [(links.rows, h) for links in draft.links for h in headings if h in links.rows]
        uses: Counter[str] = Counter()
        for rows, heading in cells:
            uses.update(rows[heading].value_counts(sort=False).to_dict())
        spellings: dict[str, list[str]] = {}
        for name in +uses:
            spellings.setdefault(folded(name), []).append(name)
        changes: dict[str, str] = {}
        for names in (names for names in spellings.values() if len(names) > 1):
            if not any(len(column.intersection(names)) > 1 for column in listed):
                usual = max(sorted(names), key=uses.__getitem__)
                changes |= {name: usual for name in names if name != usual}
        which = quoted(sorted(changes), 3)
        if changes and defined:
            if "layer" in headings:  # ends are matched to the list of places later
                note = f"layers spelled almost like another ({which}); --case merge joins them"
                draft.notes[note] = len(changes)
        elif changes:
            for rows, heading in cells:
                rows[heading] = renamed(rows[heading], changes)
            for places in draft.places:
                if places.gathered and "source" in headings:
                    places.rows[places.keys] = places.rows[places.keys].replace(changes)
            note = f"names merged with their usual spelling ({which})"
            draft.notes[f"{note}; --case keep keeps them apart"] = len(changes)


def renamed(column: pd.Series, names: dict[str, str]) -> pd.Series:
    """The column with some of its values replaced; each distinct value is looked at once."""
    codes, values = pd.factorize(column)
    merged, distinct = pd.factorize(pd.Index([names.get(name, name) for name in values.tolist()]))
    return pd.Series(pd.Categorical.from_codes(merged[codes], distinct), column.index)
