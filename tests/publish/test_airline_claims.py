"""The tests of the paper's claims can come out either way: try them on networks of known make."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lib import airlines
from lib.airlines import topology
from lib.airlines.family import PUBLISHED
from lib.publish.airline_claims import CLAIMS, Results


@pytest.fixture(scope="module")
def results():
    """The "real" network is one more ANGEL replica."""

    def grow(model, seed):
        return airlines.MODELS[model](80, 400, 8, seed=seed)

    networks = {"real": 2 * [grow("angel", 99)]}
    networks |= {model: [grow(model, seed) for seed in range(8)] for model in PUBLISHED}
    profiles = {name: list(map(topology.profile, group)) for name, group in networks.items()}
    return Results(
        profiles,
        topology.replicated_layers(profiles["real"][0].layers, 4, seed=1),
        {name: pd.DataFrame(map(airlines.measure, networks[name])) for name in PUBLISHED},
        airlines.resilience_table(
            {
                k: [airlines.resilience(air, seed=1) for air in group[:2]]
                for k, group in networks.items()
            }
        ),
        {k: [airlines.spectrum(air, seed=1) for air in group[:2]] for k, group in networks.items()},
    )


def outcomes(key, results):
    (claim,) = (claim for claim in CLAIMS if claim.key == key)
    return [bool(check) for check in claim.evidence("eatn", results)[1]]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.key)
def test_every_claim_gets_a_figure_and_checks(claim, results):
    for network in claim.networks:
        figure, checks = claim.evidence(network, results)
        assert any(character.isdigit() for character in figure)
        assert "nan" not in figure
        assert {type(check) for check in checks} in ({bool}, {np.bool}, {bool, np.bool})


def test_the_best_model_is_the_one_that_grew_the_network(results):
    assert outcomes("angel-best", results) == [True, True]
    other = replace(results, profiles={**results.profiles, "real": results.profiles["binball"]})
    assert outcomes("angel-best", other) == [False, False]


def test_the_sign_of_assortativity_decides(results):
    clique = [(0, u, v) for v in range(6) for u in range(v)]
    club = airlines.Multiplex([*clique, (0, 5, 6), (0, 6, 7), (0, 7, 8)], 9)
    star = airlines.Multiplex([(0, 0, leaf) for leaf in range(1, 9)], 9)
    for air, positive in ((club, True), (star, False)):
        other = replace(results, profiles={"real": [topology.profile(air)]})
        assert outcomes("assortativity-positive", other) == 4 * [positive]
