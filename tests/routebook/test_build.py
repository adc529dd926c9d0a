"""The build itself, on a book of two small chapters."""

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

pytestmark = pytest.mark.xdist_group("small book")

HEAD = "---\nkernelspec:\n  display_name: Python 3\n  language: python\n  name: python3\n---\n\n"
TOC = "{format: jb-book, root: index, parts: [{caption: Part, chapters: [file: part/two]}]}"


def cell(source, tag=""):
    return f"```{{code-cell}} ipython3\n{f':tags: [{tag}]' if tag else ''}\n{source}\n```\n\n"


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
    shutil.copy(ROOT / "book" / "references.bib", root / "book")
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
    write(
        book,
        "part/two",
        chapter(
            "Two", cell("print('second', 'draft')"), "```{exercise} Think\n:label: a\nWhy?\n```\n"
        ),
    )
    assert main(["build", "two", "--repository", "https://github.com/some/where"]) == 0
    assert "second draft" in text(book, "part/two")
    assert "ran at standard size" in text(book, "part/two")
    assert "ran at quick size" in text(book, "index")
    source = (book / "_build/html/part/two.html").read_text("utf-8")
    assert "mybinder.org/v2/gh/some/where/HEAD?labpath=book/part/two.ipynb" in source


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (cell("1 / 0"), "part/two: a cell failed with ZeroDivisionError"),
        ("{ref}`nowhere`", "part/two.*nowhere"),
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
    return nbformat.v4.new_notebook(cells=made, metadata=contents.NOTEBOOK_METADATA)


def test_parameters_are_checked_and_stay_literal():
    source = notebook(("parameters", 'title = "é"  # kept'))
    hostile = '"\nimport os # {{ x }} \\'
    scope = {}
    exec(with_parameters(source, {"title": hostile}).cells[0].source, scope)
    assert scope["title"] == hostile
    with pytest.raises(ValueError, match="no parameter titel"):
        with_parameters(source, {"titel": "x"})


def test_a_check_that_passes_the_mistake_fails_the_build(tmp_path):
    lenient = notebook(
        ("parameters", "size = 'quick'"),
        ("setup", "from lib.publish.exercises import check"),
        ("blank", "x = ..."),
        ("mistake", "x = 3"),
        ("solution", "x = 2"),
        ("check", "check(x, lambda x: x > 1, hint='')"),
    )
    with pytest.raises(ValueError, match="after the mistake, this check says"):
        execute(lenient, {}, tmp_path)


def test_a_second_build_is_refused_while_one_runs(book, capsys):
    with replacing.locked(book / "_build"):
        assert main(["build", "two"]) == 1
    assert "Another build" in capsys.readouterr().err


def test_a_build_leaves_only_the_site_and_the_executed_pages(built):
    assert sorted(path.name for path in (built / "_build").iterdir()) == ["executed", "html"]
