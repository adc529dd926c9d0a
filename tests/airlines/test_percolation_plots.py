import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest

from lib import airlines
from lib.airlines.plots.percolation_plots import attack_map, curve_grid, excess_chart


def test_the_map_sorts_airports_as_networkx_does():
    air, closed = airlines.load("us-2014"), ["ANC", "ATL", "DEN"]
    graph = nx.from_pandas_edgelist(air.routes)
    graph.remove_nodes_from(closed)
    joined = max(map(len, nx.connected_components(graph)))
    ax = attack_map(air, closed)
    dots = [len(drawn.get_offsets()) for drawn in ax.collections[-3:]]
    assert dots == [joined, len(graph) - joined, 3]
    with pytest.raises(ValueError, match="no airport 'Z'"):
        attack_map(air, ["Z"])
    plt.close(ax.figure)


def test_the_grid_has_a_row_per_strategy_and_a_column_per_curve():
    air = airlines.stargen(30, 80, 3, seed=1)
    runs = [airlines.resilience(air, seed=seed) for seed in (1, 2)]
    figure = curve_grid({"stargen": runs}, "bond")
    expected = 50 * (runs[0] + runs[1]).iloc[:, 20:].to_numpy().T
    np.testing.assert_allclose([ax.lines[0].get_ydata() for ax in figure.axes], expected)
    plt.close(figure)


def test_the_chart_shows_each_strategys_excess():
    air = airlines.stargen(30, 80, 3, seed=1)
    runs = {
        name: [airlines.resilience(air, seed=k + s) for s in (0, 1)]
        for name, k in (("a", 0), ("b", 2))
    }
    found = airlines.resilience_table(runs)
    figure = excess_chart(found, {"b": "black"})
    expected = [found.loc[("layer_max", "b", name), "excess"] for name in airlines.STRATEGIES]
    np.testing.assert_allclose(
        figure.axes[3].containers[0].lines[0].get_xdata().astype(float), expected
    )
    plt.close(figure)
