"""The rendered site as one PDF, printed page by page in the system's Chromium."""

import html
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from PIL import Image
from tqdm import tqdm

from routebook.contents import Page

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
_PIXELS = 870
"""The width of a printed figure: 145 to the inch."""

_PREPARE = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  for (const still of document.querySelectorAll('img[loading=lazy]')) {
    still.loading = 'eager';
    await still.decode();
  }
  const solutions = [...document.querySelectorAll('article details.solution')];
  for (const solution of solutions) solution.open = true;
  if (solutions.length) {
    const heading = Object.assign(document.createElement('h2'), { textContent: 'Solutions' });
    heading.style.breakBefore = 'page';
    document.querySelector('article > section').append(heading, ...solutions);
  }
  for (const link of document.querySelectorAll('a[href]')) {
    if (link.protocol == 'file:') link.removeAttribute('href');
  }
  for (const sheet of document.querySelectorAll('.sheet, .cell_output .text_html')) {
    const table = sheet.querySelector(':scope > table, :scope > div > table');
    if (table) table.style.zoom = Math.min(1, sheet.clientWidth / table.scrollWidth);
  }
  return document.querySelector('article h1').textContent.replace(/#$/, '');
}"""

_SHEET = """@page {{ size: A4; margin: 18mm 16mm; @bottom-center {{ content: counter(page);
font: 9pt sans-serif; }} }} @page :first {{ counter-increment: page {first}; }}"""


def browser_path() -> str:
    """The browser to print with: ``ROUTEBOOK_BROWSER``, or a Chromium on the PATH."""
    try:
        import playwright  # noqa: F401
        import pypdf  # noqa: F401
    except ImportError:
        raise ValueError("A PDF needs this package's 'pdf' extra. Install it first.") from None
    for name in filter(None, [os.environ.get("ROUTEBOOK_BROWSER"), *_BROWSERS]):
        if found := shutil.which(name):
            return found
    raise ValueError("A PDF needs Chromium or Chrome on the PATH, or named by ROUTEBOOK_BROWSER.")


@contextmanager
def browser() -> Iterator[Any]:
    """A headless Chromium, driven by Playwright."""
    path = browser_path()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def print_book(site: Path, pages: list[Page], target: Path) -> None:
    """Print the pages in order, behind a title page with the contents."""
    from pypdf import PdfWriter
    from pypdf.constants import PageLabelStyle

    book, rows = PdfWriter(), []
    with browser() as chromium:
        tab = chromium.new_page(viewport={"width": 860, "height": 1000}, color_scheme="light")
        tab.emulate_media(media="print")
        for part, its_pages in groupby(
            tqdm(pages, "Printing", leave=False, disable=None), lambda page: page.part
        ):
            rows.append(f"<h2>{html.escape(part)}</h2>")
            for page in its_pages:
                tab.goto((site / f"{page.name}.html").as_uri(), timeout=300_000)
                title, first = tab.evaluate(_PREPARE), len(book.pages) + 1
                tab.add_style_tag(content=_SHEET.format(first=first))
                printed = tab.pdf(prefer_css_page_size=True, print_background=True, scale=0.78)
                book.append(io.BytesIO(printed), title, import_outline=False)
                rows.append(f"<p>{html.escape(title)}<span>{first}</span></p>")
        tab.goto("about:blank")
        tab.set_content(
            "<style>@page { size: A4; margin: 16mm 28mm } body { font: 9pt sans-serif }"
            "h1 { font-size: 28pt; margin: 0 } h2 { font-size: 11pt; margin: 1em 0 0.3em }"
            "p { display: flex; justify-content: space-between; margin: 0.2em 0;"
            "border-bottom: 1px dotted #bbb }</style>"
            f"<h1>Roads and Routes</h1><div>How transport networks grow</div>{''.join(rows)}"
        )
        front = len(book.pages)
        book.merge(0, io.BytesIO(tab.pdf(prefer_css_page_size=True)))
        front = len(book.pages) - front
    book.set_page_label(0, front - 1, PageLabelStyle.LOWERCASE_ROMAN)
    book.set_page_label(front, len(book.pages) - 1, PageLabelStyle.DECIMAL)
    book.add_metadata({"/Title": "Roads and Routes"})
    _shrink(book)
    book.write(target)


def _shrink(book: Any) -> None:
    """Chromium stores pictures without loss, and each chapter's fonts anew."""
    for page in book.pages:
        for picture in page.images:
            if (image := picture.image).mode == "RGB" and image.width > 600:
                image.thumbnail((_PIXELS, image.height), Image.Resampling.LANCZOS)
                picture.replace(image, quality=50, optimize=True)
    book.compress_identical_objects()
