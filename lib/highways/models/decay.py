"""What the models with a ``decay`` share: its range, its table, and when it is too steep."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from lib.core.arguments import Refusal, number
from lib.highways.cities import Cities
from lib.highways.network import HighwayNetwork
from lib.inference.records import Range, Recipe

T = TypeVar("T")

MOST_DECAY = 1000.0

_latest: WeakKeyDictionary[Cities, tuple[tuple, Any]] = WeakKeyDictionary()


def at_decay(table: Callable[[Cities, float], T], cities: Cities, decay: float) -> T:
    """``table(cities, decay)``, kept for the next replica, which must leave it as it is.

    These tables are large, so only the latest of them all is kept, and not past its cities.
    """
    global _latest
    key = table, number("decay", decay, 0)
    known = _latest.get(cities)
    if known is None or known[0] != key:
        known, _latest = None, WeakKeyDictionary()  # to free the old before the new is made
        known = key, table(cities, key[1])
        _latest = WeakKeyDictionary({cities: known})
    return known[1]


def decay_recipe(limit: float = MOST_DECAY, *, width: float = 250, **others: Range) -> Recipe:
    """Search ``decay`` from the model's ``limit`` down by a factor of ``width``."""
    high = min(limit, MOST_DECAY)
    if high < 1e-6:  # every pair is linked
        return Recipe(parameters={"decay": 0.0})
    return Recipe(ranges={"decay": Range(high / width, high, log=True), **others})


def require_edges(network: HighwayNetwork, made: int, decay: float) -> None:
    """Refuse a replica that fell short of the network's edge count."""
    if made < network.n_edges:
        raise Refusal(
            f"decay={decay:g} reaches only {made:,} of the {network.n_edges:,} edges, as the "
            "other pairs are too unlikely. Use a smaller decay, or a network with fewer edges."
        )
