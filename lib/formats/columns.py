"""What the headings of a table mean.

Headings are compared without case, accents, spaces or punctuation, so that ``From node``,
``from_node`` and ``FROMNODE`` are one. Where several could serve, the better rank wins, and a tie
is refused.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from lib.formats.options import Options, how, quoted

# "apirport" is how a widely shared copy of OpenFlights' routes spells it.
_PLACE = (
    "airport|apirport|aerodrome|aeroporto|aeropuerto|aeroport|flughafen|apt|node|vertex|actor|station|stop"
    "|port|junction|place|point|location|site|end"
)
_TOWN = "city|town|settlement|municipality|cidade|ciudad|ville|stadt"
_CODE = "code|codigo|sigla|ident"
_ID = "id|identifier|osmid|geonameid|number|no|nr|key|index"
_NAME = "name|label|nome|nombre|nom"
_WORDS = f"(?:{_PLACE}|{_TOWN}|{_CODE}|{_ID}|{_NAME}|iata|icao|oaci|de|of|sg)*"

# The words that tell one end of a link from the other. The first pair is beyond doubt; the
# second and third may be dates or indices; the rest mean nothing without a word beside them.
_ENDS = (
    (
        "source|src|origin|orig|from|origem|origen|origine|von",
        "target|tgt|destination|dest|dst|to|destino|nach",
    ),
    ("start|begin|init|departure|depart|dep", "end|finish|term|arrival|arrivee|arrive|arr|ziel"),
    ("tail|u|i", "head|v|j"),
    ("(?:v|n|var)?1", "(?:v|n|var)?2"),
    ("a", "b"),
    ("f", "t"),
)
_FACTS = {
    "lon": "longitude|longitud|long|lon|lng",
    "lat": "latitude|latitud|lat",
    "population": "population|populacao|poblacion|inhabitants|habitantes|einwohner|pop",
    "layer": "layer",
}
_BEFORE = f"(?:{_PLACE}|{_TOWN}|geo|gps|decimal|intpt|total)?"
_AFTER = r"(?:in|degrees|deg|decimal|dec|dd|wgs84|total|estimate|est|census|max|\d{4})*"
_CARRIER = "airline|carrier|empresa|companhia|aerolinea|compagnie|fluggesellschaft"
_LAYERS = (
    "layer",
    "(?:op)?uniquecarrier",
    f"(?:operating|op|marketing|mkt|reporting|air)?(?:{_CARRIER})",
    "line|operator|company|agency|linie|linha|linea|ligne",
    "mode|relation|etype",
)


class LinkColumns(NamedTuple):
    """The headings that make a table a table of links."""

    source: str
    target: str
    layers: list[str]
    """Equally good columns for the layer; they must agree."""
    facts: dict[str, tuple[str, str]]
    """For ``lon``, ``lat``, ``population`` and ``layer``, the column at each end, if any."""

    @property
    def used(self) -> list[str]:
        """Every heading above."""
        facts = [heading for pair in self.facts.values() for heading in pair]
        return [self.source, self.target, *self.layers, *facts]


@lru_cache(maxsize=4096)
def squash(heading: str) -> str:
    """A heading without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading[:80]).casefold()))


def named(headings: Sequence[str], wanted: str | None) -> str | None:
    """The heading that the user means by ``wanted``, if the table has it."""
    if not wanted or wanted in headings:
        return wanted or None
    return next((h for h in headings if squash(h) and squash(h) == squash(wanted)), None)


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
            placed = bool(re.search(f"{_PLACE}|{_TOWN}|id", words + others))
            alike = source or target or _grade(words) == _grade(others)
            telling = placed or kind < 3 or (re.fullmatch(r"[a-z]+1", squash(first)) and not words)
            if first != second and alike and telling:
                ranks[first, second] = (kind > 0 and not placed, _grade(words or others), kind)
    if _matching(headings, "lon"):  # in a table of places, a bare start and end are dates
        ranks = {pair: rank for pair, rank in ranks.items() if not rank[0] or rank[2] > 1}
    return _best(ranks)


def link_columns(headings: Sequence[str], options: Options, origin: str) -> LinkColumns | None:
    """The roles in a table of links; None for any other table."""
    pairs = end_pairs(headings, options)
    if len(pairs) > 1:
        raise ValueError(
            f"{origin}: the ends of a link could be "
            f"{' or '.join(f'({quoted(pair)})' for pair in pairs[:4])}. "
            f"Choose with {how(source='COLUMN', target='COLUMN')}."
        )
    if not pairs:
        return None
    if pairs[0][0] == pairs[0][1]:
        raise ValueError("source and target name the same column. Name one for each end.")
    others = [heading for heading in headings if heading not in pairs[0]]
    facts = {
        fact: pair
        for fact in _FACTS
        if getattr(options, fact) is None and (pair := _at_both_ends(others, fact))
    }
    if options.layer is not None:
        layers = [heading] if (heading := named(others, options.layer)) else []
    else:
        layers = [facts["layer"][0]] if "layer" in facts else _layer_columns(others)
    return LinkColumns(*pairs[0], layers, facts)


def fact_column(headings: Sequence[str], fact: str, options: Options, origin: str) -> str | None:
    """The heading of ``lon``, ``lat`` or ``population``, if there is one."""
    wanted = getattr(options, fact)
    if wanted is not None:
        return named(headings, wanted)
    found = _matching(headings, fact)
    if len(found) > 1:
        raise ValueError(
            f"{origin}: {fact} could be any of {quoted(found)}. "
            f"Choose with {how(**{fact: 'COLUMN'})}."
        )
    return found[0] if found else None


def key_columns(headings: Sequence[str], options: Options) -> list[str]:
    """The headings by which links might refer to a place, the likeliest first."""
    if key := named(headings, options.id):
        return [key]
    keys = [h for h in headings if squash(h) and re.fullmatch(f"(?:gps|local)?{_WORDS}", squash(h))]
    return sorted(keys, key=lambda heading: _grade(squash(heading)))


def label_column(headings: Sequence[str], options: Options) -> str | None:
    """The heading of the places' names, if there is one."""
    if options.label is not None:
        return named(headings, options.label)
    for pattern in ("name", f"(?:{_PLACE}|{_TOWN})?(?:{_NAME})"):
        for heading in headings:
            if re.fullmatch(pattern, squash(heading)):
                return heading
    return None


def describes_places(headings: Sequence[str], options: Options) -> bool:
    """Whether these headings give positions, or populations of named places."""
    lon, lat, population = (
        bool(named(headings, getattr(options, fact)) or _matching(headings, fact))
        for fact in ("lon", "lat", "population")
    )
    return (lon and lat) or (population and bool(key_columns(headings, options)))


def describes_layers(headings: Sequence[str]) -> bool:
    """Whether these are the headings of a list of layers, as muxViz has them."""
    return [squash(heading) for heading in headings[:2]] == ["layerid", "layerlabel"]


def names_carrier(heading: str) -> bool:
    """Whether a heading says outright that it holds airlines."""
    return bool(re.search(_CARRIER, squash(heading)))


def _matching(headings: Sequence[str], fact: str) -> list[str]:
    """The headings that say ``fact``: plainly if any do, or else with a word beside it."""
    compass = {"lon": "e?", "lat": "n?"}.get(fact, "")
    for pattern in (_FACTS[fact], f"{_BEFORE}(?:{_FACTS[fact]}){_AFTER}{compass}"):
        if found := [heading for heading in headings if re.fullmatch(pattern, squash(heading))]:
            return found
    return []


def _marked(headings: Sequence[str], marker: str) -> dict[str, str]:
    """The headings that carry ``marker``, and the other words in each."""
    pattern = re.compile(f"({_WORDS})(?:{marker})({_WORDS})")
    return {h: m[1] + m[2] for h in headings if (m := pattern.fullmatch(squash(h)))}


def _grade(words: str) -> float:
    """How well a column with these words identifies things: codes first and names last."""
    words = words.replace("cidade", "city")
    town = bool(re.search(_TOWN, words))
    for grade, kind in ((0, "iata"), (2, "icao|oaci"), (1, _CODE), (4, _NAME), (3, "id|number")):
        if re.search(kind, words):
            return grade + town / 2
    return 4.5 if town else 1


def _layer_columns(headings: Sequence[str]) -> list[str]:
    ranks = {}
    for tier, marker in enumerate(_LAYERS):
        for heading, words in _marked(headings, marker).items():
            if not re.search(f"{_PLACE}|{_TOWN}", words):
                ranks[heading] = (tier, _grade(words))
    return _best(ranks)


def _at_both_ends(headings: Sequence[str], fact: str) -> tuple[str, str] | None:
    """Headings such as ``origin_lat`` and ``dest_lat``."""
    rest = {}
    for heading in headings:
        words, found = re.subn(f"(?:{_FACTS[fact]})(?:degrees|deg)?", "", squash(heading), count=1)
        if found:
            rest[words] = heading
    for markers in _ENDS:
        starts, ends = (list(_marked(list(rest), marker)) for marker in markers)
        if len(starts) == len(ends) == 1:
            return rest[starts[0]], rest[ends[0]]
    return None


def _best(ranks: Mapping[Any, Any]) -> list[Any]:
    best = min(ranks.values(), default=None)
    return [candidate for candidate, rank in ranks.items() if rank == best]
