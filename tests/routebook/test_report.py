"""``routebook report``: real runs, and the care taken of the folder."""

import base64
import dataclasses
import gzip
import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from lib import airlines
from lib.core.locations import ROOT
from lib.drawing import web
from lib.files import Options
from routebook import execute, file_options
from routebook.cli import main
from routebook.records import ReportFolder
from routebook.reporting import report

NAMES = ["<script>alert(1)</script>", "$x^{$", "{{ x }}", "=1+1", "'a' \"b\"", "東京", "NAN"]


def snapshot(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}


def assert_stands_alone(page):
    """It loads nothing, runs only the maps' script, and sends its reader to no other file."""
    addresses = [tag.get("src") or tag["href"] for tag in page.select("[src], [href]")]
    assert all(one.startswith("data:") or page.select(one) for one in addresses)
    assert [script.string for script in page.select("script")] == [web.script()]
    policy = page.select_one("meta[http-equiv]")["content"]
    assert "default-src 'none'" in policy and policy.endswith(f"script-src {web.permit()}")
    assert not re.search(r"\.ipynb|folder|chapter", page.main.text + page.footer.text)


def test_highway_report_keeps_names_as_text_and_runs_again_elsewhere(tmp_path):
    cities = {"name": NAMES, "lon": [0, 1, 2, 0, 1, 2, 3], "lat": [0, 0, 0.1, 1, 1.2, 1, 2]}
    pd.DataFrame(cities).to_csv(tmp_path / "cities.csv", index=False)
    roads = [(NAMES[0], name) for name in NAMES] + [(NAMES[1], NAMES[2])]
    pd.DataFrame(roads, columns=["from", "to"]).to_csv(tmp_path / "roads.csv", index=False)
    command = ["report", str(tmp_path / "roads.csv"), "--out", str(tmp_path / "out")]
    assert main([*command, "--size", "quick", "--title", "<i>Plan</i>"]) == 0

    page = BeautifulSoup((tmp_path / "out" / "index.html").read_text("utf-8"), "html.parser")
    assert_stands_alone(page)
    assert not page.main.select("script, i") and page.h1.text == "<i>Plan</i>"
    assert all(name in page.main.text for name in NAMES)
    assert "7 cities and 7 roads" in page.main.text and "Left out: GPN" in page.main.text
    assert all(f"{model} (" in page.main.text for model in ("Waxman", "GSF", "Detour"))

    moved = (tmp_path / "out").rename(tmp_path / "moved")
    (tmp_path / "roads.csv").unlink()
    before = snapshot(moved / "tables")
    assert b"'=1+1" in before[Path("cities.csv")]
    assert b"read,8" in before[Path("accounting.csv")]
    for old in (ROOT / "tests/saved/v1/report/highways/tables").iterdir():
        then, now = pd.read_csv(old), pd.read_csv(moved / "tables" / old.name)
        assert set(then) - set(now) <= {"gpn"}, old.name  # these cities have no populations
    for file in (moved / "tables").iterdir():
        file.unlink()
    execute.execute(nbformat.read(moved / "report.ipynb", as_version=4), {}, moved)
    assert snapshot(moved / "tables") == before


def test_report_of_one_bus_line_without_positions(tmp_path):
    (tmp_path / "r.csv").write_text("layer;from_stop;to_stop\n1;A;B\n1;B;A\n1;B;C\n1;B;=D\n")
    assert main(["report", str(tmp_path / "r.csv"), "--out", str(tmp_path), "--size", "quick"]) == 0
    text = BeautifulSoup((tmp_path / "index.html").read_text("utf-8"), "html.parser").main.text
    assert "Left out: the map" in text and "merged as repeats or return legs" in text
    assert "4 stops" in text and "column 'from_stop'" in text
    assert not re.search(r"(?i)\bair(ports?|lines?)\b", text)


@pytest.fixture(scope="module")
def ferries(tmp_path_factory):
    """A report on three lines among thirty quays, some of whose names could be taken for ours."""
    folder = tmp_path_factory.mktemp("ferries")
    names = ["Airport", "An airport road", *(f"Quay {k}" for k in range(2, 30))]
    lon, lat = np.random.default_rng(1).random((2, 30))
    quays = pd.DataFrame({"lon": lon, "lat": 50 + lat, "manager": "Private"}, names)
    rows = [("Airport Express", names[0], name) for name in names[1:12]]
    rows += [("Ring", names[k], names[k + 1]) for k in range(1, 29)]
    rows += [("Night", names[k], names[k + 5]) for k in range(0, 25, 5)]
    routes = pd.DataFrame(rows, columns=["layer", "source", "target"])
    airlines.Multiplex.from_routes(routes, quays, noun="places").write(folder / "f.graphml")
    words = {"places": "quays", "links": "crossings"}
    return report([folder / "f.graphml"], folder, size="quick", seed=7, **words)


@pytest.mark.xdist_group("ferries")
def test_a_report_speaks_in_the_users_words_and_leaves_their_names_alone(ferries):
    page = BeautifulSoup(ferries.read_text("utf-8"), "html.parser")
    text = page.main.text + " ".join(picture["alt"] for picture in page.select("img"))
    assert "30 quays and 44 crossings" in text and "Its main hubs are Airport, " in text
    for name in ("Airport Express", "An airport road", "Airport"):
        assert name in text
        text = text.replace(name, "")
    assert not re.findall(r"(?i)\b(?:airports?|airlines?|routes?|cit(?:y|ies))\b", text)
    assert not re.findall(r"\b[a-z]+_[a-z_]+\b", text)  # the package's keys


@pytest.mark.xdist_group("ferries")
def test_a_report_explains_itself_in_order_and_stands_alone(ferries):
    page = BeautifulSoup(ferries.read_text("utf-8"), "html.parser")
    assert_stands_alone(page)
    page.nav.decompose()
    steps = ["A quick report, with seed 7", "30 quays", "main hubs", "most critical crossing"]
    steps += ["Drag and zoom", "A replica is", "Detour (our own)", "BINBALL (published)"]
    steps += ["Market, on the map (our own)", "Closing one quay", "What to build", "Appendix"]
    steps += ["(Fig. 1)", "About this report", "size quick"]
    found = [page.main.text.index(step) for step in steps]
    assert found == sorted(found)
    assert not any(re.search(r"\d", heading.text) for heading in page.select("h2, h3"))
    before, after = page.main.text.split("About this report")
    skipped = re.findall(r"Left out: .*", before)
    assert len(skipped) > 1 and all(line in after for line in skipped)
    for one in page.select("network-map"):
        data = gzip.decompress(base64.b64decode(one["data-map"])).decode()
        assert "Quay 29" in data and "Private" not in data


@pytest.mark.xdist_group("ferries")
def test_the_releases_tables_are_still_written(ferries):
    for old in (ROOT / "tests/saved/v1/report/airlines/tables").iterdir():
        then, now = pd.read_csv(old), pd.read_csv(ferries.parent / "tables" / old.name)
        assert set(then) <= set(now), old.name


@pytest.mark.xdist_group("ferries")
def test_in_a_browser_the_maps_move_and_what_is_too_wide_says_so(ferries, chromium):
    too_wide = """[...document.querySelectorAll('.sheet, figure')]
        .filter(box => box.scrollWidth > box.clientWidth + 1)
        .map(box => box.querySelector('p, figcaption'))
        .map(caption => caption.textContent + getComputedStyle(caption, '::after').content)"""
    faults = []
    with chromium.new_page(viewport={"width": 1280, "height": 900}) as tab:
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda asked: asked.url.startswith("http") and faults.append(asked.url))
        tab.goto(ferries.as_uri())
        tab.locator("network-map").first.scroll_into_view_if_needed()
        tab.locator("network-map .name", has_text="Airport").first.wait_for()
        assert tab.evaluate(too_wide) == []
        tab.set_viewport_size({"width": 390, "height": 800})
        tab.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        cues = tab.evaluate(too_wide)
        assert cues and all("Scroll" in cue for cue in cues)
        assert tab.evaluate("document.documentElement.scrollWidth") == 390 and faults == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "neither a file nor"),
        (["absent.csv"], "not found"),
        (["england", "--family", "airlines"], "ships with the book"),
        (["england", "--seed", "-1"], "seed"),
        (["england", "--places", "<b>towns"], "cannot stand in a sentence"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_nothing(tmp_path, capsys, arguments, cause):
    assert main(["report", *arguments, "--out", str(tmp_path / "out")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not any(tmp_path.iterdir())


def publish(out, **files):
    with ReportFolder(out).staged() as stage:
        for name, text in files.items():
            (stage / f"{name}.txt").write_text(text)


def test_only_a_reports_own_unchanged_files_are_replaced(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    publish(tmp_path, page="1", stale="1", edited="1")
    (tmp_path / "edited.txt").write_text("my edit")
    publish(tmp_path, page="2")
    kept = {file.stem: file.read_text() for file in tmp_path.glob("*.txt")}
    assert kept == {"mine": "mine", "edited": "my edit", "page": "2"}
    before = snapshot(tmp_path)
    for name in ("mine", "edited"):
        with pytest.raises(ValueError, match=f"{name}.txt was not made by a report"):
            publish(tmp_path, page="3", **{name: "3"})
        assert snapshot(tmp_path) == before


def test_a_failed_analysis_leaves_the_earlier_report(tmp_path, monkeypatch, capsys):
    def fail(*_, **__):
        failure = ValueError("a cell failed")
        failure.add_note("Traceback")
        raise failure

    publish(tmp_path, page="1")
    before = snapshot(tmp_path)
    monkeypatch.setattr(execute, "execute", fail)
    assert main(["report", "england", "--out", str(tmp_path)]) == 1
    assert "Traceback" not in capsys.readouterr().err
    assert snapshot(tmp_path) == before


def test_a_failed_move_is_undone(tmp_path, monkeypatch):
    publish(tmp_path, a="1", b="1")
    before, replace = snapshot(tmp_path), Path.replace

    def locked(source, target):
        if source.parent.name == "new" and source.name == "b.txt":
            raise PermissionError("in use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(PermissionError):
        publish(tmp_path, a="2", b="2")
    assert snapshot(tmp_path) == before


def test_every_reading_option_has_a_flag():
    assert set(file_options.READING) == {field.name for field in dataclasses.fields(Options)}
