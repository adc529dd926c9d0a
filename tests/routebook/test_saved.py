"""Folders written by version 0.1.0 are still ours.

To keep them small, the reports' notebooks have lost their outputs and their pages the pictures
(with the page's fingerprint taken anew), and the course has only three of its files.
"""

import shutil

import nbformat
import pandas as pd
import pytest

from lib.core import replacing
from lib.core.locations import ROOT
from routebook.cli import main
from routebook.execute import execute

SAVED = ROOT / "tests" / "saved" / "v1"


def content(folder):
    return {name: (folder / name).read_bytes() for name in replacing.names(folder)}


@pytest.mark.parametrize(("family", "table"), [("highways", "roads"), ("airlines", "layers")])
def test_an_old_reports_notebook_runs_again_and_finds_the_same(tmp_path, family, table):
    old = SAVED / "report" / family
    shutil.copy(old / "network.graphml", tmp_path)
    execute(nbformat.read(old / "report.ipynb", as_version=4), {}, tmp_path)
    assert replacing.names(tmp_path / "tables") == replacing.names(old / "tables")
    then, now = (pd.read_csv(folder / "tables" / f"{table}.csv") for folder in (old, tmp_path))
    pd.testing.assert_frame_equal(now[then.columns], then)


def test_an_old_report_is_replaced_unless_it_was_changed(tmp_path, capsys):
    out = shutil.copytree(SAVED / "report" / "airlines", tmp_path / "report")
    source = SAVED / "report" / "highways" / "network.graphml"
    command = ["report", str(source), "--out", str(out), "--size", "quick"]
    page = (out / "index.html").read_bytes()
    (out / "index.html").write_bytes(page + b"my note")
    before = content(out)
    assert main(command) == 1
    assert "has been changed" in capsys.readouterr().err and content(out) == before

    (out / "index.html").write_bytes(page)
    assert main(command) == 0
    assert "7 cities and 8 roads" in (out / "index.html").read_text("utf-8")
    assert not (out / "tables" / "airports.csv").exists()


def test_an_old_course_is_updated_around_a_students_work(tmp_path, capsys):
    out = shutil.copytree(SAVED / "course", tmp_path / "course")
    worked = out / "student" / "04-paths.ipynb"
    worked.write_text("my answers")
    assert main(["course", "--out", str(out), "--no-figures", "--country", "france"]) == 0
    updated = (out / "student" / "03-distance.ipynb").read_text("utf-8")
    assert "france" in updated and 'size = \\"quick' in updated  # as the folder was written
    assert worked.read_text() == "my answers"
    (left,) = (line for line in capsys.readouterr().out.splitlines() if "Left alone" in line)
    assert worked.name in left
