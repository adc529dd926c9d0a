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
        (0.043, 0.04268, "right"),
        (0.004, 0.00427, "right"),
        (0.43, 0.4268, "right"),
        (0.4, 0.4268, "wrong"),
        (0.426, 0.4268, "wrong"),
        (0, 0.0004, "wrong"),
        (-12_300, -12_345.6, "right"),
        (12_300, 12_345, "wrong"),  # a count is exact
        (2, 1.96, "wrong"),
        ((2, 0.33), (2, 1 / 3), "right"),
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


def test_a_number_rounded_too_far_is_told_so(shown):
    page.check(1.3, 1.274, hint="")
    page.check(1.4, 1.274, hint="")
    assert ["more digits" in text.data for text, _ in shown] == [True, False]


def judged(shown, **how):
    page.judge("key", claim="C.", test="T.", figure="F.", **how)
    return ledger.Finding(**shown[-1][1][ledger.KEY])


def cases(passed, failed, doubtful=0):
    return [True] * passed + [False] * failed + [None] * doubtful


@pytest.mark.parametrize(
    ("checks", "verdict"),
    [
        ([1, 1], "holds"),
        ([1, 0], "partly"),
        ([0], "does not hold"),
        ([], ledger.UNTESTABLE),
        (cases(2, 13), "does not hold"),
        (cases(32, 8), "partly"),
        (cases(2, 0, 1), "undecided"),
        (cases(4, 5, 1), "undecided"),
        (cases(1, 8, 1), "does not hold"),
        (cases(8, 1, 1), "partly"),
        ([[True, True], [True, False]], "undecided"),
        ([[True, True], [False, False]], "partly"),
        ([float("nan")], "undecided"),
    ],
)
def test_a_verdict_follows_from_the_share_of_cases_that_pass(shown, checks, verdict):
    assert judged(shown, checks=iter(checks)).verdict == verdict
    assert f"Verdict: {verdict}." in shown[0][0].data


def test_a_sample_of_cases_gets_wilsons_interval(shown):
    close = judged(shown, checks=cases(6, 4), sampled=True)
    assert close.verdict == "undecided" and "31% to 83%" in close.tally
    assert judged(shown, checks=cases(60, 40), sampled=True).verdict == "partly"
    assert judged(shown, checks=cases(30, 0), sampled=True).verdict == "holds"


def test_our_own_test_is_graded_but_leaves_the_verdict(shown):
    finding = judged(shown, checks=[True], ours=("Sterner.", [False]))
    assert finding.verdict == "holds" and finding.ours["verdict"] == "does not hold"


def test_an_unknown_margin_decides_nothing_and_a_tie_exceeds_nothing():
    assert page.exceeds([2, 1], 1, [float("nan"), 0]) == [None, False]


def test_networks_count_equally_and_one_not_fetched_does_not_count(shown):
    absent = judged(shown, checks=[False], not_run="Not fetched.")
    holds, fails, half = (judged(shown, checks=checks) for checks in ([1], [0] * 9, [1, 0]))
    assert (absent.verdict, absent.figure) == ("not run", "Not fetched.")
    assert page.overall([holds, absent]) == "holds"
    assert page.overall([absent, absent]) == "not run"
    assert page.overall([holds, fails]) == "partly"
    assert page.overall([half, fails]) == "does not hold"
    assert page.overall([holds, judged(shown, checks=[None])]) == "undecided"


def test_findings_reach_the_ledger_in_the_order_of_the_book(shown, tmp_path):
    judged(shown, checks=[1, 0], ours=("Sterner.", [0]))
    output = nbformat.v4.new_output("display_data", metadata=shown[0][1])
    for place, name in enumerate(["b", "a"]):
        cells = [nbformat.v4.new_code_cell(outputs=[output])]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"place": place})
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    found = [(one.page, one.verdict, one.ours.verdict) for one in page.findings(tmp_path)]
    assert found == [(name, "partly", "does not hold") for name in "ba"]


def test_the_ledger_knows_which_pages_have_not_run(tmp_path):
    nbformat.write(nbformat.v4.new_notebook(metadata={"book": ["a", "b"]}), tmp_path / "a.ipynb")
    assert page.unrun(tmp_path) == ["b"]


def test_users_text_stays_text(shown):
    import pandas as pd
    from markdown_it import MarkdownIt

    name = "<script>*a* $x^2$ {ref}`b` [c](d)"
    page.table(pd.DataFrame({name: [name]}), name)
    assert "<script>" not in shown[0][0].data
    assert MarkdownIt().renderInline(page.literal(name)) == name.replace("<", "&lt;").replace(
        ">", "&gt;"
    )


def test_a_table_has_headings_for_our_keys_and_leaves_values_alone(shown):
    import pandas as pd

    page.table(pd.DataFrame({"own_distance": ["p_value"], "p_value": [0.5]}, ["gpn"]))
    text = shown[0][0].data
    assert all(f">{words}<" in text for words in ("p-value", "p_value", "gpn"))
    assert "own_distance" not in text
