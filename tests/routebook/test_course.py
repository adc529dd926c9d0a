import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from lib import highways
from lib.core.locations import ROOT
from routebook import assignments, contents
from routebook.cli import main
from routebook.records import Handouts

pytestmark = pytest.mark.xdist_group("course")

CHAPTERS = [page for page in contents.contents(ROOT)[1] if page.has_exercises]


def write_course(out, *more):
    assert main(["course", "--out", str(out), "--size", "quick", "--no-figures", *more]) == 0


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    out = tmp_path_factory.mktemp("course")
    write_course(out, "--country", "england")
    return out


def read(path):
    return nbformat.read(path, as_version=4)


def test_there_are_at_least_seventy_exercises_each_with_a_level_and_a_solution():
    text = "".join(page.text for page in CHAPTERS)
    labels = re.findall(
        r"```\{exercise\}.*\n:label: (\S+)\n:class: (?:warm-up|practice|project)\n", text
    )
    assert len(labels) == text.count("```{exercise}") >= 70
    assert re.findall(r"```\{solution-start\} (\S+)\n:class: dropdown", text) == labels


def test_no_myst_is_left_and_every_link_leads_somewhere(course):
    for path in course.glob("*/*.ipynb"):
        text = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
        assert not re.search(
            r"```\{|\{[a-z:]+\}`|^\(.*\)=$|^:\w+:|<newblock>", text, re.MULTILINE
        ), path.name
        for link in re.findall(r"\]\(([^):]+)\)", text):
            assert (path.parent / link).is_file(), (path.name, link)


def test_students_get_blanks_and_checks_but_no_solutions(course):
    for page, path in zip(CHAPTERS, sorted(course.glob("student/*.ipynb")), strict=True):
        cells = read(path).cells
        assert not any(cell.get("outputs") or contents.tagged(cell, "mistake") for cell in cells)
        assert sum(contents.tagged(cell, "blank") for cell in cells) == page.text.count(
            ":tags: [blank]"
        )
        assert sum(contents.tagged(cell, "check") for cell in cells) == page.text.count(
            ":tags: [check]"
        )
        given = {cell.source.strip() for cell in cells}
        for solution in re.findall(r"(?s)\{solution-start\}(.*?)\{solution-end\}", page.text):
            code = re.findall(r"(?s)\{code-cell\} ipython3\n(?!:tags)(.*?)\n```", solution)
            assert given.isdisjoint(source.strip() for source in code), page.name


def test_no_student_notebook_uses_a_name_that_only_a_solution_defines(course):
    command = [
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--isolated",
        "--no-cache",
        "--select",
        "F821",
    ]
    done = subprocess.run([*command, course / "student"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_student_notebook_runs_before_anything_is_filled_in(course):
    (path,) = course.glob("student/*-distance.ipynb")
    notebook = NotebookClient(read(path), kernel_name="python3").execute()
    assert 'country = "england"' in nbformat.writes(notebook).replace('\\"', '"')
    checks = [
        cell.outputs[0].data["text/markdown"]
        for cell in notebook.cells
        if contents.tagged(cell, "check")
    ]
    assert checks and all("Not tried yet" in text for text in checks)


def test_running_again_updates_untouched_files_and_keeps_a_students_work(tmp_path, capsys):
    write_course(tmp_path)
    worked, untouched = (
        next(tmp_path.glob(f"student/*-{name}.ipynb")) for name in ("paths", "distance")
    )
    worked.write_text("my answers")
    write_course(tmp_path, "--country", "france")
    assert worked.read_text() == "my answers"
    assert worked.name in capsys.readouterr().out
    assert "france" in untouched.read_text("utf-8")


def test_each_student_gets_their_own_networks_and_the_key_stays_with_the_instructor(tmp_path):
    assignments.assign(
        ROOT, Handouts(tmp_path), ["Student 1", "../Stüdent 2"], size="quick", seed=None
    )
    first, second = sorted((tmp_path / "assignments").iterdir())
    assert (first.name, second.name) == ("student-1", "stüdent-2")
    for name in ("country.graphml", "mystery-roads.graphml", "mystery-routes.graphml"):
        assert (first / name).read_bytes() != (second / name).read_bytes()
    key = tmp_path / "instructor" / "keys" / first.name
    length = highways.read(first / "country.graphml").lengths.sum()
    assert f"{length:,.0f} km of road" in (key / "country.ipynb").read_text("utf-8")
    assert "The truth is" in (key / "mystery.ipynb").read_text("utf-8")
    handed_out = "".join(path.read_text("utf-8") for path in first.glob("mystery*"))
    assert not re.search(
        "seed|The truth|waxman|gpn|binball|stargen|angel(?!es|o)", handed_out.replace("Angel", "")
    )
    with pytest.raises(ValueError, match="another seed"):
        assignments.assign(ROOT, Handouts(tmp_path), ["Student 1"], size="quick", seed=1)


@pytest.mark.parametrize(
    ("lines", "message"), [("A B\na-b\n", "same folder"), ("\n", "nobody"), ("!?", "no letters")]
)
def test_a_roster_that_would_lose_a_student_is_refused(tmp_path, lines, message):
    (tmp_path / "class.txt").write_text(lines)
    with pytest.raises(ValueError, match=message):
        assignments.roster(tmp_path / "class.txt")
