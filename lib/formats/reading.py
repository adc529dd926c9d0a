"""The readers, and the guess at which family a network belongs to."""

import re
import warnings
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from lib.airlines.multiplex import Multiplex
from lib.formats import assemble, columns
from lib.formats.draft import Draft
from lib.formats.gather import File, add_file, check_used, gather
from lib.formats.matching import one_list
from lib.formats.options import Options, how, quoted
from lib.highways.network import HighwayNetwork

FAMILIES = ("highways", "airlines")

_N = TypeVar("_N", bound=HighwayNetwork | Multiplex)


def read_network(
    *files: File, family: str | None = None, **options: Any
) -> HighwayNetwork | Multiplex:
    """A network of either family from your own files.

    Common column names are recognised, and lists of places or layers are found beside the file
    that is opened. The network's ``accounting`` says what became of every row, and a warning
    says so too if rows were left out for a fault in them.

    Parameters
    ----------
    *files
        Tables (CSV, TSV, xlsx), OpenFlights files, lists of edges, muxViz configurations,
        multinet, GraphML, GML, Pajek or GeoJSON files, in any order.
    family
        ``"highways"`` or ``"airlines"``; by default it is worked out from the files.
    **options
        For what is not recognised. These name a column, or with ``""`` say that there is none:
        ``source``, ``target`` and ``layer`` in the links; ``id``, ``label``, ``lon``, ``lat`` and
        ``population`` in the places. ``columns`` lists the columns of a table without a header,
        and ``sheets`` the sheets to read. ``encoding``, ``separator`` and ``decimal`` describe
        the text, and ``crs`` the coordinates. ``unlinked`` is ``"keep"`` or ``"drop"``, for
        listed places that have no link. ``case="keep"`` keeps apart names that differ only in
        letter case or spacing.

    Raises
    ------
    ValueError
        If a file is damaged, too large or ambiguous. The message gives the cause and the cure.
    """
    if family not in (None, *FAMILIES):
        raise ValueError(f"family must be 'highways' or 'airlines', not {family!r}.")
    if family == "highways":
        return read_highways(*files, **options)
    settings = Options.of(options)
    draft = gather(files, settings, family)
    if (family or _family_of(draft, settings)) == "highways":
        return _with_warning(assemble.highways(draft, settings))
    return _with_warning(assemble.multiplex(draft, settings))


def read_highways(*files: File, **options: Any) -> HighwayNetwork:
    """A highway network from your own files, with the options of :func:`read_network`."""
    settings = Options.of({"layer": ""} | options)
    return _with_warning(assemble.highways(gather(files, settings, "highways"), settings))


def read_airlines(*files: File, **options: Any) -> Multiplex:
    """A multiplex from your own files, with the options of :func:`read_network`."""
    settings = Options.of(options)
    return _with_warning(assemble.multiplex(gather(files, settings, "airlines"), settings))


def read_cities(file: File, **options: Any) -> pd.DataFrame:
    """A table of cities alone: name, lon, lat, and population if it is given."""
    settings, draft = Options.of(options), Draft()
    add_file(draft, Path(file), settings)
    check_used(draft, settings)
    places = one_list(draft, set())
    if places is None or "lon" not in places.rows:
        raise ValueError(
            f"{Path(file).name}: found no longitude and latitude among {quoted(draft.headings)}. "
            f"Name them with {how(lon='COLUMN', lat='COLUMN')}."
        )
    return assemble.cities_of(places, places.rows, next(iter(places.keys), None))


def _family_of(draft: Draft, options: Options) -> str:
    """The family, by the strongest sign: the format, layers, words, and last the positions."""
    if options.layer or draft.family:
        return "airlines" if options.layer else str(draft.family)
    headings = " ".join(map(columns.squash, draft.headings))
    titles = " ".join(map(columns.squash, draft.titles))
    roads = re.search("(?<!rail)road|highway|street|motorway", titles)
    layered = any("layer" in links.rows for links in draft.links)
    facts = {column for places in draft.places for column in places.rows}
    if layered and (not roads or ("layer" in headings.split() and "population" not in facts)):
        return "airlines"
    if roads:
        return "highways"
    if re.search(r"airport|aeroport|aeropuerto|iata|icao|flight|airline", f"{headings} {titles}"):
        return "airlines"
    towns = re.search("cities|towns", titles)
    return "highways" if towns or facts & {"lon", "population"} else "airlines"


def _with_warning(network: _N) -> _N:
    faults = [
        f"{count:,} {fate}"
        for fate, count in network.accounting.items()
        if fate.startswith(("left out: an end", "left out: the layer"))
    ]
    if faults:
        read = network.accounting["read"]
        warnings.warn(f"Of {read:,} rows, {'; '.join(faults)}.", stacklevel=4)
    return network
