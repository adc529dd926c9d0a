"""The book's files as a reader opens them, in JupyterLab or on GitHub."""

import copy
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from lib.core.locations import BOOK, ROOT
from routebook import contents
from routebook.cli import main
from routebook.contents import tagged
from routebook.execute import execute
from routebook.solutions import by_solution, lifted
from tests.routebook.mistakes import MISTAKES, checks

PAGES = contents.contents(ROOT)[1]
CHAPTERS = [page for page in PAGES if page.has_exercises]
TEXTS = {
    path: path.read_text("utf-8")
    for path in BOOK.rglob("*.md")
    if ".ipynb_checkpoints" not in path.parts
}


def test_every_notebook_is_as_pair_writes_it(tmp_path, monkeypatch):
    def cells(path):
        found = nbformat.read(path, as_version=4).cells
        return [(cell.source, cell.metadata, cell.get("outputs")) for cell in found]

    shutil.copytree(BOOK, tmp_path / "book", ignore=shutil.ignore_patterns("*.ipynb"))
    shutil.copy(ROOT / "_toc.yml", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert main(["pair"]) == 0
    written = list(tmp_path.rglob("*.ipynb"))
    assert len(written) > len(CHAPTERS)
    for path in written:
        assert cells(ROOT / path.relative_to(tmp_path)) == cells(path), "run routebook pair"


def test_the_text_is_plain_markdown_and_every_link_leads_to_a_file():
    cited = set()
    for path, text in TEXTS.items():
        myst = re.findall(r"^```\{.*|\{(?:ref|doc|term|cite:.)\}+`|^\(.*\)=$|^: ", text, re.M)
        assert set(myst) <= ({"```{eval-rst}"} if path.name == "api.md" else set()), path
        prose = re.sub(r"(?ms)^```.*?^```", "", text)
        for file, anchor in re.findall(r'\]\(([^\s):#]*)#?([^\s):]*)(?: ".*?")?\)', prose):
            target = (path.parent / file).resolve() if file else path
            assert target.is_file(), (path, file)
            assert target.suffix != ".md" or "kernelspec:" not in TEXTS[target], (path, file)
            if target.stem == "bibliography":
                cited.add(anchor)
            elif anchor:  # JupyterLab's anchors keep their capitals, and the site's do not
                headings = re.findall("^#+ (.*)", TEXTS[target.with_suffix(".md")], re.M)
                assert anchor in [one.replace(" ", "-") for one in headings if one.islower()], (
                    anchor
                )
    assert cited == set(re.findall('<a id="(.*?)">', TEXTS[BOOK / "reference/bibliography.md"]))


def test_each_exercise_has_its_number_a_level_and_one_folded_solution():
    total = 0
    for page in CHAPTERS:
        for number, text in enumerate(page.text.split("\n### Exercise ")[1:], start=1):
            assert re.match(rf"{number}: .+ \((warm-up|practice|project)\)\n", text), page.name
            parts = re.findall('"blank"|"check"|<summary>Solution', text)
            assert parts[:-1] in ([], ['"blank"', '"check"']) and "Solution" in parts[-1], text
            total += 1
        assert all("..." in c.source for c in page.notebook().cells if tagged(c, "blank"))
    assert total >= 70


def test_each_check_has_a_mistake_to_refuse_and_a_first_line_that_gives_nothing_away():
    found = {page.name: checks(page.notebook()) for page in CHAPTERS}
    assert {name: set(each) for name, each in found.items() if each} == {
        name: set(each) for name, each in MISTAKES.items()
    }
    first_lines = {code.split("\n")[0] for each in found.values() for code in each.values()}
    assert first_lines == {"# Run this cell to check your answer."}


def test_visible_code_does_not_repeat_a_figures_caption():
    for page in CHAPTERS:
        for cell in page.notebook().cells:
            if cell.cell_type == "code" and not tagged(cell, "hide-input", "remove-input"):
                assert not re.search(r"\balt=", cell.source), (page.name, cell.source)


def test_solutions_pass_the_linter_and_none_needs_another(tmp_path):
    def lint(folder, *rules):
        options = ["--no-cache", "--config", BOOK / ".ruff.toml", *rules]
        command = [sys.executable, "-m", "ruff", "check", *options, tmp_path / folder]
        done = subprocess.run(command, capture_output=True, text=True, cwd=BOOK)
        assert done.returncode == 0, done.stdout + done.stderr

    for folder in ("all", "one"):
        (tmp_path / folder).mkdir()
    for source in (path for path, text in TEXTS.items() if "kernelspec:" in text):
        whole = lifted(contents.read(source))
        nbformat.write(whole, tmp_path / "all" / f"{source.parent.name}-{source.stem}.ipynb")
    for page in CHAPTERS:
        solutions = [list(run) for found, run in by_solution(lifted(page.notebook())) if found]
        untouched = page.notebook()
        for number, cells in enumerate(solutions, start=1):
            one = copy.copy(untouched)
            one.cells = untouched.cells + cells
            nbformat.write(
                contents.numbered(one), tmp_path / "one" / f"{page.label}-{number}.ipynb"
            )
    lint("all", "--extend-select", "F401", "--ignore", "F811")
    lint("one", "--select", "F821")


@pytest.mark.xdist_group("small book")
def test_the_ledger_says_so_when_there_is_no_build_to_read(tmp_path):
    done = execute(contents.read(BOOK / "ledger" / "claims.md"), {}, tmp_path)
    (output,) = (output for cell in done.cells for output in cell.get("outputs", []))
    assert "make book" in output.data["text/markdown"]
