"""Numbered urns of airports. An airport is drawn the more often, the more balls it has."""

from typing import NamedTuple

import numpy as np

from lib.core.compiling import helper, kernel
from lib.core.sampling import below, by_weight


class Urns(NamedTuple):
    """Urn k holds the ``size[k]`` balls from ``start[k]`` on."""

    balls: np.ndarray
    start: np.ndarray
    size: np.ndarray


class WeightedUrns(NamedTuple):
    """Urns whose balls have unequal weights."""

    urns: Urns
    running_total: np.ndarray


@kernel
def empty_urns(room: np.ndarray) -> Urns:
    """Urns with room for ``room[k]`` balls each."""
    start, balls = np.empty(len(room), np.int64), 0
    for k in range(len(room)):
        start[k], balls = balls, balls + room[k]
    return Urns(np.empty(balls, np.int64), start, np.zeros(len(room), np.int64))


@helper
def put(urns: Urns, k: int, ball: int) -> None:
    """Put a ball into urn k."""
    urns.balls[urns.start[k] + urns.size[k]] = ball
    urns.size[k] += 1


@helper
def draw(urns: Urns, k: int, rng: np.random.Generator) -> int:
    """Any ball of urn k, which stays there."""
    return urns.balls[urns.start[k] + below(urns.size[k], rng)]


@helper
def put_weighted(weighted: WeightedUrns, k: int, ball: int, weight: float) -> None:
    """Put a ball of this weight into urn k."""
    urns, running_total = weighted
    place = urns.start[k] + urns.size[k]
    running_total[place] = weight + (running_total[place - 1] if urns.size[k] else 0.0)
    put(urns, k, ball)


@helper
def draw_weighted(weighted: WeightedUrns, k: int, rng: np.random.Generator) -> int:
    """A ball of urn k, in proportion to its weight."""
    urns, running_total = weighted
    first = urns.start[k]
    return urns.balls[first + by_weight(running_total[first : first + urns.size[k]], rng)]
