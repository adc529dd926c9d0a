"""A book of two small pages, read in real browsers: maps, solutions and narrow screens."""

import base64
import io
import shutil
import time

import nbformat
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader

from lib import airlines, highways
from lib.core import replacing
from lib.core.locations import ROOT
from routebook import contents, printing, report_page
from routebook.build import build
from routebook.cli import main
from tests.routebook.firefox import firefox

pytestmark = pytest.mark.xdist_group("browser")

HOSTILE = "<img src=x onerror=alert(1)></script> $x$"
PHONE = {"width": 390, "height": 800}
PAINTED = "[...document.querySelectorAll('network-map')].some(map => map.busy === false)"

TOC = "{format: jb-book, root: index, parts: [{caption: Part, chapters: [file: part/maps]}]}"
CHAPTER = rf"""---
jupyter:
  kernelspec: {{display_name: Python 3, name: python3}}
---

# Maps

```python tags=["parameters"]
size = "standard"
country = "brazil"
```

```python tags=["hide-input"]
import pandas as pd
from lib import highways, style
from lib.publish.page import show, slider, table

roads = highways.load(country)
cities = roads.cities
cities.loc[cities["population"].idxmax(), "name"] = {HOSTILE!r}
roads = highways.HighwayNetwork(cities, roads.edges)
show(roads.explore(beside=roads.with_edges(roads.edges[:9])), "Two maps.", alt="Some roads.")
```

```python
roads.explore()
```

```python tags=["hide-input"]
table(pd.DataFrame(123456.0, ["first row", "second row"], [f"column {{k}}" for k in range(7)]))
slider({{word: style.panels([word])[0] for word in ("one", "two")}}, "Frames.", alt="Axes.")
```

$$
a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q
$$

## Exercises

### Exercise 1: Think (warm-up)

Why?

<details>
<summary>Solution</summary>

Because of the hills.

</details>
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    shutil.copytree(ROOT / "book" / "_static", root / "book" / "_static")
    shutil.copy(ROOT / "_config.yml", root)
    (root / "_toc.yml").write_text(TOC, encoding="utf-8")
    (root / "book" / "index.md").write_text("# No maps here\n", encoding="utf-8")
    replacing.write(root / "book" / "part" / "maps.md", CHAPTER)
    contents.pair(root / "book" / "part" / "maps.md")
    return root


@pytest.fixture(scope="module")
def site(root):
    return build(root, root / "_build", size="quick", country="portugal")


@pytest.fixture
def tab(chromium):
    """A tab that fails its test on a script error, an alert or a request to the network."""
    tab, faults = chromium.new_page(viewport={"width": 1280, "height": 900}), []
    tab.set_default_timeout(60_000)
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    tab.on("console", lambda line: line.type == "error" and faults.append(line.text))
    tab.on("request", lambda asked: asked.url.startswith("http") and faults.append(asked.url))
    yield tab
    tab.close()
    assert faults == []


def visit(tab, path):
    tab.goto(path.as_uri())
    tab.locator("network-map").first.scroll_into_view_if_needed()
    settle(tab)


def settle(tab):
    while not tab.evaluate(f"new Promise(done => setTimeout(done, 50)).then(() => {PAINTED})"):
        assert tab.evaluate("performance.now()") < 120_000


def spot(tab, name, pane=0):
    """Where a named place is on the screen, which is just left of its label."""
    label = tab.locator(".map").nth(pane).locator(".name", has_text=name).bounding_box()
    return label["x"] - 5, label["y"] + 8


def pixels(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), dtype=int)


def test_only_a_page_with_maps_loads_their_script_and_only_once(chromium, site, tab):
    asked = []
    tab.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    tab.goto((site / "index.html").as_uri())
    assert "network-map.js" not in asked
    visit(tab, site / "part" / "maps.html")
    assert asked.count("network-map.js") == 1 and tab.locator("network-map").count() == 2
    assert "Leaflet" not in (site / "part" / "maps.html").read_text("utf-8")


def test_a_replica_moves_in_step_and_a_name_stays_text(chromium, site, tab):
    visit(tab, site / "part" / "maps.html")
    tab.mouse.move(*spot(tab, "<img"))
    assert tab.locator(".tip:visible strong").text_content() == HOSTILE
    people = highways.load("portugal").cities["population"].max()
    assert f"{people:,.0f}" in tab.locator(".tip:visible").text_content()

    before = np.array([spot(tab, "<img", pane) for pane in (0, 1)])
    tab.mouse.down()
    tab.mouse.move(before[0, 0] + 10, before[0, 1] - 60, steps=3)
    tab.wait_for_timeout(100)  # or the map glides on
    tab.mouse.up()
    tab.wait_for_timeout(400)
    moved = np.array([spot(tab, "<img", pane) for pane in (0, 1)]) - before
    assert moved[0, 1] < -30 and moved[1] == pytest.approx(moved[0], abs=2)

    rulers = tab.locator("network-map").first.locator(".leaflet-control-scale-line")
    first = rulers.first.text_content()
    tab.get_by_label("Zoom in").first.click()
    rulers.last.filter(has_not_text=first).wait_for()
    rulers.first.filter(has_not_text=first).wait_for()
    assert len(set(rulers.all_text_contents())) == 1


def test_a_saved_map_switches_layers_and_colours_by_any_column(tab, tmp_path):
    routes = pd.DataFrame({"layer": ["north", HOSTILE], "source": ["A", "C"], "target": ["B", "D"]})
    airports = pd.DataFrame({"lon": [-35, -30] * 2, "lat": [2, 2, 0, 0]}, index=[*"ABCD"])
    air = airlines.Multiplex.from_routes(routes, airports.assign(hub=["yes", "no", "no", "no"]))
    air.explore(title=HOSTILE, links={"load": [1, 9]}).save(tmp_path / "map.html")
    visit(tab, tmp_path / "map.html")
    assert tab.title() == HOSTILE

    def middle(*names):
        (x, y), (x_end, _) = (spot(tab, name) for name in names)
        return (x + x_end) / 2, y

    def is_drawn(x, y):
        settle(tab)
        return pixels(tab.locator("body"))[int(y) - 8 : int(y) + 8, int(x)].min() < 120

    north, south = middle("A", "B"), middle("C", "D")
    assert is_drawn(*north) and is_drawn(*south)
    tab.mouse.move(*north)
    assert tab.locator(".tip dd").all_text_contents() == ["north", "556", "9"]
    tab.get_by_role("button", name=HOSTILE).click()
    assert is_drawn(*south) and not is_drawn(*north)
    assert "1 of 2 routes" in tab.locator(".note").text_content()
    tab.get_by_role("checkbox", name="Routes").uncheck()
    assert not is_drawn(*south)

    tab.get_by_role("button", name="All layers").click()
    tab.get_by_label("Colour of the airports").select_option("hub")
    settle(tab)
    x, y = map(round, spot(tab, "A"))
    assert (pixels(tab.locator("body"))[y, x - 15 : x + 5] == (213, 94, 0)).all(axis=1).any()
    assert tab.locator(".legend div").first.text_content() == "Hubnoyes"
    tab.get_by_label("Find a place").fill("d")
    tab.keyboard.press("Enter")
    assert tab.locator(".tip strong").text_content() == "D"


def test_the_script_projects_as_proj_does_and_cuts_routes_at_the_date_line(tab, tmp_path):
    import pyproj

    airports = pd.DataFrame({"lon": [140, -118, 0, 151], "lat": [36, 34, 51, -34]}, index=[*"TLGS"])
    routes = pd.DataFrame({"source": [*"TGG"], "target": [*"LLS"]})
    world = airlines.Multiplex.from_routes(routes, airports)
    for network, name in ((highways.load("portugal"), "laea"), (world, "eqearth")):
        network.explore().save(tmp_path / "map.html")
        visit(tab, tmp_path / "map.html")
        found = tab.locator("network-map").evaluate(
            "map => ({...map.data.panes[0], centre: map.data.centre})"
        )
        centre = (
            {} if network is world else dict(zip(("lon_0", "lat_0"), found["centre"], strict=True))
        )
        exact = pyproj.Proj(proj=name, R=6371009, **centre)(
            network.places["lon"], network.places["lat"]
        )
        assert np.array(found["points"]) == pytest.approx(np.transpose(exact), abs=2)
    assert [len(arc["lines"]) for arc in found["arcs"]] == [1, 1, 2]


def test_a_report_runs_the_maps_script_and_no_other(chromium, site, tab, tmp_path):
    notebook = nbformat.read(site.parent / "executed" / "part" / "maps.ipynb", as_version=4)
    notebook.cells = notebook.cells[:4]
    page = report_page.render(notebook, "Report")
    assert page.count("<script") == 1 and "script-src 'sha256-" in page
    (tmp_path / "report.html").write_text(page, encoding="utf-8")
    visit(tab, tmp_path / "report.html")
    assert tab.locator(".name", has_text="Porto").first.is_visible()
    notebook.cells = notebook.cells[:2]
    assert "<script" not in report_page.render(notebook, "Report")


def test_on_paper_a_map_is_its_still_picture_and_solutions_come_last(chromium, site, tab):
    visit(tab, site / "part" / "maps.html")
    still, live = tab.locator("network-map img"), tab.locator("network-map .frame").first
    assert live.is_visible() and not still.is_visible()
    tab.emulate_media(media="print")
    assert still.is_visible() and not live.is_visible()
    tab.evaluate(printing._PREPARE)
    *pages, last = PdfReader(io.BytesIO(tab.pdf())).pages
    widths = [picture.image.width for page in pages for picture in page.images]
    assert int(still.get_attribute("width")) in widths
    assert "hills" in last.extract_text() and "Why?" not in last.extract_text()


def test_every_word_of_a_solutions_title_opens_and_shuts_it(chromium, site, tab):
    tab.goto((site / "part" / "maps.html").as_uri())
    title = tab.locator(".solution > summary")
    for x, folded in ((170, False), (60, True), (170, False)):
        title.click(position={"x": x, "y": 15})
        assert tab.get_by_text("Because of the hills").is_hidden() == folded
    assert title.text_content() == "Solution to exercise 1" and "#" not in tab.url


def test_a_site_on_the_disk_saves_its_notebook_as_a_file(chromium, site, tab):
    tab.goto((site / "part" / "maps.html").as_uri())
    with tab.expect_download() as saved:
        tab.get_by_role("link", name="Notebook").click()
    assert saved.value.suggested_filename == "part-maps.ipynb"
    _, install, parameters, *_, solution = nbformat.read(saved.value.path(), as_version=4).cells
    assert "%pip install" in install.source and 'country = "portugal"' in parameters.source
    assert "<details>" in solution.source


def test_on_a_phone_what_scrolls_says_so_and_keeps_its_row_labels(chromium, site, tab):
    tab.goto((site / "part" / "maps.html").as_uri())
    tab.locator("mjx-container").wait_for()
    cues = tab.locator(".scroll-cue:visible")
    assert cues.count() == 0
    tab.set_viewport_size(PHONE)
    cues.nth(1).wait_for()
    assert cues.count() == 2  # the table and the formula
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    label, last = (tab.locator(".sheet th", has_text=text) for text in ("second row", "column 6"))
    before = label.bounding_box()["x"]
    assert last.bounding_box()["x"] > PHONE["width"]
    tab.locator(".sheet").evaluate("box => box.scrollLeft = 1000")
    assert last.bounding_box()["x"] < PHONE["width"]
    assert label.bounding_box()["x"] == pytest.approx(before, abs=2)

    figure = tab.locator("figure.moving")
    figure.locator("img:visible").click()
    figure.locator("input").press("ArrowLeft")
    assert figure.locator("img:visible").get_attribute("title") == "one"
    assert figure.locator("img:visible").bounding_box()["width"] > 2 * PHONE["width"]


def test_search_from_the_disk_finds_a_question_and_not_its_solution(chromium, site, tab):
    for word, hits in (("why", 1), ("hills", 0)):
        tab.goto((site / "search.html").as_uri() + f"?q={word}")
        tab.get_by_text("Search finished").wait_for()
        assert tab.locator("#search-results a[href*='maps']").count() == hits


def test_firefox_draws_the_map_opens_the_solution_and_marks_what_scrolls(site, tmp_path):
    if not (binary := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox")
    with firefox(binary, tmp_path) as (send, tab):

        def value(script):
            found = send(
                "script.evaluate", expression=script, target={"context": tab}, awaitPromise=True
            )
            return found.get("result", {}).get("value")

        def shows_the_sea():
            picture = base64.b64decode(
                send("browsingContext.captureScreenshot", context=tab)["data"]
            )
            colors = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"))
            return (colors == (221, 233, 240)).all(axis=2).mean() > 0.02

        def until(condition):
            assert any(condition() or time.sleep(0.2) for _ in range(300))

        page = (site / "part" / "maps.html").as_uri()
        send("browsingContext.setViewport", context=tab, viewport={"width": 390, "height": 900})
        send("browsingContext.navigate", context=tab, url=page, wait="complete")
        value("document.querySelector('network-map').scrollIntoView({block: 'center'})")
        until(lambda: value(PAINTED))
        until(shows_the_sea)
        until(lambda: value("document.querySelector('.sheet.scrolls .row-label') !== null"))
        assert value("document.querySelector('.solution').open") is False
        value("document.querySelector('.solution > summary').click()")
        assert value("document.querySelector('.solution').open") is True


def test_a_course_runs_its_chapters_for_their_figures(root, tmp_path, monkeypatch):
    monkeypatch.chdir(root)
    command = ["course", "--out", str(tmp_path)]
    assert main([*command, "--size", "quick", "--country", "Greece"]) == 0
    figures = sorted((tmp_path / "instructor" / "figures").iterdir())
    assert [path.stem for path in figures] == ["01-maps-01", "01-maps-02-01", "01-maps-02-02"]
    assert all(np.asarray(Image.open(path)).std() > 5 for path in figures)
    solved, asked = (tmp_path / part / "01-maps.ipynb" for part in ("instructor", "student"))
    assert "<network-map" in solved.read_text("utf-8") and "hills" not in asked.read_text("utf-8")

    assert main([*command, "--no-figures"]) == 0
    assert all(path.exists() for path in figures) and "<network-map" in solved.read_text("utf-8")
    figures[0].write_bytes(b"my own drawing")
    assert main([*command, "--no-figures", "--country", "peru"]) == 0
    assert [path.exists() for path in figures] == [True, False, False]  # those were of Greece
