"""What the headings of a table mean.

Headings are compared without case, accents, spaces or punctuation, so that ``From node``,
``from_node`` and ``FROMNODE`` are one. Where several could serve, all of the best rank are given.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from lib.files.options import Options

# "apirport" is how a widely shared copy of OpenFlights' routes spells it.
_AIRPORT = "airport|apirport|aerodrome|aeroporto|aeropuerto|aeroport|flughafen"
_STATION = "station|stop|estacion|estacao|stazione|bahnhof|haltestelle|gared?|arret"
_TOWN = "city|town|settlement|municipality|cidade|ciudad|ville|stadt"
_PLACE = (
    f"{_AIRPORT}|{_STATION}|{_TOWN}|apt|stn|sta|node|nodo|knoten|vertex|actor|port|junction|jct"
    "|intersection|place|point|location|loc|site|end|bus|substation|sub|terminal|tiploc"
    "|zone(?=id|from|to)|(?<=from)zone|(?<=to)zone"  # alone, a zone is one of fares
)
_CODE = "code|codigo|cod|sigla|ident|crs|abbr|uic"
_ID = "id|identifier|osmid|geonameid|number|num|no|nr|key|index|idx"
_NAME = "name|label|nome|nombre|nom"
_WORDS = f"(?:{_PLACE}|{_CODE}|{_ID}|{_NAME}|iata|icao|oaci|de|of|sg|fra|v(?=id)|(?<=stop)i)*"

# The words that tell one end of a link from the other. The first pair is beyond doubt; the
# next two may be dates or indices; the rest mean nothing without a word for a place beside them.
_ENDS = (
    (
        "source|src|origin|orig|from|origem|origen|origine|von|adep|起点",
        "target|tgt|trg|destination|dest|dst|to|destino|destinazione|nach|ades|终点",
    ),
    (
        "start|begin|init|departure|depart|dep|org|ori",
        "end|finish|term|arrival|arrivee|arrive|arr|ziel|destination|dest|des|dst",
    ),
    ("tail|u|i|[nv]1|var1", "head|v|j|[nv]2|var2"),
    ("1|one|first", "2|two|second"),
    ("0", "1"),
    ("a", "b"),
    ("f|fr", "t|to"),
    ("o", "d"),
    ("current|", "next"),
)
_FACTS = {
    "lon": "longitude|longitudine|longitud|long|lon|lng|langengrad|laenge",
    "lat": "latitude|latitudine|latitud|lat|breitengrad|breite",
    "population": "population|populacao|poblacion|inhabitants|habitantes|einwohner|pop",
    "x": "x|easting|east",
    "y": "y|northing|north",
    "layer": "layer",
}
_BEFORE = f"(?:{_PLACE}|geo|gps|gtfs|decimal|intpt|total|coord|pos|wgs84)?"
_AFTER = r"(?:in|degrees|deg|decimal|dec|dd?|wgs84|total|estimate|est|census|max|\d{4})*"
_SUFFIX = {"lon": "e?", "lat": "n?", "x": "(coord(inate)?)?m?", "y": "(coord(inate)?)?m?"}
CARRIER = "airline|carrier|empresa|companhia|aerolinea|compagnie|fluggesellschaft"
_LAYERS = (
    "layer",
    "(?:op)?uniquecarrier",
    f"(?:operating|op|marketing|mkt|reporting|air)?(?:{CARRIER})",
    "(?:metro|subway|tube)?line|operator|company|agency|linie|linha|linea|ligne",
    "mode|relation|etype",
)
_NOUNS = {
    "airports": f"{_AIRPORT}|iata|icao|flight|airline|aerolinea|uniquecarrier|usair",
    "cities": "(?<!rail)road|highway|street|motorway",
    "stations": f"(?<!sub)station|stop(?!s$)|{_STATION[13:]}|metro(?!p)|subway|tube|rail|tram",
}


@lru_cache(maxsize=4096)
def squash(heading: str) -> str:
    """A heading without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading[:80]).casefold()))


def named(headings: Sequence[str], wanted: str | None) -> str | None:
    """The heading that the user means by ``wanted``, if the table has it."""
    if not wanted or wanted in headings:
        return wanted or None
    return next((h for h in headings if squash(h) and squash(h) == squash(wanted)), None)


def matching(headings: Iterable[str], pattern: str) -> list[str]:
    """The headings that are ``pattern``."""
    return [heading for heading in headings if re.fullmatch(pattern, squash(heading))]


def end_pairs(headings: Sequence[str], options: Options) -> list[tuple[str, str]]:
    """The best pairs of headings for the two ends of a link: one, unless there is doubt."""
    source, target = named(headings, options.source), named(headings, options.target)
    if source and target:
        return [(source, target)]
    ranks: dict[tuple[str, str], Any] = {}
    for kind, markers in enumerate(_ENDS):
        starts, ends = (_marked(headings, marker) for marker in markers)
        if source or target:
            starts, ends = ({source: ""}, ends) if source else (starts, {target or "": ""})
        for (first, words), (second, others) in product(starts.items(), ends.items()):
            placed = bool(re.search(f"{_PLACE}|id|iata|icao", words + others))
            alike = source or target or _grade(words) == _grade(others)
            in_a_row = kind == 3 and matching(headings, squash(first).replace("1", "3", 1))
            if first != second and alike and (placed or kind < 3) and not in_a_row:
                rank = (kind > 0 and not placed, kind == len(_ENDS) - 1, _grade(words or others))
                ranks.setdefault((first, second), rank)
    return _best(ranks)


def layers(headings: Sequence[str]) -> list[str]:
    """The best headings for the layer."""
    ranks = {}
    for tier, marker in enumerate(_LAYERS):
        for heading, words in _marked(headings, marker).items():
            if not re.search(_PLACE, words):
                ranks[heading] = (tier, _grade(words))
    return _best(ranks)


def facts(headings: Sequence[str], fact: str, options: Options) -> list[str]:
    """The headings for ``lon``, ``population`` and so on: plain ones, or else with other words."""
    if (wanted := getattr(options, fact, None)) is not None:
        return [heading] if (heading := named(headings, wanted)) else []
    word = _FACTS[fact]
    return matching(headings, word) or matching(
        headings, f"{_BEFORE}(?:{word}){_AFTER}{_SUFFIX.get(fact, '')}"
    )


def at_both_ends(headings: Sequence[str], fact: str) -> list[str]:
    """Two headings such as ``origin_lat`` and ``dest_lat``, or none."""
    word = f"(?:{_FACTS[fact]})(?:degrees|deg|coord)?"
    rest = {re.sub(word, "", squash(h), count=1): h for h in headings if re.search(word, squash(h))}
    for markers in _ENDS:
        starts, ends = (list(_marked(list(rest), marker)) for marker in markers)
        if len(starts) == len(ends) == 1 and starts != ends:
            return [rest[starts[0]], rest[ends[0]]]
    return []


def keys(headings: Sequence[str]) -> list[str]:
    """The headings by which links might refer to a place, the likeliest first."""
    found = matching(headings, f"(?=..)(?:gps|local)?{_WORDS}")
    return sorted(found, key=lambda heading: _grade(squash(heading)))


def place_words(headings: Sequence[str]) -> list[str]:
    """The headings that are a word for a place, such as ``airport`` or ``Station name``."""
    return [heading for heading in keys(headings) if re.search(_PLACE, squash(heading))]


def labels(headings: Sequence[str]) -> list[str]:
    """The headings for the places' names, the likeliest first."""
    patterns = ("name", f"(?:{_PLACE})?(?:{_NAME})", f"{_AIRPORT}|{_STATION}")
    return [heading for pattern in patterns for heading in matching(headings, pattern)]


def towns(headings: Sequence[str]) -> list[str]:
    """The headings that name a town."""
    return matching(headings, f"{_TOWN}|place")


def give_positions(headings: Sequence[str], options: Options) -> bool:
    """Whether these headings give one position in each row."""
    pairs = (("lon", "lat"), ("x", "y"))
    return any(all(facts(headings, axis, options) for axis in pair) for pair in pairs)


def noun(words: Iterable[str]) -> str:
    """What some headings or names of files say that the places are, if anything."""
    text = [squash(word) for word in words]
    found = (name for name, sign in _NOUNS.items() if any(re.search(sign, t) for t in text))
    return next(found, "")


def _marked(headings: Sequence[str], marker: str) -> dict[str, str]:
    """The headings that carry ``marker``, and the other words in each."""
    pattern = re.compile(f"({_WORDS})(?:{marker})({_WORDS})(?:(?<=from)a|(?<=to)b)?")
    return {h: m[1] + m[2] for h in headings if squash(h) and (m := pattern.fullmatch(squash(h)))}


def _grade(words: str) -> float:
    """How well a column with these words identifies things: codes first and names last."""
    words = words.replace("cidade", "city")
    town = bool(re.search(_TOWN, words))
    for grade, kind in ((0, "iata"), (2, "icao|oaci"), (1, _CODE), (4, _NAME), (3, "id|num")):
        if re.search(kind, words):
            return grade + town / 2
    return 4.5 if town else 1


def _best(ranks: Mapping[Any, Any]) -> list[Any]:
    best = min(ranks.values(), default=None)
    return [candidate for candidate, rank in ranks.items() if rank == best]
