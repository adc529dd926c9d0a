"""How a map looks, by Shapely, PROJ and NetworkX."""

import itertools

import networkx as nx
import numpy as np
import shapely
from pyproj import Geod, Proj

from lib.core import earth


def flat_lines(network, pairs):
    """The links in a gnomonic projection, where great circles are straight."""
    lon, lat = network.cities[["lon", "lat"]].to_numpy().T
    lon_0, lat_0 = earth.centre(lon, lat)
    flat = Proj(proj="gnom", lon_0=lon_0, lat_0=lat_0, R=1)(lon, lat)
    return shapely.linestrings(np.column_stack(flat)[pairs])


def appearance(network):
    graph, at, m = network.to_networkx(), network.cities[["lon", "lat"]].to_numpy(), network.n_edges
    globe, sharp = Geod(a=earth.RADIUS_KM, f=0), 0
    for city in graph:
        ways = sorted(globe.inv(*at[city], *at[other])[0] for other in graph[city])
        sharp += sum(np.diff(ways + [way + 360 for way in ways[:1]]) < 20)
    by_road = dict(nx.all_pairs_dijkstra_path_length(graph, weight="length"))
    lines = flat_lines(network, network.edges)
    return {
        "crossings": sum(a.crosses(b) for a, b in itertools.combinations(lines, 2)) / m,
        "sharp_angles": sharp / m,
        "dead_ends": nx.degree_histogram(graph)[1] / len(graph),
        "largest_degree": len(nx.degree_histogram(graph)) - 1,
        "efficiency": np.mean(
            [
                globe.inv(*at[a], *at[b])[2] / by_road[a].get(b, np.inf)
                for a, b in itertools.combinations(graph, 2)
            ]
        ),
    }
