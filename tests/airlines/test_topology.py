import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from lib import airlines
from lib.airlines import topology
from lib.airlines.distributions import fitted_counts

AIR = airlines.load("us-2014")


def test_overlap_by_sets():
    served = {name: set(AIR.layer(name).airports.index) for name in AIR.layers}
    found = topology.overlap(AIR).stack().dropna().to_dict()
    pairs = [(a, b) for a in served for b in served if a != b]
    assert found == pytest.approx(
        {(a, b): len(served[a] & served[b]) / len(served[a]) for a, b in pairs}
    )


@pytest.mark.parametrize("most", [50, 1000])
def test_cosine_similarity_by_dense_algebra(most):
    found = topology.cosine_similarity(AIR, most=most)
    rows = nx.to_pandas_adjacency(nx.from_pandas_edgelist(AIR.routes)).loc[found.index]
    assert len(found) == min(most, 420)
    assert rows.sum(axis=1).is_monotonic_increasing
    assert np.allclose(found, 1 - cdist(rows, rows, "cosine"))


@pytest.mark.parametrize("air", [AIR, airlines.stargen(300, 500, 12, seed=1)])
def test_the_hub_subnetwork_by_networkx(air):
    found = topology.profile(air)
    multi = air.to_networkx().subgraph(found.airports.query("hub_layers > 0").index)
    simple = nx.Graph(multi)
    assert found.hubs["degree"].to_dict() == dict(multi.degree)
    assert found.hubs["neighbors"].to_dict() == dict(simple.degree)
    figures = found.hub_figures[["roles", "density", "simple_density", "transitivity"]].tolist()
    expected = [
        found.layers["hubs"].sum(),
        nx.density(multi),
        nx.density(simple),
        nx.transitivity(simple),
    ]
    assert figures == pytest.approx(expected)


def test_a_network_without_hubs():
    found = topology.profile(airlines.Multiplex.from_networkx(nx.cycle_graph(30)))
    assert found.hub_figures.dropna().to_dict() == {"hubs": 0, "roles": 0}


def test_summary_table():
    grown = [airlines.binball(50, 150, 3, seed=seed) for seed in range(4)]
    profiles = {"real": [topology.profile(AIR)], "binball": list(map(topology.profile, grown))}
    row = topology.summary_table(profiles).loc["degree", "greatest"]
    busiest = [air.degrees.max() for air in grown]
    assert row.tolist() == [AIR.degrees.max(), min(busiest), np.mean(busiest), max(busiest)]


@pytest.mark.parametrize("exponent", [1.7, 2.5])
def test_power_law_recovers_its_exponent_above_a_spoilt_head(exponent):
    rng = np.random.default_rng(1)
    tail = rng.zipf(exponent, 20_000)
    degrees = np.concatenate([tail[tail >= 5][:800], rng.integers(1, 5, 300)])
    law = topology.power_law(degrees)
    assert law.exponent == pytest.approx(exponent, abs=0.15)
    assert law.at_least(law.least) == pytest.approx(np.mean(degrees >= law.least))
    assert law.least >= 5


def test_power_law_needs_data():
    with pytest.raises(ValueError, match="at least 50"):
        topology.power_law([3] * 100)


def test_ks_distance_and_table_3_by_scipy():
    counts = fitted_counts(AIR)
    expected = stats.ks_2samp(counts["airports"], counts["routes"]).statistic
    assert topology.ks_distance(counts["airports"], counts["routes"]) == pytest.approx(expected)
    for name, row in airlines.fit_distributions(AIR).iterrows():
        fitted = stats.expon.fit(counts[name])
        expected = (*fitted, *stats.kstest(counts[name], "expon", fitted))
        assert row.drop("n").tolist() == pytest.approx(expected)


def test_replicated_layers_keep_each_layers_sizes():
    layers = airlines.layer_table(AIR)[:3]
    found = topology.replicated_layers(layers, 4, seed=1)
    sizes = ["airports", "routes", "density"]
    pd.testing.assert_frame_equal(
        found[sizes].droplevel("replica"), layers[sizes].iloc[np.arange(12) // 4]
    )
