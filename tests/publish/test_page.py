import nbformat
import pytest

from lib.publish import exercises, ledger, page


@pytest.fixture
def shown(monkeypatch):
    """Every (object, metadata) that is displayed."""
    seen = []
    for module in (exercises, ledger, page):
        monkeypatch.setattr(
            module, "display", lambda what, metadata=None: seen.append((what, metadata))
        )
    return seen


@pytest.mark.parametrize(
    ("answer", "expected", "outcome"),
    [
        (..., 1, "blank"),
        (0.1 + 0.2, 0.3, "right"),
        (0.31, 0.3, "wrong"),
        ([1, 1], 1, "wrong"),
        ("one", 1, "wrong"),
        (["a"], ["a"], "right"),
        (None, lambda x: x.size > 1, "wrong"),
    ],
)
def test_a_check_gives_the_hint_only_for_a_wrong_answer(shown, answer, expected, outcome):
    page.check(answer, expected, hint="Think again.")
    ((text, metadata),) = shown
    assert metadata == {exercises.KEY: outcome}
    assert ("Think again." in text.data) == (outcome == "wrong")


@pytest.mark.parametrize(
    ("checks", "verdict"),
    [([1, 1], "holds"), ([1, 0], "partly"), ([0], "does not hold"), ([], ledger.UNTESTABLE)],
)
def test_a_verdict_follows_from_its_checks_and_reaches_the_ledger(shown, tmp_path, checks, verdict):
    page.judge("key", claim="C.", test="T.", figure="F.", checks=checks)
    output = nbformat.v4.new_output("display_data", metadata=shown[0][1])
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
    nbformat.write(notebook, tmp_path / "chapter.ipynb")
    assert ledger.findings(tmp_path) == [
        ledger.Finding("key", "C.", "T.", "F.", verdict, "", "chapter")
    ]


def test_a_network_that_was_not_fetched_does_not_sway_a_verdict():
    assert ledger.overall(["holds", ledger.NOT_RUN]) == "holds"
    assert ledger.overall([ledger.NOT_RUN] * 2) == ledger.NOT_RUN


def test_users_text_stays_text(shown):
    import pandas as pd
    from markdown_it import MarkdownIt

    name = "<script>*a* $x^2$ {ref}`b` [c](d)"
    page.table(pd.DataFrame({name: [name]}), name)
    assert "<script>" not in shown[0][0].data
    assert MarkdownIt().renderInline(page.literal(name)) == name.replace("<", "&lt;").replace(
        ">", "&gt;"
    )
