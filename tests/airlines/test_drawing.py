import io

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection

from lib import airlines, style
from lib.airlines import Multiplex, topology
from lib.airlines.plots import charts, layer_plots, multiplex_plots


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def lines(ax):
    return next(c for c in ax.collections if isinstance(c, LineCollection)).get_segments()


def test_a_map_has_every_pair_and_a_layer_only_its_own():
    air = airlines.load("us-2014")
    assert len(lines(air.plot())) == len(air.pairs()[0])
    assert len(lines(air.plot(layer="HA"))) == air.layer("HA").n_routes


def test_angel_is_drawn_on_its_grid():
    air = airlines.angel_layer(20, 30, s_metric=1, seed=1)
    assert np.array_equal(lines(air.plot()), air.airports.to_numpy()[air.edges[:, 1:]])


def test_a_large_network_without_positions_says_what_is_drawn():
    ax = Multiplex.from_networkx(nx.star_graph(600)).plot()
    assert [text.get_text() for text in ax.texts] == ["the 450 busiest of 601 airports"]


def test_names_stay_text():
    rows = [(r"$\oops$", r"$\oops{$", leaf) for leaf in "abc"] + [("b", "a", "b")]
    air = Multiplex.from_routes(pd.DataFrame(rows, columns=["layer", "source", "target"]))
    ax = air.plot(labels=1)
    for figure in (ax.figure, layer_plots.overview(topology.profile(air))):
        figure.savefig(io.BytesIO())  # would fail on reading the names as TeX
    assert ax.texts[0].get_text() == r"\$\oops{\$"


def test_a_box_spans_the_quartiles_and_skips_undefined_values():
    _, (ax,) = style.panels(1)
    charts.boxes(ax, [[np.nan], [1, 2, 3, 4, 50, np.nan]], "real")
    whiskers, bodies, medians, dots = ax.collections
    assert whiskers.get_segments()[0].tolist() == [[1, 1], [1, 4]]
    assert set(bodies.get_paths()[0].vertices[:, 1]) == {2, 4}
    assert set(medians.get_segments()[0][:, 1]) == {3}
    assert dots.get_offsets().tolist() == [[1, 50]]


def test_the_histogram_of_degrees_counts_every_airport():
    star = Multiplex.from_networkx(nx.star_graph(8))  # its centre is on the edge of a bin
    figure = multiplex_plots.degrees({"real": [topology.profile(star)]})
    assert figure.axes[0].lines[0].get_ydata() == pytest.approx([8 / 9, 0, 0, 1 / 9])
