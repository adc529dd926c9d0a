"""The build itself, on a book of two small chapters."""

import re
import shutil
from pathlib import Path
from unittest.mock import Mock

import nbformat
import pytest

from lib.core import replacing
from lib.core.locations import ROOT
from routebook import build, contents, running, typesetting
from routebook.cli import main
from routebook.execute import execute, with_parameters
from tests.routebook.mistakes import trying
from tests.routebook.small_book import TOC, cell, chapter, exercise, write

pytestmark = pytest.mark.xdist_group("small book")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("a böok")
    shutil.copy(ROOT / "_config.yml", root)
    (root / "_toc.yml").write_text(TOC, encoding="utf-8")
    write(root, "index", chapter("One", cell("print('ran in', country)")))
    write(root, "part/two", chapter("Two", cell("print('first', 'draft')")))
    build.build(root, root / "_build", size="quick", country="england")
    return root


@pytest.fixture
def book(built, tmp_path, monkeypatch):
    root = Path(shutil.copytree(built, tmp_path / "copy"))
    monkeypatch.chdir(root)
    return root


def text(root, name):
    return re.sub("<[^>]+>", "", (root / "_build" / "html" / f"{name}.html").read_text("utf-8"))


def test_a_page_shows_the_values_that_ran(built):
    page = text(built, "index")
    assert "This page ran at quick size" in page
    assert "ran in england" in page
    assert "brazil" not in page
    assert "Binder" not in page


def test_one_chapter_is_rebuilt_alone(book):
    asked = exercise("check(x, 2, hint='Double it.')")
    write(book, "part/two", chapter("Two", cell("print('second', 'draft')"), asked))
    assert main(["build", "two", "--repository", "https://github.com/some/where"]) == 0
    assert "second draft" in text(book, "part/two")
    assert "ran at standard size" in text(book, "part/two")
    assert "ran at quick size" in text(book, "index")
    source = (book / "_build/html/part/two.html").read_text("utf-8")
    assert "mybinder.org/v2/gh/some/where/HEAD?labpath=book/part/two.ipynb" in source
    assert (
        "colab.research.google.com/github/some/where/blob/generated-for-colab/part-two.ipynb"
        in source
    )
    assert 'href="../index.html">the first' in source
    assert "twice one" in source and "Double it" not in source
    opening, install, *rest = nbformat.read(book / "_build/html/notebooks/part-two.ipynb", 4).cells
    assert opening.source == "# Two" and "git+https://github.com/some/where" in install.source
    assert "(https://github.com/some/where/blob/HEAD/book/index.ipynb)" in rest[2].source
    assert [one.metadata.get("tags") for one in rest[3:]] == [["blank"], ["check"], None]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (cell("1 / 0"), "part/two: a cell failed with ZeroDivisionError"),
        ("[Away](nowhere.ipynb)", "part/two.*nowhere"),
        ("![A picture](nowhere.png)", "part/two.*nowhere"),
    ],
)
def test_a_failure_names_its_chapter_and_keeps_the_site(book, capsys, fault, message):
    write(book, "part/two", chapter("Two", fault))
    assert main(["build", "two"]) == 1
    assert re.search(message, capsys.readouterr().err)
    assert "first draft" in text(book, "part/two")


def interrupt(*_):
    raise KeyboardInterrupt


def test_an_interrupted_build_keeps_the_site(book, monkeypatch):
    monkeypatch.setattr(build, "render", interrupt)
    assert main(["build", "two"]) == 130
    assert "ran at quick size" in text(book, "part/two")


def test_a_pair_out_of_step_fails_the_build(book, capsys):
    source = book / "book/part/two.md"
    source.write_text(source.read_text().replace("first", "second"))
    assert main(["build"]) == 1
    assert "part/two: its .md and .ipynb are out of step" in capsys.readouterr().err
    assert main(["pair", "two"]) == 0
    assert contents.in_step(source)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["three"], "no chapter 'three'"),
        (["--country", "oz"], "'oz'"),
        (["--airline", "us-2008"], "cannot be set on us-2008"),
    ],
)
def test_a_wrong_name_fails_before_anything_runs(book, capsys, arguments, message):
    assert main(["build", *arguments]) == 1
    assert message in capsys.readouterr().err


def notebook(*cells):
    made = [nbformat.v4.new_code_cell(source, metadata={"tags": [tag]}) for tag, source in cells]
    return nbformat.v4.new_notebook(cells=made, metadata=contents.KERNEL)


def test_parameters_are_checked_and_stay_literal():
    source = notebook(("parameters", 'title = "é"  # kept'))
    hostile = '"\nimport os # {{ x }} \\'
    scope = {}
    exec(with_parameters(source, {"title": hostile}).cells[0].source, scope)
    assert scope["title"] == hostile
    with pytest.raises(ValueError, match="no parameter titel"):
        with_parameters(source, {"titel": "x"})


@pytest.mark.parametrize(
    ("check", "solution", "message"),
    [
        ("check(2, 2, hint='')", "x = 2", "before the solution, this check says {'right'}"),
        ("check(x, 2, hint='')", "x = 3", "after the solution, this check says {'wrong'}"),
        ("check(x, y, hint='')", "x = y = 2", "NameError"),
        ("x == 2", "x = 2", "this check says nothing"),
    ],
)
def test_an_unsound_exercise_fails_the_build(tmp_path, check, solution, message):
    write(tmp_path, "two", chapter("Two", exercise(check, solution)))
    with pytest.raises(ValueError, match=message):
        execute(contents.read(tmp_path / "book" / "two.md"), {}, tmp_path)


def test_a_chapter_in_which_a_reader_has_saved_an_answer_still_builds(tmp_path):
    answered = exercise("check(x, 2, hint='')").replace("x = ...", "x = 3")
    write(tmp_path, "two", chapter("Two", answered))
    done = execute(contents.read(tmp_path / "book" / "two.md"), {}, tmp_path)
    assert done.cells[-1].outputs[0].data["text/markdown"] == "**✓ Right.**"


def test_the_tests_notice_a_check_that_passes_a_mistake(tmp_path):
    write(tmp_path, "two", chapter("Two", exercise("check(x, lambda x: x > 1, hint='')")))
    with pytest.raises(AssertionError, match="x = 3"):
        trying({"Think": "x = 3"}, execute)(contents.read(tmp_path / "book/two.md"), {}, tmp_path)


def test_a_second_build_is_refused_while_one_runs(book, capsys):
    with replacing.locked(book / "_build"):
        assert main(["build", "two"]) == 1
    assert "Another build" in capsys.readouterr().err


def test_a_build_leaves_only_the_site_the_executed_pages_and_what_the_next_can_use(built):
    left = {path.name for path in (built / "_build").iterdir()}
    assert left == {"executed", "html", "cache", "sphinx"}


@pytest.fixture
def ran(monkeypatch):
    """The pages that get a kernel, in builds that may use their cache."""
    names = []

    def noting(job, execute, run=running._run):
        names.append(job.page.name)
        return run(job, execute)

    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setattr(running, "_run", noting)
    return names


SAME = ["build", "--size", "quick", "--country", "england"]


def site(root):
    html = root / "_build" / "html"
    return {name: (html / name).read_bytes() for name in replacing.names(html)}


def two(root, title="Two", prose=""):
    write(root, "part/two", chapter(title, f"{prose}\n\n", cell("print('first', 'draft')")))
    return main(SAME)


@pytest.mark.parametrize(
    ("before", "title"), [("", "Two"), ("", "Deux"), ("![A dot](dot.svg)", "Two")]
)
def test_after_an_edit_to_prose_no_page_runs_and_the_site_is_that_of_a_fresh_build(
    book, ran, monkeypatch, before, title
):
    (book / "book/part/dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    assert two(book, prose=before) == 0
    unread = book / "_build/sphinx/_build/.doctrees/index.doctree"
    read_at, passes = unread.stat().st_mtime_ns, Mock(wraps=typesetting._sphinx)
    monkeypatch.setattr(typesetting, "_sphinx", passes)
    assert two(book, title, "New words.\n\n## A new section\n\n$x^2$") == 0
    assert not ran and unread.stat().st_mtime_ns == read_at
    assert passes.call_count == (1 if title == "Two" else 2)
    assert "New words." in text(book, "part/two") and "first draft" in text(book, "part/two")
    warm = site(book)
    assert main([*SAME, "--fresh"]) == 0
    assert sorted(ran) == ["index", "part/two"] and site(book) == warm


def test_damage_to_what_sphinx_left_does_not_reach_the_site(book, ran):
    assert main(SAME) == 0
    sound = site(book)
    (book / "_build/sphinx/_build/html/index.html").write_text("<article></article>")
    assert main(SAME) == 0 and site(book) == sound


def test_a_warning_fails_the_second_build_too(book, ran, capsys):
    assert main(SAME) == 0
    for _ in range(2):
        assert two(book, prose="{nonsense}`role`") == 1
        assert re.search("part/two.*nonsense", capsys.readouterr().err)


def test_the_published_book_runs_every_page(book, ran, monkeypatch):
    monkeypatch.setattr(build, "render", interrupt)
    assert main([*SAME, "--repository", "some/where"]) == 130
    assert sorted(ran) == ["index", "part/two"]


def test_an_interrupted_build_resumes_and_the_ledger_follows_the_findings(book, ran, monkeypatch):
    def build_with(checks):
        verdict = f"ledger.judge('key', claim='', test='', checks={checks})"
        write(book, "part/two", chapter("Two", cell(f"from lib.publish import ledger\n{verdict}")))
        ran.clear()
        assert main(SAME) == 130
        return (
            nbformat.read(book / "_build/executed/ledger/claims.ipynb", 4).cells[2].outputs[0].text
        )

    gather = "import pathlib\nfrom lib.publish.ledger import findings\n"
    gather += "print(findings(pathlib.Path())[0].verdict)"
    write(book, "ledger/claims", chapter("Ledger", cell(gather)))
    (book / "_toc.yml").write_text(TOC.replace("two]", "two, file: ledger/claims]"))
    monkeypatch.setattr(build, "render", interrupt)
    assert build_with([True]) == "holds\n"
    assert build_with([False]) == "does not hold\n"
    assert build_with([True]) == "holds\n" and not ran
