"""Whether a table lists links, places or layers, and what it adds to the draft."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd

from lib.formats import columns
from lib.formats.draft import Draft, Links, Places
from lib.formats.headerless import with_headings
from lib.formats.options import Options, how, quoted
from lib.formats.places import places_of
from lib.formats.tables import Table


def add_table(draft: Draft, table: Table, path: Path, title: str, options: Options) -> bool:
    """Add what ``table`` holds, and say whether it was understood."""
    if table.headings is None:
        named = with_headings(table, path, draft)
        if named is None:
            return False
        table = named
    headings = table.headings or []
    draft.headings += headings
    if links := columns.link_columns(headings, options, table.origin):
        draft.notes += table.notes
        add_links(draft, table, links, path, title, options)
    elif columns.describes_layers(headings):
        pairs = table.cells.iloc[:, :2].to_numpy()
        draft.layer_names |= {layer: label for layer, label in pairs if label}
    elif columns.describes_places(headings, options) or columns.key_columns(headings, options):
        places = places_of(table, options)
        places.path = path
        places.directory = table.directory
        draft.places.append(places)
    else:
        return False
    return True


def add_links(
    draft: Draft, table: Table, found: columns.LinkColumns, path: Path, title: str, options: Options
) -> None:
    """Add a table of links, and any positions that it gives for their ends."""
    cells = table.cells
    rows = pd.DataFrame({"source": cells[found.source], "target": cells[found.target]})
    layers = [heading for heading in found.layers if (cells[heading] != "").any()]
    if layers:
        _check_agreement(cells[layers], table.origin)
        rows["layer"] = cells[layers[0]]
        if "layer" in found.facts:
            rows["target_layer"] = cells[found.facts["layer"][1]]
        if columns.names_carrier(layers[0]):
            draft.family = "airlines"
    for _, column in rows.items():
        for name in [name for name in column.unique() if "\n" in name][:1]:
            raise ValueError(
                f"{table.origin}, row {(column == name).idxmax()}: a name runs over several "
                "lines. Close its quotation mark, or remove the line break."
            )
    draft.links.append(Links(path, title, rows))
    if "lon" in found.facts and "lat" in found.facts:
        draft.places.append(replace(_ends(table, found, options), gathered=True))


def not_understood(table: Table) -> ValueError:
    """The error for a table in which neither links nor places were recognised."""
    found = table.headings or (table.cells.iloc[0] if len(table.cells) else [])
    return ValueError(
        f"{table.origin}: cannot tell what the columns mean. Found {quoted(found)}. "
        f"Name a link's ends with {how(source='COLUMN', target='COLUMN')}, or positions with "
        f"--lon and --lat. If there is no header, list the columns, as in "
        f"{how(columns='layer,source,target')}."
    )


def _check_agreement(layers: pd.DataFrame, origin: str) -> None:
    """Two columns may both name the layer, as a code and a name do, if they group rows alike."""
    if layers.shape[1] > 1 and (layers.nunique() != len(layers.drop_duplicates())).any():
        raise ValueError(
            f"{origin}: the layer could be any of {quoted(layers.columns)}, which differ. "
            f"Choose with {how(layer='COLUMN')}."
        )


def _ends(table: Table, found: columns.LinkColumns, options: Options) -> Places:
    """The places described in columns such as ``origin_lat``."""
    pairs = {"node": (found.source, found.target), **found.facts}
    pairs.pop("layer", None)
    sides = [
        pd.DataFrame({fact: table.cells[pair[side]] for fact, pair in pairs.items()})
        .drop_duplicates()
        .astype(str)
        for side in (0, 1)
    ]
    cells = pd.concat(sides).sort_index(kind="stable").drop_duplicates()
    cells = cells[cells["node"] != ""]
    cells.index = pd.Index([f"{row} ({node!r})" for row, node in cells["node"].items()])
    ends = replace(table, cells=cells[~cells.index.duplicated()], notes=Counter())
    return places_of(ends, Options(crs=options.crs, decimal=options.decimal))
