"""Growing many replicas on all cores, with results that do not depend on the workers."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import joblib
from joblib.parallel import LokyBackend, get_active_backend

from lib.core.arguments import Refusal, Seed, count, generator
from lib.core.workers import follow
from lib.inference import cluster
from lib.inference.records import Model

T = TypeVar("T")
Setting = Mapping[str, Any]

START_UP = 4.0
"""The seconds of work that a process does alone, since workers take about as long to start."""

_worked_alone = 0.0
_inside_a_task = ContextVar("inside_a_task", default=False)


def spread(function: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    """``[function(item) for item in items]``, on all cores.

    Inside ``joblib.parallel_config`` it uses that context's workers, such as a Dask cluster's.
    A ``spread`` within another runs in the worker that meets it.
    """
    if _inside_a_task.get():
        return [function(item) for item in items]
    # Arguments travel inside each task. Passed apart, Dask would lose them with a dead worker.
    tasks = (joblib.delayed(partial(_task, function, item))() for item in items)
    with cluster.context():
        return joblib.Parallel(_n_jobs(), initializer=follow, initargs=(os.getpid(),))(tasks)


def _task(function: Callable[[Any], T], item: Any) -> T:
    outside = _inside_a_task.set(True)
    try:
        return function(item)
    finally:
        _inside_a_task.reset(outside)


def batched(function: Callable[[list[Any]], list[T]], jobs: list[Any]) -> list[T]:
    """``function(jobs)``, with the jobs dealt out in turn so that each worker gets one batch.

    Batches are few because each rebuilds the network's tables of distances.
    """
    if _inside_a_task.get() or not jobs:
        return function(jobs)
    with cluster.context():
        backend, n_jobs = get_active_backend()
        done = _alone(function, jobs) if isinstance(backend, LokyBackend) and not n_jobs else []
        jobs = jobs[len(done) :]
        n_batches = min(len(jobs), joblib.effective_n_jobs(_n_jobs()))
    if not jobs:
        return done
    results: list[Any] = [None] * len(jobs)
    for start, batch in enumerate(spread(function, (jobs[k::n_batches] for k in range(n_batches)))):
        results[start::n_batches] = batch
    return done + results


def _alone(function: Callable[[list[Any]], list[T]], jobs: list[Any]) -> list[T]:
    """The results of the first jobs, for as long as starting workers has not become worth it."""
    global _worked_alone
    done: list[T] = []
    while len(done) < len(jobs) and _worked_alone < START_UP:
        start = time.perf_counter()
        done += _task(function, jobs[len(done) : len(done) + 1 + len(done) // 4])
        _worked_alone += time.perf_counter() - start
    return done


def replica_seeds(seed: Seed, replicas: int) -> list[int]:
    """One seed for each replica, drawn before any work is shared out."""
    return generator(seed).integers(2**32, size=count("replicas", replicas)).tolist()


def observe(
    grow: Model,
    settings: Sequence[Setting],
    function: Callable[[Any], T],
    seeds: Sequence[Sequence[int]],
) -> list[list[T] | Refusal]:
    """For each setting, ``function`` of a replica for each of its seeds, or the first refusal.

    Replicas are dropped where they are grown; only what ``function`` returns travels back.
    """
    jobs = [(place, seed) for place, its_own in enumerate(seeds) for seed in its_own]
    results = iter(batched(partial(_run, grow, settings, function), jobs))
    groups: list[Any] = [[next(results) for _ in its_own] for its_own in seeds]
    return [next((r for r in group if isinstance(r, Refusal)), group) for group in groups]


def _run(
    grow: Model,
    settings: Sequence[Setting],
    function: Callable[[Any], T],
    batch: Sequence[tuple[int, int]],
) -> list[T | Refusal]:
    results: list[T | Refusal] = []
    refusals: dict[int, Refusal] = {}
    for place, seed in batch:
        if place not in refusals:
            try:
                replica = grow(**settings[place], seed=seed)
            except Refusal as refusal:
                refusals[place] = refusal
        results.append(refusals[place] if place in refusals else function(replica))
    return results


def _n_jobs() -> int:
    """All cores, unless joblib has been told otherwise."""
    return get_active_backend()[1] or -1
