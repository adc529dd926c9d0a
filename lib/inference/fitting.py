"""Setting a model up for a real network."""

import copy
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from tqdm import tqdm

from lib.core.arguments import Refusal, Seed, count, generator
from lib.inference import ensembles, intervals, scores, searching
from lib.inference.family import Network, family_of
from lib.inference.records import Model, Range
from lib.inference.statistics import Statistics, Yardstick
from lib.inference.trials import Objective, Trials

T = TypeVar("T")


@dataclass(frozen=True)
class Plan:
    """All that fixes a search, but for its objective."""

    first_guess: np.ndarray
    seeds: list[int]
    budget: int
    rng: np.random.Generator
    grown: dict[tuple[bytes, int], np.ndarray] = field(default_factory=dict, repr=False)
    """The measurements of the replicas so far, by their point and seed."""


@dataclass(frozen=True)
class Search:
    """What a search leaves behind, besides its result."""

    ranges: dict[str, Range]
    objective: Objective
    points: np.ndarray
    """Those among which it could choose for another network, as shares of the ranges."""
    means: pd.DataFrame
    """The mean measurements at each."""
    replicas: int
    """The number of replicas that each of those means is worth."""
    luck: pd.DataFrame
    """Draws of how the fitted model's means would shift, had the search used other seeds."""
    plan: Plan

    def refitted(self, networks: pd.DataFrame) -> list[dict[str, float]]:
        """The setting that the search would choose for each row of measurements."""
        chosen = self.objective(self.means, networks).argmin(axis=1)
        return [_setting(self.ranges, point) for point in self.points[chosen]]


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
    """Every point that the search tried, with its ``round``, ``replicas`` and ``score``."""
    trial_means: pd.DataFrame | None = field(default=None, repr=False)
    """The mean fitting measurements at each trial that the model did not refuse."""
    objective: str = field(default="scaled", repr=False)
    measurements: Statistics = field(default_factory=dict, repr=False)
    """The user's own statistics, which ``ensemble`` takes as well."""
    read_off: tuple[str, ...] = field(default=(), repr=False)
    """The parameters that the model's recipe read off the network."""
    search: Search | None = field(default=None, repr=False)

    def sample(self, seed: Seed = None) -> Any:
        """Grow one replica."""
        return self._grow(**self.parameters, seed=seed)

    def observe(
        self, function: Callable[[Any], T], replicas: int = 100, seed: Seed = None
    ) -> list[T]:
        """``function`` of each of many replicas. One seed always means the same replicas."""
        seeds = ensembles.replica_seeds(seed, replicas)
        (result,) = ensembles.observe(self._grow, [self.parameters], function, [seeds])
        if isinstance(result, Refusal):
            raise result
        return result

    def ensemble(self, replicas: int = 100, seed: Seed = None) -> pd.DataFrame:
        """The measurements of many replicas, a row for each."""
        names = list(self.yardstick(self.network).index)
        rows = self.observe(self.yardstick.values, replicas, seed)
        return pd.DataFrame(np.array(rows), columns=names)

    def by(self, objective: str) -> "Fit":
        """What ``fit`` would have found by another ``objective``, reusing the replicas it grew."""
        start = replace(self, objective=_known(objective))
        if self.search is None:
            return start
        plan = self.search.plan
        if not set(self.measurements) <= set(self.search.means):  # ``compare`` has added some
            plan = replace(plan, grown={})
        return _search(start, self.search.ranges, self.search.objective.columns, plan)

    def intervals(self, *, replicas: int = 1500, seed: Seed = None) -> pd.DataFrame:
        """A row per fitted parameter, with the ``low`` and ``high`` ends of its 95% interval.

        Networks are grown at many settings, and fitted as the real one was. The interval holds
        the true settings of those whose fit came out like this one. It takes the model as true,
        so for a rejected model it says only how finely one network can pin a parameter down. It
        stays within the range searched, and fills it where a network says nothing of a parameter.

        Parameters
        ----------
        replicas
            How many networks to grow in all; at least 300.
        seed
            Fixes the result, whatever the number of workers.
        """
        free = self.network.family.recipe(self.model, self.network).free if self.read_off else {}
        if lacking := [name for name in self.read_off if name not in free]:
            raise ValueError(f"{lacking[0]} has no range in the free ranges of the model's recipe.")
        # On even scales: one that a recipe stretched around its guess would narrow the intervals.
        ranges = self.search.ranges if self.search else {}
        experiment = intervals.Experiment(
            grow=partial(self._grow, **self.parameters),
            searched={name: Range(r.low, r.high, r.log) for name, r in ranges.items()},
            read_off={name: free[name] for name in self.read_off},
            yardstick=self.yardstick,
            real=self.yardstick(self.network),
            recipe=partial(self.network.family.recipe, self.model),
            objective=self.search.objective if self.search else None,
        )
        replicas = count("replicas", replicas, least=300)
        return intervals.by_simulation(experiment, self.parameters, replicas, generator(seed))

    @property
    def yardstick(self) -> Yardstick:
        """Measures a network by the family's measurements and the user's own."""
        return Yardstick(self.network.family, self.measurements)

    @property
    def _grow(self) -> Model:
        return self.network.family.bind(self.model, self.network)


def given(network: Network, model: str | Model, **parameters: Any) -> Fit:
    """A model at the parameters given, and otherwise at its defaults, without any fitting."""
    family = family_of(network)
    known = {**family.models, **family.nulls}
    if isinstance(model, partial) and not model.args and not hasattr(model, "recipe"):
        plain = given(network, model.func, **{**model.keywords, **parameters})
        return replace(plain, name=getattr(model, "__name__", plain.name))
    if callable(model):
        names = [name for name, function in known.items() if function is model]
        name = names[0] if names else getattr(model, "__name__", "model")
        return Fit(name, parameters, model, network)
    if not isinstance(model, str) or model not in known:
        raise ValueError(f"There is no model {model!r}. Give a function, or one of {list(known)}.")
    return Fit(model, parameters, known[model], network)


def carried_over(fit: Fit, network: Network) -> Fit:
    """A fit as it applies to ``network``, which must be its own or lie on the same places."""
    if fit.network is network or fit.network == network:
        return fit
    if type(fit.network) is not type(network) or not network.family.same_places(
        fit.network, network
    ):
        raise ValueError(
            f"{fit.name} was set up for {fit.network}, so its replicas say nothing of {network}. "
            "Give the model's name to fit it anew, or keep its parameters with "
            "inference.given(network, fit.model, **fit.parameters)."
        )
    return Fit(fit.name, fit.parameters, fit.model, network)


def fit(
    network: Network,
    model: str | Model,
    *,
    seed: Seed = None,
    replicas: int | None = None,
    ranges: Mapping[str, Range | tuple[float, float]] | None = None,
    objective: str = "scaled",
    budget: int = 1000,
    measurements: Statistics | None = None,
    fit_on: Iterable[str] | None = None,
    **fixed: Any,
) -> Fit:
    """Find the parameters whose replicas are, on average, most like a real network.

    Up to two parameters are searched on successively finer grids. The points are tried on the same
    seeds, and one is given up as soon as it is clearly not the best. More parameters are searched
    on a response surface, which is fitted to single replicas at many points. A point at which the
    model raises ``Refusal`` is never chosen; any other error stops the search. The three published
    airline models are set up by their paper's recipe, which needs no search.

    Parameters
    ----------
    network
        A highway network or a multiplex.
    model
        A name in the family's ``MODELS``, or a function of the same shape. The keywords of a
        ``functools.partial`` are held. A highway model's ``decay`` is always searched; any other
        keyword without a range keeps its default.
    seed
        Fixes the result, whatever the number of workers.
    replicas
        Networks grown at each point that may be the best: by default 100 on a grid, and 8 to
        check the lowest point of a surface.
    ranges
        Keywords to search besides those in the model's record, each with a ``Range`` or a pair
        (low, high).
    objective
        ``"scaled"`` is Eq. 2 of the highway paper on differences taken as shares of the real
        values; ``"printed"`` is Eq. 2 on the raw differences, and ``"shares"`` the same with
        lengths as shares of the largest distance; ``"error"`` is the mean of the scaled ones.
    budget
        About how many networks are grown for a response surface.
    measurements
        Your own statistics by name, each a function from a network to a number. They join the
        family's in the objective.
    fit_on
        The names of the measurements, yours or the family's, that the objective looks at.
    **fixed
        Keywords of the model to hold at a value.
    """
    start = given(network, model, **fixed)
    held = {**getattr(start.model, "keywords", {}), **start.parameters}
    recipe = network.family.recipe(start.model, network)
    wanted = {**recipe.ranges, **(ranges or {})}
    free = {k: r if isinstance(r, Range) else Range(*r) for k, r in wanted.items() if k not in held}
    start = replace(
        start,
        parameters={**recipe.parameters, **held},
        tests=recipe.tests,
        objective=_known(objective),
        measurements={} if measurements is None else measurements,
        read_off=tuple(key for key in recipe.parameters if key not in {**held, **free}),
    )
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
    seeds = ensembles.replica_seeds(rng, replicas)
    plan = Plan(_first_guess(start, free), seeds, count("budget", budget), rng)
    return _search(start, free, fit_on, plan)


def _known(objective: str) -> str:
    if objective not in scores.OBJECTIVES:
        raise ValueError(f"objective must be one of {list(scores.OBJECTIVES)}, not {objective!r}.")
    return objective


def _objective(start: Fit, real: pd.Series, fit_on: Iterable[str] | None) -> Objective:
    """The fit's objective, on those of the measurements that are defined."""
    family = start.network.family
    if fit_on is None:
        fit_on = [*family.fitting, *start.measurements]
    names = [fit_on] if isinstance(fit_on, str) else list(dict.fromkeys(fit_on))
    if unknown := [name for name in names if name not in real]:
        raise ValueError(f"There is no measurement {unknown[0]!r}. Use {', '.join(real.index)}.")
    columns = list(real[names].dropna().index)
    if not columns:
        raise ValueError(f"None of {names} is defined for this network, so nothing can be fitted.")
    return Objective(start.objective, family, columns, family.units(start.network))


def _search(start: Fit, free: dict[str, Range], fit_on: Iterable[str] | None, plan: Plan) -> Fit:
    model, rng, grown = start._grow, copy.deepcopy(plan.rng), dict(plan.grown)

    def grow(points: Sequence[np.ndarray], seeds: Sequence[Sequence[int]]) -> list[Any]:
        keys = [[(at.tobytes(), k) for k in own] for at, own in zip(points, seeds, strict=True)]
        new = [[key for key in own if key not in grown] for own in keys]
        settings = [{**start.parameters, **_setting(free, point)} for point in points]
        wanted = [[seed for _, seed in own] for own in new]
        results = ensembles.observe(model, settings, start.yardstick.values, wanted)
        progress.update(sum(map(len, new)))
        for own, result in zip(new, results, strict=True):
            grown.update({} if isinstance(result, Refusal) else zip(own, result, strict=True))
        return [
            result if isinstance(result, Refusal) else [grown[key] for key in own]
            for own, result in zip(keys, results, strict=True)
        ]

    real = start.yardstick(start.network)
    objective = _objective(start, real, fit_on)
    log = Trials(start.name, grow, real, objective, list(start.measurements))
    with tqdm(desc=f"Fitting {start.name}", unit=" replicas", leave=False, delay=1) as progress:
        if len(free) <= 2:
            found = searching.refine(log, len(free), plan.seeds, rng)
        else:
            found = searching.approach(log, plan.first_guess, plan.budget, plan.seeds, rng)
    trials = pd.DataFrame(
        {**_setting(free, t.point), "round": t.round, "replicas": len(t.grown), "score": t.score}
        for t in log.all
    )
    means = log.table([trial.rows.mean(axis=0) for trial in log.grown])[objective.columns]
    return replace(
        start,
        parameters={**start.parameters, **_setting(free, found.best)},
        trials=trials,
        trial_means=means.set_axis(trials.index[[not trial.refusal for trial in log.all]]),
        search=Search(
            free,
            objective,
            found.points,
            log.table(found.means),
            found.replicas,
            log.table(found.luck),
            replace(plan, grown=grown),
        ),
    )


def _setting(free: Mapping[str, Range], point: np.ndarray) -> dict[str, float]:
    return {key: free[key].at(share) for key, share in zip(free, point.tolist(), strict=True)}


def _first_guess(start: Fit, free: dict[str, Range]) -> np.ndarray:
    """The recipe's value or the model's default where there is one, else mid-range."""
    defaults = {key: p.default for key, p in inspect.signature(start.model).parameters.items()}
    known = {**defaults, **start.parameters}
    given = {key: value for key, value in known.items() if isinstance(value, int | float)}
    return np.array([span.share(given[key]) if key in given else 0.5 for key, span in free.items()])
