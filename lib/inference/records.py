"""A model's record: all that inference must know of it, attached to the function itself.

What a model may see is in its signature: a first parameter ``network`` gets the real places.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from lib.core.arguments import number
from lib.core.labels import LABELS

Model = Callable[..., Any]
_M = TypeVar("_M", bound=Model)


@dataclass(frozen=True)
class Range:
    """The values that a fit may give a parameter; ``log`` spaces them by ratio."""

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        if number("low", self.low) >= number("high", self.high) or (self.log and self.low <= 0):
            raise ValueError(f"{self} needs low below high, and above 0 on a log scale.")

    def at(self, share: float) -> float:
        """The value that lies ``share`` of the way from ``low`` to ``high``."""
        if self.log:
            value = self.low * (self.high / self.low) ** share
        else:
            value = self.low + (self.high - self.low) * share
        return float(min(max(value, self.low), self.high))

    def share(self, value: float) -> float:
        """How far ``value`` lies from ``low`` to ``high``: the inverse of ``at``."""
        ends = np.array([self.low, np.clip(value, self.low, self.high), self.high])
        low, middle, high = np.log(ends) if self.log else ends
        return float((middle - low) / (high - low))


@dataclass(frozen=True)
class Recipe:
    """How to set a model up for one real network."""

    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Keywords read off the network, without a search."""
    ranges: Mapping[str, Range] = field(default_factory=dict)
    """Keywords to search."""
    tests: pd.DataFrame | None = None
    """How well any fitted distributions agree with the network."""
    free: Mapping[str, Range] = field(default_factory=dict)
    """Generous ranges for keywords that are searched only on request."""


def record(label: str = "", recipe: Callable[[Any], Recipe] | None = None) -> Callable[[_M], _M]:
    """Give a model its label in figures, and the function that sets it up for a real network.

    >>> def up_to_its_size(network):
    ...     return Recipe(ranges={"reach": Range(1, network.n_places)})
    >>> @record("My model", up_to_its_size)
    ... def my_model(network, *, reach, seed=None): ...
    """

    def mark(model: _M) -> _M:
        if label:
            LABELS[model.__name__] = label
        if recipe:
            model.__dict__["recipe"] = recipe
        return model

    return mark


def searched(**ranges: Range) -> Callable[[_M], _M]:
    """Mark the keywords of a model that ``fit`` searches: the simplest kind of record.

    >>> @searched(decay=Range(1, 300, log=True))
    ... def my_model(network, *, decay, seed=None): ...
    """
    return record(recipe=lambda network: Recipe(ranges=ranges))


def recorded(model: Model, network: Any) -> Recipe:
    """The recipe in a model's record; an empty one if it has none."""
    return model.recipe(network) if hasattr(model, "recipe") else Recipe()
