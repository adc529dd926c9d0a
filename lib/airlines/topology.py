"""What the paper's topological comparison reads off each network, real or grown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.airlines.measurements import airport_table, layer_table, measure
from lib.airlines.models.angel import angel_layer
from lib.airlines.multiplex import Multiplex
from lib.core import graphs
from lib.core.arguments import Seed, count, generator


@dataclass(frozen=True, eq=False, repr=False)
class Profile:
    """One network with the tables that the figures draw on. Made by :func:`profile`."""

    air: Multiplex
    statistics: pd.Series
    """The twenty of ``measure``."""
    layers: pd.DataFrame
    """As ``layer_table``."""
    airports: pd.DataFrame
    """As ``airport_table``."""
    hubs: pd.DataFrame
    """A row per hub, with its ``degree`` and its ``neighbors`` among the hubs alone."""
    hub_figures: pd.Series
    """Of the subnetwork, its distinct ``hubs``; their ``roles``, which count a hub once for each
    of its layers; the ``shared`` part with more than one; ``density`` with repeated routes and
    ``simple_density`` without; and ``transitivity``. NaN where there are too few hubs."""


Profiles = Mapping[str, Sequence[Profile]]
"""Profiles by the name of their model, after a list of one under the name ``"real"``."""


def profile(air: Multiplex) -> Profile:
    """Tabulate one network's layers, airports and hub subnetwork."""
    airports = airport_table(air)
    is_hub = airports["hub_layers"].to_numpy() > 0
    roles, n = airports["hub_layers"].to_numpy()[is_hub], int(is_hub.sum())
    place = np.full(air.n_airports, -1)
    place[np.flatnonzero(air.degrees)[is_hub]] = np.arange(n)
    pairs, multiplicity = air.pairs()
    inside = (place[pairs] >= 0).all(axis=1)
    pairs, multiplicity = place[pairs[inside]], multiplicity[inside]
    start, neighbors = graphs.adjacency(n, pairs)
    simple = np.diff(start)
    degree = np.bincount(pairs.ravel(), np.repeat(multiplicity, 2), n).astype(int)
    possible, triples = n * (n - 1) // 2 or np.nan, (simple * (simple - 1)).sum() // 2 or np.nan
    figures = {
        "hubs": n,
        "roles": roles.sum(),
        "shared": np.count_nonzero(roles > 1) / (n or np.nan),
        "density": multiplicity.sum() / possible,
        "simple_density": len(pairs) / possible,
        "transitivity": graphs.triangles(start, neighbors).sum() / triples,
    }
    hubs = pd.DataFrame({"degree": degree, "neighbors": simple}, index=airports.index[is_hub])
    return Profile(air, measure(air), layer_table(air), airports, hubs, pd.Series(figures))


def overlap(air: Multiplex) -> pd.DataFrame:
    """Eq. 1: the share of the row's airports that the column's layer serves too.

    A layer is not compared with itself: the diagonal is NaN.
    """
    from scipy.sparse import csr_array

    copies = air.copies()
    serves = csr_array((np.ones(len(copies.layer)), (copies.layer, copies.airport)))
    shares = (serves @ serves.T).toarray()
    shares /= shares.diagonal().copy()[:, None]
    np.fill_diagonal(shares, np.nan)
    return pd.DataFrame(shares, index=list(air.layers), columns=list(air.layers), copy=False)


def cosine_similarity(air: Multiplex, *, most: int = 1000) -> pd.DataFrame:
    """Common neighbours of two airports, over the geometric mean of their numbers of neighbours.

    Airports are sorted by rising number of neighbours. Of more than ``most``, that many are taken
    at even steps along this order.
    """
    from scipy.sparse import csr_array

    start, neighbors = graphs.adjacency(air.n_airports, air.pairs()[0])
    degree = np.diff(start)
    order = np.argsort(degree, kind="stable")[np.count_nonzero(degree == 0) :]
    order = order[np.linspace(0, len(order) - 1, min(len(order), count("most", most)), dtype=int)]
    rows = csr_array((np.ones(len(neighbors)), neighbors, start))[order]
    cosine = (rows @ rows.T).toarray() / np.sqrt(np.outer(degree[order], degree[order]))
    names = air.ids[order]
    return pd.DataFrame(cosine, index=names, columns=names)


def summary_table(profiles: Profiles) -> pd.DataFrame:
    """Tables 5 and 6: the least, mean and greatest degree, clustering and mean distance of an
    airport, each with its least, mean and greatest over a model's replicas."""
    figures, spans = ["degree", "clustering", "distance"], ["least", "mean", "greatest"]

    def spanned(values: np.ndarray) -> np.ndarray:
        return np.array([take(values, axis=0) for take in (np.nanmin, np.nanmean, np.nanmax)])

    columns = {}
    for name, group in profiles.items():
        rows = np.array([spanned(one.airports[figures].to_numpy()).T.ravel() for one in group])
        if name == "real":
            columns[name, ""] = rows[0]
        else:
            columns |= {(name, span): row for span, row in zip(spans, spanned(rows), strict=True)}
    return pd.DataFrame(columns, index=pd.MultiIndex.from_product([figures, spans]))


def at_least(values: ArrayLike, marks: ArrayLike) -> np.ndarray:
    """The share of ``values`` that reach each of ``marks``; 0 if there are no values."""
    ordered = np.sort(np.asarray(values))
    return (len(ordered) - ordered.searchsorted(np.asarray(marks))) / max(len(ordered), 1)


def ks_distance(first: ArrayLike, second: ArrayLike) -> float:
    """The largest gap between two samples' cumulative distributions."""
    marks = np.union1d(first, second)
    return float(abs(at_least(first, marks) - at_least(second, marks)).max())


class PowerLaw(NamedTuple):
    """P(k) proportional to ``k ** -exponent`` from degree ``least`` on."""

    exponent: float
    least: int
    share: float
    """Of all airports, those of degree ``least`` and above."""
    distance: float
    """The KS distance between those airports' degrees and the law."""

    def at_least(self, degree: ArrayLike) -> np.ndarray:
        """The share of all airports that the law expects to reach each degree."""
        from scipy.special import zeta

        return self.share * zeta(self.exponent, degree) / zeta(self.exponent, self.least)


def power_law(degrees: ArrayLike, *, least: int | None = None) -> PowerLaw:
    """Fit a discrete power law by maximum likelihood, after Clauset, Shalizi and Newman (2009).

    Unless ``least`` is given, the law starts at the degree that brings it closest to the data
    while covering at least 50 airports and two different degrees.
    """
    from scipy.optimize import minimize_scalar
    from scipy.special import zeta

    values = np.asarray(degrees)
    values = values[values > 0]

    def fitted(start: int) -> PowerLaw:
        tail = values[values >= start]
        mean_log = np.log(tail).mean()
        exponent = minimize_scalar(
            lambda a: a * mean_log + np.log(zeta(a, start)), bounds=(1, 20)
        ).x
        marks = np.union1d(tail, tail + 1)
        gaps = at_least(tail, marks) - PowerLaw(exponent, start, 1, 0).at_least(marks)
        return PowerLaw(float(exponent), start, len(tail) / len(values), float(abs(gaps).max()))

    starts = np.unique(values).tolist() if least is None else [count("least", least)]
    starts = [k for k in starts if np.count_nonzero(values >= k) >= 50 and k < values.max()]
    if not starts:
        raise ValueError("A power law needs at least 50 airports, not all of the same degree.")
    return min(map(fitted, starts), key=lambda law: law.distance)


def replicated_layers(layers: pd.DataFrame, replicas: int, *, seed: Seed = None) -> pd.DataFrame:
    """Fig. 21: ANGEL's replicas of each row of a ``layer_table``, as rows of the same kind.

    A layer with too few routes to be connected is refused, as by ``angel_layer``.
    """
    rng, tables = generator(seed), {}
    for name, n, m, s_metric in layers[["airports", "routes", "s_metric"]].itertuples():
        grown = [
            angel_layer(n, m, s_metric=s_metric, seed=rng).edges + np.array([k, 0, 0])
            for k in range(count("replicas", replicas))
        ]
        tables[name] = layer_table(Multiplex(np.concatenate(grown), n))  # all at once, as layers
    if not tables:
        raise ValueError("There is no layer to replicate. Give some rows of layer_table.")
    return pd.concat(tables, names=["layer", "replica"])
