"""The highway network: cities, and the roads that link them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib import files
from lib.core.weights import are_weights, checked_weights, merged, same_weights
from lib.highways.cities import Cities

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes

    from lib.drawing.explorer import Explorer
    from lib.inference.family import Family
    from lib.maps import Extent


class HighwayNetwork:
    """Cities linked by undirected roads, each as long as the great circle between its ends.

    A network cannot be changed once made.

    Parameters
    ----------
    cities
        One row per city, with ``lon`` and ``lat`` in degrees. ``name`` and ``population`` may
        be left out, and other columns are kept. If no position is known, leave ``lon`` and
        ``lat`` empty: only the measurements that count hops are then defined.
    edges
        Pairs of row positions in ``cities``, each road once.
    name
        What to call the network in figures.
    accounting
        For a network read from files, how many rows met each fate.
    reading
        For such a network, how they were read.
    weights
        A number for each row of ``edges``, such as its capacity. The paper's measurements
        ignore them.

    Examples
    --------
    >>> cities = pd.DataFrame({"name": ["A", "B"], "lon": [0.0, 1.0], "lat": [0.0, 0.0]})
    >>> HighwayNetwork(cities, [(0, 1)])
    <HighwayNetwork: 2 cities, 1 roads, 111 km>
    """

    __slots__ = ("_accounting", "_edges", "_geometry", "_name", "_reading", "_weights")

    family: ClassVar[Family]  # set in family.py, which lies above the models
    """The models and measurements that ``inference`` uses for highways."""

    def __init__(
        self,
        cities: pd.DataFrame | Cities,
        edges: ArrayLike,
        *,
        name: str = "",
        accounting: Mapping[str, int] | None = None,
        reading: Mapping[str, str] | None = None,
        weights: ArrayLike | None = None,
    ) -> None:
        self._geometry = cities if isinstance(cities, Cities) else Cities(cities)
        self._edges = _checked(edges, len(self._geometry))
        self._weights = None
        if weights is not None:
            order = np.lexsort(np.sort(np.reshape(edges, (-1, 2)), axis=1).T[::-1])
            self._weights = checked_weights(weights, len(order))[order]
        self._name = str(name)
        self._accounting = dict(accounting or {})
        self._reading = dict(reading or {})

    @property
    def name(self) -> str:
        """What the network is called."""
        return self._name

    @property
    def cities(self) -> pd.DataFrame:
        """A copy of the table of cities, with name, lon, lat and population."""
        return self._geometry.table.copy()

    @property
    def places(self) -> pd.DataFrame:
        """The table of cities, under the name that both families share."""
        return self.cities

    @property
    def edges(self) -> np.ndarray:
        """The roads as an (m, 2) array of positions in ``cities``, sorted, lower end first."""
        view = self._edges.view()
        view.flags.writeable = False
        return view

    @property
    def weights(self) -> np.ndarray | None:
        """The weight of each row of :attr:`edges`, or None if the roads have none."""
        return None if self._weights is None else self._weights.copy()

    @property
    def reading(self) -> dict[str, str]:
        """The files that were read and their formats, each role's column, and the first links."""
        return dict(self._reading)

    @property
    def accounting(self) -> dict[str, int]:
        """How many rows of the source files were read, merged and left out, and why."""
        return dict(self._accounting)

    @property
    def geometry(self) -> Cities:
        """Distances between the cities, shared with every replica."""
        return self._geometry

    @property
    def n_cities(self) -> int:
        """The number of cities."""
        return len(self._geometry)

    @property
    def n_places(self) -> int:
        """The number of cities, under the name that both families share."""
        return self.n_cities

    @property
    def located(self) -> bool:
        """Whether the cities have positions."""
        return self._geometry.located

    @property
    def n_edges(self) -> int:
        """The number of roads."""
        return len(self._edges)

    @property
    def lengths(self) -> np.ndarray:
        """The length of each road in km."""
        return self._geometry.km(self._edges[:, 0], self._edges[:, 1])

    @property
    def degrees(self) -> np.ndarray:
        """The number of roads at each city."""
        return np.bincount(self._edges.ravel(), minlength=self.n_cities)

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Each linked pair of cities, and how many roads link it: always one."""
        return self.edges, np.ones(self.n_edges, np.int64)

    def with_edges(self, edges: ArrayLike) -> HighwayNetwork:
        """The same cities with other roads, unweighted. A model of your own ends with this call."""
        return HighwayNetwork(self._geometry, edges, name=self._name)

    def among(self, names: Iterable[str]) -> HighwayNetwork:
        """The cities that bear these names, in the table's order, and the roads between them."""
        cities, wanted = self._geometry.table, set(names)
        if unknown := wanted - set(cities["name"]):
            raise ValueError(f"There is no city called {min(unknown)!r}; see the cities table.")
        kept = cities["name"].isin(wanted).to_numpy()
        rows = kept[self._edges].all(axis=1)
        edges = (np.cumsum(kept) - 1)[self._edges[rows]]
        weights = None if self._weights is None else self._weights[rows]
        return HighwayNetwork(cities[kept], edges, name=self._name, weights=weights)

    def to_networkx(self) -> nx.Graph:
        """A graph on nodes 0 to n - 1 with the cities' columns.

        Its edges have ``length`` in km, and ``weight`` if the roads have one.
        """
        import networkx as nx

        graph = nx.Graph(name=self._name)
        graph.add_nodes_from(self._geometry.table.to_dict("index").items())
        roads = zip(*self._edges.T.tolist(), self.lengths.tolist(), strict=True)
        graph.add_weighted_edges_from(roads, weight="length")
        if self._weights is not None:
            weights = zip(*self._edges.T.tolist(), self._weights.tolist(), strict=True)
            graph.add_weighted_edges_from(weights)
        return graph

    @classmethod
    def from_networkx(cls, graph: nx.Graph) -> HighwayNetwork:
        """The network of a graph whose nodes have ``lon`` and ``lat``.

        Parallel and opposite edges become one road and loops are left out; ``accounting``
        says how many. A node without a ``name`` is called by its key. The attribute ``weight``
        is summed, if every edge has one.
        """
        cities = pd.DataFrame([{"name": node, **data} for node, data in graph.nodes(data=True)])
        position = {node: row for row, node in enumerate(graph)}
        pairs = [sorted((position[u], position[v])) for u, v in graph.edges() if u != v]
        given = [weight for u, v, weight in graph.edges(data="weight") if u != v]
        keys = np.array([u * len(cities) + v for u, v in pairs], dtype=np.int64)
        keys, weights = merged(keys, np.array(given, dtype=float) if are_weights(given) else None)
        edges = np.column_stack(np.divmod(keys, len(cities)))
        accounting = {
            "read": graph.number_of_edges(),
            "kept": len(edges),
            "merged as repeats or return legs": len(pairs) - len(edges),
            "left out: both ends the same": graph.number_of_edges() - len(pairs),
        }
        return cls(cities, edges, name=str(graph.name), accounting=accounting, weights=weights)

    def plot(
        self,
        ax: Axes | None = None,
        *,
        model: str = "real",
        labels: int | Iterable[str] = 0,
        extent: Extent = None,
        **look: Any,
    ) -> Axes:
        """Draw a map. A city's dot grows with its population; ``Map.of(ax)`` adds your own.

        Parameters
        ----------
        ax
            Where to draw.
        model
            Whose colour the roads get.
        labels
            The cities to name, or how many of the largest.
        extent
            ``(west, east, south, north)`` in degrees. By default the bulk of the cities fill the
            map, with any far ones in insets; ``"all"`` keeps them in one frame.
        **look
            Matplotlib's keywords for the roads.
        """
        from lib.drawing.roads import road_map

        look |= {"home": self._name, "model": model, "labels": labels, "extent": extent}
        return road_map(self.cities, self._edges, ax, **look)

    def explore(self, *, model: str = "real", **options: Any) -> Explorer:
        """A map to zoom, pan and hover over. It shows in a notebook, and ``.save`` writes a page.

        The roads get the colour of ``model``. ``lib.drawing.explorer.Explorer`` has the
        other options: ``places`` and ``links`` for your own values, and a replica ``beside``.
        """
        from lib.drawing.explorer import Explorer
        from lib.drawing.panes import Pane

        cities, roads = self.cities, pd.DataFrame(index=range(self.n_edges))
        if self.located:
            roads["km"] = self.lengths
        if self._weights is not None:
            roads["weight"] = self._weights
        names, words = pd.Index(cities.pop("name")), ("cities", "roads")
        return Explorer(
            Pane(self._name, model, words, names, cities, self._edges, roads), **options
        )

    def write(self, path: str | PathLike[str]) -> None:
        """Save as CSV, GraphML or GeoJSON, by the ending of ``path``.

        With ``NAME.csv`` goes ``NAME_cities.csv``. Nothing is written if that would replace
        another network's file, or if reading the result would not give the same network.
        """
        roads = pd.DataFrame(self._edges, columns=["source", "target"])
        if self._weights is not None:
            roads["weight"] = self._weights
        if self.located:
            roads["length"] = self.lengths
        files.write(files.Tables(self._name, self.cities, roads, "cities"), path)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, HighwayNetwork)
            and np.array_equal(self._edges, other._edges)
            and same_weights(self._weights, other._weights)
            and self._geometry.table.equals(other._geometry.table)
        )

    def __hash__(self) -> int:
        return hash((self.n_cities, self._edges.tobytes()))

    def __repr__(self) -> str:
        name = f" {self._name!r}" if self._name else ""
        km = f"{self.lengths.sum():,.0f} km" if self.located else "no positions"
        return f"<HighwayNetwork{name}: {self.n_cities:,} cities, {self.n_edges:,} roads, {km}>"


def _checked(edges: ArrayLike, n: int) -> np.ndarray:
    pairs = np.asarray(edges)
    if pairs.size == 0:
        return np.empty((0, 2), dtype=np.int64)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iuf":
        raise ValueError("edges must be pairs of row positions in cities, as in [(0, 1), (1, 2)].")
    whole = pairs.dtype.kind != "f" or (pairs == np.floor(pairs)).all()
    if not (whole and pairs.min() >= 0 and pairs.max() < n):
        row, end = np.argwhere(~((pairs >= 0) & (pairs < n) & (pairs == np.floor(pairs))))[0]
        raise ValueError(
            f"edges, row {row}: there is no city {pairs[row, end]}. Use positions 0 to {n - 1}."
        )
    pairs = pairs.astype(np.int64, copy=False)
    first, second = pairs[:, 0], pairs[:, 1]
    if np.count_nonzero(loops := first == second):
        row = loops.argmax()
        raise ValueError(
            f"edges, row {row}: city {first[row]} is linked to itself. Remove the row."
        )
    keys = np.minimum(first, second) << 32 | np.maximum(first, second)
    ordered = np.sort(keys)
    if np.count_nonzero(repeats := ordered[1:] == ordered[:-1]):
        row, repeat = np.flatnonzero(keys == ordered[repeats.argmax()])[:2]
        raise ValueError(f"edges, row {repeat}: repeats row {row}. List each road once, one way.")
    checked = np.empty((len(pairs), 2), np.int64)
    checked[:, 0], checked[:, 1] = ordered >> 32, ordered & (2**32 - 1)
    return checked
