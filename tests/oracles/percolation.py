"""Percolation the slow way: NetworkX finds the components afresh after every removal."""

import networkx as nx
import numpy as np


def layer_graphs(air):
    return {
        name: nx.Graph(list(zip(routes["source"], routes["target"], strict=True)))
        for name, routes in air.routes.groupby("layer")
    }


def curves(air, order):
    """Rows of (removed, multiplex, mean, min, max) for airports or (layer, source, target)."""
    layers = layer_graphs(air)
    sizes = {name: len(graph) for name, graph in layers.items()}
    n = len(nx.compose_all(layers.values()))

    def largest(graph):
        return max(map(len, nx.connected_components(graph)), default=0)

    def row(removed):
        shares = [largest(graph) / sizes[name] for name, graph in layers.items()]
        whole = largest(nx.compose_all(layers.values())) / n
        return [removed, whole, np.mean(shares), min(shares), max(shares)]

    rows = [row(0)]
    for step, item in enumerate(order, start=1):
        if isinstance(item, str):
            for graph in layers.values():
                graph.remove_nodes_from([item])
            rows.append(row(step / n))
        else:
            layers[item[0]].remove_edge(*item[1:])
            rows.append(row(step / air.n_routes))
    return np.array(rows)


def scores(air, strategy, order):
    """What the strategy ranks by, for each item of the order."""
    layers = layer_graphs(air)
    if "closeness" in strategy:
        closeness = nx.closeness_centrality(nx.compose_all(layers.values()))
        return [closeness[airport] for airport in order]
    if strategy.startswith("site"):
        return [max(g.degree[u] for g in layers.values() if u in g) for u in order]
    found = []
    for _, u, v in order:
        flying = [layers[name] for name in air.layers if layers[name].has_edge(u, v)]
        largest = max(flying, key=nx.number_of_edges)
        ends = largest.degree[u], largest.degree[v]
        pick = min if "min" in strategy else max
        found.append(len(flying) if "multiplicity" in strategy else pick(ends))
    return found
