"""Still maps: what they frame, what they name, and what they leave alone."""

import io
import subprocess
import sys
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager

from lib import airlines, highways, style
from lib.core import earth, framing
from lib.maps import Map


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def written(ax):
    return [text.get_text() for one in (ax, *ax.child_axes) for text in one.texts]


def towns(*names):
    places = {"name": names, "lon": 139.0 + np.arange(len(names)), "lat": 36.0}
    return highways.HighwayNetwork(pd.DataFrame(places), [(0, 1)])


@pytest.mark.parametrize("name", ["us-2014", "us-2026"])
def test_the_mainland_fills_the_map_and_every_other_airport_is_in_an_inset(name):
    air = airlines.load(name)
    lon, lat = air.airports["lon"], air.airports["lat"]
    view = Map.of(air.plot())
    mainland = lon.between(-125, -66.9) & lat.between(24, 50)
    assert np.ptp(view.project(lon[mainland], lat[mainland])[:, 0]) > 0.9 * np.ptp(
        view.ax.get_xlim()
    )
    assert (view.frames(lon, lat) == mainland).all()
    assert np.any([inset.frames(lon, lat) for inset in view.insets], axis=0)[~mainland].all()
    assert written(view.ax) == []
    whole = Map.of(air.plot(extent="all"))
    assert not whole.insets and whole.frames(lon, lat).all()


def test_no_country_of_the_atlas_is_cut_into_insets():
    for name in highways.available():
        cities = highways.load(name).cities
        assert not framing.groups(cities["lon"], cities["lat"], np.ones(len(cities))).any(), name


@pytest.mark.parametrize("seed", range(6))
def test_a_few_strays_are_set_apart_from_a_crowd_anywhere_on_earth(seed):
    rng = np.random.default_rng(seed)
    lon = (180 + seed * 60 + np.r_[rng.uniform(-1, 1, 200), rng.uniform(30, 330, 7)]) % 360 - 180
    lat = np.r_[rng.uniform(39, 41, 200), rng.uniform(-60, 20, 7)]
    group = framing.groups(lon, lat, np.ones(207))
    assert not group[:200].any() and set(group[200:]) <= {1, 2, 3, 4}


def test_an_extent_sets_the_frame_and_the_map_counts_what_it_leaves_out():
    roads = highways.load("france")
    ax = roads.plot(extent=(4, 6, 45, 46.5))
    shown = Map.of(ax).frames(roads.cities["lon"], roads.cities["lat"])
    assert shown[roads.cities["name"] == "Lyon"].all()
    assert np.ptp(ax.get_ylim()) == pytest.approx(1.5 * 111.2, rel=0.02)
    assert written(ax) == [f"not shown: {(~shown).sum()} of {roads.n_cities} places"]
    assert Map.of(roads.plot(extent=(170, -170, -20, -10))).frames([179, -179], [-15, -15]).all()
    for wrong in [(1, 2, 3), (0, 1, 50, 40), "bulk", (0, 400, 0, 1)]:
        with pytest.raises(ValueError, match="west, east, south, north"):
            roads.plot(extent=wrong)


def test_an_airport_without_a_position_is_counted():
    routes = pd.DataFrame({"source": ["A", "B"], "target": ["B", "C"]})
    airports = pd.DataFrame({"lon": [0.0, 1.0], "lat": [0.0, 1.0]}, index=["A", "B"])
    ax = airlines.Multiplex.from_routes(routes, airports).plot()
    assert written(ax) == ["not shown: 1 of 3 airports"]


def test_labels_go_by_name():
    air, roads = airlines.load("us-2014"), highways.load("france")
    assert sorted(written(air.plot(labels=["ATL", "HNL", "ABE"]))) == ["ABE", "ATL", "HNL"]
    assert written(roads.plot(labels="Lyon")) == ["Lyon"]
    with pytest.raises(ValueError, match="Did you mean 'Lyon'"):
        roads.plot(labels=["Lyons"])


def test_a_point_of_ones_own_lands_on_its_place():
    roads = highways.load("france")
    ax, cities = roads.plot(), roads.cities
    drawn = next(one for one in ax.collections if len(one.get_offsets()) == len(cities))
    ours = Map.of(ax).points(cities["lon"][:2], cities["lat"][:2]).get_offsets()
    assert np.allclose(ours, drawn.get_offsets()[:2])
    km = earth.great_circle_km(*cities.loc[0, ["lon", "lat"]], *cities.loc[1, ["lon", "lat"]])
    assert np.hypot(*(ours[0] - ours[1])) == pytest.approx(km, rel=0.005)
    with pytest.raises(ValueError, match="no map"):
        Map.of(style.panels(1)[1][0])


def test_drawing_changes_no_global_setting():
    code = """
import matplotlib as mpl
mpl.use("Agg")
before = dict(mpl.rcParams)
from lib import airlines, highways
highways.load("portugal").plot(labels=2)
airlines.load("us-2014").explore(layers=["HA"]).plot()
print([key for key in before if mpl.rcParams[key] != before[key]])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"


def test_long_names_are_cut():
    name = "Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch"
    assert written(towns(name, "Bangor").plot(labels=[name])) == [name[:23] + "…"]


def test_an_installed_font_is_found_for_japanese_names():
    fonts = subprocess.run("fc-list :lang=ja", shell=True, capture_output=True).stdout
    if not fonts or not font_manager.findSystemFonts():
        pytest.skip("no Japanese font is installed")
    theirs = towns("東京", "さいたま").plot(plt.subplots()[1], labels=2).figure
    ours, (ax,) = style.panels(["山手線"])
    ax.set_xticks([0, 1], ["新宿", "渋谷"])
    with warnings.catch_warnings(action="error"):  # Matplotlib warns of each box that it draws
        for figure in (theirs, ours):
            figure.savefig(io.BytesIO())


def test_a_country_loads_by_its_title():
    for name, title in highways.catalog()["title"].items():
        assert highways.load(title).name == name
