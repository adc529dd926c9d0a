"""What a report calls a network's places: all together, and one by one."""

import re

import pandas as pd

from lib.airlines import Multiplex
from lib.core.words import FLIGHTS, Noun, Words
from lib.files import headings
from lib.flows.demand import flown
from lib.flows.places import Network, names

_SETTLEMENTS = [Noun.of(word) for word in ("town", "village", "city")]
_KINDS = [*map(Noun.of, ("station", "stop", "port", "depot", "junction")), *_SETTLEMENTS]


def words_for(network: Network, reading: dict[str, str], places: str, links: str) -> Words:
    """The words that the user gives, or else those that their headings and files' names use."""
    words = FLIGHTS if flown(network) else _guessed(network, reading)
    return words._replace(
        place=Noun.of(places) if places else words.place,
        link=Noun.of(links) if links else words.link,
    )


def _guessed(network: Network, reading: dict[str, str]) -> Words:
    columns = [reading.get(role, "") for role in ("source", "target", "id", "label")]
    files = [reading.get(role, "") for role in ("places", "links")]
    in_columns, in_files = (re.findall("[a-z]+", " ".join(t).lower()) for t in (columns, files))
    used = [kind for kind in _KINDS if kind.one in in_columns]
    used += [kind for kind in _KINDS if kind.many in in_files]
    if isinstance(network, Multiplex):
        by_rail = headings.noun(network.layers) == "stations"
        usual = "stations" if by_rail else network.noun
        return Words(used[0] if used else Noun.of(usual), Noun.of("links"))
    if "street_count" in network.cities:  # as OSMnx writes it
        return Words(Noun.of("junctions"), Noun.of("streets"))
    sign = headings.noun(in_files)  # "cities" stands for a file of roads
    peopled = not reading or network.cities["population"].notna().any()
    usual = "stations" if sign == "stations" else "cities" if peopled else "places"
    place = used[0] if used else Noun.of(usual)
    by_road = sign == "cities" or (place in _SETTLEMENTS and not sign)
    return Words(place, Noun.of("roads" if by_road else "links"))


def names_for(network: Network, place: Noun) -> pd.Series:
    """A name for each row of ``network.places``, with its code if that helps to tell it."""
    table = network.places
    codes = pd.Series(names(network), table.index).astype(str)
    called = codes
    if isinstance(network, Multiplex):
        telling = ~codes.str.isdigit() & flown(network)
        column = "city" if "city" in table and telling.all() else "name"
        given = table.reindex(columns=[column])[column].astype("string").fillna("")
        called = given.where(given != "", codes).astype(str)
        coded = (telling | called.duplicated(keep=False)) & (called != codes)
        called = called.mask(coded, called + " (" + codes + ")")
    return called.mask(called.str.isdigit(), f"{place.one} " + called).rename(None)
