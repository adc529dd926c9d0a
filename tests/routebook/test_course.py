import re

import nbformat
import pytest
from nbclient import NotebookClient

from lib import highways
from lib.core.locations import ROOT
from routebook import assignments, contents
from routebook.cli import main
from routebook.execute import declared
from routebook.records import Handouts
from routebook.solutions import lifted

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


def test_every_link_leads_somewhere_and_the_works_cited_are_listed(course):
    for path in course.glob("*/*.ipynb"):
        text = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
        for link in re.findall(r"\]\(([^):]+)\)", text):
            assert (path.parent / link).is_file(), (path.name, link)
    (path,) = course.glob("student/*-distance.ipynb")
    assert "Routing of multipoint connections" in read(path).cells[-1].source


def test_students_get_blanks_and_checks_but_no_solutions(course):
    for page, path in zip(CHAPTERS, sorted(course.glob("student/*.ipynb")), strict=True):
        cells = read(path).cells
        assert not any(cell.get("outputs") for cell in cells)
        for tag in ("blank", "check"):
            assert sum(contents.tagged(c, tag) for c in cells) == page.text.count(f'["{tag}"]')
        assert all(c.metadata.jupyter.source_hidden for c in cells if contents.tagged(c, "check"))
        given = "\n".join(cell.source for cell in cells)
        assert given.count("*Your answer:*") + page.text.count('["blank"]') == given.count(
            "### Exercise"
        )
        solutions = [c for c in lifted(page.notebook()).cells if contents.tagged(c, "solution")]
        assert solutions and not any(cell.source in given for cell in solutions), page.name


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
    renumbered = worked.with_name("99-paths.ipynb")
    for path in (worked, renumbered):
        path.write_text("my answers")
    write_course(tmp_path, "--country", "france")
    said = capsys.readouterr().out
    assert all(
        path.read_text() == "my answers" and path.name in said for path in (worked, renumbered)
    )
    assert "france" in untouched.read_text("utf-8")


def test_a_course_keeps_its_settings_until_others_are_given(tmp_path):
    def settings():
        found = [declared(read(path)) for path in tmp_path.glob("student/*-distance.ipynb")]
        return [(one["size"], one["country"]) for one in found]

    again = ["course", "--out", str(tmp_path), "--no-figures"]
    write_course(tmp_path, "--country", "France")
    (primer,) = tmp_path.glob("student/*-primer.ipynb")
    primer.write_text(primer.read_text("utf-8").replace("quick", "full"), encoding="utf-8")
    Handouts(tmp_path).write(
        {"student/99-distance.ipynb": primer.read_text("utf-8").replace("full", "quick")}
    )
    assert main(again) == 0
    assert settings() == [("quick", "france")]  # and the chapter's old number has gone
    assert "--country france --size quick" in (tmp_path / "README.md").read_text("utf-8")
    assert main([*again, "--country", "brazil"]) == 0
    assert settings() == [("quick", "brazil")]


def test_the_folder_says_how_to_start_and_links_every_chapter(course):
    text = (course / "student" / "README.md").read_text("utf-8")
    assert "jupyter lab" in text and "pip install" in text
    linked = re.findall(r"\]\((.*)\)", text)
    assert linked == sorted(path.name for path in course.glob("student/*.ipynb"))


def test_each_student_gets_their_own_networks_and_the_key_stays_with_the_instructor(tmp_path):
    assignments.assign(ROOT, Handouts(tmp_path), ["नीता", "../नीतू *2*"], size="quick", seed=1)
    first, second = sorted((tmp_path / "assignments").iterdir())
    assert (first.name, second.name) == ("नीता", "नीतू-2")
    for name in ("country.graphml", "mystery-roads.graphml", "mystery-routes.graphml"):
        assert (first / name).read_bytes() != (second / name).read_bytes()
    keys = tmp_path / "instructor" / "keys" / first.name
    length = highways.read(first / "country.graphml").lengths.sum()
    assert f"{length:,.0f} km of road" in (keys / "country.ipynb").read_text("utf-8")
    for path in [*first.glob("*.ipynb"), *keys.glob("*.ipynb")]:
        assert "for नीता**" in read(path).cells[0].source

    key, asked = ((folder / "mystery.ipynb").read_text("utf-8") for folder in (keys, first))
    truths = re.findall(r"The truth is \*\*(\w+)\*\*.*? rejects (.*?)\.", key)
    assert len(truths) == 2 and all(truth not in rejected for truth, rejected in truths)
    assert "**A model answer.** Take the" in key
    assert all(name in asked for name in ("Waxman", "GSF", "GPN", "BINBALL", "STARGEN", "ANGEL"))
    sources = [
        [cell.source for cell in read(one / "mystery.ipynb").cells[1:]] for one in (first, second)
    ]
    assert sources[0] == sources[1] and not re.search("seed|The truth", asked)
    files = "".join(path.read_text("utf-8") for path in first.glob("mystery*.graphml"))
    assert not re.search(r"\b(waxman|gsf|gpn|binball|stargen|angel)\b", files)
    with pytest.raises(ValueError, match="another seed"):
        assignments.assign(ROOT, Handouts(tmp_path), ["नीता"], size="quick", seed=2)


def test_an_assignment_that_was_set_in_a_folder_without_marks_stays_there(tmp_path):
    out = Handouts(tmp_path)
    parts = ("assignments", "instructor/keys")
    out.write(
        {f"{part}/न-त/{name}.ipynb": "set" for part in parts for name in ("country", "mystery")}
    )
    with pytest.raises(ValueError, match="only its owner"):
        assignments.assign(ROOT, out, ["नीतू", "नीता"], size="quick", seed=None)
    assignments.assign(ROOT, out, ["नीता"], size="quick", seed=None)
    assert [path.name for path in (tmp_path / "assignments").iterdir()] == ["न-त"]
    assert (tmp_path / "assignments" / "न-त" / "mystery.ipynb").read_text() == "set"
    assert assignments._folders(out, ["नीतू", "नीता"]) == {"नीतू": "नीतू", "न-त": "नीता"}


def test_a_folders_name_keeps_the_marks_of_any_script():
    names = ["มานี", "มานะ", "มาน", "Zoë O'Neil", "𠮷" * 90]
    folders = [assignments.folder_name(name) for name in names]
    assert folders[:4] == [*names[:3], "zoë-o-neil"] and len(folders[4].encode()) <= 255


@pytest.mark.parametrize(
    ("lines", "message"), [("A B\na-b\n", "same folder"), ("\n", "nobody"), ("!?", "no letters")]
)
def test_a_roster_that_would_lose_a_student_is_refused(tmp_path, lines, message):
    (tmp_path / "class.txt").write_text(lines)
    with pytest.raises(ValueError, match=message):
        assignments.roster(tmp_path / "class.txt")
