"""The figures of the highway report, which must suit any network."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from lib import style
from lib.core.words import ROADS, Words
from lib.highways.network import HighwayNetwork


def diagram(network: HighwayNetwork, seed: int) -> Axes:
    """A spring layout, for a network without positions."""
    import networkx as nx

    graph = network.to_networkx()
    xy = np.array(list(nx.spring_layout(graph, weight=None, seed=seed % 2**32).values()))
    ax = style.panels(1, height=5)[1][0]
    ax.add_collection(LineCollection(list(xy[network.edges]), color="black", linewidth=0.5))
    ax.scatter(xy[:, 0], xy[:, 1], s=12, color="#333333", zorder=3)
    if network.n_cities <= 20:
        for name, point in zip(network.cities["name"], xy, strict=True):
            ax.annotate(style.short(name, 24), point, xytext=(4, 4), textcoords="offset points")
    ax.set_axis_off()
    return ax


def distributions(networks: Mapping[str, HighwayNetwork], words: Words = ROADS) -> Figure:
    """The degrees and, given positions, the road lengths of networks keyed by model."""
    located = networks["real"].geometry.located
    figure, axes = style.panels(1 + located, height=3.1)
    for model, network in networks.items():
        color, marker = style.color(model), style.marker(model)
        shares = 100 * np.bincount(network.degrees) / network.n_cities
        axes[0].plot(shares, color=color, marker=marker, label=style.label(model))
        if located and network.n_edges:
            axes[1].ecdf(network.lengths, color=color)
    place, link, _ = words
    axes[0].set(xlabel=f"{link.heading} per {place.one}", ylabel=f"{place.heading} (%)", ylim=0)
    axes[0].locator_params(axis="x", integer=True)
    if located:
        axes[1].set(xlabel="Length (km)", ylabel="Share up to that length", xlim=0)
    if len(networks) > 1:
        style.legend(figure)
    return figure


def replica_maps(networks: Mapping[str, HighwayNetwork]) -> Figure:
    """A map of each network, keyed by model."""
    columns = 3 if len(networks) == 3 else 2
    figure, axes = style.panels(map(style.label, networks), columns=columns, height=6.8 / columns)
    for ax, (model, network) in zip(axes, networks.items(), strict=True):
        network.plot(ax, model=model)
    return figure
