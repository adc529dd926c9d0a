"""What is reused and what runs again. In place of a kernel, each cell prints its own source."""

import os
import shutil

import nbformat
import pytest

from lib.core import downloads
from lib.inference import cluster
from routebook import cache, inputs, running
from routebook.cache import Cache, digest
from routebook.contents import Page
from routebook.execute import with_parameters
from routebook.solutions import lifted
from tests.routebook.small_book import cell, chapter, exercise

TEXT = chapter("One", "Prose.\n\n", cell("y = 1"), exercise("check(x, 2)", "x = 2"))


class Book:
    def __init__(self, folder):
        self.folder, self.runs, self.meanwhile = folder, 0, lambda: None

    def put(self, name, text="new"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def execute(self, notebook, parameters, _):
        self.runs += 1
        self.meanwhile()
        done = lifted(with_parameters(notebook, parameters))
        for one in (one for one in done.cells if one.cell_type == "code"):
            one.outputs = [nbformat.v4.new_output("stream", name="stderr", text=one.source)]
        done.metadata.papermill = {"duration": 1}
        return done

    def ran(self, text=TEXT, size="quick", fresh=False, **options):
        """Whether the page had to run. Either way, each cell must have its own output."""
        before, kept = self.runs, {}
        page, store = (
            Page("one", self.put("one.md", text)),
            Cache(self.folder / "kept", fresh=fresh),
        )
        running.execute_pages(
            [page],
            {"size": size},
            lambda _, done: kept.update(done),
            store,
            inputs.Inputs(),
            **options,
        )
        self.cells = kept["cells"]
        assert all(one.outputs[0].text == one.source for one in self.cells if "outputs" in one)
        return self.runs > before


@pytest.fixture
def book(tmp_path, monkeypatch):
    book = Book(tmp_path)
    monkeypatch.setattr(running, "_run", lambda job, _, run=running._run: run(job, book.execute))
    for name in ("lib", "routebook"):
        monkeypatch.setitem(inputs._PACKAGES, name, book.put(f"{name}/a.py", "old").parent)
    monkeypatch.setattr(inputs, "DATA", book.put("data/a.csv", "old").parent)
    monkeypatch.setattr(inputs, "BOOK", book.put("reports/airlines.md", "old").parents[1])
    monkeypatch.setenv("ROUTEBOOK_DATA", str(book.put("fetched/routes.dat", "old").parent))
    monkeypatch.syspath_prepend(book.put("site/a-1.dist-info/METADATA", "old").parents[1])
    monkeypatch.delenv("CI", raising=False)
    (tmp_path / "kept").mkdir()
    assert book.ran()
    return book


def test_new_prose_gets_the_old_outputs_and_their_warnings(book, capsys):
    capsys.readouterr()
    edited = TEXT.replace("Prose.", "").replace("</summary>\n", "</summary>\n\nWhy.\n")
    assert not book.ran(edited)
    prose = [one.source for one in book.cells if one.cell_type == "markdown"]
    assert "Why." in prose and "Prose." not in prose
    said = capsys.readouterr().err
    assert "reused  one" in said and "y = 1" in said


@pytest.mark.parametrize(
    ("old", "new"),
    [("y = 1", "y = 2"), ("x = 2", "x = 1 + 1"), ('"blank"', '"hide-input"'), ("brazil", "peru")],
)
def test_a_changed_cell_solution_tag_or_default_runs_and_both_are_kept(book, old, new):
    assert book.ran(TEXT.replace(old, new))
    assert not book.ran() and not book.ran(TEXT.replace(old, new))


def test_each_size_and_each_set_of_findings_is_kept(book):
    assert book.ran(size="standard") and book.ran(found_there=["holds"])
    assert not (book.ran() or book.ran(size="standard") or book.ran(found_there=["holds"]))


@pytest.mark.parametrize(
    "name",
    [
        "lib/a.py",
        "lib/web/new.js",
        "routebook/a.py",
        "data/a.csv",
        "fetched/routes.dat",
        "fetched/sites.csv",
        "site/a-1.dist-info/METADATA",
        "site/b-1.dist-info/RECORD",
    ],
)
def test_a_change_to_code_data_or_packages_runs_the_page(book, name):
    path = book.put(name)
    assert book.ran() and not book.ran()
    path.unlink()
    assert book.ran() == name.endswith(("a.py", "a.csv", "routes.dat", "METADATA"))


def test_what_no_page_reads_changes_nothing(book, monkeypatch):
    for name in ("lib/__pycache__/a.pyc", "lib/.a.py.swp", "fetched/notes", "reports/airlines.md"):
        book.put(name)
    book.put("lib/a.py", "old")
    monkeypatch.setenv(
        "ROUTEBOOK_DATA", str(shutil.move(downloads.folder(), book.folder / "moved"))
    )
    assert not book.ran()


@pytest.mark.parametrize("variable", ["PYTHONWARNINGS", cluster.VARIABLE, "NAMED"])
def test_a_variable_that_matters_runs_the_page(book, monkeypatch, variable):
    text = TEXT + cell("os.environ.get('NAMED')")
    book.ran(text)
    monkeypatch.setenv(variable, "error")
    assert book.ran(text) and not book.ran(text)


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("read({roads!r})", "mine/roads.csv"),
        ("read({roads!r})", "mine/cities.csv"),
        ("read({roads!r})", "mine/roads.prj"),
        ("from my_model import grow", "site/my_model.py"),
        ("import my_model", "site/its_helper.py"),
        ("from routebook import report", "reports/airlines.md"),
    ],
)
def test_a_page_follows_the_files_that_its_code_names(book, code, name):
    book.put("site/my_model.py", "old")
    text = TEXT + cell(code.format(roads=str(book.put("mine/roads.csv", "old"))))
    assert book.ran(text) and not book.ran(text)
    book.put(name)
    assert book.ran(text)


@pytest.mark.parametrize("code", ["%run a.py", "os.listdir({folder!r})", "Path.home() / 'a.csv'"])
def test_a_page_that_may_read_anything_always_runs(book, code):
    text = TEXT + cell(code.format(folder=str(book.folder)))
    assert book.ran(text) and book.ran(text)


def test_a_run_is_not_kept_if_the_library_was_edited_meanwhile_even_if_put_back(book):
    book.meanwhile = lambda: os.utime(book.put("lib/a.py", "old"), (0, 0))
    assert book.ran(size="full")
    book.meanwhile = lambda: None
    assert book.ran(size="full") and not book.ran(size="full")


def test_a_chapter_edited_while_it_runs_does_not_get_that_run(book):
    edited = TEXT.replace("y = 1", "y = 2")
    book.meanwhile = lambda: book.put("one.md", edited)
    assert book.ran(size="full") and book.ran(edited, size="full")


def test_a_fresh_build_and_continuous_integration_reuse_nothing(book, monkeypatch):
    assert book.ran(fresh=True)
    monkeypatch.setenv("CI", "true")
    assert book.ran()


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda old: old[:-9], lambda old: old.replace(b"y = 1", b"y = 7")]
)
def test_a_damaged_entry_is_made_again(book, damage):
    (entry,) = (book.folder / "kept").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert book.ran() and not book.ran()


def test_the_entries_longest_unused_make_room(tmp_path, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setattr(cache, "LIMIT", 2500)
    store, keys = Cache(tmp_path), [digest(number) for number in range(4)]
    (tmp_path / "not ours").write_bytes(bytes(9000))
    for age, key in enumerate(keys):
        store.put(key, bytes(1000))
        os.utime(tmp_path / key, (age, age))
    assert store.get(keys[0]) == bytes(1000)
    store.trim()
    assert {path.name for path in tmp_path.iterdir()} == {keys[0], keys[3], "not ours"}


def test_every_page_gets_one_turn_and_the_last_goes_first():
    for length in range(12):
        order = running._in_turn(list(range(length)))
        assert sorted(order) == list(range(length)) and order[:1] == sorted(order)[-1:]
