"""A map to zoom, pan and hover over, for a notebook or a page of its own."""

from __future__ import annotations

import html
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lib import style
from lib.core import earth, framing, replacing
from lib.drawing import scales, web
from lib.drawing.panes import Pane
from lib.drawing.snapshot import snapshot
from lib.maps import Extent, framings

MOST_LINKS = 250_000
WORLD_KM = 9000
"""If the bulk of a network reaches this far from its centre, the map is of the whole world."""


class Explorer:
    """The map that ``network.explore(...)`` gives, and these are its options.

    It needs no connection and no kernel. Its reader can colour the places and the links by any
    column, so a saved map holds every column. A network without positions is drawn as a diagram.
    A map holds up to 250,000 links.

    Parameters
    ----------
    places
        Your own values: one for each place, or a Series, dict or table indexed by name or position.
    links
        A table with ``source`` and ``target`` (names or positions, either way round), perhaps
        ``layer``, and your own columns. Or one value for each row of ``edges`` or of ``pairs()``.
    color, link_color
        The columns that colour the places and the links at first; by default the first of your own.
    layers
        The layers that show at first; by default all.
    beside
        A network or another explorer, shown on the right and moving in step. Or several under
        their titles, to choose from; a model's name as a title brings its colour.
    title
        By default the network's name.
    extent
        The first view, as ``(west, east, south, north)`` in degrees or ``"all"``; by default the
        bulk of the network.

    Examples
    --------
    >>> from lib import highways
    >>> roads = highways.load("portugal")
    >>> replica = highways.detour(roads, seed=1)
    >>> roads.explore(places=highways.measure_cities(roads), beside={"detour": replica})
    <Explorer: Portugal beside Detour>
    """

    def __init__(
        self,
        _pane: Pane,
        /,
        *,
        places: Any = None,
        links: Any = None,
        color: str | None = None,
        link_color: str | None = None,
        layers: Iterable[str] | None = None,
        beside: Any = None,
        title: str | None = None,
        extent: Extent = None,
    ) -> None:
        if len(_pane.ends) > MOST_LINKS:
            raise ValueError(
                f"{len(_pane.ends):,} links are too many to explore: a map holds up to "
                f"{MOST_LINKS:,}. Keep some places with among, or draw a still picture with plot."
            )
        own = {"places": _pane.by_place(places), "links": _pane.by_link(links)}
        first, self._home = _pane.with_values(**own), _pane.title
        if title is None:
            title = style.title(self._home)
        self._panes = [replace(first, title=str(title)), *_others(beside)]
        self._layers = _layers(first, layers)
        self._extent = extent if extent is None or isinstance(extent, str) else tuple(extent)
        if extent is not None:
            self._frame()  # so that a wrong one is refused now
        self._colors: dict[str, str] = {}
        for part, asked in (("places", color), ("links", link_color)):
            offered = list(first.tables[part])
            if asked is not None and asked not in offered:
                raise ValueError(f"The {part} have no column {asked!r}. Choose from {offered}.")
            self._colors[part] = asked or next((name for name in own[part] if name in offered), "")
        plain = not any(self._colors.values()) and beside is None
        if (
            plain
            and "layer" in first.links
            and 1 < first.links["layer"].nunique() <= len(scales.KINDS)
        ):
            self._colors["links"] = "layer"

    def save(self, path: str | PathLike[str]) -> None:
        """Write one HTML file, which opens in any browser and loads nothing else."""
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"A map is saved as a web page: end {Path(path).name!r} with .html.")
        title = html.escape(self._panes[0].title or "Map")
        replacing.write(Path(path), web.page(title, self.element(whole_page=True)))

    def plot(self) -> Figure:
        """A still picture of the first view."""
        panes = self._panes[:2]
        colored = {
            part: (name, self._scales(part, name)) for part, name in self._colors.items() if name
        }
        visible = [self._visible(pane) for pane in panes]
        return snapshot(panes, colored, visible, home=self._home, extent=self._extent)

    def element(self, still: str = "", *, whole_page: bool = False) -> str:
        """The map as HTML, without its script. ``still`` is HTML to show where it cannot move."""
        flags = {"paired": len(self._panes) > 1, "whole-page": whole_page, "still": still}
        given = " ".join(flag for flag, present in flags.items() if present)
        inside = still or "<p>This map needs JavaScript. In a notebook, run its cell again.</p>"
        return f'<network-map {given} data-map="{web.packed(self._data())}">{inside}</network-map>'

    def _repr_html_(self) -> str:
        return self.element() + web.tag()

    def __repr__(self) -> str:
        first, *others = (pane.title or "a network" for pane in self._panes)
        return f"<Explorer: {first}{' beside ' * bool(others)}{', '.join(others)}>"

    def _frame(self) -> np.ndarray | None:
        """The positions that the first view takes in, if there are any."""
        pane = next((pane for pane in self._panes if pane.located), None)
        if pane is None:
            if self._extent is not None:
                raise ValueError("extent needs positions: give the places lon and lat, in degrees.")
            return None
        bulk = np.array(framings(pane.xy[:, 0], pane.xy[:, 1], pane.weights, self._extent)[0])
        return bulk[:, np.isfinite(bulk[0])]

    def _visible(self, pane: Pane) -> np.ndarray:
        """Which links show at first."""
        if self._layers is None or not self._shares_layers(pane):
            return np.ones(len(pane.ends), dtype=bool)
        return pane.links["layer"].isin(self._layers).to_numpy()

    def _shares_layers(self, pane: Pane) -> bool:
        ours, theirs = (set(one.links.get("layer", ())) for one in (self._panes[0], pane))
        return len(ours) > 1 and theirs == ours

    def _scales(self, part: str, name: str) -> list[scales.Scale | None]:
        """A column's scale in each pane that has it. A value gets one colour in all of them."""
        columns = {
            k: p.tables[part][name] for k, p in enumerate(self._panes) if name in p.tables[part]
        }
        shared = scales.scale(pd.concat(columns.values()), part)
        owner = np.repeat(list(columns), [len(column) for column in columns.values()])
        return [
            shared._replace(classes=shared.classes[owner == k]) if k in columns else None
            for k in range(len(self._panes))
        ]

    def _data(self) -> dict[str, Any]:
        """All that the script draws from."""
        panes = [self._pane_data(pane) for pane in self._panes]
        legends: dict[str, list[dict[str, Any]]] = {"places": [], "links": []}
        for part, its_legends in legends.items():
            for name in dict.fromkeys(name for pane in self._panes for name in pane.tables[part]):
                for pane, data, scale in zip(
                    self._panes, panes, self._scales(part, name), strict=True
                ):
                    if scale:
                        texts = scales.texts(pane.tables[part][name])
                        data[part].append(
                            {"name": name, "texts": texts, "classes": scale.classes.tolist()}
                        )
                        legend = {"name": name, **scale._asdict(), "classes": None}
                its_legends.append(legend)
        view: dict[str, Any] = {}
        if (frame := self._frame()) is not None:
            lon, lat = frame
            centre = framing.middle(lon, lat)
            world = bool(earth.great_circle_km(*centre, lon, lat).max() > WORLD_KM)
            view = {"centre": centre, "world": world, "frame": frame.round(5).T.tolist()}
        return {
            "panes": panes,
            "legends": legends,
            "colors": self._colors,
            "layers": self._layers,
            "home": self._home,
            "missing": scales.MISSING,
            **view,
        }

    def _pane_data(self, pane: Pane) -> dict[str, Any]:
        known = np.isfinite(pane.xy).all(axis=1)
        return {
            "title": pane.title,
            "ink": style.color(pane.model),
            "words": pane.words,
            "located": pane.located,
            "layered": self._shares_layers(pane),
            "names": [str(name) for name in pane.names],
            "numbered": pane.numbered.astype(int).tolist(),
            "xy": [
                xy if ok else None for xy, ok in zip(pane.xy.round(5).tolist(), known, strict=True)
            ],
            "people": None if pane.people is None else pane.people.tolist(),
            "ends": pane.ends.T.tolist(),
            "places": [],
            "links": [],
        }


def _others(beside: Any) -> list[Pane]:
    if beside is None:
        return []
    panes = []
    for title, other in beside.items() if isinstance(beside, Mapping) else [(None, beside)]:
        if not isinstance(other, Explorer) and not hasattr(other, "explore"):
            raise ValueError("beside must be a network or an explorer, or a dict of them by title.")
        pane = (other if isinstance(other, Explorer) else other.explore())._panes[0]
        if title is None:
            title = pane.title if isinstance(other, Explorer) or pane.model != "real" else "Replica"
        model = pane.model if isinstance(other, Explorer) or pane.model != "real" else str(title)
        panes.append(replace(pane, title=style.label(str(title)), model=model))
    return panes


def _layers(pane: Pane, layers: Iterable[str] | None) -> list[str] | None:
    if layers is None:
        return None
    wanted = [layers] if isinstance(layers, str) else [str(layer) for layer in layers]
    if unknown := set(wanted) - set(pane.links.get("layer", ())):
        raise ValueError(f"There is no layer {min(unknown)!r}. See .layers for the names.")
    return wanted or None
