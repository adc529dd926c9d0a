import numpy as np
import pandas as pd
import pytest
from scipy.linalg import eigh
from scipy.spatial.distance import mahalanobis
from scipy.stats import kstest, multivariate_normal

from lib import airlines, highways, inference, style
from lib.inference import plots
from tests.oracles import highways as oracle

ENGLAND = highways.load("england")


@pytest.fixture(scope="module")
def verdict():
    return inference.compare(ENGLAND, replicas=60, search_replicas=10, seed=1)


def test_the_decision_matches_canonical_variables_by_dense_algebra(verdict):
    clouds = {name: ensemble.to_numpy() for name, ensemble in verdict.ensembles.items()}
    within = sum(np.cov(cloud.T) for cloud in clouds.values())
    between = np.cov([cloud.mean(axis=0) for cloud in clouds.values()], rowvar=False)
    plane = eigh(between, within)[1][:, -2:]
    expected = pd.Series(
        {
            name: multivariate_normal((c @ plane).mean(axis=0), np.cov((c @ plane).T)).logpdf(
                verdict.real.to_numpy() @ plane
            )
            for name, c in clouds.items()
        }
    )
    found = verdict.table["log_likelihood"]
    np.testing.assert_allclose(found - found.max(), expected - expected.max(), rtol=1e-3)
    assert verdict.choice == expected.idxmax()


def test_distances_match_leaving_each_network_out(verdict):
    rows = np.vstack([verdict.real, verdict.tests["gpn"].line_up])
    rests = [np.delete(rows, k, axis=0) for k in range(len(rows))]
    expected = [
        mahalanobis(row, rest.mean(axis=0), np.linalg.inv(np.cov(rest.T)))
        for row, rest in zip(rows, rests, strict=True)
    ]
    test = verdict.tests["gpn"]
    np.testing.assert_allclose([test.distance, *test.own_distances], expected, rtol=1e-4)


def test_the_verdict_says_plainly_that_none_fits(verdict):
    assert str(verdict).startswith("None of these models fits")
    assert verdict.fitting == []
    table = verdict.table
    assert (table["error_low"] < table["error"]).all() and (
        table["error"] < table["error_high"]
    ).all()
    assert table.loc["gsf", "error"] == pytest.approx(
        inference.error(ENGLAND, verdict.ensembles["gsf"])
    )


def test_p_values_are_uniform_for_a_true_model_that_is_far_from_gaussian():
    rng = np.random.default_rng(1)
    line_ups = (pd.DataFrame(rng.lognormal(0, 1.5, (100, 3))) for _ in range(150))
    p = [inference.absolute_test(rows.iloc[0], rows[1:]).p_value for rows in line_ups]
    assert kstest(p, "uniform").pvalue > 0.01


def test_a_measurement_that_never_varies_is_blamed_only_if_it_differs():
    cloud = pd.DataFrame({"a": np.random.default_rng(1).normal(size=50), "b": 2.0})
    assert inference.absolute_test(pd.Series({"a": 0.0, "b": 2.0}), cloud).p_value > 0.5
    test = inference.absolute_test(pd.Series({"a": 0.0, "b": 3.0}), cloud)
    assert (test.blamed, test.p_value) == (["b"], 1 / 51)


def test_a_refitted_true_model_is_seldom_rejected_and_a_false_one_usually_is():
    tables = [
        inference.compare(
            highways.gpn(ENGLAND, decay=35, seed=seed),
            ["gpn", "waxman"],
            replicas=39,
            search_replicas=6,
            seed=seed,
        ).table
        for seed in range(15)
    ]
    rejected = sum(table["p_value"] <= 0.05 for table in tables)
    assert rejected["gpn"] <= 2
    assert rejected["waxman"] >= 11


def test_too_few_replicas_are_not_passed_off_as_a_fit():
    few = inference.compare(ENGLAND, ["gpn"], replicas=10, search_replicas=2, seed=1)
    assert "too few replicas" in str(few)
    assert list(few.table["fits"]) == [None]
    assert few.fitting == []


def test_a_model_without_randomness_is_ranked_by_error_alone():
    def copy(network, *, seed=None):
        return network

    mixed = inference.compare(ENGLAND, ["gpn", copy], replicas=20, search_replicas=2, seed=1)
    assert (mixed.best, list(mixed.tests)) == ("copy", ["gpn"])


def test_a_dict_lets_one_model_compete_with_itself():
    rivals = {str(decay): inference.given(ENGLAND, "gpn", decay=decay) for decay in (5, 35)}
    assert inference.compare(ENGLAND, rivals, replicas=20, seed=1).best == "35"
    with pytest.raises(ValueError, match="each with its own name"):
        inference.compare(ENGLAND, rivals.values())


def test_an_undefined_real_value_is_left_out_and_named():
    ring = oracle.network(
        np.arange(12) * 30.0 - 180, np.zeros(12), [(k, (k + 1) % 12) for k in range(12)]
    )
    table = inference.compare(ring, replicas=20, search_replicas=3, seed=1).table
    assert set(table["left_out"]) == {"strength_assortativity"}
    assert table["error"].notna().all()


def test_the_same_code_finds_the_model_of_a_multiplex():
    grown = airlines.binball(n_airports=60, n_routes=300, n_layers=6, seed=1)
    assert inference.compare(grown, replicas=30, seed=1).choice == "binball"


def test_the_star_is_drawn_in_the_region_of_the_chosen_model(verdict):
    _, (ax,) = style.panels(1)
    plots.decision_regions(verdict, ax)
    mesh, star = ax.collections[0], ax.collections[-1].get_offsets()[0]
    cell = np.linalg.norm(mesh.get_coordinates()[:-1, :-1] - star, axis=-1).argmin()
    assert verdict.classifier.models[mesh.get_array().ravel()[cell]] == verdict.choice
