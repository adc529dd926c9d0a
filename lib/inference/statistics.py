"""A family's measurements, together with any statistics that a user brings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lib.inference.family import Family

Statistic = Callable[[Any], float]
"""A function from a network to one number, which is NaN where it is undefined."""

Statistics = Mapping[str, Statistic]


@dataclass(frozen=True)
class Yardstick:
    """Measures a network by the family's ``measure``, and then by each of the user's ``own``."""

    family: Family
    own: Statistics

    def __post_init__(self) -> None:
        if not isinstance(self.own, Mapping) or not all(map(callable, self.own.values())):
            raise ValueError(
                "measurements must be a dict of names and functions, as in {'circuity': circuity}."
            )

    def __call__(self, network: Any) -> pd.Series:
        found = self.family.measure(network)
        if taken := [name for name in self.own if name in found]:
            raise ValueError(f"{taken[0]!r} is measured already. Give yours another name.")
        own = {name: evaluate(name, statistic, network) for name, statistic in self.own.items()}
        return pd.concat([found, pd.Series(own)]) if own else found

    def values(self, network: Any) -> np.ndarray:
        """The same without the names, which is quicker to make and to send from a worker."""
        own = [evaluate(name, statistic, network) for name, statistic in self.own.items()]
        found = (self.family.values or self.family.measure)(network)
        return np.append(found, own) if own else np.asarray(found, float)


def evaluate(name: str, statistic: Statistic, network: Any) -> float:
    """``statistic(network)``, which must be one finite number or NaN."""
    value = statistic(network)
    if not isinstance(value, Real | np.bool_) or np.isinf(float(value)):
        shown = value if isinstance(value, Real) else f"a {type(value).__name__}"
        raise ValueError(
            f"The statistic {name!r} gave {shown}. It must give one finite number, or NaN where "
            "it is undefined."
        )
    return float(value)
