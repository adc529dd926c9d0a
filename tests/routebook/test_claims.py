"""The tests of the airline paper's claims can come out either way: try networks of known make."""

import nbformat
import pytest

from lib import airlines, inference
from lib.core.locations import ROOT
from lib.publish.page import findings
from routebook import contents
from routebook.execute import execute


def pages_with_claims():
    return {page.name: page for page in contents.contents(ROOT)[1] if page.sequel}


@pytest.fixture
def nothing_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("ROUTEBOOK_DATA", str(tmp_path))


def test_the_twin_gives_way_to_the_papers_own_networks():
    if not {"eatn", "usatn"} <= set(airlines.available()):
        pytest.skip("EATN and USATN have not been fetched")
    assert set(pages_with_claims()) == {"reports/eatn", "reports/usatn"}


@pytest.mark.parametrize(("maker", "verdict"), [("angel", "holds"), ("binball", "does not hold")])
def test_angel_is_judged_best_only_where_it_clearly_is(nothing_fetched, tmp_path, maker, verdict):
    # The recipe is biased, so not every network that ANGEL grows is closest to ANGEL. This one is.
    air = airlines.MODELS[maker](120, 700, 10, seed=1)
    errors = {
        model: inference.errors(air, inference.fit(air, model).ensemble(30, 1)).mean()
        for model in air.family.published
    }
    assert min(errors, key=errors.get) == maker
    (page,) = pages_with_claims().values()
    notebook = page.notebook()
    swap = f"import lib.airlines as a; a.load = lambda _: a.{maker}(120, 700, 10, seed=1)"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(swap))
    done = execute(notebook, {**page.parameters, "size": "quick"}, tmp_path)
    nbformat.write(done, tmp_path / "page.ipynb")
    found = {one.key: one for one in findings(tmp_path)}
    assert found["angel-best"].verdict == verdict
    assert "for USATN" in found["angel-best"].subject
    reasons = [one.figure for one in found.values() if one.verdict == "not run"]
    assert 0 < len(reasons) <= 10 and all("not fetched" in reason for reason in reasons)
