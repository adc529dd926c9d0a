"""Sending ensembles to a Dask cluster named in the environment, as ``--scheduler`` does."""

import os
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import joblib

VARIABLE = "ROUTEBOOK_SCHEDULER"
"""Holds the scheduler's address. Notebook kernels inherit it from the command."""

TIMEOUT = 4
"""Seconds to wait for the scheduler."""


def context() -> AbstractContextManager[object]:
    """joblib's context for the cluster if one is named, and otherwise nothing."""
    address = os.environ.get(VARIABLE)
    if not address:
        return nullcontext()
    return joblib.parallel_config(backend="dask", client=connect(address), n_jobs=-1)


@cache
def connect(address: str) -> Any:
    """A client of the scheduler at ``address``, which must have a worker."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError(
            "A cluster needs Dask: install the 'dask' extra of this package."
        ) from None
    try:
        client = Client(address, timeout=TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(
            f"No Dask scheduler answers at {address} ({error}). Start one with 'dask scheduler', "
            "or leave the address out to work on this machine."
        ) from None
    if not client.nthreads():
        client.close()
        raise ValueError(f"The scheduler at {address} has no workers. Start some: 'dask worker'.")
    return client
