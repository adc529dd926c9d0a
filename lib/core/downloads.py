"""The data that the book may not ship: where it comes from, and the one routine that fetches it."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path


class Source(NamedTuple):
    """The folder that holds a file, at a fixed commit, and the file's SHA-256."""

    url: str
    sha256: str


_HOST = "https://raw.githubusercontent.com"
_ANGEL = f"{_HOST}/angel-2021/ANGEL/f38a49ac1f965d8bdb1566586f0e3854b2fb0520"
_OPENFLIGHTS = f"{_HOST}/jpatokal/openflights/5a0360255a5a2ff2b9f1e9cb199716da68a8a33f/data"
_IGRAPH = f"{_HOST}/igraph/igraphdata/289b9c7bad9681c2789458b7be4a501820073c88/data"
_ORBIS = f"{_HOST}/emeeks/orbis_v2/65881112a6e5246d0bf3a90ac22dad7a2728cc2d"
_AFRICA = (
    f"{_HOST}/SebKrantz/OptimalAfricanRoads/b1f7b5a9825de76ab36a783a02b66fe04d4c66a5"
    "/data/transport_network/csv"
)

SOURCES = {
    "DATA_EATN.zip": Source(
        _ANGEL, "382a5271916f3bb7ba3a48d557b4ebd0e271cce5f462bead6fbd060a993ddc5e"
    ),
    "DATA_USATN.zip": Source(
        _ANGEL, "2d1d22a5c8415244dd2c31c2ac09a10bb23735fe79a5396f588fc70c0bef8242"
    ),
    "routes.dat": Source(
        _OPENFLIGHTS, "bd373706238134f619c624c606dccc74c05c2582a977c489c81de501735f2390"
    ),
    "airports.dat": Source(
        _OPENFLIGHTS, "9387cdb38df5bd664da823f8ccb69fdd9b33a1888f5b7cca09c34a3cd9ff59f9"
    ),
    "airlines.dat": Source(
        _OPENFLIGHTS, "39be1a432e8b04ebc12860c29281c974a9cb52169c82b2456a835d66ab1548a1"
    ),
    "USairports.rda": Source(
        _IGRAPH, "de8ac006ec81b4f8b49fffa75c1e98d78422e4f69c6975c95919fb059ae2b328"
    ),
    "sites.csv": Source(_ORBIS, "99933b3bc83df0f11f448e2b887db2f146cb26873f85c8c76cc36009e0dead84"),
    "base_routes.geojson": Source(
        _ORBIS, "67ad02e88f572e3422c637afa8d7446fbcbc99a151861eec210b7ca01fda9d2e"
    ),
    "graph_nodes.csv": Source(
        _AFRICA, "272636f73e4c973bd92d6066a2cc84e6b2a00969fa8eb34c57a6f097e418166b"
    ),
    "graph_orig.csv": Source(
        _AFRICA, "81c9e242aa885c23f0311f0a6a13938e940c946bc9a2782ab8f3f4b15007788f"
    ),
}
"""Every file that ``routebook fetch`` downloads."""


def folder() -> Path:
    """Where fetched files are kept: the folder named by ``ROUTEBOOK_DATA``, or the user's cache."""
    return Path(os.environ.get("ROUTEBOOK_DATA") or user_cache_path("routebook")).expanduser()


def at_hand(*files: str) -> bool:
    """Whether all these files have been fetched."""
    return all((folder() / file).is_file() for file in files)


def checked(file: str, network: str) -> Path:
    """The path of a fetched file that ``network`` is made from, if the file is there and sound."""
    path = folder() / file
    if not path.is_file():
        raise ValueError(
            f"{network} is not shipped with the book, and is not in {folder()}. Run `routebook "
            f"fetch` to download it, or set ROUTEBOOK_DATA to a folder that holds {file}."
        )
    if hashlib.sha256(path.read_bytes()).hexdigest() != SOURCES[file].sha256:
        raise ValueError(f"{path} is damaged. Run `routebook fetch` to download it again.")
    return path


def fetch(
    files: Iterable[str] = SOURCES, *, url: str | None = None, timeout: float = 30
) -> list[Path]:
    """Download ``files``, by default all, from their sources or from the one folder at ``url``.

    A sound file is not downloaded again, and a failed download leaves no file behind. Every file
    is tried before an error is raised: a ``ValueError`` if all that went wrong is that other
    files arrived than those expected, and otherwise an ``OSError``.
    """
    paths, faults = [], []
    for file in files:
        try:
            paths.append(_download(file, url or SOURCES[file].url, timeout))
        except (OSError, ValueError) as fault:
            faults.append(fault)
    if faults:
        kind = OSError if any(isinstance(fault, OSError) for fault in faults) else ValueError
        raise kind(
            f"{' '.join(map(str, faults))} Of {len(paths) + len(faults)} files, {len(paths)} are "
            f"in {folder()}. Run `routebook fetch` again later, or put copies of the rest there."
        ) from faults[0]
    return paths


def _download(file: str, url: str, timeout: float) -> Path:
    import pooch
    import requests

    address, digest = f"{url.rstrip('/')}/{file}", f"sha256:{SOURCES[file].sha256}"
    downloader = pooch.HTTPDownloader(timeout=timeout)
    try:
        path = Path(pooch.retrieve(address, digest, file, folder(), downloader=downloader))
    except requests.RequestException as error:
        if isinstance(error, requests.HTTPError) and error.response is not None:
            cause = f"the server answered {error.response.status_code}."
        elif isinstance(error, requests.exceptions.ChunkedEncodingError):
            cause = "the download broke off."
        else:
            cause = "no answer from the server. Are you offline?"
        raise OSError(f"Could not download {address}: {cause}") from error
    except ValueError as error:
        raise ValueError(f"{address} had the wrong SHA-256, and was discarded.") from error
    # Pooch leaves a download private. Somebody else's copy, or a read-only one, stays as it is.
    with suppress(OSError):
        path.chmod(path.stat().st_mode | 0o044)
    return path
