"""The points that a search has tried, and what can be learnt from them without growing more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lib.core.arguments import Refusal
from lib.inference import scores
from lib.inference.family import Family

REPEATS = 200
"""How many times the search's choice is made again, to see how much luck there is in it."""


@dataclass
class Objective:
    """How far mean measurements lie from a network's, by one of ``scores.OBJECTIVES``."""

    name: str
    family: Family
    columns: list[str]
    """The measurements that it looks at."""
    units: Mapping[str, float]
    """The family's units for the real network."""
    floors: dict[str, float] = field(default_factory=dict)
    """The least divisor of each of the user's own statistics, which may have any unit."""

    def __call__(self, means: pd.DataFrame, networks: pd.DataFrame) -> np.ndarray:
        """A row of scores for each network, with a column for each row of ``means``."""
        targets = networks[self.columns]
        divisors = scores.divisors(targets, self.family)
        for name, floor in self.floors.items():
            divisors[name] = targets[name].abs().clip(lower=floor)
        if self.name == "shares":
            divisors.loc[:] = [self.units.get(name, 1.0) for name in self.columns]
        found, score = means[self.columns].to_numpy(), scores.OBJECTIVES[self.name]
        pairs = zip(targets.to_numpy(), divisors.to_numpy(), strict=True)
        return np.array([score(found - target, divisor) for target, divisor in pairs])


class Trials:
    """A search's log: each point tried, and the measurements of its replicas."""

    def __init__(self, real: pd.Series, objective: Objective, own: Sequence[str]) -> None:
        self.real, self.objective, self.own = real, objective, own
        self.rounds: list[pd.DataFrame] = []
        self.replicas: dict[int, np.ndarray] = {}
        self.refusals: list[Refusal] = []

    def add(
        self, points: Sequence[Mapping[str, float]], results: Sequence[list[np.ndarray] | Refusal]
    ) -> list[float]:
        """Enter one round, and score its points. A refused point scores infinity."""
        first = len(self.replicas) + len(self.refusals)
        numbers = range(first, first + len(points))
        for number, result in zip(numbers, results, strict=True):
            if isinstance(result, Refusal):
                self.refusals.append(result)
            else:
                self.replicas[number] = _filled(np.array(result))
        found = pd.Series(np.inf, numbers)
        if grown := [number for number in numbers if number in self.replicas]:
            self._set_floors()
            found[grown] = self._scores(self.means(grown))
        table = pd.DataFrame(points, index=numbers)
        self.rounds.append(table.assign(round=len(self.rounds), score=found))
        return found.tolist()

    def means(self, numbers: Sequence[int]) -> pd.DataFrame:
        """The mean measurements at some of the points that were not refused."""
        rows = [self.replicas[number].mean(axis=0) for number in numbers]
        return pd.DataFrame(np.array(rows), index=numbers, columns=self.real.index)

    def luck(self, rng: np.random.Generator, *, wandered: bool) -> pd.DataFrame:
        """How the fitted model's mean measurements would shift, had the search used other seeds.

        Each row resamples the seeds, and so may choose another of the points tried. A search that
        ``wandered`` might have missed any of them, so each row then chooses among a random half.
        """
        means = self.means(list(self.replicas))
        replicas = np.array(list(self.replicas.values()))
        n = replicas.shape[1]
        weights = rng.multinomial(n, np.full(n, 1 / n), size=REPEATS) / n
        again = np.tensordot(weights, replicas, (1, 1)).reshape(-1, len(self.real))
        found = self._scores(pd.DataFrame(again, columns=self.real.index, copy=False))
        found = found.reshape(REPEATS, -1)
        missed = wandered & (rng.random(found.shape) < 0.5)
        chosen = np.where(missed, np.inf, found).argmin(axis=1)
        return (means.iloc[chosen] - means.iloc[self._scores(means).argmin()]).reset_index(
            drop=True
        )

    def _scores(self, means: pd.DataFrame) -> np.ndarray:
        return self.objective(means, self.real.to_frame().T)[0]

    def _set_floors(self) -> None:
        """A user's statistic is divided by no less than its spread in the first round."""
        for name in self.own:
            if name in self.objective.columns and name not in self.objective.floors:
                values = np.array(list(self.replicas.values()))[..., self.real.index.get_loc(name)]
                spread = np.median(values.std(axis=1)) or values.std()
                self.objective.floors[name] = float(spread or scores.LEAST_DIVISOR)


def _filled(rows: np.ndarray) -> np.ndarray:
    return scores.filled(pd.DataFrame(rows)).to_numpy() if np.isnan(rows).any() else rows
