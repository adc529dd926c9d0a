"""The networks on which the market model was designed, and how they are cut from real ones."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from lib.airlines import Multiplex, catalog, load, regions

LEAST_ROUTES = 15
"""A part of a network keeps the layers of at least this many routes."""


def design_networks() -> dict[str, Multiplex]:
    """The 34 networks on which the market model's rule and constants were chosen.

    Eight are design networks, most of which must have been fetched. The rest are cut from them: a
    few layers or many, sparse regions, and dense markets among the busiest airports.
    """
    design = catalog().query("split == 'design'").index
    whole = {name: load(name) for name in design.drop("usatn")}  # a near copy of us-2014
    eu, eatn, asia = whole["europe"], whole["eatn"], whole["southeast-asia"]
    us, later, russia = whole["us-2014"], whole["us-2026"], whole["russia"]
    cut = partial(part, least_routes=regions.LEAST_ROUTES)
    solo = cut(us, layers=set(us.layers) - {"US", "FL"})  # without the two codeshare partners
    return whole | {
        "europe, north": cut(eu, where="lat > 54"),
        "europe, middle": cut(eu, where="44 < lat < 56"),
        "europe, south": cut(eu, where="lat < 44"),
        "europe, east": cut(eu, where="lon > 12"),
        "europe, west": cut(eu, where="lon < 3"),
        "europe, 70 busiest": cut(eu, busiest=70),
        "europe, every fourth layer": cut(eu, layers=_by_size(eu)[6::4]),
        "europe, every ninth layer": cut(eu, layers=_by_size(eu)[1::9]),
        "eatn, south": cut(eatn, where="lat < 48"),
        "eatn, every sixth layer": cut(eatn, layers=_by_size(eatn)[2::6]),
        "canada, west": cut(whole["canada"], where="lon < -80"),
        "russia, five largest layers": cut(russia, layers=_by_size(russia)[:5]),
        "southeast-asia, Indonesia": cut(asia, where="country == 'Indonesia'"),
        "southeast-asia, the rest": cut(asia, where="country != 'Indonesia'"),
        "southeast-asia, 70 busiest": cut(asia, busiest=70),
        "southeast-asia, every second layer": cut(asia, layers=_by_size(asia)[1::2]),
        "us-2014, east": cut(us, where="lon > -85"),
        "us-2014, eight smallest layers": cut(us, layers=_by_size(us)[6:]),
        "us-2014 without partners, west": cut(solo, where="lon < -104"),
        "us-2014 without partners, Pacific": cut(solo, where="-130 < lon < -115"),
        "us-2026, west": cut(later, where="lon < -100"),
        "us-2026, middle": cut(later, where="-112 < lon < -90"),
        "us-2026, east": cut(later, where="lon > -88"),
        "us-2026, south": cut(later, where="lat < 36 and lon > -125"),
        "us-2026, 90 busiest": cut(later, busiest=90),
        "us-2026, four layers": cut(later, layers=_by_size(later)[4::2]),
    }


def part(
    air: Multiplex,
    *,
    layers: Iterable[str] | None = None,
    where: str | None = None,
    busiest: int | None = None,
    least_routes: int = LEAST_ROUTES,
) -> Multiplex:
    """Some routes of a multiplex, less the layers that are left with under ``least_routes``.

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
    routes = routes[routes.groupby("layer")["source"].transform("size") >= least_routes]
    if routes.empty:
        raise ValueError(f"No layer is left with {least_routes} routes. Keep more of the network.")
    served = airports.index.isin([*routes["source"], *routes["target"]])
    return Multiplex.from_routes(routes, airports[served], name=air.name)


def _by_size(air: Multiplex) -> list[str]:
    return list(air.routes["layer"].value_counts().index)
