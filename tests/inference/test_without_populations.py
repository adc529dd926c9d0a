import pytest

from lib import highways, inference


@pytest.mark.parametrize("models", [None, ["waxman", "detour", "gastner_newman", "gsf"]])
def test_the_models_that_need_populations_are_left_out_and_the_verdict_says_so(models):
    roads = highways.load("portugal")
    bare = highways.HighwayNetwork(roads.cities.drop(columns="population"), roads.edges)
    verdict = inference.compare(bare, models, replicas=20, search_replicas=2, budget=20, seed=1)
    assert list(verdict.fits) == ["waxman", "gsf"]
    assert list(verdict.refused) == (models[1:3] if models else ["gpn"])
    for text in (repr(verdict), verdict._repr_html_()):
        assert f"Left out: {'Detour' if models else 'GPN'}" in text and "population" in text
