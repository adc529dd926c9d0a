"""Saving plain tables, with the proof that nothing was lost: they are read back first."""

import filecmp
import re
from pathlib import Path

import pandas as pd

from lib.core import replacing
from lib.files import limits, writers
from lib.files.options import Options
from lib.files.reading import read
from lib.files.tables import ENDS, File, Tables, identifier

_WRITERS = {
    ".csv": writers.csv_files,
    ".graphml": writers.graphml,
    ".geojson": writers.geojson,
    ".edges": writers.edge_list,
    ".mpx": writers.multinet,
}
_OURS = re.compile(
    rb"(\xef\xbb\xbf)?((layer,)?source,target|node,name,|airport|station|place|\w+ID |\d+ )"
)
"""How the files of a network start, where it has side files."""


def check_writable(path: File, n_places: int, n_links: int, *, layered: bool) -> None:
    """Refuse an ending that cannot hold a network of this kind and size."""
    path, endings = Path(path), list(_WRITERS)[: None if layered else 3]
    if path.suffix.lower() not in endings:
        raise ValueError(f"Cannot write {path.name!r}. End its name with {', '.join(endings)}.")
    most = {
        ".graphml": limits.GRAPH_EDGES,
        ".geojson": limits.GRAPH_EDGES - n_places,
        ".mpx": limits.MULTINET_LINES - n_places,
    }.get(path.suffix.lower(), n_links)
    if n_links > most:
        cause = f"{n_links:,} links are too many for {path.name}"
        raise ValueError(f"{cause}: the limit is {most:,}. Write CSV.")


def write(network: Tables, path: File) -> None:
    """Save a network in the format that the ending of ``path`` names.

    Its links name each pair once, and may have a ``length`` in km. With a ``layer`` column it is
    a multiplex, whose places are known by their index; otherwise they are known by their row.
    """
    path = Path(path)
    check_writable(path, len(network.places), len(network.links), layered="layer" in network.links)
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {path.parent}. Make it first.")

    def check_side_files(stage: Path) -> None:
        for name in replacing.names(stage):
            side = path.with_name(name)
            changed = side.is_file() and not filecmp.cmp(side, stage / name, shallow=False)
            if side != path and changed and not (_is_ours(path) and _is_ours(side)):
                raise ValueError(
                    f"{path.name} was not written, as that would replace {name}, which is not "
                    "part of a network saved under that name. Choose another name, or move it."
                )

    with replacing.staged(path.parent, check_side_files) as stage:
        try:
            _WRITERS[path.suffix.lower()](network, stage / path.name)
            _compare(network, read([stage / path.name], Options()))
        except ValueError as error:
            other = "CSV" if path.suffix.lower() == ".graphml" else "GraphML"
            raise ValueError(
                f"{path.name} was not written, as it would not read back as the same network: "
                f"{error} Change that, or try {other}."
            ) from None


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_OURS.match(file.read(40)))


def _compare(ours: Tables, theirs: Tables) -> None:
    places = ours.places.set_axis(ours.places.index.astype(str))
    if lost := set(places.index) - set(theirs.places.index):
        raise ValueError(f"the name {min(lost)!r} would change.")
    if len(places) != len(theirs.places) or len(ours.links) != len(theirs.links):
        raise ValueError("its links or places would change.")
    for heading in ours.links.columns.intersection([*ENDS, "layer", "weight"]):
        column = ours.links[heading].astype(float if heading == "weight" else str)
        back = theirs.links.get(heading, pd.Series("", column.index)).to_numpy(object)
        if (changed := column.to_numpy(object) != back).any():
            raise ValueError(f"the {heading} {column[changed].iloc[0]!r} would change.")
    back = theirs.places.reindex(places.index)
    for heading, column in places.items():
        values = back.get(str(heading).lower(), pd.Series(None, column.index))
        for value, read_back in zip(column.tolist(), values.tolist(), strict=True):
            if _text(value) != _text(read_back):
                raise ValueError(f"{value!r} in the column {heading!r} would be lost.")


def _text(value: object) -> str:
    return "" if pd.isna(value) is True else identifier(value)
