"""A control for the derivation: what ``from_roads`` makes of lines that nobody planned."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lib.core import earth
from lib.core.arguments import Seed, generator
from lib.highways.derivation import from_roads
from lib.highways.network import HighwayNetwork

if TYPE_CHECKING:
    import shapely

TOLERANCE = 0.02
"""The share by which the mean degree may miss the network's."""

ENOUGH_CITIES = 0.95
"""The share of the cities that a control should keep."""

MAX_DEGREE = 5.5
"""A triangulation has nearly 6, and no number of lines gives quite that."""

MAX_LINES = 500
TRIES = 200


def random_lines(network: HighwayNetwork, *, seed: Seed = None) -> HighwayNetwork:
    """The network that ``from_roads`` derives from random straight lines, on the same cities.

    The lines fall uniformly over the cities' convex hull, and know nothing else of the cities. If
    the network bears a country's name, they are cut off at its border, as the real roads are.
    They are drawn afresh, more or fewer, until the mean degree is within 2% of the network's.

    A city joins its nearest line, however far off. Of two that join at one point the smaller is
    left out, as ``accounting`` says; if over 5% are, the lines are drawn again, up to 200 times.

    Whatever a model gets right about the result, it owes to the derivation and to where the cities
    are, and not to any law of roads.

    Examples
    --------
    >>> from lib import highways
    >>> roads = highways.load("sweden")
    >>> control = random_lines(roads, seed=1)
    >>> bool(abs(control.degrees.mean() / roads.degrees.mean() - 1) <= 0.02)
    True
    """
    rng, wanted = generator(seed), network.degrees.mean()
    if not network.located:
        raise ValueError("random_lines needs positions: give the cities lon and lat, in degrees.")
    if not (1 - TOLERANCE) * (2 - 2 / network.n_cities) <= wanted <= MAX_DEGREE:
        raise ValueError(
            "Lines on a map give a connected, nearly planar network, whose mean degree cannot be "
            f"{wanted:.2f}. Give random_lines a network with one from 2 to {MAX_DEGREE}."
        )
    region, count = _region(network), 2 * np.sqrt(network.n_cities)
    matches = []
    for _ in range(TRIES):
        lines = _lines(region, round(count), rng)
        if not len(lines):
            continue
        control = from_roads(lines, network.cities, reach_km=2 * earth.RADIUS_KM, name=network.name)
        ratio = wanted / control.degrees.mean()
        if abs(1 / ratio - 1) <= TOLERANCE:
            matches.append(control)
            if control.n_cities >= ENOUGH_CITIES * network.n_cities:
                break
        count = np.clip(count * ratio**2, 1, MAX_LINES)
    if not matches:
        raise ValueError(
            f"{TRIES} sets of random lines all missed the mean degree of {wanted:.2f}. "
            "Try another seed, or a network with more cities or fewer roads."
        )
    return max(matches, key=lambda control: control.n_cities)


def _region(network: HighwayNetwork) -> shapely.Geometry:
    """Where lines may lie, in degrees that run on across the date line."""
    import shapely

    from lib.core.land import MARGIN_DEGREES, outlines

    lon, lat = network.cities[["lon", "lat"]].to_numpy().T
    lon = lon - 360 * np.round((lon - earth.centre(lon, lat)[0]) / 360)
    hull = shapely.multipoints(np.column_stack([lon, lat])).convex_hull.buffer(MARGIN_DEGREES)
    if network.name in outlines():
        land = outlines()[network.name].buffer(MARGIN_DEGREES)
        if shapely.contains_xy(land, lon, lat).mean() > 0.9:
            return hull & land
    return hull


def _lines(region: shapely.Geometry, count: int, rng: np.random.Generator) -> np.ndarray:
    """The parts in ``region`` of lines with a uniform direction and distance from its middle."""
    import shapely

    low, high = np.reshape(region.bounds, (2, 2))
    middle = (low + high) / 2
    scale = np.array([np.cos(np.radians(middle[1])), 1])  # a degree of longitude is shorter
    radius = np.linalg.norm((high - middle) * scale)
    direction = np.exp(1j * rng.uniform(0, np.pi, (count, 1)))
    ends = radius * direction * (np.array([-1, 1]) + 1j * rng.uniform(-1, 1, (count, 1)))
    lines = shapely.linestrings(middle + np.stack([ends.real, ends.imag], axis=-1) / scale)
    parts = shapely.get_parts(shapely.intersection(lines, region))
    return shapely.segmentize(parts[shapely.length(parts) > 0], 90)
