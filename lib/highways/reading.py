"""A highway network from the plain tables of a user's files."""

from typing import Any

import numpy as np
import pandas as pd

from lib import files
from lib.core.weights import merged
from lib.files.tables import ENDS
from lib.highways.derivation import from_roads
from lib.highways.network import HighwayNetwork


def read(*paths: files.File, **options: Any) -> HighwayNetwork:
    """A highway network from your own files, with the options of ``lib.formats.read_network``."""
    if options.get("layer"):
        raise ValueError("A highway network has no layers. Leave out layer, or read a multiplex.")
    return assemble(files.read(paths, files.Options.of(options | {"layer": ""}), prefer="cities"))


def assemble(found: files.Tables) -> HighwayNetwork:
    """The network of some tables. It has positions for all its cities, or for none."""
    if found.passing:
        return _derived(found)
    places, n_rows = found.places, len(found.links)
    ends = found.ends()
    if not len(places):
        places = pd.DataFrame(index=pd.Index(sorted(ends), name="name"))
    lost = {"is not among the cities": ends - set(places.index)}
    if "lon" in places and places["lon"].notna().any():
        unplaced = places["lon"].isna().to_numpy()
        found.notes["listed places without a position, left out"] += unplaced.sum()
        lost["has no position"], places = ends & set(places.index[unplaced]), places[~unplaced]
    for why, names in lost.items():
        rows = found.links[ENDS].isin(names).any(axis=1)
        found.leave_out(rows, f"an end {why} ({files.quoted(sorted(names), 3)})")
    if 2 * len(found.links) < n_rows and len(ends) < 2 * sum(map(len, lost.values())):
        cure = f"Check that the files belong together, or name the {files.how(id='COLUMN')}"
        if lost.get("has no position"):
            cure = f"To keep them all, go without positions: {files.how(lon='')}"
        raise ValueError(f"Of {n_rows:,} roads, {'; '.join(found.warnings)}. {cure}.")

    row = {name: k for k, name in enumerate(places.index)}
    pairs = np.sort([found.links[end].map(row).to_numpy(np.int64) for end in ENDS], 0)
    proper = pairs[0] != pairs[1]
    given = found.links["weight"].to_numpy()[proper] if "weight" in found.links else None
    keys, weights = merged((pairs[0] * len(places) + pairs[1])[proper], given)
    if not len(keys):
        raise ValueError(f"None of the {n_rows:,} rows links two cities. Is the file complete?")
    accounting = found.accounting() | {
        "kept": len(keys),
        "merged as repeats or return legs": int(proper.sum()) - len(keys),
        "left out: both ends the same": int((~proper).sum()),
    }
    edges = np.column_stack(np.divmod(keys, len(places)))
    about: dict[str, Any] = {"name": found.name, "accounting": accounting, "reading": found.reading}
    network = HighwayNetwork(files.by_name(places), edges, weights=weights, **about)
    found.warn()
    return network


def _derived(found: files.Tables) -> HighwayNetwork:
    """The network that ``from_roads`` finds, also for cities without populations."""
    if "weight" in found.links:
        found.notes["columns of weights not used, as the roads were derived"] = 1
    cities = files.by_name(found.places)
    known = cities.get("population", pd.Series(np.nan, cities.index))
    filled = cities.assign(population=known.fillna(0.0), **{"given population": known})
    roads = from_roads(list(found.links["shape"]), filled)
    table = roads.cities
    table["population"] = table.pop("given population")
    found.notes["road lines along which the cities counted here were linked"] = len(found.links)
    accounting = roads.accounting | found.remarks()
    return HighwayNetwork(
        table, roads.edges, name=found.name, accounting=accounting, reading=found.reading
    )
