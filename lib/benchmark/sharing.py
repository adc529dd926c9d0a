"""Computing each result once, for all the pages of a build and all the calls of a notebook."""

import os
import pickle
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

import joblib
from filelock import FileLock, Timeout

from lib.inference import spread

T = TypeVar("T")

VARIABLE = "ROUTEBOOK_RESULTS"
"""Names a folder that one build's pages share. It starts empty, and goes when the build ends."""

_known: dict[str, bytes] = {}


def once(function: Callable[[Any], T], jobs: Mapping[str, Any]) -> dict[str, T]:
    """``function`` of each job, unless a job under the same key has been done already."""
    missing = {key: jobs[key] for key in sorted(jobs) if key not in _known}
    if folder := os.environ.get(VARIABLE):
        # First take what no other page is working on, and only then wait for the rest.
        for patience in (0, -1):
            keys, step = [key for key in missing if key not in _known], 4 * joblib.cpu_count() - 3
            for start in range(0, len(keys), step):
                some = {key: missing[key] for key in keys[start : start + step]}
                _through(Path(folder), function, some, patience)
    else:
        _compute(function, missing)
    return {key: pickle.loads(_known[key]) for key in jobs}


def _compute(function: Callable[[Any], Any], jobs: Mapping[str, Any]) -> None:
    values = list(jobs.values())
    # A lone job keeps the cores for its own replicas.
    results = spread(function, values) if len(values) > 1 else map(function, values)
    _known.update(zip(jobs, map(pickle.dumps, results), strict=True))


def _through(
    folder: Path, function: Callable[[Any], Any], jobs: Mapping[str, Any], patience: float
) -> None:
    with ExitStack() as locks:
        mine = {}
        for key, job in jobs.items():
            with suppress(Timeout):
                locks.enter_context(FileLock(folder / f"{key}.lock").acquire(patience))
                if (folder / key).exists():
                    _known[key] = (folder / key).read_bytes()
                else:
                    mine[key] = job
        _compute(function, mine)
        for key in mine:
            (folder / key).write_bytes(_known[key])
