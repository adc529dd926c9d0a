import matplotlib.pyplot as plt
import numpy as np
import pytest

from lib import airlines, flows
from lib.flows import plots
from tests.flows.networks import on_the_equator, some_roads

CHAIN = on_the_equator([10, 11, 12, 13], [(0, 1), (1, 2), (2, 3)], population=[9, 9, 1, 1])


@pytest.fixture(autouse=True)
def closing_figures():
    yield
    plt.close("all")


def test_a_place_that_is_cut_off_never_looks_unharmed():
    ax = plots.harm_map(CHAIN, flows.impact(CHAIN, close=["2"]), "extra_km")
    *_, dots, crosses, triangles = ax.collections
    assert [len(marks.get_offsets()) for marks in (dots, crosses, triangles)] == [2, 1, 1]
    assert [text.get_text() for text in ax.get_legend().texts] == ["Closed", "Most trips stranded"]


def test_a_map_of_total_loss_can_be_drawn():
    ax = plots.harm_map(CHAIN, flows.impact(CHAIN, close=["0", "1", "2", "3"]), "stranded")
    ax.figure.canvas.draw()
    assert len(ax.collections[-1].get_offsets()) == 4


def test_a_link_is_as_wide_as_its_value():
    loads = flows.loads(CHAIN)
    widths = plots.link_map(CHAIN, loads, "load").collections[-1].get_linewidth()
    np.testing.assert_allclose(widths / max(widths), loads["load"] / loads["load"].max())


@pytest.mark.parametrize("count", [0, 1, 4])
def test_new_links_are_numbered(count):
    roads = some_roads("country", 45)
    ax = plots.plan_map(roads, flows.best_new_links(roads, count))
    assert [text.get_text() for text in ax.texts] == [str(k + 1) for k in range(count)]


def test_what_cannot_be_mapped_is_refused():
    with pytest.raises(ValueError, match="positions"):
        plots.place_map(airlines.Multiplex([(0, 0, 1)], 2), [1, 2], "Size")
    with pytest.raises(ValueError, match="column must be one of stranded, extra_km"):
        plots.harm_map(CHAIN, flows.impact(CHAIN), "displaced")
    with pytest.raises(ValueError, match="one number for each of the 4 places"):
        plots.place_map(CHAIN, [1, 2], "Size")
