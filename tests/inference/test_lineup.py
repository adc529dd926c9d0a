import joblib
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.preprocessing import scale

from lib import airlines, highways, inference
from tests.highways.layouts import network


def made_up(count, seed):
    """Networks that the detour model grew, on cities in the Atlantic."""
    draw = np.random.default_rng(seed).uniform
    bare = (network(draw(-35, -30, 30), draw(0, 5, 30), 48) for _ in range(count))
    return {f"no. {count - k}": highways.detour(one, seed=seed + k) for k, one in enumerate(bare)}


def unfitted(networks, model="detour", **parameters):
    return {key: inference.given(one, model, **parameters) for key, one in networks.items()}


NETWORKS = made_up(12, 1)


@pytest.fixture(scope="module")
def judged():
    return inference.line_up(NETWORKS, unfitted(NETWORKS, thrift=0), replicas=7, seed=1)


def test_the_score_is_the_area_under_a_cross_validated_roc_curve(judged):
    assert judged.statistics.shape == (12 * 8, 20)
    z = np.vstack([scale(judged.statistics.loc[key].to_numpy()) for key in NETWORKS])
    real, group = np.tile(np.arange(8) == 0, 12), np.arange(12).repeat(8)
    judge = LogisticRegression(C=0.3, class_weight="balanced")
    marks = cross_val_predict(
        judge, z, real, groups=group, cv=LeaveOneGroupOut(), method="decision_function"
    )
    areas = [roc_auc_score(real[group == k], marks[group == k]) for k in range(12)]
    assert judged.scores.to_dict() == pytest.approx(dict(zip(NETWORKS, areas, strict=True)))
    assert judged.score == pytest.approx(np.mean(areas))


def test_a_wrong_model_is_caught_by_its_fault(judged):
    assert judged.score > 0.75
    assert judged.gaps["strength"].mean() < 0 and judged.weights["strength"] < 0


def test_a_true_model_is_not_caught():
    games = [made_up(12, 100 * game) for game in range(1, 6)]
    scores = [inference.line_up(g, unfitted(g), replicas=5, seed=1).score for g in games]
    assert 0.35 < np.mean(scores) < 0.62


def test_a_model_that_copies_the_network_ties():
    def copy(network, seed=None):
        return network

    assert inference.line_up(NETWORKS, unfitted(NETWORKS, copy), replicas=3, seed=1).score == 0.5


def test_the_suspects_can_be_called_back(judged):
    assert judged.suspect("no. 3", 0) == NETWORKS["no. 3"]
    again = highways.appearance(judged.suspect("no. 3", 5))
    assert again.tolist() == judged.statistics.loc[("no. 3", 5), again.index].tolist()


def test_the_workers_do_not_matter(judged):
    with joblib.parallel_config(backend="sequential"):
        alone = inference.line_up(NETWORKS, unfitted(NETWORKS, thrift=0), replicas=7, seed=1)
    assert alone.marks.equals(judged.marks)


def test_a_named_model_is_fitted_and_a_statistic_of_ones_own_is_shown():
    few = dict(enumerate(list(NETWORKS.values())[:4]))
    own = {"shortest": lambda roads: roads.lengths.min()}
    found = inference.line_up(few, "gsf", replicas=3, measurements=own, seed=1, decay=5, delta=1)
    assert found.fits[2].parameters == {"decay": 5, "delta": 1}
    assert found.statistics.loc[(2, 0), "shortest"] == few[2].lengths.min()


def test_airlines_can_be_lined_up():
    real = {k: airlines.stargen(n_airports=40, n_routes=120, n_layers=4, seed=k) for k in range(5)}
    assert inference.line_up(real, unfitted(real, "binball"), replicas=5, seed=1).score > 0.9


@pytest.mark.parametrize(
    ("networks", "model", "keywords", "cause"),
    [
        (NETWORKS["no. 1"], "detour", {}, "at least 4"),
        (dict(list(NETWORKS.items())[:3]), "detour", {}, "at least 4"),
        ({**NETWORKS, "air": airlines.load("us-2014")}, "detour", {}, "one family"),
        (NETWORKS, {}, {}, "no Fit for 'no. 12'"),
        (NETWORKS, unfitted(NETWORKS), {"thrift": 1}, "Leave out thrift"),
        (NETWORKS, unfitted(made_up(12, 2)), {}, "was set up for"),
    ],
)
def test_bad_input_is_named(networks, model, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        inference.line_up(networks, model, **keywords)
