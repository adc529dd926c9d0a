"""Two road networks that others compiled, which owe nothing to ``from_roads``."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from lib.core import downloads
from lib.highways.network import HighwayNetwork

FILES = {
    "africa": ("graph_nodes.csv", "graph_orig.csv"),
    "roman-empire": ("sites.csv", "base_routes.geojson"),
}
"""Each network's fetched files: its places, and its roads."""

UNKNOWN_POPULATION = 5000
"""Given to a place whose source has no population for it: the least of any city in the atlas."""


def available() -> list[str]:
    """The networks that have been fetched."""
    return [name for name, files in FILES.items() if downloads.at_hand(*files)]


def load(name: str) -> HighwayNetwork:
    """The largest connected piece of a network, with an account of its source's links.

    The cities' column ``population_known`` is false where ``UNKNOWN_POPULATION`` stands in.
    """
    import networkx as nx

    read = _africa if name == "africa" else _roman_empire
    places, links = read(*(downloads.checked(file, name) for file in FILES[name]))
    roads = links[links["road"]]
    placed = roads[roads["source"].isin(places.index) & roads["target"].isin(places.index)]
    cities = places.loc[
        sorted(max(nx.connected_components(nx.from_pandas_edgelist(placed)), key=len))
    ]
    joined = placed[placed["source"].isin(cities.index)]
    ends = np.column_stack([cities.index.get_indexer(joined[end]) for end in ("source", "target")])
    edges = np.unique(np.sort(ends, axis=1), axis=0)
    fates = {
        "read": len(links),
        "kept": len(edges),
        "merged as repeats or return legs": len(joined) - len(edges),
        "left out: by sea or river": len(links) - len(roads),
        "left out: an end is not in the table of places": len(roads) - len(placed),
        "left out: on a separate piece of road": len(placed) - len(joined),
    }
    known = cities["population"] > 0
    population = cities["population"].where(known, UNKNOWN_POPULATION)
    cities = cities.assign(population=population, population_known=known)
    accounting = {fate: rows for fate, rows in fates.items() if rows}
    return HighwayNetwork(cities, edges, name=name, accounting=accounting)


def _roman_empire(sites: Path, routes: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """ORBIS has no populations, and calls every crossroads "x"."""
    table = pd.read_csv(sites, index_col="id")
    names = table["label"].where(table["label"] != "x", "Crossroads " + table.index.astype(str))
    places = pd.DataFrame({"name": names, "lon": table["x"], "lat": table["y"], "population": 0})
    links = pd.DataFrame(item["properties"] for item in json.loads(routes.read_bytes())["features"])
    links = links.rename(columns={"sid": "source", "tid": "target"})
    return places, links.assign(road=links["t"] == "road")


def _africa(nodes: Path, graph: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Places are numbered from 1. Only the main cities and ports bear their own names."""
    table = pd.read_csv(nodes).rename(index=lambda row: row + 1)
    numbered = table["iso3c"] + " " + table.index.astype(str)
    names = table["city_country"].str.split(" - ").str[0].where(table["city_port"], numbered)
    links = pd.read_csv(graph).rename(columns={"from": "source", "to": "target"})
    return table[["lon", "lat", "population"]].assign(name=names), links.assign(road=True)
