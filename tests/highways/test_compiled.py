import networkx as nx
import pandas as pd
import pytest

from lib import highways
from lib.core import downloads


def load(name):
    if name not in highways.available("compiled"):
        pytest.skip(f"{name} has not been fetched")
    return highways.load(name, source="compiled")


@pytest.mark.parametrize(
    ("name", "sizes", "populated"), [("roman-empire", (310, 382), 0), ("africa", (1379, 2344), 983)]
)
def test_sizes_populations_and_accounting(name, sizes, populated):
    roads = load(name)
    cities, fates = roads.cities, roads.accounting
    assert (roads.n_cities, roads.n_edges) == sizes
    assert nx.is_connected(roads.to_networkx())
    assert fates.pop("read") == sum(fates.values())
    assert cities["population_known"].sum() == populated
    assert (cities["population"][~cities["population_known"]] == 5000).all()
    assert highways.detour(roads, seed=1).n_edges == roads.n_edges


def test_africas_roads_are_as_long_as_their_compiler_says():
    roads = load("africa")
    theirs = pd.read_csv(downloads.folder() / "graph_orig.csv")["sp_distance"] / 1000
    assert sorted(roads.lengths) == pytest.approx(sorted(theirs), rel=0.01)


def test_the_via_ostiensis_leads_to_rome():
    roads = load("roman-empire")
    graph = nx.Graph(roads.cities["name"].to_numpy()[roads.edges].tolist())
    assert graph.has_edge("Roma", "Ostia/Portus")


def test_an_unknown_name_lists_both():
    with pytest.raises(ValueError, match="africa, roman-empire"):
        highways.load("brazil", source="compiled")
