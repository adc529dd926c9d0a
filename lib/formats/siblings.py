"""Which files in a folder go together, judged by their names."""

import re
from pathlib import Path

LINK_WORDS = (
    "routes?|roads?|edges?|edgelist|links?|lines|flights|highways?|connections|multiplex|raw|net"
)
AIRPORT_WORDS = "airports?|stations|stops"
CITY_WORDS = "cities|towns|junctions"
NODE_WORDS = "nodes?|vertices|places|points|layout"
PLACE_WORDS = f"{AIRPORT_WORDS}|{CITY_WORDS}|{NODE_WORDS}"
LAYER_WORDS = "layers"

_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".geojson", ".edges")


def beside(path: Path, words: str) -> list[list[Path]]:
    """The files beside ``path`` that are named with one of ``words``, in groups, closest first.

    For ``uk_roads.csv`` these might be ``uk_roads_cities.csv``, then ``uk_cities.csv``, then
    ``cities.csv``. Within each, a file with the same ending comes before the others.
    """
    alike = ".txt" if path.suffix.lower() == ".edges" else path.suffix.lower()
    alike = ".edges" if alike == ".txt" and words == LINK_WORDS else alike
    groups: dict[tuple[int, bool], list[Path]] = {}
    for other in sorted(path.parent.iterdir()):
        if other.name != path.name and other.suffix.lower() in _SUFFIXES:
            distance = _distance(path, other, words)
            if distance is not None and not other.name.startswith((".", "~")):
                groups.setdefault((distance, other.suffix.lower() != alike), []).append(other)
    return [groups[key] for key in sorted(groups)]


def belong_together(links: Path, places: Path) -> bool:
    """Whether a file of places is named after a file of links, as ``write`` names it."""
    distance = _distance(links, places, PLACE_WORDS)
    return distance == 0 or (distance == 1 and bool(_without(_words(places), PLACE_WORDS)))


def _distance(path: Path, other: Path, words: str) -> int | None:
    own, theirs = _words(path), _words(other)
    roles = f"{LINK_WORDS}|{PLACE_WORDS}"
    if words == LINK_WORDS and own[:-1] == theirs:
        return 0
    if not any(re.fullmatch(words, word) for word in theirs):
        return None
    if words == LINK_WORDS and _without(theirs, PLACE_WORDS) != theirs:
        return None
    if theirs[:-1] == own:
        return 0
    if _without(theirs, f"{words}|{LINK_WORDS}") == _without(own, roles):
        return 1
    return None if _without(theirs, words) else 2


def _words(path: Path) -> list[str]:
    return re.findall(r"[^\W_]+", path.stem.casefold())


def _without(parts: list[str], words: str) -> list[str]:
    return [part for part in parts if not re.fullmatch(words, part)]
