"""The build itself, on a book of two small chapters."""

import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest

from lib.core import replacing
from lib.core.locations import ROOT
from routebook import build, contents
from routebook.cli import main
from routebook.execute import execute, with_parameters
from tests.routebook.mistakes import trying

pytestmark = pytest.mark.xdist_group("small book")

HEAD = "---\njupyter:\n  kernelspec: {display_name: Python 3, name: python3}\n---\n\n"
TOC = "{format: jb-book, root: index, parts: [{caption: Part, chapters: [file: part/two]}]}"


def cell(source, tag=""):
    return f"```python{f' tags=[{json.dumps(tag)}]' if tag else ''}\n{source}\n```\n\n"


def exercise(check, solution="x = 2\nprint('twice', 'one')"):
    return (
        "## Exercises\n\n### Exercise 1: Think (warm-up)\n\nAs in [the first](../index.ipynb).\n\n"
        + cell("from lib.publish.exercises import check\nx = ...", "blank")
        + cell(check, "check")
        + "<!-- #region -->\n<details>\n<summary>Solution</summary>\n\n"
        + f"{cell(solution)}</details>\n<!-- #endregion -->\n"
    )


def chapter(title, *cells):
    parameters = cell('size = "standard"  # how many replicas\ncountry = "brazil"', "parameters")
    return f"{HEAD}# {title}\n\n{parameters}{''.join(cells)}"


def write(root, name, text):
    path = root / "book" / f"{name}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    contents.pair(path)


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


def test_an_interrupted_build_keeps_the_site(book, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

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


def test_a_build_leaves_only_the_site_and_the_executed_pages(built):
    assert sorted(path.name for path in (built / "_build").iterdir()) == ["executed", "html"]
