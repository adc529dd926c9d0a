"""Users' files in and out, for either family."""

from typing import Any

import pandas as pd

from lib import airlines, files, highways
from lib.airlines import Multiplex
from lib.airlines.reading import assemble as assemble_multiplex
from lib.files import File, write_table
from lib.highways import HighwayNetwork
from lib.highways.cities import MAX_TABLE_CITIES
from lib.highways.reading import assemble as assemble_highways

__all__ = [
    "read_airlines",
    "read_cities",
    "read_highways",
    "read_network",
    "write_airlines",
    "write_highways",
    "write_table",
]


def read_network(
    *paths: File, family: str | None = None, **options: Any
) -> HighwayNetwork | Multiplex:
    """A network of either family from your own files.

    Its ``reading`` says how the files were read, and its ``accounting`` what became of every row.
    A warning says so too if rows were left out for a fault in them.

    Parameters
    ----------
    *paths
        Files, folders or archives, in any of the formats of :doc:`/reference/formats`.
    family
        ``"highways"`` or ``"airlines"``. By default, layers or airports make a multiplex.
    **options
        For what is not recognised; :doc:`/reference/formats` lists them. One that finds no use is
        an error.

    Raises
    ------
    ValueError
        If a file is damaged, too large or ambiguous. The message gives the cause and the cure.
    """
    if family not in (None, "highways", "airlines"):
        raise ValueError(f"family must be 'highways' or 'airlines', not {family!r}.")
    if family == "highways":
        return highways.read(*paths, **options)
    found = files.read(paths, files.Options.of(options), prefer="airports" if family else "")
    # Without positions, a large network gets more from the measurements that count hops.
    large = max(len(found.places), len(found.ends())) > MAX_TABLE_CITIES
    abstract = large and "lon" not in found.places and found.noun != "cities"
    flown = found.layered or abstract or found.noun == "airports"
    if family or options.get("layer") or (flown and not found.passing):
        return assemble_multiplex(found)
    # No road is to be left out for want of a layer.
    return highways.read(*paths, **options) if "layer" in found.links else assemble_highways(found)


def read_highways(*paths: File, **options: Any) -> HighwayNetwork:
    """A highway network from your own files, with the options of :func:`read_network`."""
    return highways.read(*paths, **options)


def read_airlines(*paths: File, **options: Any) -> Multiplex:
    """A multiplex from your own files, with the options of :func:`read_network`."""
    return airlines.read(*paths, **options)


def read_cities(file: File, **options: Any) -> pd.DataFrame:
    """A table of cities alone: name, lon, lat, and population if it is given."""
    return files.read_places(file, files.Options.of(options))


def write_highways(network: HighwayNetwork, path: File) -> None:
    """Save a highway network, as :meth:`~lib.highways.HighwayNetwork.write` does."""
    network.write(path)


def write_airlines(network: Multiplex, path: File) -> None:
    """Save a multiplex, as :meth:`~lib.airlines.Multiplex.write` does."""
    network.write(path)
