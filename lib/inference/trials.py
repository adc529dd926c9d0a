"""The points that a search has tried, and how their replicas score."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from lib.core.arguments import Refusal
from lib.inference import scores
from lib.inference.family import Family

Grow = Callable[[Sequence[np.ndarray], Sequence[Sequence[int]]], list[list[np.ndarray] | Refusal]]
"""From points of the unit cube, and seeds for each, to the measurements of their replicas."""

MARGIN = 2.0
"""A score is taken to be right to within this many standard errors of the means behind it."""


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
        found, score = means[self.columns].to_numpy(), scores.OBJECTIVES[self.name]
        pairs = zip(networks[self.columns].to_numpy(), self.divisors(networks), strict=True)
        return np.array([score(found - target, divisor) for target, divisor in pairs])

    def divisors(self, networks: pd.DataFrame) -> np.ndarray:
        """What the differences from each network are divided by."""
        targets = networks[self.columns]
        divisors = scores.divisors(targets, self.family)
        for name, floor in self.floors.items():
            divisors[name] = targets[name].abs().clip(lower=floor)
        if self.name == "shares":
            divisors.loc[:] = [self.units.get(name, 1.0) for name in self.columns]
        return divisors.to_numpy()


@dataclass(eq=False)
class Trial:
    """One point of the unit cube, with the measurements of the replicas grown there so far."""

    point: np.ndarray
    round: int
    grown: list[np.ndarray] = field(default_factory=list)
    refusal: Refusal | None = None
    score: float = np.inf
    doubt: float = 0.0
    """How far the score may be from that of endless replicas."""

    @property
    def rows(self) -> np.ndarray:
        """A row of measurements for each replica."""
        return scores.filled_array(np.array(self.grown))


class Trials:
    """A search's log, which grows the replicas that the search asks for."""

    def __init__(
        self, name: str, grow: Grow, real: pd.Series, objective: Objective, own: list[str]
    ) -> None:
        self._name, self._grow, self._own = name, grow, own
        self.real, self.objective = real, objective
        self._judged = real.index.get_indexer(objective.columns)
        self._target = real.to_numpy()[self._judged]
        self.all: list[Trial] = []

    @property
    def grown(self) -> list[Trial]:
        """The trials that the model did not refuse."""
        return [trial for trial in self.all if not trial.refusal]

    def require_grown(self) -> list[Trial]:
        """The same, of which there must be some."""
        if grown := self.grown:
            return grown
        raise Refusal(f"{self._name} refuses every point of the search. {self.all[0].refusal}")

    def add(self, points: Sequence[np.ndarray], seeds: Sequence[Sequence[int]]) -> list[Trial]:
        """Try a round of points, each on its own list of seeds."""
        number = self.all[-1].round + 1 if self.all else 0
        new = [Trial(np.asarray(point), number) for point in points]
        self.all += new
        self.extend(new, seeds)
        return new

    def extend(self, trials: list[Trial], seeds: Sequence[Sequence[int]]) -> None:
        """Grow more replicas at some trials, and score them again."""
        for trial, result in zip(trials, self._grow([t.point for t in trials], seeds), strict=True):
            if isinstance(result, Refusal):
                trial.refusal, trial.score, trial.doubt = result, np.inf, 0.0
            else:
                trial.grown += result
        for trial in trials:
            if not trial.refusal:
                rows = trial.rows
                mean = rows.mean(axis=0)
                trial.score = float(self.score(mean))
                # No score can move by more than the means do, measured in the same way.
                squares = (self._size((rows - mean)[:, self._judged]) ** 2).sum()
                trial.doubt = MARGIN * float(np.sqrt(squares / len(rows) / max(len(rows) - 1, 1)))

    def score(self, means: np.ndarray) -> np.ndarray:
        """The objective at mean measurements, which lie along the last axis."""
        return self._size(means[..., self._judged] - self._target)

    def table(self, values: Sequence[np.ndarray] | np.ndarray) -> pd.DataFrame:
        """Rows of measurements, under their names."""
        return pd.DataFrame(np.asarray(values), columns=self.real.index)

    def _size(self, differences: np.ndarray) -> np.ndarray:
        return scores.OBJECTIVES[self.objective.name](differences, self._divisors)

    @cached_property
    def _divisors(self) -> np.ndarray:
        """A user's statistic is divided by no less than its spread among the first replicas."""
        for name in set(self._own) & set(self.objective.columns):
            values = [trial.rows[:, self.real.index.get_loc(name)] for trial in self.grown]
            within = [one.std(ddof=1) for one in values if len(one) > 1]
            spread = np.median(within or 0.0) or np.concatenate(values).std()
            self.objective.floors[name] = float(spread or scores.LEAST_DIVISOR)
        return self.objective.divisors(self.real.to_frame().T)[0]
