"""Files are replaced together or not at all, under real kills and real concurrent runs."""

import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lib.core import replacing

OLD = {"a.csv": "old", "gone/b.csv": "old", "mine.txt": "mine"}
NEW = {"a.csv": "newer", "sub/c.csv": "newer", "mine.txt": "mine"}

# Replaces OLD by NEW, and kills itself just before its n-th operation on the destination.
KILLED = """
import os, signal, subprocess, sys
from pathlib import Path
from lib.core import replacing

folder, left, alone = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "alone"
started, Popen = [], subprocess.Popen
subprocess.Popen = lambda *a, **k: started.append(Popen(*a, **k)) or started[-1]

def count(event, arguments):
    global left
    if event in ("open", "os.rename", "os.remove", "os.rmdir", "os.mkdir"):
        left -= str(folder) in str(arguments)
        if left == 0:
            if not alone:
                started[0].kill()
            os.kill(os.getpid(), signal.SIGKILL)

with replacing.staged(folder, lambda stage: ["gone/b.csv"]) as stage:
    (stage / "sub").mkdir()
    for name in ("a.csv", "sub/c.csv"):
        (stage / name).write_text("newer")
    sys.addaudithook(count)
"""

RACING = """
import sys
from pathlib import Path
from lib.core import replacing

folder = Path(sys.argv[1])

def add_one(stage):
    seen = {int(file.read_text()) for file in folder.iterdir()}
    (count,) = seen or {0}
    for name in "abc":
        (stage / name).write_text(str(count + 1))

for _ in range(25):
    with replacing.staged(folder, add_one):
        pass
"""


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def held(folder):
    return {name: (folder / name).read_text() for name in replacing.names(folder)}


def kills(tmp_path, who):
    """A folder and a temporary folder after a kill at each step in turn."""
    for step in itertools.count(1):
        folder, temporary = fill(tmp_path / f"out-{step}", OLD), tmp_path / f"tmp-{step}"
        temporary.mkdir()
        command = [sys.executable, "-c", KILLED, folder, str(step), who]
        status = subprocess.run(command, env={**os.environ, "TMPDIR": str(temporary)}).returncode
        if status == 0:
            assert step > 10 and held(folder) == NEW
            return
        assert status == -signal.SIGKILL
        yield folder, temporary


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_at_any_step_leaves_the_old_files_or_the_new_and_nothing_else(tmp_path):
    for folder, temporary in kills(tmp_path, "alone"):
        deadline = time.monotonic() + 30
        while any(temporary.iterdir()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert held(folder) in (OLD, NEW)
        assert not list(folder.glob(".*"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_if_the_watchdog_dies_too_the_next_run_recovers_and_keeps_later_edits(tmp_path):
    for folder, _ in kills(tmp_path, "with the watchdog"):
        assert (folder / "a.csv").read_text() in ("old", "newer")
        edit = {"a.csv": "edited since"}
        fill(folder, edit)
        with replacing.locked(folder):
            assert held(folder) in (OLD | edit, NEW | edit)


def test_runs_at_once_take_turns(tmp_path):
    runs = [subprocess.Popen([sys.executable, "-c", RACING, tmp_path]) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert held(tmp_path) == dict.fromkeys("abc", "75")


def test_a_file_that_cannot_be_replaced_undoes_the_others(tmp_path, monkeypatch):
    fill(tmp_path, OLD)
    replace = Path.replace

    def refuse(self, target):
        if target.name == "c.csv":
            raise PermissionError("open in a spreadsheet")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError), replacing.staged(tmp_path, lambda _: OLD) as stage:
        fill(stage, NEW)
    assert held(tmp_path) == OLD


def test_a_failed_block_makes_nothing(tmp_path):
    with pytest.raises(ZeroDivisionError), replacing.staged(tmp_path / "new") as stage:
        (stage / "a").write_text(str(1 / 0))
    assert not any(tmp_path.iterdir()) and not stage.exists()


def test_files_and_folders_are_not_taken_for_each_other(tmp_path):
    fill(tmp_path, OLD)
    with pytest.raises(ValueError, match="is a folder"):
        replacing.write(tmp_path / "gone", "x")
    with pytest.raises(ValueError, match="not a folder"):
        replacing.write(tmp_path / "a.csv" / "b", "x")
    assert held(tmp_path) == OLD


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_a_private_file_stays_private_and_a_new_one_is_as_any_other(tmp_path):
    fill(tmp_path, OLD)
    (tmp_path / "a.csv").chmod(0o600)
    replacing.write(tmp_path / "a.csv", "x")
    replacing.write(tmp_path / "z.csv", "x")
    assert (tmp_path / "a.csv").stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "z.csv").stat().st_mode == (tmp_path / "mine.txt").stat().st_mode


def test_a_folder_in_use_can_be_refused_at_once(tmp_path):
    second = replacing.locked(tmp_path, wait=False)
    with replacing.locked(tmp_path), pytest.raises(BlockingIOError), second:
        pass
