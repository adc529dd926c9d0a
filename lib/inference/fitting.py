"""Setting a model up for a real network."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from tqdm import tqdm

from lib.core.arguments import Seed, count, generator
from lib.inference import ensembles, scores, searching
from lib.inference.family import Network, family_of
from lib.inference.records import Model, Range

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Fit:
    """A model with its parameters set for one real network."""

    name: str
    """The model's name."""
    parameters: dict[str, Any]
    """The keywords that the model is called with."""
    model: Model = field(repr=False)
    network: Any = field(repr=False)
    tests: pd.DataFrame | None = field(default=None, repr=False)
    """The tests of any distributions that were fitted to the network."""
    trials: pd.DataFrame | None = field(default=None, repr=False)
    """Every point that the search tried, with its ``round`` and its ``score``."""
    trial_means: pd.DataFrame | None = field(default=None, repr=False)
    """The mean fitting measurements at each trial that the model did not refuse."""
    objective: str = field(default="scaled", repr=False)

    def sample(self, seed: Seed = None) -> Any:
        """Grow one replica."""
        return self._grow(**self.parameters, seed=seed)

    def observe(
        self, function: Callable[[Any], T], replicas: int = 100, seed: Seed = None
    ) -> list[T]:
        """``function`` of each of many replicas. One seed always means the same replicas."""
        seeds = ensembles.replica_seeds(seed, replicas)
        return _only(ensembles.observe(self._grow, [self.parameters], function, seeds))

    def ensemble(self, replicas: int = 100, seed: Seed = None) -> pd.DataFrame:
        """The family's measurements on many replicas, a row for each."""
        measure, seeds = self.network.family.measure, ensembles.replica_seeds(seed, replicas)
        names = list(measure(self.network).index)
        return _only(ensembles.measured(self._grow, [self.parameters], measure, names, seeds))

    @property
    def _grow(self) -> Model:
        return self.network.family.bind(self.model, self.network)


def given(network: Network, model: str | Model, **parameters: Any) -> Fit:
    """A model at the parameters given, and otherwise at its defaults, without any fitting."""
    models = family_of(network).models
    if callable(model):
        names = [name for name, known in models.items() if known is model]
        return Fit(
            names[0] if names else getattr(model, "__name__", "model"), parameters, model, network
        )
    if model not in models:
        raise ValueError(f"There is no model {model!r}. Give a function, or one of {list(models)}.")
    return Fit(model, parameters, models[model], network)


def fit(
    network: Network,
    model: str | Model,
    *,
    seed: Seed = None,
    replicas: int | None = None,
    ranges: Mapping[str, Range | tuple[float, float]] | None = None,
    objective: str = "scaled",
    budget: int = 4000,
    **fixed: Any,
) -> Fit:
    """Find the parameters whose replicas are, on average, most like a real network.

    Up to two parameters are searched on successively finer grids, and more by CMA-ES. Every
    point is tried on the same seeds. A point that the model refuses is never chosen. The three
    published airline models are set up by their paper's recipe, which needs no search.

    Parameters
    ----------
    network
        A highway network or a multiplex.
    model
        A name in the family's ``MODELS``, or a function of the same shape. A highway model's
        ``decay`` is always searched; any other keyword without a range keeps its default.
    seed
        Fixes the result, whatever the number of workers.
    replicas
        Networks grown at each point: by default 100 on a grid, and 8 in CMA-ES.
    ranges
        Keywords to search besides those that the model marks with ``searched``, each with a
        ``Range`` or a pair (low, high).
    objective
        ``"scaled"`` is Eq. 2 of the highway paper on differences taken as shares of the real
        values; ``"printed"`` is Eq. 2 on the raw differences; ``"error"`` is the mean share.
    budget
        About how many networks CMA-ES may grow.
    **fixed
        Keywords of the model to hold at a value.
    """
    if objective not in scores.OBJECTIVES:
        raise ValueError(f"objective must be one of {list(scores.OBJECTIVES)}, not {objective!r}.")
    start = given(network, model)
    recipe = network.family.recipe(start.model, network)
    wanted = {**recipe.ranges, **(ranges or {})}
    free = {
        k: r if isinstance(r, Range) else Range(*r) for k, r in wanted.items() if k not in fixed
    }
    start = replace(start, parameters={**recipe.parameters, **fixed}, tests=recipe.tests)
    try:
        inspect.signature(start._grow).bind(**{**start.parameters, **free}, seed=0)
    except TypeError as mismatch:
        raise ValueError(
            f"Cannot call {start.name}: {mismatch}. A model takes seed, and each of its other "
            "keywords needs a default, a value, or ranges={'keyword': (low, high)}."
        ) from None
    if not free:
        return start
    if replicas is None:
        replicas = 100 if len(free) <= 2 else 8
    # A stream of its own, so that ensemble(seed=seed) never repeats the replicas searched on.
    rng = generator(seed).spawn(1)[0]
    return _search(start, free, ensembles.replica_seeds(rng, replicas), objective, budget)


def _search(
    start: Fit, free: dict[str, Range], seeds: list[int], objective: str, budget: int
) -> Fit:
    family = start.network.family
    real = family.measure(start.network)
    target = real[list(family.fitting)].dropna()
    divisor = scores.divisors(target, family).to_numpy()
    rounds: list[pd.DataFrame] = []
    refusals: list[ValueError] = []
    means: dict[int, pd.Series] = {}

    def values(point: searching.Point) -> dict[str, float]:
        return {key: free[key].at(share) for key, share in zip(free, point, strict=True)}

    def score_of(result: pd.DataFrame | ValueError) -> float:
        if isinstance(result, ValueError):
            refusals.append(result)
            return np.inf
        mean = means[len(means) + len(refusals)] = scores.means(result)[target.index]
        return float(scores.OBJECTIVES[objective]((mean - target).to_numpy(), divisor))

    def score(points: Sequence[searching.Point]) -> list[float]:
        tried = [values(point) for point in points]
        settings = [{**start.parameters, **setting} for setting in tried]
        results = ensembles.measured(start._grow, settings, family.measure, list(real.index), seeds)
        found = [score_of(result) for result in results]
        rounds.append(pd.DataFrame(tried).assign(round=len(rounds), score=found))
        progress.update(1 if on_grid else len(points))
        return found

    on_grid = len(free) <= 2
    steps = 1 + searching.REFINEMENTS if on_grid else count("budget", budget) // len(seeds)
    with tqdm(total=steps, desc=f"Fitting {start.name}", leave=False, delay=1) as progress:
        if on_grid:
            best = searching.refine(score, len(free))
        else:
            best = searching.evolve(score, _first_guess(start, free), steps, seeds[0])
    trials = pd.concat(rounds, ignore_index=True)
    if not means:
        raise ValueError(f"{start.name} refuses every point of the search. {refusals[0]}")
    found = replace(start, parameters={**start.parameters, **values(best)}, objective=objective)
    return replace(found, trials=trials, trial_means=pd.DataFrame(means).T)


def _first_guess(start: Fit, free: dict[str, Range]) -> searching.Point:
    """The recipe's value or the model's default where there is one, else mid-range."""
    defaults = {key: p.default for key, p in inspect.signature(start.model).parameters.items()}
    known = {**defaults, **start.parameters}
    return tuple(
        span.share(known[key]) if isinstance(known.get(key), int | float) else 0.5
        for key, span in free.items()
    )


def _only(results: Sequence[T | ValueError]) -> T:
    (result,) = results
    if isinstance(result, ValueError):
        raise result
    return result
