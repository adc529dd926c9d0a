"""The airline network: airports, and one layer of routes for each airline."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib import files
from lib.airlines import identifiers, views
from lib.airlines.hubs import is_hub
from lib.airlines.views import Copies
from lib.core import earth
from lib.core.arguments import count
from lib.core.weights import are_weights, checked_weights, merged, same_weights

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes

    from lib.drawing.explorer import Explorer
    from lib.inference.family import Family
    from lib.maps import Extent

MAX_AIRPORTS = 100_000
MAX_ROUTES = 2_000_000
MAX_LAYERS = 10_000


class Multiplex:
    """Airports linked by undirected routes, each route in the layer of the airline that flies it.

    A multiplex cannot be changed once made. It holds up to 100,000 airports, 2,000,000 routes and
    10,000 layers. :meth:`from_routes` makes one from a table of names; the constructor takes
    integers, as a model has them.

    Parameters
    ----------
    edges
        One row per route: the positions of its layer and of its two airports. No layer may be
        empty, or hold a loop or a repeat.
    airports
        The number of airports, or a table of them indexed by identifier, with ``lon`` and
        ``lat`` in degrees where known. Other columns are kept. An airport need have no route.
    layers
        The layers' names; by default their positions.
    name
        What to call the network in figures.
    accounting
        For a network read from files, how many rows met each fate.
    reading
        For such a network, how they were read.
    noun
        What to call the places in text: "airports", "stations" or "places".
    xy
        Positions for drawing, one row per airport, which become the columns ``x`` and ``y``.
    weights
        A number for each row of ``edges``, such as its passengers. The papers' measurements
        ignore them.

    Examples
    --------
    >>> Multiplex([(0, 0, 1), (0, 0, 2), (1, 0, 1)], 3)
    <Multiplex: 3 airports, 3 routes, 2 layers>
    """

    __slots__ = (
        "_accounting",
        "_edges",
        "_ids",
        "_layers",
        "_name",
        "_noun",
        "_reading",
        "_table",
        "_weights",
        "_xy",
    )

    family: ClassVar[Family]  # set in family.py, which lies above the models
    """The models and measurements that ``inference`` uses for airlines."""

    def __init__(
        self,
        edges: ArrayLike,
        airports: int | pd.DataFrame,
        layers: Iterable[object] | None = None,
        *,
        name: str = "",
        accounting: Mapping[str, int] | None = None,
        reading: Mapping[str, str] | None = None,
        noun: str = "airports",
        xy: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> None:
        if isinstance(airports, pd.DataFrame):
            self._table: pd.DataFrame | None = _checked_airports(airports)
            self._ids = self._table.index
        else:
            within_limits(n_airports=count("airports", airports, least=2))
            self._table, self._ids = None, identifiers.numerals(int(airports))
        names = None if layers is None else _distinct(pd.Index(list(layers)), "layer")
        self._edges = _checked_edges(edges, len(self._ids), None if names is None else len(names))
        self._layers = identifiers.numerals(self._edges[-1, 0] + 1) if names is None else names
        self._weights = None
        if weights is not None:
            order = np.argsort(views.route_keys(edges))
            self._weights = checked_weights(weights, len(order))[order]
        self._xy = None if xy is None else np.array(xy)
        if self._xy is not None and self._xy.shape != (len(self._ids), 2):
            raise ValueError(f"xy must hold one pair for each of the {len(self._ids)} airports.")
        self._name = name
        self._accounting = dict(accounting or {})
        self._reading, self._noun = dict(reading or {}), noun

    @classmethod
    def from_routes(
        cls,
        frame: pd.DataFrame,
        airports: pd.DataFrame | None = None,
        *,
        name: str = "",
        accounting: Mapping[str, int] | None = None,
        reading: Mapping[str, str] | None = None,
        noun: str = "airports",
    ) -> Multiplex:
        """The multiplex of a table of routes.

        Identifiers become text, so ``"007"`` is not ``"7"``, and are sorted, so the order of the
        rows does not matter. Repeats and return legs within a layer become one route, and a route
        from an airport to itself is left out; :attr:`accounting` says how many.

        Parameters
        ----------
        frame
            Columns ``layer``, ``source`` and ``target``, and perhaps ``weight``, which is summed
            over the rows of a route. No others are read. A table that has none but ``source``,
            ``target`` and ``weight`` is one layer.
        airports
            Facts about airports, indexed by identifier or with a column ``airport``. It may list
            airports without routes, and need not list all those that have one.
        name
            What to call the network in figures.
        accounting
            What became of rows before this call, such as ``{"read": 10, "left out: cargo": 2}``.
        reading, noun
            As in the constructor.
        """
        frame = _checked_routes(frame)
        (layer, layers), (source, sources), (target, targets) = (
            identifiers.coded(frame[column], column) for column in ("layer", "source", "target")
        )
        table = _checked_airports(pd.DataFrame() if airports is None else airports)
        ids = identifiers.in_order([*sources, *targets, *table.index])
        names = identifiers.in_order(layers)
        within_limits(n_airports=len(ids), n_layers=len(names))
        edges = np.column_stack(
            [
                names.get_indexer(layers)[layer],
                ids.get_indexer(sources)[source],
                ids.get_indexer(targets)[target],
            ]
        )
        proper = edges[:, 1] != edges[:, 2]
        keys = views.route_keys(edges)[proper]
        given = checked_weights(frame["weight"], len(frame))[proper] if "weight" in frame else None
        distinct, weights = merged(keys, given)
        edges = views.from_keys(distinct)
        flown, edges[:, 0] = np.unique(edges[:, 0], return_inverse=True)
        fates = {"read": len(frame), "kept": 0, **(accounting or {})} | {"kept": len(edges)}
        for fate, rows in (
            ("merged as repeats or return legs", len(keys) - len(edges)),
            ("left out: both ends the same", len(frame) - len(keys)),
        ):
            fates[fate] = fates.get(fate, 0) + rows
        table = table.reindex(ids)
        return cls(
            edges,
            table,
            names[flown],
            name=name,
            accounting=fates,
            reading=reading,
            noun=noun,
            weights=weights,
        )

    @classmethod
    def from_networkx(cls, graph: nx.Graph, *, layer: str = "layer") -> Multiplex:
        """The multiplex of a graph whose edges name their layer in the attribute ``layer``.

        A graph without that attribute is one layer. Node attributes become airports' columns.
        The attribute ``weight`` is kept if every edge has one.
        """
        frame = pd.DataFrame(
            list(graph.edges(data=layer)), columns=["source", "target", "layer"], dtype=object
        )
        nodes = pd.Index(list(graph), dtype=object, tupleize_cols=False)
        airports = pd.DataFrame([data for _, data in graph.nodes(data=True)], index=nodes)
        if frame["layer"].isna().all():
            frame = frame.drop(columns="layer")
        if are_weights(weights := [weight for *_, weight in graph.edges(data="weight")]):
            frame["weight"] = weights
        return cls.from_routes(frame, airports, name=str(graph.name))

    @property
    def name(self) -> str:
        """What the network is called."""
        return self._name

    @property
    def routes(self) -> pd.DataFrame:
        """A table with one row per route, and columns layer, source, target and any weight."""
        layer, source, target = self._edges.T
        ids = self._ids.array
        columns = {
            "layer": self._layers.array.take(layer),
            "source": ids.take(source),
            "target": ids.take(target),
        }
        if self._weights is not None:
            columns["weight"] = self._weights.copy()
        return pd.DataFrame(columns, copy=False)

    @property
    def airports(self) -> pd.DataFrame:
        """A copy of the table of airports, served or not, with ``lon`` and ``lat`` where known."""
        table = pd.DataFrame(index=self._ids) if self._table is None else self._table.copy()
        if self._xy is not None:
            table = table.assign(x=self._xy[:, 0], y=self._xy[:, 1])
        return table.set_axis(self.ids)

    @property
    def ids(self) -> pd.Index:
        """The airports' identifiers, which are the index of :attr:`airports`."""
        return self._ids.copy("airport", deep=True)

    @property
    def places(self) -> pd.DataFrame:
        """The table of airports, under the name that both families share."""
        return self.airports

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of the layers."""
        return tuple(self._layers)

    @property
    def edges(self) -> np.ndarray:
        """The routes as an (m, 3) array of positions (layer, lower airport, higher airport).

        Its rows are sorted, and are those of :attr:`routes`.
        """
        view = self._edges.view()
        view.flags.writeable = False
        return view

    @property
    def weights(self) -> np.ndarray | None:
        """The weight of each row of :attr:`edges`, or None if the routes have none."""
        return None if self._weights is None else self._weights.copy()

    @property
    def noun(self) -> str:
        """The places are "airports", unless their file showed no sign of that."""
        return self._noun

    @property
    def reading(self) -> dict[str, str]:
        """The files that were read and their formats, each role's column, and the first links."""
        return dict(self._reading)

    @property
    def accounting(self) -> dict[str, int]:
        """How many rows of the source were read, merged and left out, and why."""
        return dict(self._accounting)

    @property
    def n_airports(self) -> int:
        """The number of airports, with or without routes."""
        return len(self._ids)

    @property
    def n_routes(self) -> int:
        """The number of routes; a pair of airports counts once for each layer that links it."""
        return len(self._edges)

    @property
    def n_places(self) -> int:
        """The number of airports, under the name that both families share."""
        return self.n_airports

    @property
    def n_edges(self) -> int:
        """The number of routes, under the name that both families share."""
        return self.n_routes

    @property
    def n_layers(self) -> int:
        """The number of layers."""
        return len(self._layers)

    @property
    def sizes(self) -> dict[str, int]:
        """What a model is told, as its keywords (served airports, routes and layers)."""
        served = int(np.count_nonzero(self.degrees))
        return {"n_airports": served, "n_routes": self.n_routes, "n_layers": self.n_layers}

    @property
    def located(self) -> bool:
        """Whether any airport has a longitude and latitude."""
        return self._table is not None and "lon" in self._table

    @property
    def degrees(self) -> np.ndarray:
        """Each airport's total degree, which counts its routes in all layers."""
        return np.bincount(self._edges[:, 1:].ravel(), minlength=self.n_airports)

    @property
    def points(self) -> np.ndarray:
        """Each airport as a row (x, y, z) on the unit sphere; NaN where its position is unknown."""
        if self._table is None or not self.located:
            return np.full((self.n_airports, 3), np.nan)
        return earth.unit_vectors(self._table["lon"].to_numpy(), self._table["lat"].to_numpy())

    @property
    def lengths(self) -> np.ndarray:
        """The length of each route in km; NaN where the position of an end is unknown."""
        points = self.points
        return earth.km_between(points[self._edges[:, 1]], points[self._edges[:, 2]])

    def with_edges(self, edges: ArrayLike) -> Multiplex:
        """The same airports and layers with other routes, given as in :attr:`edges`.

        A model that sees the real airports ends with this call. The new routes have no weights.
        """
        other = copy.copy(self)
        other._edges = _checked_edges(edges, self.n_airports, self.n_layers)
        other._accounting, other._reading, other._weights = {}, {}, None
        return other

    def among(self, names: Iterable[str]) -> Multiplex:
        """These airports, the routes between them, and the layers that are left with a route."""
        wanted = identifiers.text(names)
        if unknown := set(wanted) - set(self._ids):
            raise ValueError(f"There is no airport called {min(unknown)!r}; see .airports.")
        kept = self._ids.isin(wanted)
        rows = kept[self._edges[:, 1:]].all(axis=1)
        edges, weights = self._edges[rows], None if self._weights is None else self._weights[rows]
        flown, edges[:, 0] = np.unique(edges[:, 0], return_inverse=True)
        edges[:, 1:] = (np.cumsum(kept) - 1)[edges[:, 1:]]
        return Multiplex(
            edges,
            self.airports[kept],
            self._layers[flown],
            name=self._name,
            noun=self._noun,
            weights=weights,
        )

    def copies(self) -> Copies:
        """Which layers serve which airports, and with how many routes."""
        return views.side_by_side(self._edges, self.n_airports)

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The simple graph: each linked pair of airports once, and how many layers link it."""
        return views.merged(self._edges)

    def layer(self, name: object) -> Multiplex:
        """One layer as a network of its own, with only the airports that it serves."""
        if str(name) not in self._layers:
            raise ValueError(f"There is no layer {name!r}. See .layers for the names.")
        rows = self._edges[:, 0] == self._layers.get_loc(str(name))
        edges, weights = self._edges[rows], None if self._weights is None else self._weights[rows]
        served, ends = np.unique(edges[:, 1:], return_inverse=True)
        edges[:, 0], edges[:, 1:] = 0, ends.reshape(-1, 2)
        return Multiplex(
            edges,
            self.airports.iloc[served],
            [name],
            name=str(name),
            noun=self._noun,
            weights=weights,
        )

    def to_networkx(self) -> nx.MultiGraph:
        """A multigraph with the airports' columns, and ``layer`` and ``weight`` on its edges."""
        import networkx as nx

        graph = nx.MultiGraph(name=self._name)
        graph.add_nodes_from(self._ids)
        for column, values in self.airports.items():
            nx.set_node_attributes(graph, values.dropna().to_dict(), column)
        graph.add_edges_from(
            (route.pop("source"), route.pop("target"), route["layer"], route)
            for route in self.routes.to_dict("records")
        )
        return graph

    def plot(
        self,
        ax: Axes | None = None,
        *,
        layer: object = None,
        model: str | None = None,
        labels: int | Iterable[str] = 0,
        frame: Iterable[str] | None = None,
        extent: Extent = None,
    ) -> Axes:
        """Draw all routes, or one ``layer`` with its hubs marked, and name the busiest.

        Airports with ``lon`` and ``lat`` go on a map, which says how many it does not show;
        ``Map.of(ax)`` adds your own points. Without any positions, ``x`` and ``y`` are used, or
        else a spring layout of the 450 busiest.

        Parameters
        ----------
        ax
            Where to draw.
        layer
            The name of the one layer to draw. Its map has the frame of the whole network.
        model
            Whose colour the routes get; by default that of the model that grew them, or black.
        labels
            The airports to name, or how many of the busiest, where there is room.
        frame
            The airports that a map must show; by default all.
        extent
            ``(west, east, south, north)`` in degrees. By default the bulk of the routes fill the
            map, with far airports in insets; ``"all"`` keeps them in one frame.
        """
        from lib.drawing.routes import route_map

        part, framed = self if layer is None else self.layer(layer), None
        if self.located:
            busy = self if frame is None else part
            places = self.airports.assign(weight=pd.Series(busy.degrees, busy._ids))
            places = places.fillna({"weight": 0})
            framed = places[self.degrees > 0] if frame is None else places.loc[list(frame)]
            framed = framed if framed["lon"].notna().any() else places
        hubs = np.flatnonzero(is_hub(part.degrees, part.n_routes) & (part.n_layers == 1))
        look: dict[str, Any] = {"hubs": hubs, "model": model or self._model, "labels": labels}
        look |= {"framed": framed, "extent": extent, "noun": self._noun}
        return route_map(part.airports, part.pairs()[0], part.degrees, ax, **look)

    def explore(self, *, model: str | None = None, **options: Any) -> Explorer:
        """A map to zoom, pan and hover over, with a switch for each layer.

        It shows in a notebook, and ``.save`` writes a page. The routes get the colour of ``model``.
        ``lib.drawing.explorer.Explorer`` has the other options: ``layers`` to start with,
        ``places`` and ``links`` for your own values, and a replica ``beside``.
        """
        from lib.drawing.explorer import Explorer
        from lib.drawing.panes import Pane

        routes = self.routes.drop(columns=["source", "target"])
        if self.located:
            routes["km"] = self.lengths
        model, words, ends = model or self._model, (self._noun, "routes"), self._edges[:, 1:]
        pane = Pane(self._name, model, words, self._ids, self.airports, ends, routes)
        return Explorer(pane, **options)

    @property
    def _model(self) -> str:
        return self._name if self._name in self.family.models else "real"

    def write(self, path: str | PathLike[str]) -> None:
        """Save as CSV, GraphML, GeoJSON, ``.edges`` or ``.mpx``, by the ending of ``path``.

        With ``NAME.csv`` goes ``NAME_airports.csv``, and with ``NAME.edges`` go ``NAME_nodes.txt``
        and ``NAME_layers.txt``. Nothing is written if that would replace another network's file,
        or if reading the result would not give the same network.
        """
        routes = self.routes.assign(length=self.lengths) if self.located else self.routes
        files.write(files.Tables(self._name, self.airports, routes, self._noun), path)

    def __eq__(self, other: object) -> bool:
        """Equal networks have the same routes, weights and facts about airports, in any order."""
        if not isinstance(other, Multiplex) or self.sizes != other.sizes:
            return False
        ours, theirs = (air.airports.sort_index().sort_index(axis=1) for air in (self, other))
        if not (ours.equals(theirs) and set(self.layers) == set(other.layers)):
            return False
        layer = self._layers.get_indexer(other._layers)[other._edges[:, 0]]
        ends = self._ids.get_indexer(other._ids)[other._edges[:, 1:]]
        keys = views.route_keys(np.column_stack([layer, ends]))
        keys, weights = merged(keys, other._weights)
        same = np.array_equal(keys, views.route_keys(self._edges))
        return same and same_weights(self._weights, weights)

    def __hash__(self) -> int:
        return hash((self.n_layers, np.sort(self.degrees).tobytes()))

    def __repr__(self) -> str:
        name = f" {self._name!r}" if self._name else ""
        return (
            f"<Multiplex{name}: {self.n_airports:,} {self._noun}, {self.n_routes:,} routes, "
            f"{self.n_layers:,} layers>"
        )


def within_limits(*, n_airports: int = 0, n_routes: int = 0, n_layers: int = 0) -> None:
    """Refuse sizes that a multiplex cannot hold."""
    for what, size, limit in (
        ("airports", n_airports, MAX_AIRPORTS),
        ("routes", n_routes, MAX_ROUTES),
        ("layers", n_layers, MAX_LAYERS),
    ):
        if size > limit:
            raise ValueError(
                f"{size:,} {what} are too many: a multiplex holds up to {limit:,}. "
                "Keep a region, or the largest layers."
            )


def _checked_edges(edges: ArrayLike, n: int, n_layers: int | None) -> np.ndarray:
    rows = np.asarray(edges)
    if rows.size == 0:
        raise ValueError("There are no routes: give at least one between two different airports.")
    if rows.ndim != 2 or rows.shape[1] != 3 or rows.dtype.kind not in "iu":
        raise ValueError(
            "edges must be rows of three integers (layer, airport, airport). "
            "For a table of names, use Multiplex.from_routes."
        )
    rows = rows.astype(np.int64, copy=False)
    layer, source, target = rows.T
    last = int(layer.max())
    n_layers = last + 1 if n_layers is None else n_layers
    within_limits(n_routes=len(rows), n_layers=n_layers)
    if rows.min() < 0 or max(source.max(), target.max()) >= n or last >= n_layers:
        row = np.argwhere((rows < 0) | (rows >= (n_layers, n, n)))[0, 0]
        raise ValueError(
            f"edges, row {row}: {rows[row].tolist()} is out of range. "
            f"Use layers 0 to {n_layers - 1} and airports 0 to {n - 1}."
        )
    if (loops := source == target).any():
        row = loops.argmax()
        raise ValueError(f"edges, row {row}: airport {source[row]} is linked to itself. Remove it.")
    if not (flown := np.bincount(layer, minlength=n_layers)).all():
        empty = flown.argmin()
        raise ValueError(f"Layer {empty} has no routes. Give it one, or leave the layer out.")
    keys = views.route_keys(rows)
    ordered = np.sort(keys)
    if (repeats := ordered[1:] == ordered[:-1]).any():
        row, repeat = np.flatnonzero(keys == ordered[repeats.argmax()])[:2]
        raise ValueError(f"edges, row {repeat}: repeats row {row}. List each route once, one way.")
    return views.from_keys(ordered)


def _checked_routes(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise ValueError("The routes must be a DataFrame with columns layer, source and target.")
    if set(frame.columns) - {"weight"} == {"source", "target"}:
        frame = frame.assign(layer="1")
    if any(list(frame.columns).count(column) != 1 for column in ("layer", "source", "target")):
        raise ValueError(
            f"The routes need one column each called layer, source and target; they have "
            f"{list(frame.columns)}. Rename them, or open the file with airlines.read."
        )
    return frame


def _distinct(values: pd.Index, what: str) -> pd.Index:
    codes, names = identifiers.coded(values, f"The {what}'s name")
    names = names[codes]
    if not names.is_unique:
        name = names[names.duplicated()][0]
        raise ValueError(f"The {what} {name!r} is listed twice. Give each {what} its own name.")
    return names


def _checked_airports(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or not table.columns.is_unique:
        raise ValueError("airports must be a DataFrame, indexed by airport, with distinct columns.")
    within_limits(n_airports=len(table))
    table = table.set_index("airport") if "airport" in table else table
    table = table.set_axis(_distinct(table.index, "airport")).rename(columns=str).copy()
    for column in ("lon", "lat"):
        given = table.get(column, pd.Series(np.nan, table.index))
        table[column] = pd.to_numeric(given, errors="coerce").astype(float)
        if (wrong := given.notna() & table[column].isna()).any():
            name = wrong.idxmax()
            raise ValueError(
                f"airports, row {name}: {str(given[name])!r} cannot be a {column}. Give degrees."
            )
    if (halves := table["lon"].isna() != table["lat"].isna()).any():
        name = halves.idxmax()
        raise ValueError(
            f"airports, row {name}: has only one of lon and lat. Give both or neither."
        )
    earth.check_degrees(table, "airports")
    return table if table["lon"].notna().any() else table.drop(columns=["lon", "lat"])
