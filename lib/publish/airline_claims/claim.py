"""A claim, the results that it is judged on, and how figures are quoted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib import style
from lib.airlines.family import PUBLISHED
from lib.airlines.spectra import Spectrum
from lib.airlines.topology import Profile, Profiles
from lib.publish.page import listing

MODELS = list(PUBLISHED)
BOTH = ("eatn", "usatn")


@dataclass(frozen=True)
class Results:
    """What the report notebook found for one network and the three published models."""

    profiles: Profiles
    replicated: pd.DataFrame
    """From ``topology.replicated_layers``."""
    defaults: Mapping[str, pd.DataFrame]
    """Each model's ensemble at its program's default parameters, in place of Table 3's."""
    resilience: pd.DataFrame
    """From ``resilience_table``."""
    spectra: Mapping[str, Sequence[Spectrum]]

    @property
    def real(self) -> Profile:
        """The real network's profile."""
        return self.profiles["real"][0]

    def each(self, pick: Callable[[Profile], float]) -> pd.DataFrame:
        """One figure of every replica: a column per model."""
        return pd.DataFrame({name: [pick(one) for one in self.profiles[name]] for name in MODELS})


Evidence = tuple[str, Iterable[object]]
"""What we find, in words, and the outcome of each check."""


@dataclass(frozen=True)
class Claim:
    """A claim in our words, its test with the reason for the threshold, and where it applies."""

    key: str
    claim: str
    test: str
    networks: tuple[str, ...]
    evidence: Callable[[str, Results], Evidence]


def claim(
    text: str, test: str, networks: tuple[str, ...] = BOTH
) -> Callable[[Callable[[str, Results], Evidence]], Claim]:
    """Make a claim of the function that gathers its evidence; the function's name is its key."""
    return lambda find: Claim(find.__name__.replace("_", "-"), text, test, networks, find)


def by_model(values: pd.Series, form: str = ".3f") -> str:
    """One value for each model, as prose."""
    return listing(f"{style.label(str(name))} {value:{form}}" for name, value in values.items())


def with_margins(samples: pd.DataFrame, form: str = ".3f") -> str:
    """Each column's mean, with two standard errors where there is more than one row."""
    return listing(
        f"{style.label(str(name))} {values.mean():{form}}"
        + (f" ± {2 * values.sem():{form}}" if values.count() > 1 else "")
        for name, values in samples.items()
    )


def clearly_below(samples: pd.DataFrame, first: str, second: str) -> bool:
    """Whether one column's mean is under another's by more than two standard errors."""
    mean, error = samples.mean(), samples.sem()
    return bool(mean[second] - mean[first] > 2 * np.hypot(error[first], error[second]))
