"""The quick build as a reader meets it: words, search, the ledger's links, and widths."""

import inspect
import re
from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup

from lib import airlines, highways
from lib.airlines.percolation import CURVES
from lib.core.labels import LABELS
from lib.core.locations import ROOT
from lib.publish import ledger
from routebook import contents

pytestmark = pytest.mark.xdist_group("book")

PAGES = contents.contents(ROOT)[1]
LAPTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 800}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

ENGLISH = {"real", "detour", "market", "gravity", "rewire", "world", "betweenness"}
NAMES = {*LABELS, *highways.available(), *airlines.catalog(everything=True).index} - ENGLISH
KEYS = {*NAMES, *airlines.STRATEGIES, *CURVES[1:], *airlines.MEASUREMENTS}
KEYS |= {*highways.MEASUREMENTS}
KEY = re.compile(
    rf"(?<![\w/.-])(?:[a-z]+_\w{{2,}}|{'|'.join([*NAMES, *airlines.STRATEGIES])})(?![\w/-]|\.\w)"
)
KEYWORDS = {"search_replicas", *inspect.signature(airlines.market).parameters}
"""What a page tells its reader to pass to a function."""

CUT = """async () => {
  for (const folded of document.querySelectorAll('article details')) folded.open = true;
  await window.MathJax?.startup?.promise;
  for (const _ of [1, 2, 3, 4]) await new Promise(requestAnimationFrame);
  const article = document.querySelector('article'), edge = article.getBoundingClientRect().right;
  const hides = box => box.scrollWidth > box.clientWidth + 2
    && getComputedStyle(box).overflowX != 'visible';
  const juts = box => box.matches('table, mjx-math') && box.getBoundingClientRect().right > edge;
  return [...article.querySelectorAll('*')]
    .filter(box => !box.closest('mjx-assistive-mml, .visually-hidden') && (hides(box) || juts(box)))
    .map(box => `${box.scrollWidth} in ${box.clientWidth}: ${box.textContent.slice(0, 100)}`);
}"""


@pytest.fixture
def tab(chromium):
    with chromium.new_context(viewport=LAPTOP) as context:
        yield context.new_page()


def article(site, name):
    return BeautifulSoup((site / f"{name}.html").read_text("utf-8"), "html.parser").article


def arrives(tab, target):
    """Wait until the page has loaded, and ``target`` is in the window."""
    from playwright.sync_api import expect

    tab.wait_for_load_state()
    tab.evaluate("window.MathJax?.startup?.promise")
    expect(target).to_be_in_viewport(timeout=20_000)


@every_page
def test_a_page_uses_names_and_not_keys(site, page):
    read = article(site, page.name)
    for sheet in read.select(".sheet"):
        if {"Role", "Meaning", "First guess"} & {th.text for th in sheet.select("thead th")}:
            sheet.decompose()  # a model's constants, as its code calls them
    # Prose may quote code. A computed sentence that quotes a key has only put it in backticks.
    quoted = [one.text for one in read.select(".cell_output code, blockquote code")]
    for code in read.select("code, .cell_input, div[class^=highlight], .math, dl.py, script"):
        code.extract()
    for value in read.select(".text_html > div:not(.sheet) > table.dataframe"):
        value.extract()  # what a cell's last line gives, as the reader's own code would see it
    printed = [one.extract().text for one in read.select(".cell_output pre")]
    words = [*read.strings, *(one["alt"] for one in read.select("img[alt]"))]
    words += [text for text in printed if re.match(r"[A-Z].*\.$", text.strip())]
    assert {key for text in words for key in KEY.findall(text)} <= KEYWORDS
    assert not KEYS.intersection(quoted)
    assert not {"True", "False", "None", "nan"} & {one.text for one in read.select(".sheet td")}


def test_figures_bear_names_and_not_keys(site):
    lettering = "".join(one.read_text("utf-8") for one in site.parent.glob("lettering/*.txt"))
    assert {"ANGEL", "Most central first", "Path length (km)"} <= set(lettering.splitlines())
    assert not KEY.findall(re.sub(r"\$.*\$", "", lettering))


@every_page
def test_nothing_is_cut_on_a_laptop_and_figures_enlarge_on_a_phone(site, tab, page):
    tab.goto((site / f"{page.name}.html").as_uri())
    assert tab.evaluate(CUT) == []
    tab.set_viewport_size(PHONE)
    tab.evaluate(CUT)
    tab.locator(".enlarge:visible").evaluate_all("buttons => buttons.forEach(one => one.click())")
    pictures = tab.locator("article img:visible:not(network-map img, .game img)")
    # Each is 7.5 inches wide, with lettering of 8 points or more: that is then 11 px.
    assert min(pictures.evaluate_all("found => found.map(e => e.width)"), default=750) >= 750


def search(site, tab, words):
    tab.goto(f"{(site / 'search.html').as_uri()}?q={quote(words)}")
    tab.get_by_text("Search finished").wait_for()
    return tab.locator("#search-results li > a")


@pytest.mark.parametrize(
    ("words", "within", "address"),
    [
        ("betweenness", 1, "reference/glossary.html#betweenness"),
        ("betweenness", 4, "reference/api.html#lib.highways.measure_cities"),
        ("France", 1, "beyond/countries.html#france"),
        ("south africa", 1, "beyond/countries.html#south-africa"),
        ("shortest paths", 1, "reference/glossary.html#shortest-path"),
        ("flows.critical_links", 1, "reference/api.html#lib.flows.critical_links"),
    ],
)
def test_search_finds_a_thing_by_its_name_and_opens_there(site, tab, words, within, address):
    links = search(site, tab, words)
    found = [link.get_attribute("href") for link in links.all()[:within]]
    assert address in found
    links.nth(found.index(address)).click()
    tab.wait_for_url(f"**/{address}")
    arrives(tab, tab.locator(":target, :target > :first-child").last)


def test_search_opens_a_long_section_at_the_words(site, tab):
    search(site, tab, "Newark drive").first.click()
    tab.wait_for_url("**/epidemics.html*")
    arrives(tab, tab.get_by_text("Newark is a short drive"))


def test_excerpts_are_prose(site, tab):
    search(site, tab, "degree")
    assert tab.locator("#search-results p.context:has(mark)").count() > 30
    prose = tab.evaluate("Search._index.flatMap(place => place.prose)")
    assert len(prose) > 2000
    code = re.compile(r"\\[a-z([]|>>>|\bimport \w+ as\b|\bf\"|\bshow\(\w+,|Show the code")
    assert [words for words in prose if code.search(words)] == []


@pytest.mark.parametrize("words", ["<img src=x onerror=alert(1)>", "(", "qqqq"])
def test_a_search_that_finds_nothing_says_so(site, tab, words):
    assert search(site, tab, words).count() == 0
    assert "no part of the book" in tab.locator("#search-results").inner_text()


def test_the_ledger_puts_each_claim_under_its_own_paper(site):
    read = article(site, "ledger/claims")
    for paper, theirs in (("highway", "ANGEL|[Aa]irline"), ("airline", "GPN|[Hh]ighway")):
        claims = read.find(id=f"the-{paper}-paper-claim-by-claim").select("blockquote > div > p")
        assert len(claims) > 10
        assert not [claim.text for claim in claims if re.search(theirs, claim.text)]


def test_every_entry_and_row_of_the_ledger_links_to_its_verdict(site):
    read, pages = article(site, "ledger/claims"), {}
    rows, entries = read.select(".cell_output tbody tr"), read.select("blockquote")
    found = ledger.findings(site.parent / "executed")
    assert len(rows) == len(entries) == len({one.key for one in found})
    for row, entry in zip(rows, entries, strict=True):
        for part in (row, entry):
            links = [one["href"] for one in part.select("a[href*='#verdict-']")]
            assert links, row.td.text
            for name, anchor in (link.removeprefix("../").split(".html#") for link in links):
                pages[name] = pages.get(name) or article(site, name)
                (mark,) = pages[name].find_all(id=anchor)
                assert "Verdict: " in mark.find_parent("blockquote").text
                assert row.td.text in mark.parent.text


def test_a_row_of_the_ledger_opens_at_the_verdict(site, tab):
    for place in (0, -1):
        tab.goto((site / "ledger" / "claims.html").as_uri())
        tab.locator(".cell_output td a[href*='#verdict-']").nth(place).click()
        tab.wait_for_url("**/*#verdict-*")
        arrives(tab, tab.locator("blockquote:has(:target) p").first)
