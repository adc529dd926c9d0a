"""What inference must be told about a kind of network: its models and its measurements."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import pandas as pd

from lib.inference.records import Model, Recipe, recorded


def _no_units(network: Any) -> dict[str, float]:
    return {}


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
    recipe: Callable[[Model, Any], Recipe] = recorded
    """Sets a model up for a real network; by default as the model's own record says."""
    values: Callable[[Any], np.ndarray] | None = None
    """``measure`` without the names, if that is quicker."""
    nulls: Mapping[str, Model] = field(default_factory=dict)
    """Null models, which may see the real links."""
    views: tuple[Callable[[Any], pd.Series], ...] = ()
    """Further statistics for the line-up, which no fit sees."""
    same_places: Callable[[Any, Any], bool] = operator.eq
    """Whether a model set up for the first network may be tried on the second."""
    units: Callable[[Any], Mapping[str, float]] = _no_units
    """For each measurement that is a length, the largest distance within a network."""


class Network(Protocol):
    """Any network that knows its family."""

    @property
    def family(self) -> Family: ...

    @property
    def n_edges(self) -> int: ...


def family_of(network: Network) -> Family:
    """The family of a network; anything else is refused."""
    if not hasattr(network, "family"):
        raise ValueError(f"Give a HighwayNetwork or a Multiplex, not a {type(network).__name__}.")
    return network.family
