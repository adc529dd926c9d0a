"""From the names in a scenario to the links that are left."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lib.airlines.multiplex import Multiplex
from lib.flows.places import Network, names, row_of, some


def layered(network: Network) -> np.ndarray:
    """The links as rows (layer, lower place, higher place). Roads are all in layer 0."""
    if isinstance(network, Multiplex):
        return network.edges.copy()
    return np.column_stack([np.zeros(network.n_edges, np.int64), network.edges])


def closures(network: Network, close: object) -> tuple[np.ndarray, np.ndarray]:
    """Which places ``close`` shuts, and which rows of ``network.edges`` go."""
    ends, called = network.edges[:, -2:], names(network)
    closed, lost = np.zeros(network.n_places, bool), np.zeros(len(ends), bool)
    for item in _listed(close):
        rows = sorted(row_of(network, place) for place in _listed(item))
        if len(rows) == 1:
            closed[rows] = True
        elif len(rows) == 2 and (link := (ends == rows).all(axis=1)).any():
            lost |= link
        else:
            raise ValueError(
                f"There is no link between {some(called[rows])}. To close the places themselves, "
                "list them singly, as in close=['A', 'B']."
            )
    return closed, lost | closed[ends].any(axis=1)


def failures(network: Network, fail: object) -> np.ndarray:
    """Which rows of ``network.edges`` belong to the layers in ``fail``."""
    return np.isin(layered(network)[:, 0], [_layer(network, name) for name in _listed(fail)])


def mergers(network: Network, merge: object) -> np.ndarray:
    """The layer of each row of ``network.edges``, once each group in ``merge`` has become one."""
    layer = layered(network)[:, 0]
    owner = np.arange(layer.max(initial=0) + 1)
    for group in _listed(merge):
        members = list({_layer(network, name) for name in _listed(group)})
        if len(members) < 2:
            raise ValueError(
                f"A merger needs two different layers, not {group!r}. Write merge=[('A', 'B')]."
            )
        owner[np.isin(owner, owner[members])] = owner[members[0]]
    return owner[layer]


def _listed(items: Any) -> list[object]:
    """One name is as good as a list of it."""
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _layer(network: Network, name: object) -> int:
    if not isinstance(network, Multiplex):
        raise ValueError("Roads have no airlines to fail or merge. Close cities or roads instead.")
    if str(name) not in network.layers:
        raise ValueError(f"There is no layer {name!r}. The layers are {some(network.layers, 20)}.")
    return network.layers.index(str(name))
