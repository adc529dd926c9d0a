"""The quick build as a PDF."""

import re

import pytest
from pypdf import PdfReader

from lib.core.locations import ROOT
from routebook import contents, printing

pytestmark = pytest.mark.xdist_group("book")

PAGES = contents.contents(ROOT)[1]
MARGIN = 18 / 25.4 * 72
"""In points. What is drawn lower on a page is clipped away."""


def printed(site, pages, target):
    try:
        printing.browser_path()
    except ValueError as missing:
        pytest.skip(str(missing))
    printing.print_book(site, pages, target)
    return PdfReader(target)


@pytest.fixture(scope="module")
def pdf(site):
    return printed(site, PAGES, site.parent / "book.pdf")


def empty_boxes(page):
    """The heights of the grey boxes on a printed page that have no text in them."""
    boxes, lines, path, grey = [], [], [], [False]

    def follow(operator, operands, matrix, text_matrix):
        def height(y):
            return float(y) * matrix[3] + matrix[5]

        if operator == b"rg":
            grey[0] = 0.9 < min(operands) <= max(operands) < 0.99
        elif operator == b"re":
            path.extend([height(operands[1]), height(operands[1] + operands[3])])
        elif operator in (b"m", b"l", b"c"):
            path.append(height(operands[-1]))
        elif operator in (b"Tj", b"TJ"):
            lines.append(height(text_matrix[5]))
        elif operator in (b"f", b"f*", b"S", b"n"):
            if operator.startswith(b"f") and grey[0] and path:
                boxes.append((max(min(path), MARGIN), max(path)))
            path.clear()

    page.extract_text(visitor_operand_before=follow)
    empty = [high - low for low, high in boxes if not any(low < y < high for y in lines)]
    return [height for height in empty if height > 3]  # less is a rule


def test_the_book_can_be_mailed(site, pdf):
    assert len(pdf.outline) == len(PAGES)
    # Mail takes 25 MB, and writes three bytes as four.
    assert (site.parent / "book.pdf").stat().st_size * 4 / 3 < 25e6


def test_solutions_follow_their_chapter_on_pages_of_their_own(pdf):
    starts = [pdf.get_destination_page_number(item) for item in pdf.outline]
    chapters = [one for one in zip(PAGES, starts, starts[1:], strict=False) if one[0].has_exercises]
    for page, start, end in chapters[::6]:
        texts = [" ".join(one.extract_text().split()) for one in pdf.pages[start:end]]
        first = next(k for k, text in enumerate(texts) if "Solution to exercise" in text)
        assert re.match(r"\d+ Solutions", texts[first]), page.name  # after the page's number
        asked = "".join(texts[:first]).count("Exercise ")
        assert asked >= "".join(texts[first:]).count("Solution to exercise") > 1, page.name


def test_no_page_break_leaves_an_empty_box(pdf):
    assert [k for k, page in enumerate(pdf.pages, 1) if empty_boxes(page)] == []


def test_an_empty_box_would_be_seen(tmp_path):
    box = "<pre style='background: #f3f4f5; border-radius: 4px; padding: 1em'>{}</pre>"
    text = f"<article><h1>Boxes</h1>{box.format('code')}{box.format('')}</article>"
    (tmp_path / "boxes.html").write_text(text)
    pdf = printed(tmp_path, [contents.Page("boxes", tmp_path)], tmp_path / "boxes.pdf")
    assert len(empty_boxes(pdf.pages[-1])) == 1
