"""The commands under a real ``kill -9``, and two at once."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time

from lib import airlines
from lib.core import replacing
from lib.core.locations import ROOT
from tests.routebook.small_book import TOC, cell, chapter, write

MAIN = "import sys; from routebook.cli import main; sys.exit(main())"


def start(*arguments, **options):
    command = [sys.executable, "-c", MAIN, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)


def course(out, country, **options):
    return start("course", "--out", out, "--no-figures", "--country", country, **options)


def country_of(out):
    """The one country of a course, whose record must list exactly the files that are there."""
    record = json.loads((out / ".routebook-course.json").read_bytes())
    files = {name: (out / name).read_bytes() for name in replacing.names(out)}
    del files[".routebook-course.json"]
    assert record == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    text = b"".join(files.values()).decode()
    (country,) = (name for name in ("peru", "japan") if f'country = \\"{name}\\"' in text)
    return country


def test_two_courses_at_once_leave_one_and_a_killed_one_leaves_that_or_itself(tmp_path):
    out, temporary = tmp_path / "course", tmp_path / "tmp"
    temporary.mkdir()
    assert [run.wait() for run in [course(out, "peru"), course(out, "japan")]] == [0, 0]
    (other,) = {"peru", "japan"} - {country_of(out)}

    with course(out, other, env=os.environ | {"TMPDIR": str(temporary)}) as run:
        while run.poll() is None and not (out / ".routebook-unfinished").exists():
            time.sleep(0.0005)
        run.kill()
    deadline = time.monotonic() + 60
    while any(temporary.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert country_of(out) in ("peru", "japan")
    assert course(out, other).wait() == 0 and country_of(out) == other


def test_of_two_runs_that_generate_one_file_only_one_does(tmp_path):
    out = tmp_path / "a.csv"
    runs = {n: start("generate", "binball", "--nodes", n, "--out", out) for n in (50, 60)}
    (winner,) = (n for n, run in runs.items() if run.wait() == 0)
    assert airlines.read(out) == airlines.binball(winner, 6 * winner, 10, seed=1)
    assert replacing.names(tmp_path) == ["a.csv", "a_airports.csv"]


def test_a_killed_build_keeps_the_pages_that_it_had_finished(tmp_path):
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text(TOC, encoding="utf-8")
    write(tmp_path, "index", chapter("One", cell("import time\ntime.sleep(600)")))
    write(tmp_path, "part/two", chapter("Two", cell("print('first', 'draft')")))
    options = {"cwd": tmp_path, "env": os.environ | {"CI": ""}, "stderr": subprocess.PIPE}
    with start("build", **options) as run:
        finished = next(line for line in run.stderr if b"part/two" in line)
        run.kill()
    write(tmp_path, "index", chapter("One"))
    with start("build", **options) as run:
        said = run.stderr.read()
    assert run.returncode == 0 and b"reused  part/two" in said and b"reused" not in finished
    assert "first draft" in (tmp_path / "_build/html/part/two.html").read_text("utf-8")
