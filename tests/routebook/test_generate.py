"""``routebook generate``."""

import pytest

from lib import airlines, highways, inference
from routebook.cli import main


def generate(*arguments):
    return main(["generate", *map(str, arguments)])


@pytest.mark.parametrize("model", airlines.MODELS)
def test_airline_models_by_sizes(tmp_path, model):
    sizes = ["--airports", 40, "--routes", 150, "--layers", 4]
    assert generate(model, *sizes, "--seed", 3, "--count", 2, "--out", tmp_path / "a.csv") == 0
    assert airlines.read(tmp_path / "a-2.csv") == airlines.MODELS[model](40, 150, 4, seed=4)


@pytest.mark.parametrize("model", highways.MODELS)
def test_highway_models_by_sizes_are_seeded(tmp_path, model):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        out = tmp_path / f"{name}.geojson"
        assert generate(model, "--cities", 30, "--roads", 45, "--seed", seed, "--out", out) == 0
    first, same, other = (highways.read(tmp_path / f"{name}.geojson") for name in "abc")
    assert first == same != other
    assert first.n_cities == 30


def test_fitted_to_a_file(tmp_path):
    real = airlines.angel(40, 150, 4, seed=1)
    real.write(tmp_path / "real.mpx")
    fit = ["--fit", tmp_path / "real.mpx", "--set", "zero_appeal=0.5"]
    assert generate("stargen", *fit, "--out", tmp_path / "a.graphml") == 0
    expected = inference.fit(real, "stargen", zero_appeal=0.5).sample(seed=1)
    assert airlines.read(tmp_path / "a.graphml") == expected


def test_too_many_routes_for_graphml(tmp_path, capsys):
    sizes = ["--airports", 20_000, "--routes", 400_000]
    assert generate("binball", *sizes, "--out", tmp_path / "a.graphml") == 1
    assert "the limit is 300,000" in capsys.readouterr().err


def test_side_files_are_replaced_only_by_force(tmp_path):
    (tmp_path / "a_airports.csv").write_text("mine")
    assert generate("binball", "--out", tmp_path / "a.csv") == 1
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    assert generate("binball", "--out", tmp_path / "a.csv", "--force") == 0
    assert airlines.read(tmp_path / "a.csv").n_routes == 1200


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nope"], "no model"),
        (["gpn", "--count", 10**9], "up to 10,000"),
        (["gpn", "--layers", 3], "no layers"),
        (["gpn", "--cities", 4, "--roads", 7], "Cannot lay"),
        (["gpn", "--set", "speed=1"], "no keyword 'speed'"),
        (["gpn", "--fit", "england", "--cities", 5], "--fit or sizes"),
        (["angel", "--fit", "england"], "among the highways"),
    ],
)
def test_refusals(tmp_path, capsys, arguments, cause):
    assert generate(*arguments, "--out", tmp_path / "a.csv") == 1
    assert cause in capsys.readouterr().err
    assert not any(tmp_path.iterdir())
