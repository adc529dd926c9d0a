"""Saving a network, with the proof that nothing was lost: it is read back first."""

import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lib.airlines.multiplex import Multiplex
from lib.formats import writers
from lib.formats.gather import File
from lib.formats.places import identifier
from lib.formats.reading import read_airlines, read_highways
from lib.highways.network import HighwayNetwork

Writers = dict[str, Callable[[Any, Path], None]]

HIGHWAYS: Writers = {
    ".csv": writers.highways_csv,
    ".graphml": writers.highways_graphml,
    ".geojson": writers.geojson,
}
AIRLINES: Writers = {
    ".csv": writers.airlines_csv,
    ".graphml": writers.airlines_graphml,
    ".edges": writers.edges,
    ".mpx": writers.multinet,
}


def write_highways(network: HighwayNetwork, path: File) -> None:
    """Save a highway network as ``.csv``, ``.graphml`` or ``.geojson``.

    With ``NAME.csv`` goes ``NAME_cities.csv``. Files of those names are replaced. If reading
    the result would not give the same network, nothing is written and the error says why.
    """
    _write(network, Path(path), HIGHWAYS, read_highways)


def write_airlines(network: Multiplex, path: File) -> None:
    """Save a multiplex as ``.csv``, ``.graphml``, ``.edges`` or ``.mpx``.

    With ``NAME.csv`` goes ``NAME_airports.csv``, and with ``NAME.edges`` go ``NAME_nodes.txt``
    and ``NAME_layers.txt``. Files of those names are replaced. If reading the result would not
    give the same network, nothing is written and the error says why.
    """
    _write(network, Path(path), AIRLINES, read_airlines)


def _write(network: Any, path: Path, formats: Writers, read: Callable[[Path], Any]) -> None:
    suffix = path.suffix.lower()
    if suffix not in formats:
        raise ValueError(f"Cannot write {path.name!r}. End its name with {', '.join(formats)}.")
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {path.parent}. Make it first.")
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=path.parent) as folder:
        trial = Path(folder, path.name)
        try:
            formats[suffix](network, trial)
            with warnings.catch_warnings(action="ignore"):
                _compare(network, read(trial))
        except ValueError as error:
            other = "CSV" if suffix == ".graphml" else "GraphML"
            raise ValueError(
                f"{path.name} was not written, as it would not read back as the same network: "
                f"{error} Change that, or try {other}."
            ) from None
        for file in sorted(Path(folder).iterdir()):
            file.replace(path.with_name(file.name))


def _compare(ours: Any, theirs: Any) -> None:
    if isinstance(ours, HighwayNetwork):
        same = ours.n_cities == theirs.n_cities and np.array_equal(ours.edges, theirs.edges)
        places = ours.cities, theirs.cities
    else:
        for name in set(ours.airports.index) - set(theirs.airports.index):
            raise ValueError(f"the name {name!r} would change.")
        for name in set(ours.layers) - set(theirs.layers):
            raise ValueError(f"the layer {name!r} would change its name.")
        same = Multiplex.from_routes(ours.routes) == Multiplex.from_routes(theirs.routes)
        places = ours.airports, theirs.airports.reindex(ours.airports.index)
    if not same:
        raise ValueError("its links or places would change.")
    for heading, column in places[0].items():
        back = places[1].get(str(heading).lower(), pd.Series(np.nan, column.index))
        for value, read_back in zip(column.tolist(), back.tolist(), strict=True):
            if _text(value) != _text(read_back):
                raise ValueError(f"{value!r} in the column {heading!r} would be lost.")


def _text(value: object) -> str:
    return "" if pd.isna(value) is True else identifier(value)
