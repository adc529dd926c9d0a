"""Percolation: how much of a multiplex holds together as airports close or routes are cancelled."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd

from lib.airlines import identifiers
from lib.airlines.components import largest_curves, removal_steps
from lib.airlines.multiplex import Multiplex
from lib.airlines.views import Copies
from lib.core import graphs
from lib.core.arguments import Seed, generator
from lib.core.labels import vocabulary

_STRATEGIES = {
    "site-random": "Airports: at random",
    "site-closeness-descending": "Airports: most central first",
    "site-closeness-ascending": "Airports: least central first",
    "site-degree-descending": "Airports: highest degree first",
    "site-degree-ascending": "Airports: lowest degree first",
    "bond-random": "Routes: at random",
    "bond-min-degree-descending": "Routes: by lesser end",
    "bond-max-degree-descending": "Routes: by greater end",
    "bond-multiplicity-descending": "Routes: most shared first",
    "bond-multiplicity-ascending": "Routes: least shared first",
}
_CURVES = {
    "multiplex": "Multiplex",
    "layer_mean": "Mean layer",
    "layer_min": "Weakest layer",
    "layer_max": "Strongest layer",
}
vocabulary({"removed": "Share removed", **_CURVES})

STRATEGIES = tuple(vocabulary(_STRATEGIES))
"""The orders of removal: five of airports (sites) and five of routes (bonds)."""

CURVES = tuple(_CURVES)
"""The largest component of the multiplex, and its mean, least and greatest over the layers."""

_COLUMNS = pd.Index(["removed", *CURVES])
_BY_STRATEGY = pd.MultiIndex.from_product([STRATEGIES, CURVES], names=["strategy", "curve"])
_GRID = np.linspace(0, 1, 201)


def percolate(
    air: Multiplex, strategy: str | Iterable[Any] | pd.DataFrame, *, seed: Seed = None
) -> pd.DataFrame:
    """Remove airports or routes one at a time, and follow the largest connected component.

    An airport closes in every layer at once. A route is one airline's, so a pair of airports stays
    linked until its last route goes. Airports that had no route to begin with are not counted.

    Parameters
    ----------
    air
        The multiplex.
    strategy
        A name from ``STRATEGIES`` (see :func:`removal_order`), or your own order, which may
        stop early. That is a list of airports, of routes ``(layer, source, target)``, or of pairs
        ``(source, target)`` whose routes are cancelled in all layers in one step; or a table with
        those columns, such as some rows of ``air.routes``.
    seed
        Breaks a named strategy's ties.

    Returns
    -------
    pandas.DataFrame
        A row per step, starting with nothing removed. ``removed`` is the share of airports or
        routes gone. ``multiplex`` is the share of the original airports in the largest component.
        ``layer_mean``, ``layer_min`` and ``layer_max`` sum up the same share within each layer.

    Examples
    --------
    >>> star = Multiplex([(0, 0, 1), (0, 0, 2), (0, 0, 3)], 4)
    >>> percolate(star, ["1", "0"])["multiplex"].tolist()
    [1.0, 0.75, 0.25]
    """
    copies, rng = _checked(air).copies(), generator(seed)
    if isinstance(strategy, str):
        removal = _named(air, copies, strategy, rng)
    else:
        removal = _own(air, strategy)
    return pd.DataFrame(_curves(air, copies, *removal), columns=_COLUMNS.copy())


def removal_order(air: Multiplex, strategy: str, *, seed: Seed = None) -> pd.Index | pd.DataFrame:
    """The airports, or the rows of ``air.routes``, in the order that ``percolate`` removes them.

    The ranking is made once, on the intact network, and ``seed`` breaks its ties.

    ================ =========================================================================
    ``closeness``    of the airport in the multiplex, scaled by the share that it can reach
    ``degree``       the airport's largest in any one layer
    ``min-degree``   the lesser of a route's end degrees, in the largest layer that flies it
    ``max-degree``   the greater of those two
    ``multiplicity`` the number of layers that link the route's two airports
    ================ =========================================================================
    """
    order = _ranking(air, _checked(air).copies(), strategy, generator(seed))
    return air.ids[order] if strategy.startswith("site") else air.routes.iloc[order]


def resilience(air: Multiplex, *, seed: Seed = None) -> pd.DataFrame:
    """All ten strategies on one grid, so that networks of different sizes can be compared.

    The rows are the shares removed, from 0 to 1 in steps of 0.005; the columns are
    (strategy, curve).
    """
    copies, rng = _checked(air).copies(), generator(seed)
    columns = []
    for strategy in STRATEGIES:
        removed, *curves = _curves(air, copies, *_named(air, copies, strategy, rng)).T
        columns += [np.interp(_GRID, removed, curve) for curve in curves]
    return pd.DataFrame(
        np.transpose(columns),
        index=pd.Index(_GRID, name="removed"),
        columns=_BY_STRATEGY.copy(),
    )


def resilience_table(runs: Mapping[str, Sequence[pd.DataFrame]]) -> pd.DataFrame:
    """Sum up repeated runs of :func:`resilience`, given by name; the first name is the reference.

    There is a row for each (curve, network, strategy). ``area`` is the area under the mean curve:
    the more, the more resilient. ``excess`` is that area less the reference's, and ``gap`` is the
    area between the two mean curves, whichever is on top. ``margin`` is two standard errors of
    the excess, or of the area in the reference's own rows.
    """
    if not runs or any(isinstance(g, pd.DataFrame) or len(g) < 2 for g in runs.values()):
        raise ValueError("Give a list of at least two runs of resilience for each network.")
    curves = {name: np.array(group) for name, group in runs.items()}
    areas = {name: np.trapezoid(group, _GRID, axis=1) for name, group in curves.items()}
    variance = {name: group.var(axis=0, ddof=1) / len(group) for name, group in areas.items()}
    reference, tables = next(iter(runs)), {}
    for name in runs:
        difference = curves[name].mean(axis=0) - curves[reference].mean(axis=0)
        columns = {
            "area": areas[name].mean(axis=0),
            "excess": np.trapezoid(difference, _GRID, axis=0),
            "gap": np.trapezoid(abs(difference), _GRID, axis=0),
            "margin": 2 * np.sqrt(sum(variance[one] for one in {name, reference})),
        }
        tables[name] = pd.DataFrame(columns, index=runs[name][0].columns)
    whole = pd.concat(tables, names=["network"]).reorder_levels(["curve", "network", "strategy"])
    return whole.sort_index()


def _checked(air: Multiplex) -> Multiplex:
    if not isinstance(air, Multiplex):
        raise ValueError("Percolation takes a Multiplex: see airlines.load and airlines.read.")
    return air


Removal = tuple[bool, np.ndarray, int]
"""Whether airports go (or routes); the step at which each goes; and the number of steps."""


def _curves(
    air: Multiplex, copies: Copies, sites: bool, step: np.ndarray, steps: int
) -> np.ndarray:
    is_served = np.bincount(copies.airport) > 0
    served, row = is_served.nonzero()[0], (is_served.cumsum() - 1)[copies.airport]
    source, target = air.edges[:, 1:].T
    closed = step if sites else np.full(air.n_airports, steps + 1)
    cancelled = np.minimum(closed[source], closed[target]) if sites else step
    counted = closed[served] if sites else cancelled
    removed = np.bincount(counted, minlength=steps + 1)[: steps + 1].cumsum() / len(counted)
    # The multiplex is one graph on the airports; the layers are many, on the airports' copies.
    whole = largest_curves(
        np.zeros_like(served), closed[served], row[copies.ends], cancelled, steps
    )
    layers = largest_curves(copies.layer, closed[copies.airport], copies.ends, cancelled, steps)
    return np.column_stack([removed, whole[2], *layers])


def _named(air: Multiplex, copies: Copies, strategy: str, rng: np.random.Generator) -> Removal:
    order = _ranking(air, copies, strategy, rng)
    sites = strategy.startswith("site")
    return sites, removal_steps(air.n_airports if sites else air.n_routes, order), len(order)


def _ranking(air: Multiplex, copies: Copies, strategy: str, rng: np.random.Generator) -> np.ndarray:
    if not isinstance(strategy, str) or strategy not in STRATEGIES:
        raise ValueError(
            f"There is no strategy {strategy!r}. Choose from {', '.join(STRATEGIES)}; "
            "or give percolate a list of airports, as in ['ATL']."
        )
    kind, *words, direction = strategy.split("-")
    items = rng.permutation(np.flatnonzero(air.degrees) if kind == "site" else air.n_routes)
    if direction == "random":
        return items
    score = _SCORES["-".join(words)](air, copies)[items]
    return items[np.argsort(score if direction == "ascending" else -score, kind="stable")]


def _closeness(air: Multiplex, copies: Copies) -> np.ndarray:
    """Wasserman and Faust's form, but for a constant factor."""
    simple = graphs.adjacency(air.n_airports, air.pairs()[0])
    component = graphs.components(*simple)
    others = np.bincount(component)[component] - 1
    return others**2 / np.maximum(graphs.distance_sums(*simple), 1)


def _end_degrees(air: Multiplex, copies: Copies) -> np.ndarray:
    """For each route, its two ends' degrees in the layer with most routes that flies the pair."""
    layer = air.edges[:, 0]
    largest_first = np.argsort(-np.bincount(layer)[layer], kind="stable")
    pair = pd.factorize(_pair_keys(air))[0]
    place = np.full(air.n_routes, air.n_routes)
    np.minimum.at(place, pair[largest_first], np.arange(air.n_routes))
    return copies.degree[copies.ends[largest_first[place[pair]]]].T


def _multiplicity(air: Multiplex, copies: Copies) -> np.ndarray:
    pair = pd.factorize(_pair_keys(air))[0]
    return np.bincount(pair)[pair]


def _pair_keys(air: Multiplex) -> np.ndarray:
    return air.edges[:, 1] * air.n_airports + air.edges[:, 2]


_SCORES = {
    "closeness": _closeness,
    "degree": lambda air, copies: copies.largest_degrees(air.n_airports),
    "min-degree": lambda air, copies: np.minimum(*_end_degrees(air, copies)),
    "max-degree": lambda air, copies: np.maximum(*_end_degrees(air, copies)),
    "multiplicity": _multiplicity,
}


def _own(air: Multiplex, order: Iterable[Any] | pd.DataFrame) -> Removal:
    entries = _entries(order)
    if not entries:
        return True, np.ones(air.n_airports, dtype=np.int64), 0
    names = [identifiers.text(column) for column in zip(*entries, strict=True)]
    airports, n = air.ids, air.n_airports
    ends = np.array([_positions(airports, column, "airport") for column in names[-2:]])
    sites = len(names) == 1
    if sites:
        wanted, held = ends[0], np.arange(n)
    else:
        wanted, held = ends.min(axis=0) * n + ends.max(axis=0), _pair_keys(air)
    if len(names) == 3:
        wanted = wanted + _positions(pd.Index(air.layers), names[0], "layer") * n**2
        held = held + air.edges[:, 0] * n**2
    for wrong, fault in (
        (~np.isin(wanted, held), "is not a route of this network. See air.routes."),
        (pd.Index(wanted).duplicated(), "has been removed already. List it once."),
    ):
        if wrong.any():
            place = wrong.argmax()
            entry = ", ".join(repr(column[place]) for column in names)
            raise ValueError(f"The order, entry {place}: {entry} {fault}")
    place = pd.Index(wanted).get_indexer(held)
    return sites, np.where(place < 0, len(wanted), place) + 1, len(wanted)


def _entries(order: Iterable[Any] | pd.DataFrame) -> list[tuple[Any, ...]]:
    """Tuples of one length: (airport,), (source, target) or (layer, source, target)."""
    if isinstance(order, pd.DataFrame):
        if not {"source", "target"} <= set(order.columns):
            raise ValueError(
                "A table of routes needs the columns source and target, and may have layer. "
                "To close the airports of a table, pass its .index."
            )
        order = order.filter(["layer", "source", "target"]).to_numpy(dtype=object)
    if isinstance(order, Set | Mapping | bytes) or not isinstance(order, Iterable):
        raise ValueError(
            f"strategy must be a name from STRATEGIES or a list in order of removal, "
            f"not a {type(order).__name__}."
        )
    entries = [tuple(item) if pd.api.types.is_list_like(item) else (item,) for item in order]
    if {len(entry) for entry in entries} not in (set(), {1}, {2}, {3}):
        raise ValueError(
            "An order must list only airports, only pairs (source, target), "
            "or only routes (layer, source, target)."
        )
    return entries


def _positions(known: pd.Index, names: pd.Index, what: str) -> np.ndarray:
    positions = known.get_indexer(names)
    if (positions < 0).any():
        place = positions.argmin()
        raise ValueError(
            f"The order, entry {place}: there is no {what} {names[place]!r}. See air.{what}s."
        )
    return positions
