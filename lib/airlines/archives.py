"""The airline paper's own two networks, which we may not redistribute: fetching and opening."""

import hashlib
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

from lib.airlines.multiplex import Multiplex

URL = "https://raw.githubusercontent.com/angel-2021/ANGEL/f38a49ac1f965d8bdb1566586f0e3854b2fb0520/"

ARCHIVES = {
    "eatn": ("DATA_EATN.zip", "382a5271916f3bb7ba3a48d557b4ebd0e271cce5f462bead6fbd060a993ddc5e"),
    "usatn": ("DATA_USATN.zip", "2d1d22a5c8415244dd2c31c2ac09a10bb23735fe79a5396f588fc70c0bef8242"),
}
"""Each network's file, and its SHA-256."""


def folder() -> Path:
    """Where the archives are kept: the folder named by ``ROUTEBOOK_DATA``, or the user's cache."""
    return Path(os.environ.get("ROUTEBOOK_DATA") or user_cache_path("routebook")).expanduser()


def path(name: str) -> Path:
    """Where one network's archive is, or will be once fetched."""
    return folder() / ARCHIVES[name][0]


def fetch(*, url: str | None = None, timeout: float = 30) -> list[Path]:
    """Download the paper's EATN and USATN from its authors' repository, checked by hash.

    A sound archive is not downloaded again, and a failed download leaves no file behind. The
    terms of EATN forbid recovering the names of its airlines or airports, and comparing the
    airlines' performance.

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
    import pooch
    import requests

    for file, digest in ARCHIVES.values():
        address = f"{(url or URL).rstrip('/')}/{file}"
        download = pooch.HTTPDownloader(timeout=timeout)
        try:
            pooch.retrieve(address, f"sha256:{digest}", file, folder(), downloader=download)
        except requests.RequestException as error:
            if isinstance(error, requests.HTTPError) and error.response is not None:
                cause = f"the server answered {error.response.status_code}."
            elif isinstance(error, requests.exceptions.ChunkedEncodingError):
                cause = "the download broke off."
            else:
                cause = "no answer from the server. Are you offline?"
            raise OSError(
                f"Could not download {address}: {cause} Run `routebook fetch` again later, "
                f"or put a copy of the file in {folder()}."
            ) from error
        except ValueError as error:
            raise ValueError(
                f"The download of {address} does not have the expected SHA-256, and was discarded. "
                f"Run `routebook fetch` again, or put a copy of the file in {folder()}."
            ) from error
    return [path(name) for name in ARCHIVES]


def open_archive(name: str) -> Multiplex:
    """EATN or USATN, from its fetched archive."""
    file = path(name)
    if not file.is_file():
        raise ValueError(
            f"{name} is not shipped with the book, and is not in {folder()}. Run `routebook fetch` "
            f"to download it, or set ROUTEBOOK_DATA to a folder that holds {file.name}."
        )
    if hashlib.sha256(file.read_bytes()).hexdigest() != ARCHIVES[name][1]:
        raise ValueError(f"{file} is damaged. Run `routebook fetch` to download it again.")
    with zipfile.ZipFile(file) as archive:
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
