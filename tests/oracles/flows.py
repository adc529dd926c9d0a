"""Trips the slow way: igraph searches the whole network again after every change."""

from itertools import combinations

import igraph
import numpy as np

from lib.core.earth import great_circle_km


def crow(network):
    lon, lat = network.places[["lon", "lat"]].to_numpy().T
    return np.maximum(great_circle_km(lon[:, None], lat[:, None], lon, lat), 1e-6)


def shortest(straight, pairs):
    pairs = np.reshape(pairs, (-1, 2)).astype(int)
    graph = igraph.Graph(len(straight), pairs.tolist())
    return np.array(graph.distances(weights=straight[*pairs.T].tolist()))


def harm(before, after, trips):
    """The mean lengthening of the trips that remain, and the share of all that are cut off."""
    left = np.isfinite(after)
    extra = (after[left] - before[left]) @ trips[left] / (trips[left].sum() or 1)
    return extra, trips[np.isfinite(before) & ~left].sum() / trips.sum()


def critical_links(network, trips):
    straight, pairs = crow(network), network.pairs()[0]
    before = shortest(straight, pairs)
    rest = (np.delete(pairs, link, axis=0) for link in range(len(pairs)))
    return np.array([harm(before, shortest(straight, others), trips) for others in rest])


def savings(network, pairs, trips):
    """The fall in the mean trip for every pair that could be added to connected ``pairs``."""
    straight = crow(network)
    before = shortest(straight, pairs)
    return {
        pair: np.average(before - shortest(straight, [*pairs, pair]), weights=trips)
        for pair in combinations(range(len(straight)), 2)
    }


def legs_and_changes(n, routes):
    """Floyd and Warshall on rows (layer, place, place). One airline's ways count as one ticket."""

    def closure(cost):
        np.fill_diagonal(cost, 0)
        for k in range(n):
            cost = np.minimum(cost, cost[:, [k]] + cost[[k]])
        return cost

    def legs(rows):
        cost = np.full((n, n), np.inf)
        cost[rows[:, 1], rows[:, 2]] = cost[rows[:, 2], rows[:, 1]] = 1
        return closure(cost)

    tickets = np.full((n, n), np.inf)
    for layer in set(routes[:, 0]):
        tickets[np.isfinite(legs(routes[routes[:, 0] == layer]))] = 1
    return legs(routes), np.maximum(closure(tickets) - 1, 0)
