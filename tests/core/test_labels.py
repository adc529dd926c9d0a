import pandas as pd
import pytest
from bs4 import BeautifulSoup

from lib import airlines, highways, inference, style
from lib.core.labels import in_words


def test_the_packages_tables_get_headings_and_keep_their_keys():
    air = airlines.load("us-2014")
    layers = airlines.layer_table(air)
    shown = in_words(layers)
    assert shown["Path length (hops)"].equals(layers["path_length"].rename("Path length (hops)"))
    curves = airlines.resilience(air, seed=1)
    assert ("Airports: most central first", "Weakest layer") in in_words(curves)
    assert ("site-closeness-descending", "layer_min") in curves
    inputs = pd.Series(air.sizes | inference.fit(air, "angel").parameters).to_frame()
    for table in (layers, curves, inputs, airlines.fit_distributions(air)):
        assert "_" not in in_words(table).to_string()


def test_a_key_of_both_families_gets_the_unit_of_its_own():
    for family, name, unit in ((highways, "portugal", "km"), (airlines, "us-2014", "hops")):
        measured = family.measure(family.load(name)).to_frame()
        assert f"Path length ({unit})" in in_words(measured).index
    assert list(in_words(measured.loc[["path_length"]]).index) == ["Path length"]


@pytest.mark.parametrize(
    "names",
    [
        pd.Index(["Paris", "own_distance"]),
        pd.Index(["own_distance", "s_metric"]),
        pd.Index(["gpn", "brazil", "us-2014"]),
        pd.Index(["error", "distance", "mean"]),
        pd.Index(["own_distance", "p_value"], name="layer"),
        pd.Index([1, 2.5, None, ("a", "b")]),
        pd.Index([]),
    ],
)
def test_a_users_names_stay_as_they_are(names):
    table = pd.DataFrame("own_distance", names, names)
    pd.testing.assert_frame_equal(in_words(table), table)


def test_every_network_has_a_title_and_a_users_keeps_its_name():
    names = airlines.catalog(everything=True).index.union(highways.available())
    assert all(style.title(name)[0].isupper() and "-" not in style.named(name) for name in names)
    assert style.named("middle-east") == "the Middle East"
    assert style.title("The tube, my-copy") == style.named("The tube, my-copy")
    assert repr(airlines.load("us-2014").explore()) == "<Explorer: United States, 2014>"


def test_a_verdict_reads_in_words_and_is_indexed_by_keys():
    roads = highways.load("england")
    models = {"waxman": inference.given(roads, "waxman", decay=5), "my_tree": highways.mst}
    verdict = inference.compare(roads, models, replicas=30, seed=1)
    assert "path_length" in verdict.table.loc["waxman", "blamed"]
    text = BeautifulSoup(verdict._repr_html_(), "html.parser").text
    assert all(words in text for words in ("Waxman", "A replica's distance", "Path length (km)"))
    assert "my_tree" in text and "_" not in text.replace("my_tree", "")
    assert "waxman" not in text and "False" not in text
