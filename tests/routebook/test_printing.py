import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from routebook import printing
from routebook.contents import Page


@pytest.mark.xdist_group("small book")
def test_the_contents_give_the_page_on_which_each_chapter_starts(tmp_path):
    try:
        printing.browser_path()
    except ValueError as missing:
        pytest.skip(str(missing))
    noise = np.random.default_rng(1).integers(120, 136, (400, 800, 3), dtype=np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png")
    for name, paragraphs in (("Long", 90), ("Short", 1)):
        words = "<p>Some words.</p>" * paragraphs
        text = f"<article><h1>{name}</h1>{words}<img src='noise.png' width='300'></article>"
        (tmp_path / f"{name}.html").write_text(text)
    pages = [Page(name, tmp_path, part="Part") for name in ("Long", "Short")]
    printing.print_book(tmp_path, pages, tmp_path / "book.pdf")
    pdf = PdfReader(tmp_path / "book.pdf")
    front, *body = (page.extract_text().split() for page in pdf.pages)
    assert len(body) > 2
    assert front[-2:] == ["Short", str(len(body))]
    assert {"Short", str(len(body))} <= set(body[-1])
    assert [item.title for item in pdf.outline] == ["Long", "Short"]
    assert pdf.pages[-1].images[0].image.size == (800, 400)
    assert (tmp_path / "book.pdf").stat().st_size < (tmp_path / "noise.png").stat().st_size / 2
