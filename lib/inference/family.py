"""What inference must be told about a kind of network: its models and its measurements."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import numpy as np
import pandas as pd

from lib.arguments import number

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
        return float(np.clip(value, self.low, self.high))

    def share(self, value: float) -> float:
        """How far ``value`` lies from ``low`` to ``high``: the inverse of ``at``."""
        ends = np.array([self.low, np.clip(value, self.low, self.high), self.high])
        low, middle, high = np.log(ends) if self.log else ends
        return float((middle - low) / (high - low))


def searched(**ranges: Range) -> Callable[[_M], _M]:
    """Mark the keywords of a model that ``fit`` searches.

    >>> @searched(decay=Range(1, 300, log=True))
    ... def my_model(network, *, decay, seed=None): ...
    """

    def mark(model: _M) -> _M:
        model.__dict__["ranges"] = ranges
        return model

    return mark


@dataclass(frozen=True)
class Recipe:
    """How to set a model up for one real network."""

    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Keywords read off the network, without a search."""
    ranges: Mapping[str, Range] = field(default_factory=dict)
    """Keywords to search, beyond or instead of those that the model marks with ``searched``."""
    tests: pd.DataFrame | None = None
    """How well any fitted distributions agree with the network."""


@dataclass(frozen=True)
class Family:
    """Highways or airlines, as inference sees them."""

    models: Mapping[str, Model]
    published: tuple[str, ...]
    """The models that ``compare`` takes by default."""
    measure: Callable[[Any], pd.Series]
    fitting: tuple[str, ...]
    """The measurements that a search may look at."""
    judging: tuple[str, ...]
    """The measurements that a model's error is taken over."""
    correlations: tuple[str, ...]
    """The measurements whose error is a plain difference rather than a share."""
    bind: Callable[[Model, Any], Model]
    """Gives a model what it may see of a real network, leaving only its keywords and seed."""
    recipe: Callable[[Model, Any], Recipe]


class Network(Protocol):
    """Any network that knows its family."""

    @property
    def family(self) -> Family: ...


def family_of(network: Network) -> Family:
    """The family of a network; anything else is refused."""
    if not hasattr(network, "family"):
        raise ValueError(f"Give a HighwayNetwork or a Multiplex, not a {type(network).__name__}.")
    return network.family
