"""``routebook report``: two real runs, and the care taken of the folder."""

import dataclasses
import html
import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from lib.files import Options
from routebook import execute, file_options
from routebook.cli import main
from routebook.records import ReportFolder

NAMES = ["<script>alert(1)</script>", "$x^{$", "{{ x }}", "=1+1", "'a' \"b\"", "東京", "NAN"]


def snapshot(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}


def test_highway_report_keeps_names_as_text_and_runs_again_elsewhere(tmp_path):
    cities = {"name": NAMES, "lon": [0, 1, 2, 0, 1, 2, 3], "lat": [0, 0, 0.1, 1, 1.2, 1, 2]}
    pd.DataFrame(cities).to_csv(tmp_path / "cities.csv", index=False)
    roads = [(NAMES[0], name) for name in NAMES] + [(NAMES[1], NAMES[2])]
    pd.DataFrame(roads, columns=["from", "to"]).to_csv(tmp_path / "roads.csv", index=False)
    command = ["report", str(tmp_path / "roads.csv"), "--out", str(tmp_path / "out")]
    assert main([*command, "--size", "quick", "--title", "<i>Plan</i>"]) == 0

    page = (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert "<script" not in page and "<i>" not in page
    assert all(name in html.unescape(page) for name in [*NAMES, "<i>Plan</i>"])
    assert set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}
    assert page.index("<img") < page.index("7 cities and 7 roads</strong>")
    assert "Left out: GPN" in page and "Waxman by" in page

    moved = (tmp_path / "out").rename(tmp_path / "moved")
    (tmp_path / "roads.csv").unlink()
    before = snapshot(moved / "tables")
    assert b"'=1+1" in before[Path("cities.csv")]
    assert b"read,8" in before[Path("accounting.csv")]
    for file in (moved / "tables").iterdir():
        file.unlink()
    execute.execute(nbformat.read(moved / "report.ipynb", as_version=4), {}, moved)
    assert snapshot(moved / "tables") == before


def test_report_of_one_metro_line_without_positions(tmp_path):
    (tmp_path / "r.csv").write_text("layer;from_stop;to_stop\n1;A;B\n1;B;A\n1;B;C\n1;B;=D\n")
    assert main(["report", str(tmp_path / "r.csv"), "--out", str(tmp_path), "--size", "quick"]) == 0
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "Left out: the map" in page and "merged as repeats or return legs" in page
    text = html.unescape(re.sub('"data:[^"]*"', "", page))
    assert "4 stations" in text and "column 'from_stop'" in text
    assert not re.search(r"(?i)\bair(ports?|lines?)\b", text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "neither a file nor"),
        (["absent.csv"], "not found"),
        (["england", "--family", "airlines"], "ships with the book"),
        (["england", "--seed", "-1"], "seed"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_nothing(tmp_path, capsys, arguments, cause):
    assert main(["report", *arguments, "--out", str(tmp_path / "out")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not any(tmp_path.iterdir())


def publish(out, **files):
    with ReportFolder(out).staged() as stage:
        for name, text in files.items():
            (stage / f"{name}.txt").write_text(text)


def test_only_a_reports_own_unchanged_files_are_replaced(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    publish(tmp_path, page="1", stale="1", edited="1")
    (tmp_path / "edited.txt").write_text("my edit")
    publish(tmp_path, page="2")
    kept = {file.stem: file.read_text() for file in tmp_path.glob("*.txt")}
    assert kept == {"mine": "mine", "edited": "my edit", "page": "2"}
    before = snapshot(tmp_path)
    for name in ("mine", "edited"):
        with pytest.raises(ValueError, match=f"{name}.txt was not made by a report"):
            publish(tmp_path, page="3", **{name: "3"})
        assert snapshot(tmp_path) == before


def test_a_failed_analysis_leaves_the_earlier_report(tmp_path, monkeypatch, capsys):
    def fail(*_, **__):
        failure = ValueError("a cell failed")
        failure.add_note("Traceback")
        raise failure

    publish(tmp_path, page="1")
    before = snapshot(tmp_path)
    monkeypatch.setattr(execute, "execute", fail)
    assert main(["report", "england", "--out", str(tmp_path)]) == 1
    assert "Traceback" not in capsys.readouterr().err
    assert snapshot(tmp_path) == before


def test_a_failed_move_is_undone(tmp_path, monkeypatch):
    publish(tmp_path, a="1", b="1")
    before, replace = snapshot(tmp_path), Path.replace

    def locked(source, target):
        if source.parent.name == "new" and source.name == "b.txt":
            raise PermissionError("in use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(PermissionError):
        publish(tmp_path, a="2", b="2")
    assert snapshot(tmp_path) == before


def test_every_reading_option_has_a_flag():
    assert set(file_options.READING) == {field.name for field in dataclasses.fields(Options)}
