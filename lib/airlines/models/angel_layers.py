"""One layer of ANGEL, from its spanning tree to hubs and spokes, or to point-to-point."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lib.airlines.hubs import is_hub
from lib.airlines.models import angel_kernels as kernels
from lib.airlines.models.sizes import pairs_among


class Stage(NamedTuple):
    """A layer as it stands after one of ANGEL's steps."""

    layer: int
    step: str
    airports: np.ndarray
    """The layer's airports, as positions in the multiplex."""
    xy: np.ndarray
    links: np.ndarray
    """Pairs of positions in ``airports``."""
    hubs: np.ndarray
    """The hubs that the layer has been given so far, as positions in ``airports``."""


Watcher = Callable[[Stage], object]


@dataclass
class Layer:
    """A layer under construction. Links and hubs are positions in ``airports``."""

    number: int
    airports: np.ndarray
    where: np.ndarray  # x + iy, so that a distance is abs(a - b)
    budget: int
    watch: Watcher | None = None
    links: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int64))
    hubs: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    @property
    def size(self) -> int:
        """The number of airports."""
        return len(self.airports)

    @property
    def degree(self) -> np.ndarray:
        """The number of links at each airport."""
        return np.bincount(self.links.ravel(), minlength=len(self.airports))

    @property
    def unspent(self) -> int:
        """The number of routes still to add."""
        return self.budget - len(self.links)

    def add(self, links: np.ndarray) -> None:
        """Add some links."""
        self.links = np.concatenate([self.links, links])

    def done(self, step: str) -> None:
        """Show the layer to whoever is watching."""
        if self.watch is not None:
            xy = np.column_stack([self.where.real, self.where.imag])
            airports, links, hubs = self.airports.copy(), self.links.copy(), self.hubs.copy()
            self.watch(Stage(self.number, step, airports, xy, links, hubs))


def plant_tree(layer: Layer) -> None:
    """Every layer starts as a minimum spanning tree, whose chains are then drawn in, twice."""
    layer.links = _spanning_tree(layer.where)
    layer.done("spanning tree")
    layer.links = kernels.sweep(layer.links, layer.size, 2)
    layer.done("chains contracted")
    busy = layer.degree.take(layer.links) > 1
    inner = (busy[:, 0] & busy[:, 1]).nonzero()[0]
    layer.links[inner] = kernels.sweep(layer.links.take(inner, axis=0), layer.size, 2)
    layer.done("trunk contracted")


def find_hubs(layer: Layer, rng: np.random.Generator) -> None:
    """Contract ever busier airports until Eq. 2 finds hubs, and no more than were aimed for."""
    richness = 1 - layer.size / layer.budget
    aim = 1 + rng.binomial(int(10 * richness), richness) if richness > 0.05 else 1
    layer.links, layer.hubs = kernels.contract_to_hubs(layer.links, layer.size, aim)
    layer.done("hubs found")
    _rehome(layer, layer.hubs)
    layer.done("leaves rehomed")


def finish_hub_and_spoke(layer: Layer, rng: np.random.Generator) -> None:
    """Spend the budget on short spokes to second hubs, then on routes between the non-hubs."""
    is_other = np.bincount(layer.hubs, minlength=layer.size) == 0
    others = is_other.nonzero()[0]
    if len(layer.hubs) >= 2:
        _rehome(layer, layer.hubs)
        ends = layer.degree.take(layer.links)
        s_metric = (ends[:, 0] @ ends[:, 1]) / len(ends) ** 2
        wanted = min(int(max(1 - s_metric, 0.1) * layer.budget), layer.unspent)
        every = layer.hubs.repeat(len(others)), np.concatenate([others] * len(layer.hubs))
        spokes = kernels.missing(layer.links, layer.size, *every)
        layer.add(spokes.take(_lengths(layer, spokes, rng).argsort()[:wanted], axis=0))
        layer.done("spokes added")
    if layer.unspent:
        busy = others[layer.degree[others] > 1]
        if len(busy) > 10:
            _fill(layer, busy, rng)
        _fill(layer, others, rng)
        _fill(layer, np.arange(layer.size), rng)  # only if every pair of non-hubs is taken
        _rehome(layer, is_hub(layer.degree, layer.budget).nonzero()[0])
    layer.done("budget spent")


def finish_point_to_point(layer: Layer, rng: np.random.Generator) -> None:
    """Spend a random share of the budget on routes of middling length, the rest by degree."""
    if layer.unspent > 10:
        pairs = kernels.missing(layer.links, layer.size, *_candidates(layer, rng))
        lengths = _lengths(layer, pairs, rng)
        order = lengths.argsort()
        wanted = min(int(rng.integers(1, layer.unspent + 1)), len(pairs))
        draws = np.sort(rng.normal(lengths.mean(), lengths.std(), wanted))
        # Each draw takes the pair of its length, or the next free one if an earlier draw has it.
        turn = np.arange(wanted)
        place = np.maximum.accumulate(lengths[order].searchsorted(draws) - turn)
        layer.add(pairs[order[np.minimum(place, len(pairs) - wanted) + turn]])
        layer.done("routes by length")
    _fill(layer, np.arange(layer.size), rng)
    layer.done("budget spent")


def _spanning_tree(where: np.ndarray) -> np.ndarray:
    if len(where) < 1500:
        return kernels.prim(where)
    # Prim's method looks at all pairs. If the short pairs connect the airports, they hold the tree.
    from scipy.sparse import coo_array, csgraph
    from scipy.spatial import KDTree

    points, n = KDTree(np.column_stack([where.real, where.imag])), len(where)
    reach, tree = 2 * np.ptp(where.real) / np.sqrt(n) + 1, coo_array((n, n))
    while tree.nnz < n - 1:
        u, v = points.query_pairs(reach, output_type="ndarray").T.astype(np.int32)
        tree = csgraph.minimum_spanning_tree(coo_array((abs(where[u] - where[v]), (u, v)), (n, n)))
        reach *= 1.3
    return np.column_stack(tree.nonzero()).astype(np.int64)


def _rehome(layer: Layer, hubs: np.ndarray) -> None:
    if len(hubs) >= 2:
        kernels.rehome(layer.links, layer.where, hubs)


def _fill(layer: Layer, among: np.ndarray, rng: np.random.Generator) -> None:
    if layer.unspent:
        layer.add(kernels.pairs_by_degree(layer.links, layer.size, among, layer.unspent, rng))


def _candidates(layer: Layer, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """All pairs of airports; in a large and sparse layer, about six random pairs for each route."""
    enough = max(6 * layer.budget, 50_000)
    if pairs_among(layer.size) <= enough:
        each = np.arange(layer.size)
        return np.divmod(np.flatnonzero(each[:, None] < each), layer.size)
    keys = np.sort(rng.integers(layer.size**2, size=2 * enough))
    first, second = np.divmod(keys[np.diff(keys, prepend=-1) > 0], layer.size)
    return first[first < second], second[first < second]


def _lengths(layer: Layer, pairs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return kernels.lengths(layer.where, pairs, rng.random(len(pairs)))
