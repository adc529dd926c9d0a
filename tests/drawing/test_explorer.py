"""What an explorer hands to its script. ``test_browser.py`` has what the script makes of it."""

import base64
import gzip
import json
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex

from lib import airlines, highways, style
from lib.drawing import explorer, scales

ROADS = highways.HighwayNetwork(
    pd.DataFrame({"name": ["A", "B", "C", "C"], "lon": [0.0, 1, 2, 3], "lat": 50.0}),
    [(0, 1), (1, 2), (2, 3)],
)
AIR = airlines.Multiplex.from_routes(
    pd.DataFrame([*map(tuple, ["xAB", "xBC", "yAB"])], columns=["layer", "source", "target"]),
    pd.DataFrame({"lon": [0.0, 1, 2], "lat": 50.0}, index=[*"ABC"]),
)


def sent(view):
    return json.loads(
        gzip.decompress(base64.b64decode(re.search('map="(.*?)"', view.element())[1]))
    )


def texts(view, part, name="value"):
    return next(one["texts"] for one in sent(view)["panes"][0][part] if one["name"] == name)


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ([5, 6, 7, 8], ["5", "6", "7", "8"]),
        (pd.Series([1.5, np.inf], [3, 0]), ["∞", "", "", "1.5"]),
        ({"B": "shut"}, ["", "shut", "", ""]),
        ({"value": [True, False, False, True]}, ["True", "False", "False", "True"]),
        (pd.DataFrame({"value": [12345.6, 0.01234]}, ["B", "A"]), ["0.0123", "12,346", "", ""]),
    ],
)
def test_values_reach_their_places(places, expected):
    view = ROADS.explore(places=places)
    assert texts(view, "places") == expected
    assert sent(view)["colors"]["places"] == "value"


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ([1, 2, 3], ["1", "2", "3"]),
        ([7, 8], ["7", "8", "7"]),
        (pd.Series([8, 7], [1, 0]), ["7", "8", "7"]),
        ({"source": ["B"], "target": ["A"], "value": [4]}, ["4", "", "4"]),
        ({"source": [2], "target": [1], "value": [4]}, ["", "4", ""]),
        ({"layer": ["y"], "source": ["A"], "target": ["B"], "value": [4]}, ["", "", "4"]),
    ],
)
def test_values_reach_their_links_by_route_or_by_pair(links, expected):
    assert texts(AIR.explore(links=links), "links") == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"places": [1, 2]}, "2 values for 4 cities"),
        ({"places": {"Z": 1}}, "no place called 'Z'"),
        ({"places": {"C": 1}}, "several places are called 'C'"),
        ({"places": pd.Series([1], [9])}, "no place 9"),
        ({"places": pd.Series([1, 2], ["A", "A"])}, "'A' has two rows"),
        ({"places": "population"}, "must be a table"),
        ({"links": [1]}, "cannot be matched to 3 roads"),
        ({"links": {"source": [0], "target": [2], "x": [1]}}, "'A' and 'C' are not linked"),
        ({"links": {"source": [0, 1], "target": [1, 0], "x": [1, 2]}}, "have two rows"),
        ({"color": "height"}, "no column 'height'.*roads"),
        ({"layers": ["x"]}, "no layer 'x'"),
        ({"beside": "detour"}, "beside must be a network"),
        ({"extent": (1, 2)}, "west, east"),
    ],
)
def test_a_value_that_would_be_lost_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        ROADS.explore(**options)


def test_a_column_of_ones_own_may_have_any_name():
    view = ROADS.explore(places={"lon": [*"wxyz"], "self": range(4)}, links={"layer": [*"abc"]})
    assert texts(view, "places", "lon") == [*"wxyz"] and texts(view, "links", "Layer") == [*"abc"]
    assert sent(view)["panes"][0]["xy"] == ROADS.cities[["lon", "lat"]].to_numpy().tolist()


def test_too_many_links_are_refused(monkeypatch):
    monkeypatch.setattr(explorer, "MOST_LINKS", 2)
    with pytest.raises(ValueError, match="3 links are too many"):
        ROADS.explore()


@pytest.mark.parametrize("seed", range(20))
def test_each_number_falls_in_the_class_whose_label_says_so(seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([rng.normal, rng.lognormal, rng.uniform])(0, 3, 80) * 10.0 ** (seed - 9)
    values[:3] = np.nan, np.inf, 0
    found = scales.scale(pd.Series(values), "links")
    assert found.classes[0] == -1 and 2 <= len(set(found.colors)) == len(found.labels) <= 9
    for value, label in zip(values[1:], np.take(found.labels, found.classes[1:]), strict=True):
        for old, new in {
            "< ": "-inf to ",
            "≥ ": "",
            ",": "",
            "k": "e3",
            "m": "e6",
            "bn": "e9",
        }.items():
            label = label.replace(old, new)
        low, *high = map(float, label.split(" to "))
        assert low <= value and all(value < limit for limit in high)


@pytest.mark.parametrize("values", [[-2, -1, 1, 5], [-1, 0, 3], np.arange(-3, 20)])
def test_numbers_below_zero_are_blue_and_those_above_are_red(values):
    found = scales.scale(pd.Series(values), "places")
    for value, color in zip(values, np.take(found.colors, found.classes), strict=True):
        assert (color[5:7] > color[1:3]) == (value < 0)


def test_a_replica_shares_the_real_networks_scale_and_has_its_models_colour():
    roads = highways.load("portugal")
    data = sent(roads.explore(beside={"gpn": highways.gpn(roads, decay=20, seed=1)}))
    assert [(pane["title"], pane["ink"]) for pane in data["panes"]] == [
        ("Portugal", "#000000"),
        ("GPN", style.color("gpn")),
    ]
    degrees = [one for pane in data["panes"] for one in pane["places"] if one["name"] == "roads"]
    pairs = {pair for one in degrees for pair in zip(one["texts"], one["classes"], strict=True)}
    assert len(pairs) == len(dict(pairs))


def test_the_still_picture_has_the_chosen_layers_in_the_maps_colours():
    view = AIR.explore(layers=["x"], links={"load": [9, 1]})
    lines = next(one for one in view.plot().axes[0].collections if isinstance(one, LineCollection))
    legend = next(one for one in sent(view)["legends"]["links"] if one["name"] == "load")
    assert [to_hex(color) for color in lines.get_colors()] == legend["colors"]
    assert lines.get_segments()[1][:, 0].mean() < 0  # the 9 of A to B, in the west, lies on top
    plt.close("all")


def test_a_network_without_positions_is_a_diagram():
    bare = highways.HighwayNetwork(ROADS.cities.assign(lon=np.nan, lat=np.nan), ROADS.edges)
    for view in (bare.explore(), AIR.explore(beside=airlines.Multiplex(AIR.edges, 3))):
        pane = sent(view)["panes"][-1]
        assert not pane["located"] and None not in pane["xy"]
        assert view.plot().axes[-1].collections
    plt.close("all")


def test_only_a_web_page_is_saved(tmp_path):
    with pytest.raises(ValueError, match=r"with \.html"):
        ROADS.explore().save(tmp_path / "roads.csv")
    assert not list(tmp_path.iterdir())


def test_a_still_draws_a_repeated_link_once_and_as_dark_as_its_copies_together():
    figure = AIR.explore(links=["same"] * 3).plot()
    (lines,) = (one for one in figure.axes[0].collections if isinstance(one, LineCollection))
    twice, once = lines.get_colors()[:, 3]
    assert 1 - twice == pytest.approx((1 - once) ** 2)
    plt.close(figure)


def test_long_numbers_are_not_written_on_a_map():
    cities = ROADS.cities.assign(name=["365929411", "stop 4999610953", "A38", "12"])
    figure = highways.HighwayNetwork(cities, ROADS.edges).explore().plot()
    assert {text.get_text() for text in figure.axes[0].texts} == {"A38", "12"}
    plt.close(figure)
