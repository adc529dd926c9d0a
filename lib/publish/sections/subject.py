"""The network of a report, with its words, its tables, and a record of what was left out."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lib import highways, style
from lib.airlines import Multiplex
from lib.core import earth
from lib.core.sizes import check_size
from lib.drawing.explorer import Explorer
from lib.drawing.panes import Pane
from lib.flows.places import Network
from lib.formats import write_table
from lib.publish.page import by_size, literal, say, table
from lib.publish.sections.naming import names_for, words_for


class Report:
    """What every section of a report needs to know.

    Parameters
    ----------
    network
        Of either family.
    size, seed, title
        The notebook's parameters.
    tables
        The folder for CSV tables; without one, none is written.
    places, links
        What to call them, such as ``"stations"``. By default, what the user's files call them.
    reading, accounting
        Those of the network as it was first read.
    withheld
        Why no place or layer may be named or rated, if that is so.
    """

    def __init__(
        self,
        network: Network,
        *,
        size: str = "standard",
        seed: int = 1,
        title: str = "",
        tables: str = "",
        places: str = "",
        links: str = "",
        reading: Mapping[str, str] | None = None,
        accounting: Mapping[str, int] | None = None,
        withheld: str = "",
    ) -> None:
        check_size(size)
        self.network, self.size, self.seed, self.withheld = network, size, seed, withheld
        self.title = title or style.title(network.name) or "The network"
        self._tables, self._reading = tables, dict(reading or network.reading)
        self._accounting = dict(accounting or network.accounting)
        self._skipped: list[str] = []
        self.words = words_for(network, self._reading, places, links)
        self.names = names_for(network, self.words.place)
        self.layers = pd.Series({name: name for name in getattr(network, "layers", ())}, dtype=str)
        """What to call each layer."""

    @cached_property
    def measurable(self) -> highways.HighwayNetwork:
        """The highway network; without positions, if its shortest ways would take too long.

        Roads make that search quick at any size. A tangle has no such short cuts.
        """
        roads = self.network
        assert isinstance(roads, highways.HighwayNetwork)
        n, m = roads.n_cities, roads.n_edges
        most = by_size(self.size, quick=3e8, standard=1e9, full=2e10)
        if not roads.located or n * m <= most:
            return roads
        # Hardly any road is twenty times as long as the gaps between the places near its ends.
        points = roads.geometry.points
        gaps = earth.RADIUS_KM * KDTree(points).query(points, [7])[0].ravel()
        if m <= 3.5 * n and np.mean(roads.lengths > 20 * gaps[roads.edges].max(axis=1)) < 0.02:
            return roads
        return highways.HighwayNetwork(roads.cities.assign(lon=np.nan, lat=np.nan), roads.edges)

    @cached_property
    def cities(self) -> pd.DataFrame:
        """The measurements of each place of a highway network."""
        return highways.measure_cities(self.measurable)

    def save(self, name: str, frame: pd.DataFrame | pd.Series) -> None:
        """Write one of the tables."""
        if self._tables:
            Path(self._tables).mkdir(parents=True, exist_ok=True)
            write_table(frame, Path(self._tables) / f"{name}.csv")

    def skip(self, what: str, why: str) -> None:
        """Note for the last section that something is left out, and why. Both are Markdown."""
        self._skipped.append(f"**Left out: {what}.** {why}")

    def left_out(self, what: str, why: str) -> None:
        """The same, and say so where the reader would look for it."""
        self.skip(what, why)
        say(self._skipped[-1])

    def names_in(self, other: Network) -> pd.Series:
        """The names, by position, in the network, a part of it, or another on its places."""
        if isinstance(other, Multiplex):
            return self.names.loc[other.places.index].reset_index(drop=True)
        return names_for(other, self.words.place)

    def explore(
        self, network: Network, model: str = "real", offered: Any = None, **options: Any
    ) -> Explorer:
        """A moving map of the network, a part of it or a replica on its places, in our words.

        ``offered`` is a dict of columns for the places, which the reader may choose to colour by.
        A report gets mailed, so the map holds none of the other columns of the user's tables.
        """
        places = network.places.filter(["lon", "lat", "x", "y", "population"])
        places = places.assign(**offered or {})
        links = pd.DataFrame(index=range(network.n_edges))
        if isinstance(network, Multiplex):
            # A replica's layer is no likeness of the real one whose name it bears.
            own = self.layers[list(network.layers)].to_numpy()
            layers = network.edges[:, 0]
            links["layer"] = (
                own[layers] if model == "real" else [f"made-up {k + 1}" for k in layers]
            )
        if network.located:
            links["km"] = network.lengths
        if network.weights is not None:
            links["weight"] = network.weights
        names = pd.Index(self.names_in(network))
        words = self.words.place.many, self.words.link.many
        pane = Pane(network.name, model, words, names, places, network.edges[:, -2:], links)
        title = self.title if model == "real" else style.label(model)
        return Explorer(pane, title=title, **options)

    def about(self) -> None:
        """The last section: the size and the seed, what was left out, and what was read."""
        sizes = {
            "quick": "the roughest of three sizes, which grows few replicas",
            "standard": "the middle one of three sizes",
            "full": "the most thorough of three sizes",
        }
        say(
            f"This report ran at size **{self.size}**, {sizes[self.size]}, with **seed "
            f"{self.seed}**. The seed fixes every random draw, so the same files, size and seed "
            "give the same report. Another seed changes the replicas and the outbreaks, but not "
            "the hubs, the trips or the closures."
        )
        say("\n".join(f"- {line}" for line in self._skipped) or "Nothing was left out.")
        if self._reading:
            table(pd.Series(self._reading, name="Read from"), "Where the data came from.")
        fates = pd.Series(self._accounting, name="count", dtype=int)
        if len(fates):
            table(fates.rename("Count").astype(float), "What became of the entries of the source.")
        self.save("accounting", fates.rename_axis("rows"))


def strong(name: object) -> str:
    """A user's name for something, in bold."""
    return f"<strong>{literal(name)}</strong>"
