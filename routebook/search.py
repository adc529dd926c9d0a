"""The site's search index: the prose of each section, glossary term and function.

Sphinx's own index knows only which page holds a word, and its excerpts need a server.
"""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from routebook.cache import Cache, digest
from routebook.contents import Page
from routebook.inputs import Inputs

_PLACES = "section[id], dl.py"
_UNREAD = "script, style, details, network-map, .headerlink, .cell_input, p.size, div.math"
_UNQUOTED = "pre, table.dataframe, dt.sig"
_CODE_WORD = re.compile(r'<span class="(?:\w\w?|pre)">([^<]*)</span>')
"""Most of a page's tags only colour its code, and would double the time to parse it."""
_SYMBOL = re.compile(r"\\\(([^\\_^{}]+)\\\)")


def write_index(site: Path, pages: list[Page], cache: Cache, inputs: Inputs) -> None:
    """Put in place of Sphinx's index the one that ``_static/search.js`` reads."""
    places = []
    for page in pages:
        text = (site / f"{page.name}.html").read_text("utf-8")
        text = text[text.index("<article") : text.index("</article>")]
        key = digest(inputs.tools, page.name, page.title, text)
        places += json.loads(cache.remember(key, partial(_places, text, page)))
    index = json.dumps(places, ensure_ascii=False, separators=(",", ":"))
    (site / "searchindex.js").write_text(f"Search.setIndex({index})", "utf-8")


def _places(text: str, page: Page) -> bytes:
    """A page's part of the index, as JSON."""
    article = BeautifulSoup(_CODE_WORD.sub(r"\1", text), "html.parser")
    for unread in article.select(_UNREAD):
        unread.extract()
    for formula in article.select("span.math"):
        # The marks tell the script where the page has other text than this.
        symbol = _SYMBOL.fullmatch(formula.text)
        formula.replace_with(f"⟦{symbol[1] if symbol else '…'}⟧")
    # From the last to the first, so that each place has lost those within it when it is read.
    found = [_place(part.extract(), page) for part in reversed(article.select(_PLACES))]
    return json.dumps([place for place in reversed(found) if place["anchor"]]).encode()


def _place(part: Tag, page: Page) -> dict[str, Any]:
    top = part.select("h1, h2, h3, h4, h5, h6, dt")[0].extract()
    in_code = part.name == "dl"
    anchor = (top if in_code else part).get("id", "")
    unquoted = " ".join(one.extract().get_text(" ") for one in part.select(_UNQUOTED))
    blocks = [one for one in part.select("p, figcaption") if not one.find_parent("table")]
    rows = [" · ".join(cell.text for cell in row.select("th, td")) for row in part.select("tr")]
    return {
        "url": f"{page.name}.html",
        "anchor": anchor,
        "page": page.title,
        "heading": anchor if in_code else re.sub(r"^\d+\. ", "", top.text),
        "inCode": in_code,
        "prose": [" ".join(words.split()) for words in (*(one.text for one in blocks), *rows)],
        "other": " ".join(dict.fromkeys(re.findall(r"[^\W\d]\w+", unquoted))),
    }
