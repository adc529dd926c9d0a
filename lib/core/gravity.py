"""Links drawn with weight degree x degree / distance^power, and the power that suits a network.

``links`` are sorted rows (layer, u, v), and ``points`` are unit vectors.
"""

import hashlib
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp

from lib.core import earth
from lib.core.arguments import number
from lib.core.compiling import helper, kernel
from lib.core.queues import offer, shortlist

MAX_PAIRS = 100_000_000
"""Every pair of places within a layer is weighed, so there may be no more than this in all."""
MOST_POWER = 30.0
"""The power lies within this of 0. A network of none but the shortest links gets the limit."""
LEAST_KM = 0.001
"""Places that are nearer than this count as this far apart."""
REMEMBERED = 64
"""So many networks' powers are kept for their next replicas."""

_MASS_STEP, _KM_STEP = 0.25, 0.02  # the widths of a class of pairs, in logarithms
_POWERS: dict[bytes, float] = {}


class _Layer(NamedTuple):
    rows: np.ndarray  # of its links
    places: np.ndarray
    mass: np.ndarray


def redrawn(
    links: np.ndarray, points: np.ndarray, power: float | None, rng: np.random.Generator
) -> np.ndarray:
    """As many links in each layer, among its own places. Without a power, it is calibrated."""
    new, layers = links.copy(), list(_layers(links))
    pairs = sum(math.comb(len(layer.places), 2) for layer in layers)
    if pairs > MAX_PAIRS:
        raise ValueError(
            f"gravity weighs at most {MAX_PAIRS:,} pairs of places, and these layers have "
            f"{pairs:,}. Keep a region or fewer layers, or use rewire."
        )
    if power is None:
        power = calibrated_power(links, points)
    power = number("power", power, -MOST_POWER, MOST_POWER)
    for rows, places, mass in layers:
        new[rows, 1:] = places[_draw(points[places], mass, len(rows), power, rng)]
    return new


def calibrated_power(links: np.ndarray, points: np.ndarray) -> float:
    """The power at which replicas have, on average, the mean length of ``links``."""
    key = hashlib.sha256(links.tobytes() + points.tobytes()).digest()  # holds in workers too
    if key not in _POWERS:
        if len(_POWERS) >= REMEMBERED:
            _POWERS.clear()
        _POWERS[key] = _calibrate(links, points)
    return _POWERS[key]


def _layers(links: np.ndarray) -> Iterator[_Layer]:
    for rows in np.split(np.arange(len(links)), np.cumsum(np.bincount(links[:, 0]))):
        if len(rows) == 0:
            continue
        places, degree = np.unique(links[rows, 1:], return_counts=True)
        yield _Layer(rows, places, degree.astype(float))


def _calibrate(links: np.ndarray, points: np.ndarray) -> float:
    real = np.maximum(earth.km_between(points[links[:, 1]], points[links[:, 2]]), LEAST_KM).sum()
    layers = [(len(rows), *_classes(points[places], mass)) for rows, places, mass in _layers(links)]

    def excess(power: float) -> float:
        return sum(_expected_km(*layer, power) for layer in layers) - real

    at_zero = excess(0.0)
    if abs(at_zero) <= 1e-9 * real:  # as when every layer is complete, and no power matters
        return 0.0
    limit = math.copysign(MOST_POWER, at_zero)
    return limit if excess(limit) * at_zero > 0 else float(brentq(excess, 0, limit, xtol=1e-4))


def _expected_km(
    m: int, pairs: np.ndarray, mass: np.ndarray, km: np.ndarray, power: float
) -> float:
    """The expected length of ``m`` links drawn from some classes of pairs.

    A pair of weight w is drawn with a chance near 1 - exp(-t w), where t makes the chances add up
    to m (Rosén 1972).
    """
    if m == pairs.sum():
        return pairs @ km
    log_weight = np.log(mass) - power * np.log(km)

    def drawn(log_t: float) -> np.ndarray:
        return pairs * -np.expm1(-np.exp(np.minimum(log_t + log_weight, 5)))

    low, high = -1 - logsumexp(log_weight, b=pairs), 5 - log_weight.min()
    return drawn(brentq(lambda log_t: drawn(log_t).sum() - m, low, high, xtol=1e-9)) @ km


def _classes(points: np.ndarray, mass: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of like mass x mass and like length: how many in each class, and the two means."""
    rows = int(2 * np.log(mass.max()) / _MASS_STEP) + 2
    columns = int(np.log(np.pi * earth.RADIUS_KM / LEAST_KM) / _KM_STEP) + 2
    sums = np.zeros((3, rows, columns))
    _add_up(points, mass, np.log(mass) / _MASS_STEP, *sums)
    pairs, masses, km = sums[:, sums[0] > 0]
    return pairs, masses / pairs, km / pairs


@kernel
def _add_up(
    points: np.ndarray,
    mass: np.ndarray,
    steps: np.ndarray,
    pairs: np.ndarray,
    masses: np.ndarray,
    km: np.ndarray,
) -> None:
    for u in range(len(points)):
        for v in range(u):
            length = _km(points, u, v)
            cell = int(steps[u] + steps[v]), int(np.log(length / LEAST_KM) / _KM_STEP)
            pairs[cell] += 1
            masses[cell] += mass[u] * mass[v]
            km[cell] += length


@kernel
def _draw(
    points: np.ndarray, mass: np.ndarray, m: int, power: float, rng: np.random.Generator
) -> np.ndarray:
    """``m`` pairs by weight, none twice: those with the most weight over exponential luck.

    Luck that is too poor to displace the weakest pair so far serves again, less what it was
    short by, as an exponential has no memory (Efraimidis and Spirakis 2006).
    """
    n, best = len(points), shortlist(m, 0.0)
    luck = rng.standard_exponential()
    for u in range(len(points)):
        for v in range(u):
            weight, weakest = mass[u] * mass[v] * _km(points, u, v) ** -power, best.keys[0]
            if weight > luck * weakest:
                offer(best, weight / luck, u * n + v)
                luck = rng.standard_exponential()
            else:
                luck -= weight / weakest
    pairs = np.empty((m, 2), np.int64)
    for row in range(m):
        pairs[row, 0], pairs[row, 1] = divmod(best.items[row], n)
    return pairs


@helper
def _km(points: np.ndarray, u: int, v: int) -> float:
    squared = 0.0
    for axis in range(3):
        squared += (points[u, axis] - points[v, axis]) ** 2
    return max(2 * earth.RADIUS_KM * math.asin(min(math.sqrt(squared) / 2, 1.0)), LEAST_KM)
