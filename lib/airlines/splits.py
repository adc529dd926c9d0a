"""Which real networks the market model was designed on, and which are kept to judge it."""

from collections.abc import Iterable

import numpy as np

from lib.airlines.datasets import catalog, load
from lib.airlines.multiplex import Multiplex

_SPLIT = catalog()["split"]

DESIGN = tuple(_SPLIT.index[_SPLIT == "design"])
"""The networks that may shape a model. All the US ones are here, being much alike."""

HELD_OUT = tuple(_SPLIT.index[_SPLIT == "held-out"])
"""Regions that are kept for judging, and play no part in any design."""

LEAST_ROUTES = 15
"""A part of a network keeps the layers of at least this many routes."""


def design_networks() -> dict[str, Multiplex]:
    """The twenty networks on which the market model's rule and constants were chosen.

    They are cut from ``us-2014`` and ``eatn``, which must have been fetched: a few layers or
    many, sparse regions, and dense markets among the busiest airports.
    """
    us, eu = load("us-2014"), load("eatn")
    solo = part(us, layers=set(us.layers) - {"US", "FL"})  # without the two codeshare partners
    parts = {
        "us, every fourth layer": part(us, layers=_by_size(us)[::4]),
        "us, six largest layers": part(us, layers=_by_size(us)[:6]),
        "us, nine smallest layers": part(us, layers=_by_size(us)[5:]),
        "us, 100 busiest": part(us, busiest=100),
        "us, east": part(us, where="lon > -90"),
        "us, west": part(us, where="lon < -104"),
        "us, Pacific and Alaska": part(us, where="lon < -117"),
        "us, sparse": part(
            us, layers=["DL", "G4", "7H", "8E", "HA", "VX", "F9"], where="lon < -95"
        ),
        "us, three majors": part(
            us, layers=["AA", "DL", "WN", "NK", "F9", "VX", "G4"], where="-125 < lon < -85"
        ),
        "us without partners": solo,
        "us without partners, 130 busiest": part(solo, busiest=130),
        "us without partners, west": part(solo, where="lon < -95"),
        "eatn, every fourth layer": part(eu, layers=_by_size(eu)[::4]),
        "eatn, every sixth layer": part(eu, layers=_by_size(eu)[1::6]),
        "eatn, 100 busiest": part(eu, busiest=100),
        "eatn, north": part(eu, where="lat > 50"),
        "eatn, south": part(eu, where="lat < 46"),
        "eatn, west": part(eu, where="lon < 8"),
    }
    return {"us-2014": us, "eatn": eu, **parts}


def part(
    air: Multiplex,
    *,
    layers: Iterable[str] | None = None,
    where: str | None = None,
    busiest: int | None = None,
) -> Multiplex:
    """Some routes of a multiplex, less the layers that are left with under ``LEAST_ROUTES``.

    Parameters
    ----------
    air
        The whole network.
    layers
        The layers to keep; by default all.
    where
        A query on ``air.airports``, such as ``"lon < -100"``, that both ends must meet.
    busiest
        Keep only routes among so many airports of the highest degree.
    """
    routes, airports = air.routes, air.airports
    kept = airports.iloc[np.argsort(-air.degrees, kind="stable")[:busiest]]
    names = (kept.query(where) if where else kept).index
    routes = routes[routes["source"].isin(names) & routes["target"].isin(names)]
    if layers is not None:
        routes = routes[routes["layer"].isin(list(layers))]
    routes = routes[routes.groupby("layer")["source"].transform("size") >= LEAST_ROUTES]
    if routes.empty:
        raise ValueError(f"No layer is left with {LEAST_ROUTES} routes. Keep more of the network.")
    served = airports.index.isin([*routes["source"], *routes["target"]])
    return Multiplex.from_routes(routes, airports[served], name=air.name)


def _by_size(air: Multiplex) -> list[str]:
    return list(air.routes["layer"].value_counts().index)
