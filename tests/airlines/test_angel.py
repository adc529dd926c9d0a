import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

from lib import airlines
from lib.airlines.models.angel_kernels import choose_layers, sweep


def stages(*sizes, model=airlines.angel_layer, **options):
    seen = []
    return model(*sizes, watch=seen.append, **options), seen


def graph(stage):
    return nx.Graph(stage.links.tolist())


@pytest.mark.parametrize("n", [2, 40, 1600])
def test_a_layer_starts_as_the_minimum_spanning_tree(n):
    _, (first, *_) = stages(n, n - 1, s_metric=0.9, seed=n)
    distance = cdist(first.xy, first.xy)
    assert nx.is_tree(graph(first))
    assert distance[*first.links.T].sum() == pytest.approx(minimum_spanning_tree(distance).sum())


def test_a_sweep_by_hand():
    # 0 is busiest, so 3 hands it 4. Then 4, still of degree 2, hands it 5.
    tree = np.array([(0, 1), (0, 2), (0, 3), (3, 4), (4, 5)])
    assert sorted(map(sorted, sweep(tree, 6, 2).tolist())) == [[0, leaf] for leaf in range(1, 6)]
    assert (sweep(tree, 6, 4) == tree).all()


@pytest.mark.parametrize("seed", range(20))
def test_the_stages_of_a_hub_layer(seed):
    air, seen = stages(60, 130, s_metric=0.9, seed=seed)
    steps = {stage.step: stage for stage in seen}
    assert 2 not in dict(graph(steps["chains contracted"]).degree).values()

    found = steps["hubs found"]
    degree = np.bincount(found.links.ravel())
    assert found.hubs.tolist() == np.flatnonzero(degree / 59 > 1 - np.sqrt(0.7)).tolist()
    assert 1 <= len(found.hubs) <= 6

    tree, distance = graph(steps["leaves rehomed"]), cdist(found.xy, found.xy)
    assert nx.is_tree(tree)
    for leaf in np.flatnonzero(degree == 1) if len(found.hubs) > 1 else ():
        assert distance[leaf, next(iter(tree[leaf]))] == distance[leaf, found.hubs].min()
    assert nx.utils.edges_equal(found.airports[seen[-1].links].tolist(), air.edges[:, 1:].tolist())


def test_newcomers_are_hubs_of_other_layers():
    _, seen = stages(200, 1500, 12, model=airlines.angel, seed=1)
    before = {stage.layer: stage for stage in seen if stage.step == "hubs found"}
    hubs = {hub for stage in before.values() for hub in stage.airports[stage.hubs]}
    newcomers = [
        airport
        for stage in seen
        if stage.step == "hubs linked"
        for airport in set(stage.airports) - set(before[stage.layer].airports)
    ]
    assert newcomers
    assert set(newcomers) <= hubs


@pytest.mark.parametrize(("share", "direct"), [(0, 0), (0.19, 1), (0.3, 3), (1, 10)])
def test_the_share_of_point_to_point_layers_is_rounded_down(share, direct):
    _, seen = stages(100, 600, 10, model=airlines.angel, point_to_point=share, seed=1)
    assert sum(stage.step == "hubs found" for stage in seen) == 10 - direct


@pytest.mark.parametrize("n", [150, 600])
def test_routes_by_length_follow_the_lengths_of_missing_pairs(n):
    chosen, every = [], []
    for seed in range(8):
        _, (*_, tree, after, _) = stages(n, 3 * n, s_metric=0.2, seed=seed)
        distance = cdist(tree.xy, tree.xy)
        chosen += list(distance[*after.links[len(tree.links) :].T])
        every += list(distance[np.triu_indices(n, 1)])
    assert np.mean(chosen) == pytest.approx(np.mean(every), rel=0.05)
    assert np.std(chosen) == pytest.approx(np.std(every), rel=0.1)


def test_pairs_of_one_length_are_equally_likely_to_be_chosen():
    _, seen = stages(200, 3000, 10, model=airlines.angel, point_to_point=1, seed=1)
    chosen = [stage for stage in seen if stage.step == "routes by length"]
    places = [stage.links[len(stage.airports) - 1 :] / len(stage.airports) for stage in chosen]
    assert np.concatenate(places).mean() == pytest.approx(0.5, abs=0.02)


def test_layers_that_are_all_but_hopeless_are_still_drawn_by_appeal():
    appeal = np.array([1, 1e-9, 3e-9])
    chosen = choose_layers(np.full(2000, 2), appeal, np.random.default_rng(1))
    assert np.bincount(chosen) / 2000 == pytest.approx([1, 0.25, 0.75], abs=0.04)


def test_replicas_keep_distinct_grid_points_that_are_not_degrees():
    air = airlines.angel(100, 300, 4, seed=1)
    assert list(air.airports) == ["x", "y"]
    assert not air.located
    assert not air.airports.duplicated().any()
    assert air.airports.isin(range(30)).all(axis=None)


@pytest.mark.parametrize(("layer", "spoked"), [("7H", False), ("HA", True)])
def test_a_real_layer_is_replicated_in_size_and_kind(layer, spoked):
    air = airlines.load("us-2014")
    replicas = [airlines.replicate_layer(air, layer, seed=seed) for seed in range(10)]
    assert all(replica.sizes == air.layer(layer).sizes for replica in replicas)
    assert (np.mean([airlines.measure(one)["s_metric"] for one in replicas]) >= 0.5) == spoked


def test_too_few_routes_for_the_spanning_trees():
    with pytest.raises(ValueError, match="at least 97 routes"):
        airlines.angel(100, 96, 3)
