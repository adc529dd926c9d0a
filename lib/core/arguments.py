"""Checks for the arguments that every model shares: seeds, counts and real numbers."""

import math
from numbers import Integral, Real

import numpy as np

Seed = int | np.random.Generator | None


class Refusal(ValueError):
    """The error by which a model declines a setting, so that a search looks elsewhere.

    Any other error in a model is taken for a bug, and stops the search.
    """


def generator(seed: Seed) -> np.random.Generator:
    """The random generator for ``seed``; a generator is used as it stands."""
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    return np.random.default_rng(count("seed", seed, least=0))


def whole_seed(seed: Seed) -> int:
    """``seed`` as an int that can be used again and again; from a generator, one is drawn."""
    if seed is None or isinstance(seed, np.random.Generator):
        return int(generator(seed).integers(2**63))
    return count("seed", seed, least=0)


def count(name: str, value: object, *, least: int = 1) -> int:
    """``value`` as a whole number of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """``value`` as a finite number from ``low`` to ``high``; one outside is a ``Refusal``."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")
    if not low <= float(value) <= high:
        allowed = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise Refusal(f"{name} must be {allowed}, not {float(value):g}.")
    return float(value)
