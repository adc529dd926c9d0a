"""The twenty statistics on igraph, one library call for each wherever there is one."""

import igraph as ig
import numpy as np
import pandas as pd


def largest_component(graph):
    return graph.connected_components().giant()


def s_metric(graph):
    degree = np.array(graph.degree())
    return degree[np.array(graph.get_edgelist())].prod(axis=1).sum() / graph.ecount() ** 2


def attack_area(graph, order):
    """Union-find in plain Python: far quicker than asking igraph after every removal."""
    neighbors, parent, size, largest, area = graph.get_adjlist(), {}, {}, 0, 0

    def root(node):
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for node in reversed(order):
        parent[node], size[node] = node, 1
        for other in neighbors[node]:
            if other in parent and (top := root(other)) != node:
                parent[top] = node
                size[node] += size[top]
        largest = max(largest, size[node])
        area += largest
    return area / len(order) ** 2


def measure(air):
    served, ends = np.unique(air.edges[:, 1:], return_inverse=True)
    n, ends = len(served), ends.reshape(-1, 2)
    multi = ig.Graph(n, ends.tolist())
    simple = multi.copy()
    simple.es["layers"] = 1
    simple.simplify(combine_edges="sum")
    degree = np.array(multi.degree())

    layers, local = [], np.zeros((air.n_layers, n))
    for k in range(air.n_layers):
        members, links = np.unique(ends[air.edges[:, 0] == k], return_inverse=True)
        layers.append(ig.Graph(len(members), links.reshape(-1, 2).tolist()))
        local[k, members] = layers[-1].degree()
    routes = local.sum(axis=1, keepdims=True) / 2
    hub = (local * (2 * routes - local) / routes**2 > 0.3).any(axis=0)
    member = (local > 0).astype(float)
    overlap = (member @ member.T / member.sum(axis=1, keepdims=True))[
        ~np.eye(air.n_layers, dtype=bool)
    ]
    order = np.argsort(-local.max(axis=0), kind="stable").tolist()
    return pd.Series(
        {
            "degree_sd": degree.std(),
            "leaf_share": np.mean(degree == 1),
            "clustering": simple.transitivity_avglocal_undirected(mode="zero"),
            "assortativity": multi.assortativity_degree(directed=False),
            "repeated_route_share": np.mean(np.array(simple.es["layers"]) > 1),
            "layers_per_airport": member.sum() / n,
            "layer_airports_sd": member.sum(axis=1).std(),
            "layer_routes_sd": routes.std(),
            "layer_s_metric": np.mean([s_metric(layer) for layer in layers]),
            "hubs": hub.sum(),
            "max_degree": degree.max(),
            "transitivity": simple.transitivity_undirected(mode="zero"),
            "path_length": largest_component(simple).average_path_length(),
            "s_metric": degree[ends].prod(axis=1).sum() / len(ends) ** 2,
            "layer_overlap": overlap.mean() if len(overlap) else np.nan,
            "layer_transitivity": np.mean([g.transitivity_undirected(mode="zero") for g in layers]),
            "layer_path_length": np.mean(
                [largest_component(layer).average_path_length() for layer in layers]
            ),
            "hub_route_share": hub[ends].all(axis=1).mean(),
            "max_core": max(simple.coreness()),
            "attack_area": attack_area(simple, order),
        }
    )
