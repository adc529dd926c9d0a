"""The words that readers see for the keys that programs use."""

from collections.abc import Collection, Hashable
from functools import cache

import pandas as pd

from lib.core.locations import DATA

LABELS = {"real": "Real"}
"""Each model's name. A model's record enters its own."""

_VOCABULARIES: list[dict[str, str]] = []
_NAMES_OF_USERS = ("airport", "city", "layer", "name", "source", "target")
_WITH_ARTICLE = ("United States", "Middle East")


def vocabulary(words: dict[str, str]) -> dict[str, str]:
    """Enter the headings for the keys along one side of a table that the package returns."""
    _VOCABULARIES.append(words)
    return words


def heading(key: str) -> str:
    """The plain heading of a measurement, an attack or a column, such as ``"own_distance"``."""
    return _agreed(key, _VOCABULARIES)


def headings(keys: Collection[Hashable]) -> dict[Hashable, str]:
    """The headings for those of ``keys`` that are in the vocabulary that knows most of them."""
    known = [len(words.keys() & keys) for words in _VOCABULARIES]
    best = [words for words, n in zip(_VOCABULARIES, known, strict=True) if n == max(known)]
    return {key: _agreed(key, best) for key in best[0].keys() & keys}


def in_words(table: pd.DataFrame) -> pd.DataFrame:
    """A table with headings in place of the package's keys.

    A row or column of labels changes only if all are keys of one vocabulary, some are no plain
    words, and it is not named as a list of places or layers. So a user's names stay as they are.
    """
    for side, labels in enumerate(table.axes):
        for level, name in enumerate(labels.names):
            keys = set(labels.unique(level)) - {"mean"}
            words = headings(keys)
            ours = len(words) == len(keys) and not all(str(key).isalpha() for key in keys)
            if ours and name not in _NAMES_OF_USERS:
                table = table.rename(words | {"mean": "Mean"}, axis=side, level=level)
    return table


def title(network: str) -> str:
    """The heading for a network that ``load`` opens; any other name stays as it is.

    >>> title("us-2014"), title("south-africa")
    ('United States, 2014', 'South Africa')
    """
    return _titles().get(network, network)


def named(network: str) -> str:
    """A network's :func:`title` as it stands within a sentence.

    >>> named("us-2014"), named("brazil")
    ('the United States in 2014', 'Brazil')
    """
    if network not in _titles():
        return network
    words = title(network).replace(", ", " in ").replace("The ", "the ")
    return f"the {words}" if words.startswith(_WITH_ARTICLE) else words


def _agreed(key: str, vocabularies: list[dict[str, str]]) -> str:
    """The heading that they all give. If they differ, as in a unit, the key's own words."""
    found = {words[key] for words in vocabularies if key in words} or {key}
    return found.pop() if len(found) == 1 else key.replace("_", " ").capitalize()


@cache
def _titles() -> dict[str, str]:
    tables = [pd.read_csv(DATA / family / "catalog.csv") for family in ("highways", "airlines")]
    listed = dict(pd.concat(tables)[["name", "title"]].to_numpy())
    return listed | {"roman-empire": "The Roman Empire"}
