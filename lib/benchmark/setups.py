"""How every model is set up and tested, so that one number has one value wherever it is shown."""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from lib import highways, inference
from lib.benchmark.sharing import once
from lib.benchmark.suites import Network
from lib.core.arguments import count
from lib.core.sizes import check_size
from lib.inference import Fit, Refusal, Verdict
from lib.inference.records import Model

K = TypeVar("K")
T = TypeVar("T")

PAPER = ("brazil", "england", "united-states")
"""The highway paper's countries, which get more replicas than the rest."""


class Effort(NamedTuple):
    """How many networks are grown for a result."""

    replicas: int
    """To judge a model."""
    search_replicas: int
    """At each point of a search that may be the best."""
    budget: int
    """In all, for the response surface of a model with more than two parameters."""


class Job(NamedTuple):
    """One model, set up in one way on one network."""

    network: Network
    model: str | Model
    way: str
    size: str
    seed: int


def effort(size: str, network: Network | None = None) -> Effort:
    """The counts of replicas with which the book and the benchmark treat ``network``."""
    check_size(size)
    if size == "quick":
        return Effort(30, 3, 64)
    usual = Effort(100, 10, 400) if size == "standard" else Effort(200, 30, 4000)
    if network is None or not _is_roads(network):
        return usual
    if network.name in PAPER and network == _shipped(network.name):
        return Effort(200, 30, 400) if size == "standard" else Effort(500, 500, 4000)
    if network.n_places > 1000:  # slow to grow, and its replicas are alike
        return Effort(*(number // 3 for number in usual))
    return usual._replace(budget=usual.budget // 2)  # road models have few parameters


def fits(
    networks: Mapping[K, Network],
    model: str | Model,
    way: str | None = None,
    *,
    size: str = "standard",
    seed: int = 1,
) -> dict[K, Fit]:
    """A model as the benchmark sets it up, on each of some networks.

    Parameters
    ----------
    networks
        Networks of either family, under any keys.
    model
        A name, or a function as ``inference.fit`` takes it.
    way
        ``"paper"`` is as the model's own paper sets it up: by the scaled Eq. 2, or by the airline
        paper's recipe. ``"fitted"`` searches all that can be searched; for roads, by the very
        error on which a model is judged. ``"unfitted"`` keeps the defaults. A published model goes
        by its paper unless told otherwise, and any other is fitted.
    size, seed
        See :func:`effort`. They are the build's own in the book.
    """
    if way not in (None, "paper", "fitted", "unfitted"):
        raise ValueError(f"way must be 'paper', 'fitted' or 'unfitted', not {way!r}.")
    jobs = [
        Job(one, model, way or ("paper" if model in one.family.published else "fitted"), size, seed)
        for one in networks.values()
    ]
    found = dict(zip(networks, set_up(jobs), strict=True))
    if refusal := next((fit for fit in found.values() if isinstance(fit, Refusal)), None):
        raise refusal
    return {key: fit for key, fit in found.items() if isinstance(fit, Fit)}


def verdicts(
    networks: Mapping[K, Network],
    models: Iterable[str] | None = None,
    way: str | None = None,
    *,
    size: str = "standard",
    seed: int = 1,
) -> dict[K, Verdict]:
    """``inference.compare`` on each network, of named models set up as by :func:`fits`.

    By default they are the family's three published ones.
    """
    if not networks:
        return {}
    names = list(models or next(iter(networks.values())).family.published)
    made = [fits(networks, name, way, size=size, seed=seed) for name in names]
    jobs = [Job(one, " ".join(names), str(way), size, seed) for one in networks.values()]
    entries = [[each[key] for each in made] for key in networks]
    return dict(zip(networks, shared(_compare, jobs, entries), strict=True))


def ways(model: str | Model, network: Network) -> list[str]:
    """The ways in which a model can be set up."""
    start = inference.given(network, model)
    parameters = inspect.signature(network.family.bind(start.model, network)).parameters.values()
    needed = {p.name for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD}
    published = model in network.family.published
    recipe = network.family.recipe(start.model, network)
    searched = published or bool({*recipe.ranges, *recipe.parameters} - set(start.parameters))
    unfitted = not searched or needed <= {"seed", *start.parameters}
    possible = {"unfitted": unfitted, "paper": published, "fitted": searched}
    return [way for way, can in possible.items() if can]


def set_up(jobs: list[Job]) -> list[Fit | Refusal]:
    """The fit for each job, or the model's refusal of every setting."""
    # A published road model is fitted by two objectives, whose searches share most points.
    twice = [
        k
        for k, job in enumerate(jobs)
        if job.way == "fitted"
        and _is_roads(job.network)
        and job.model in job.network.family.published
    ]
    papers = set_up([jobs[k]._replace(way="paper") for k in twice]) if twice else []
    earlier = dict(zip(twice, papers, strict=True))
    made = shared(_set_up, jobs, [earlier.get(k) for k in range(len(jobs))])
    return [
        replace(fit, network=job.network) if isinstance(fit, Fit) else fit
        for job, fit in zip(jobs, made, strict=True)
    ]


def shared(work: Callable[[tuple[Job, Any]], T], jobs: list[Job], inputs: list[Any]) -> list[T]:
    """``work`` on each job and its input; once only, if the models go by name."""
    tasks = list(zip(jobs, inputs, strict=True))
    if not all(isinstance(job.model, str) for job in jobs):
        return inference.spread(work, tasks)
    prints = {
        key: _fingerprint(one) for key, one in {id(j.network): j.network for j in jobs}.items()
    }
    texts = [repr((work.__name__, prints[id(network)], *rest)) for network, *rest in jobs]
    keys = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    done = once(work, dict(zip(keys, tasks, strict=True)))
    return [done[key] for key in keys]


def is_random(fit: Fit) -> bool:
    """Whether a model's replicas differ from seed to seed."""
    first = fit.sample(0)
    return any(fit.sample(seed) != first for seed in (1, 2))


def _set_up(task: tuple[Job, Fit | Refusal | None]) -> Fit | Refusal:
    (network, model, way, size, seed), by_paper = task
    if by_paper:
        return by_paper.by("error") if isinstance(by_paper, Fit) else by_paper
    if way == "unfitted":
        return inference.given(network, model)
    _, replicas, budget = effort(size, network)
    start = inference.given(network, model)
    recipe = network.family.recipe(start.model, network)
    search: dict[str, Any] = {"seed": count("seed", seed, least=0), "budget": budget}
    if way == "fitted" and _is_roads(network):
        search["objective"] = "error"
    elif way == "fitted" and model in network.family.published:
        search["ranges"] = recipe.free
    middle = {key: span.at(0.5) for key, span in recipe.ranges.items()}
    probe = replace(start, parameters={**recipe.parameters, **middle, **start.parameters})
    with suppress(Refusal):
        if model not in network.family.published and not is_random(probe):
            replicas = 1
    try:
        return inference.fit(network, model, replicas=replicas, **search)
    except Refusal as refusal:
        return refusal


def _compare(task: tuple[Job, list[Fit]]) -> Verdict:
    job, entries = task
    replicas = effort(job.size, job.network).replicas
    return inference.compare(job.network, entries, replicas=replicas, seed=job.seed)


_shipped = cache(highways.load)


def _is_roads(network: Network) -> bool:
    return isinstance(network, highways.HighwayNetwork)


def _fingerprint(network: Network) -> str:
    places = pd.util.hash_pandas_object(network.places).to_numpy()
    return network.name + hashlib.sha256(network.edges.tobytes() + places.tobytes()).hexdigest()
