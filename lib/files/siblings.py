"""Which files in a folder go together, judged by their names."""

import re
from pathlib import Path

PLACES = (
    "airports?|stations?|stops|cities|towns|junctions|nodes?|nodelist|vertices|places|points|layout"
    "|bus(es)?|substations|coord(inate)?s|locations"
)
_LINKS = (
    "routes?|roads?|edges?|edgelist|links?|lines|flights|highways?|connections|multiplex|raw|net"
    "|network|arcs|segments|branch(es)?"
)
_ENDINGS = r"(?i).*\.(csv|csvdata|tsv|txt|dat|xlsx?|ods|geojson|shp|tntp)(\.gz)?"


def beside(path: Path, words: str) -> list[list[Path]]:
    """The files beside ``path`` that are named with one of ``words``, in groups, closest first.

    For ``uk_roads.csv`` these might be ``uk_roads_cities.csv``, then ``uk_cities.csv``, then
    ``cities.csv``. Within each, a file with the same ending comes before the others.
    """
    alike = path.suffix.lower().replace(".edges", ".txt")
    groups: dict[tuple[int, bool], list[Path]] = {}
    for other in sorted(path.parent.glob("[!.~]*")):
        known = other != path and re.fullmatch(_ENDINGS, other.name)
        known = known and re.search(words, other.name.lower())
        if known and (distance := _distance(path, other, words)) is not None:
            groups.setdefault((distance, other.suffix.lower() != alike), []).append(other)
    return [groups[key] for key in sorted(groups)]


def belong_together(links: Path, places: Path) -> bool:
    """Whether a list of places is in the file of links, or named after it as ``write`` does."""
    distance = 0 if places == links else _distance(links, places, PLACES)
    return distance == 0 or (distance == 1 and bool(_without(_words(places), PLACES)))


def stem(path: Path) -> str:
    """A file's name without its ending, and without that of its packing."""
    return Path(re.sub(r"(?i)\.(gz|zip)$", "", path.name)).stem


def _distance(path: Path, other: Path, words: str) -> int | None:
    own, theirs = _words(path), _words(other)
    rest = _without(theirs, f"{words}|{_LINKS}")
    if _without(theirs, words) == theirs:
        return None
    if theirs[:-1] == own:
        return 0
    return 1 if rest == _without(own, f"{_LINKS}|{PLACES}") else None if rest else 2


def _words(path: Path) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", stem(path)).casefold())


def _without(parts: list[str], words: str) -> list[str]:
    return [part for part in parts if not re.fullmatch(words, part)]
