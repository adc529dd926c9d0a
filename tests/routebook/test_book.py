"""The whole book, built at quick size and read in Chromium."""

import ast
import io
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from IPython.core.inputtransformer2 import TransformerManager
from PIL import Image

from lib import airlines, benchmark, highways, style
from lib.core.locations import ROOT
from lib.publish import ledger
from routebook import contents
from routebook.course import course
from routebook.records import Handouts
from routebook.render import LEDGER
from routebook.solutions import by_solution, lifted

pytestmark = pytest.mark.xdist_group("book")

PAGES = contents.contents(ROOT)[1]
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 740}


@pytest.fixture
def tab(chromium):
    tab = chromium.new_page(viewport=DESKTOP)
    yield tab
    tab.close()


def path_of(url):
    return Path(url2pathname(urlsplit(url).path))


def test_each_solution_shows_its_answer_and_no_output_is_myst(site):
    for page in (page for page in PAGES if page.is_notebook):
        ran = nbformat.read(site.parent / "executed" / f"{page.name}.ipynb", as_version=4)
        for cells in (cells for solution, cells in by_solution(ran) if solution):
            code = [cell for cell in cells if cell.cell_type == "code"]
            assert not code or any(cell.outputs for cell in code), code[0].source
        for output in (output for cell in ran.cells for output in cell.get("outputs", [])):
            assert not re.search(r"\{[a-z:]+\}`", output.get("data", {}).get("text/markdown", ""))


def test_the_ledger_lists_every_finding_of_this_build(site):
    found = ledger.findings(site.parent / "executed")
    page = (site / "ledger" / "claims.html").read_text("utf-8")
    assert page.count("Verdict: <strong>") >= len({(one.key, one.subject) for one in found})
    not_run = [one for one in found if one.verdict == ledger.NOT_RUN]
    assert len({one.key for one in not_run}) <= 10 and all(one.figure for one in not_run)
    assert ("<strong>USATN has not been fetched" in page) == ("usatn" not in airlines.available())
    assert page.count("<blockquote>") >= 20
    assert ("not run</strong>" in page) == (not {"eatn", "usatn"} <= set(airlines.available()))
    for one in found:
        assert one in not_run or f'href="../{one.page}.html' in page


def test_chapters_import_only_names_that_the_reference_lists(site):
    reference = (site / "reference" / "api.html").read_text("utf-8")
    listed = set(re.findall(r'id="(?:module-)?((?:lib|routebook)[\w.]*)"', reference))
    for source in (ROOT / "book").rglob("*.md"):
        cells = (
            lifted(contents.read(source)).cells if "kernelspec" in source.read_text("utf-8") else []
        )
        plain = TransformerManager().transform_cell  # for magics
        code = ast.parse("\n".join(plain(c.source) for c in cells if c.cell_type == "code"))
        imported = {
            alias.name: f"{node.module}.{alias.name}"
            for node in ast.walk(code)
            if isinstance(node, ast.ImportFrom) and re.match("lib|routebook", node.module)
            for alias in node.names
        }
        used = {
            f"{imported[node.value.id]}.{node.attr}"
            for node in ast.walk(code)
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in imported
            if f'id="module-{imported[node.value.id]}"' in reference
        }
        for name in {*imported.values(), *used} - listed:
            constant = name.rpartition(".")[2]
            assert constant.isupper() and constant in reference, (source.name, name)


def shown(site, page, caption):
    """The body of the table with this caption on a rendered page, as a list of rows of text."""
    soup = BeautifulSoup((site / f"{page}.html").read_text("utf-8"), "html.parser")
    sheet = next(one for one in soup.select(".sheet") if one.p and caption in one.p.text)
    return [[cell.text for cell in row.select("th, td")] for row in sheet.select("tbody tr")]


def cell(site, page, caption, row, column):
    return next(one for one in shown(site, page, caption) if row in one)[column]


def test_a_fitted_parameter_has_one_value_on_every_page(site):
    england_gpn = {
        cell(site, "highways/fitting", "best parameters found", "GPN λ", 4),
        cell(site, "highways/fitting", "GPN on England", "The ten", 1),
        cell(site, "highways/sensitivity", "fitted decay", "GPN", 1),
        cell(site, "reports/england", "fitted parameters", "GPN", 1),
    }
    assert len(england_gpn) == 1


def test_an_error_has_one_value_on_every_page(site):
    england_gpn = [
        cell(site, "highways/fitting", "error of each fit", "GPN", 1),
        shown(site, "highways/classifying", "three fitted models")[5][2],
        cell(site, "beyond/atlas", "both sources", "England", 3),
        cell(site, "reports/england", "fitted parameters", "GPN", 3),
    ]
    assert len(set(england_gpn)) == 1
    in_per_cent = cell(site, "beyond/benchmark", "Natural Earth: as published", "England †", 1)
    assert in_per_cent.split()[0] == f"{100 * float(england_gpn[0]):.1f}"
    angel = [
        cell(site, "beyond/goodness", "test on the United States in 2014", "ANGEL", 1),
        cell(site, "reports/us-2014", "test of fit", "ANGEL", 1),
    ]
    assert len(set(angel)) == 1


def test_a_verdict_and_a_headline_are_the_same_on_every_page(site):
    def text(page):
        return BeautifulSoup((site / f"{page}.html").read_text("utf-8"), "html.parser").text

    for network, pages in (
        (highways.load("brazil"), ["highways/classifying", "beyond/goodness"]),
        (airlines.load("us-2014"), ["airlines/summary", "beyond/goodness", "reports/us-2014"]),
    ):
        verdict = benchmark.verdicts({0: network}, size="quick")[0].describe(style.label)
        assert [page for page in pages if verdict not in text(page)] == []
    ratio = cell(site, "beyond/benchmark", "Held-out roads", "Detour, not fitted", 1)[:4]
    assert f"That is {ratio} of the best published" in text("index")
    assert f"which is {ratio} " in text("beyond/detour")
    assert f"On held-out roads it has {ratio}" in text("beyond/railways")


def numbered(text):
    """Every (kind, number) in phrases such as "Figs 3, 12" and "Tables 1 and 2"."""
    phrases = re.findall(r"(Fig|Table|Eq|Algorithm)s?\.?\s+(\d+(?:(?:,|\s+and)\s+\d+)*)", text)
    return {(kind, int(n)) for kind, numbers in phrases for n in re.findall(r"\d+", numbers)}


@pytest.mark.parametrize(
    ("paper", "counts"),
    [
        ("highway", {"Fig": 3, "Table": 1, "Eq": 2}),
        ("airline", {"Fig": 28, "Table": 9, "Eq": 5, "Algorithm": 2}),
    ],
)
def test_every_part_of_a_paper_links_to_a_page_that_names_it(paper, counts):
    texts = {page.file: page.text for page in PAGES}
    section = texts["ledger/coverage.md"].split(f"## The {paper} paper")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (.*?) \|.*\]\(\.\./(.*)\) \|$", section, re.MULTILINE)
    everything = {(kind, n + 1) for kind, count in counts.items() for n in range(count)}
    assert numbered(" ".join(item for item, _ in rows)) == everything
    for item, file in rows:
        assert numbered(item) <= numbered(texts[file]), item


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_reads_offline_on_a_desktop_and_a_phone(site, tab, page):
    asked, failed = [], []
    tab.on("request", lambda request: asked.append(request.url))
    tab.on("pageerror", lambda error: failed.append(error))
    tab.on("requestfailed", lambda request: failed.append(request.url))
    tab.goto((site / f"{page.name}.html").as_uri())
    tab.evaluate("window.MathJax?.startup?.promise")
    files = {path_of(url) for url in asked if not url.startswith("data:")}
    assert not failed
    assert all(file.is_relative_to(site) for file in files)
    own = [file for file in files if file.suffix in (".html", ".webp")]
    assert sum(file.stat().st_size for file in own) < 2_000_000

    def each(selector, script):
        return tab.locator(selector).evaluate_all(f"found => found.map(e => {script})")

    assert all(
        each("article img", "(e.naturalWidth > 0 || e.loading == 'lazy') && e.alt.length > 15")
    )
    assert all(each("article .math", "!!e.querySelector('mjx-container')"))
    assert tab.locator("mjx-merror").count() == 0
    prose = " ".join(each("article :is(p, figcaption)", "e.innerText"))
    assert not re.search(r"\{(ref|cite:.|term)\}|np\.float64|\bnan\b|\$\\", prose)
    for link in {url for url in each("a[href]", "e.href") if url.startswith("file:")}:
        assert path_of(link).is_file(), link
        if anchor := unquote(urlsplit(link).fragment):
            assert f'id="{anchor}"' in path_of(link).read_text("utf-8"), link
    assert tab.locator("p.size a[download]").count() == (page.is_notebook and page.name != LEDGER)
    each("article details", "e.open = true")
    assert not any(each("article pre", "e.scrollWidth > e.clientWidth && e.innerText"))
    for size in (DESKTOP, PHONE):
        tab.set_viewport_size(size)
        assert tab.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_sliders_work_by_keyboard(site, tab):
    moving = [page for page in PAGES if page.is_notebook and "slider(" in page.text]
    assert len(moving) >= 5
    for page in moving:
        tab.goto((site / f"{page.name}.html").as_uri())
        figure, shown = tab.locator("figure.moving").first, []
        for key in ("Home", "ArrowRight", "End"):
            figure.locator("input").press(key)
            shown.append(figure.locator("img:visible").get_attribute("title"))
            assert figure.locator("span").text_content() == shown[-1]
        assert len(set(shown)) == 3


def test_a_solution_is_folded_until_asked_for(site, tab):
    tab.goto((site / "highways" / "distance.html").as_uri())
    solution = tab.locator("details.solution").last
    assert solution.locator(".cell_output").is_hidden()
    solution.locator("summary").click()
    assert solution.locator(".cell_output").is_visible()
    assert tab.locator("details.solution :is(h2, h3)").count() == 0


def test_the_menu_opens_on_a_phone(site, tab):
    tab.set_viewport_size(PHONE)
    tab.goto((site / "index.html").as_uri())
    tab.locator("button.primary-toggle:visible").click()
    tab.locator(".bd-sidenav a:visible", has_text="Ten measurements").click()
    tab.wait_for_url("**/highways/measurements.html")


def test_search_works_from_the_disk(site, tab):
    tab.goto((site / "search.html").as_uri() + "?q=Mahalanobis")
    tab.locator("#search-results a[href*='classifying']").first.wait_for()


def test_figures_keep_their_white_paper_in_the_dark_theme(site, chromium):
    tab = chromium.new_page(color_scheme="dark")
    tab.goto((site / "highways" / "distance.html").as_uri())

    def lightness(selector):
        picture = Image.open(io.BytesIO(tab.locator(selector).first.screenshot()))
        return np.median(picture.convert("L"))

    assert lightness("figure.plate figcaption") < 60
    assert lightness("figure.plate img") > 200


def test_the_instructor_gets_every_figure_of_the_chapters(site, tmp_path, monkeypatch):
    monkeypatch.delenv("CI", raising=False)  # the cache is that of this very session's build
    monkeypatch.setenv("PYTHONSTARTUP", str(Path(__file__).with_name("lettering.py")))
    course(ROOT, Handouts(tmp_path), {"size": "quick"}, built=site.parent)
    for page in (page for page in PAGES if page.has_exercises):
        source = (site / f"{page.name}.html").read_text("utf-8")
        files = list(tmp_path.glob(f"instructor/figures/??-{page.source.stem}-*.png"))
        assert len(files) == len(re.findall(r'<img src="(?:data:|[^"]*/figures/)', source)) > 0
