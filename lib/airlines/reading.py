"""A multiplex from the plain tables of a user's files."""

from typing import Any

import numpy as np
import pandas as pd

from lib import files
from lib.airlines.multiplex import Multiplex


def read(*paths: files.File, **options: Any) -> Multiplex:
    """A multiplex from your own files, with the options of ``lib.formats.read_network``."""
    found = files.read(paths, files.Options.of(options), prefer="airports")
    found.noun = found.noun or "airports"
    return assemble(found)


def assemble(found: files.Tables) -> Multiplex:
    """The multiplex of some tables. A route to a place that is not listed is kept."""
    if found.passing:
        raise ValueError(
            "The lines neither name their ends nor run from place to place. Name the ends with "
            f"{files.how(source='NAME', target='NAME')}, or read them as highways."
        )
    routes, places = found.links, found.places
    if "layer" not in routes:
        routes = routes.assign(layer=pd.Categorical.from_codes(np.zeros(len(routes), int), ["1"]))
        found.notes["rows in one layer, as no column names it (--layer)"] = len(routes)
    if len(places):
        spare = places.index.isna() | places.index.duplicated()
        found.notes["listed places without an identifier of their own, left out"] = spare.sum()
        places = places[~spare].rename(columns={"airport": "airport name"})
        unlisted = sorted(found.ends() - set(places.index))
        found.note("linked places that are not listed", unlisted)
    network = Multiplex.from_routes(
        routes,
        places,
        name=found.name,
        accounting=found.accounting(),
        reading=found.reading,
        noun=found.noun if found.noun in ("airports", "stations") else "places",
    )
    found.warn()
    return network
