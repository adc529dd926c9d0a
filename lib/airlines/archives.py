"""The airline paper's own two networks, which we may not redistribute: fetching and opening."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from lib.airlines.multiplex import Multiplex
from lib.core import downloads

ARCHIVES = {"eatn": "DATA_EATN.zip", "usatn": "DATA_USATN.zip"}
"""Each network's file."""


def fetch(*, url: str | None = None, timeout: float = 30) -> list[Path]:
    """Download the paper's EATN and USATN from its authors' repository, checked by hash.

    A sound archive is not downloaded again, and a failed download leaves no file behind. The
    terms of EATN forbid recovering the names of its airlines or airports or any other
    information, and comparing the airlines' performance.

    The command ``routebook fetch`` downloads these and all other data.

    Parameters
    ----------
    url
        The address of another folder that holds both archives, such as a mirror.
    timeout
        Seconds to wait for a silent server.

    Returns
    -------
    list of Path
        The archives.

    Raises
    ------
    OSError
        If the server cannot be reached, or the download breaks off.
    ValueError
        If what arrives is not the archive.
    """
    return downloads.fetch(ARCHIVES.values(), url=url, timeout=timeout)


def open_archive(name: str) -> Multiplex:
    """EATN or USATN, from its fetched archive."""
    with zipfile.ZipFile(downloads.checked(ARCHIVES[name], name)) as archive:
        return _eatn(archive) if name == "eatn" else _usatn(archive)


def _eatn(archive: zipfile.ZipFile) -> Multiplex:
    """37 numbered layers; airports are rows of a file of positions, where (0, 0) is unknown."""

    def numbers(file: str, *columns: str) -> pd.DataFrame:
        return pd.read_csv(archive.open(f"DATA_EATN/{file}.txt"), sep=r"\s+", names=list(columns))

    layers = [numbers(f"layer_{k}", "source", "target").assign(layer=k) for k in range(1, 38)]
    routes, places = pd.concat(layers), numbers("airports", "lon", "lat")
    places[(places == 0).all(axis=1)] = np.nan
    served = np.union1d(routes["source"], routes["target"])
    return Multiplex.from_routes(routes, places.loc[served], name="eatn")


def _usatn(archive: zipfile.ZipFile) -> Multiplex:
    """The largest US component of each of 36 worldwide layers; then the 14 with most routes."""
    import networkx as nx

    def rows(file: str, sep: str, *columns: str) -> pd.DataFrame:
        options = {"usecols": range(len(columns)), "keep_default_na": False}
        return pd.read_csv(archive.open(file), sep=sep, names=list(columns), **options)

    places = rows("DATA_OPENFL/nodes.csv", ";", "airport", "lat", "lon").set_index("airport")
    inside = np.zeros(len(places), dtype=bool)
    for box in json.loads(archive.read("DATA_OPENFL/state_boundaries.json")).values():
        north_south = places["lat"].between(box["min_lat"], box["max_lat"])
        inside |= (north_south & places["lon"].between(box["min_lng"], box["max_lng"])).to_numpy()
    places = places[inside]

    files = sorted(file for file in archive.namelist() if file.startswith("DATA_OPENFL/layer_"))
    world = pd.concat([rows(file, ",", "source", "target", "layer") for file in files])
    home = world[world["source"].isin(places.index) & world["target"].isin(places.index)]
    parts, sizes = {}, {}
    for layer, routes in home.groupby("layer"):
        graph = nx.from_pandas_edgelist(routes)
        largest = max(nx.connected_components(graph), key=len)
        parts[layer] = routes[routes["source"].isin(largest)]
        sizes[layer] = graph.subgraph(largest).number_of_edges()
    kept = pd.concat([parts[layer] for layer in pd.Series(sizes).nlargest(14).index])
    connected = sum(map(len, parts.values()))
    accounting = {
        "read": len(world),
        "left out: an end outside the United States": len(world) - len(home),
        "left out: not in the layer's largest component": len(home) - connected,
        "left out: not in the 14 largest layers": connected - len(kept),
    }
    served = places.loc[np.union1d(kept["source"], kept["target"]), ["lon", "lat"]]
    return Multiplex.from_routes(kept, served, name="usatn", accounting=accounting)
