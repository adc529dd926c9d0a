"""Kernels start side by side, in our own Python, and go when we do."""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import nbformat
import psutil
import pytest
from jupyter_client import connect

from routebook import contents, kernels
from routebook.execute import execute, side_by_side


def notebook(source):
    parameters = nbformat.v4.new_code_cell("size = 'quick'", metadata={"tags": ["parameters"]})
    cells = [parameters, nbformat.v4.new_code_cell(source)]
    return nbformat.v4.new_notebook(cells=cells, metadata=contents.KERNEL)


def printed(source, cwd):
    return execute(notebook(source), {}, cwd).cells[1].outputs[0].text.strip()


def test_kernels_take_their_own_ports_and_ask_for_a_key(tmp_path, monkeypatch):
    monkeypatch.delattr(connect, "socket")  # with which Jupyter would pick ports beforehand
    source = "import ipykernel; print(ipykernel.get_connection_info())"
    with ThreadPoolExecutor(3) as pool:
        found = [json.loads(text) for text in pool.map(printed, [source] * 3, [tmp_path] * 3)]
    assert {one["ip"] for one in found} == {"127.0.0.1"}
    assert len({one["key"] for one in found}) == 3


def test_a_notebook_runs_in_this_python_under_a_long_odd_path(tmp_path, monkeypatch):
    spec = tmp_path / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": ["another-python"], "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    odd = tmp_path / ("a {b} ö'%" + "x" * 110)
    odd.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(odd))
    assert printed("import sys; print(sys.executable)", odd) == sys.executable
    assert not any(odd.iterdir())


@pytest.mark.parametrize(
    ("launch", "cause"),
    [
        ("import no_such_kernel", "ended at once; its last words: .*no_such_kernel"),
        ("import time; time.sleep(60)", "no answer in"),
    ],
)
def test_a_kernel_that_cannot_start_says_so_plainly(tmp_path, monkeypatch, capfd, launch, cause):
    monkeypatch.setattr(kernels, "_LAUNCH", launch)
    monkeypatch.setattr(kernels, "PATIENCE", 0.5 if "sleep" in launch else 60)
    with pytest.raises(ValueError, match=f"kernel could not start .*{cause}"):
        printed("1", tmp_path)
    assert not capfd.readouterr().err


def test_a_kernel_that_dies_says_so_plainly(tmp_path):
    with pytest.raises(ValueError, match="its kernel died"):
        printed("import os; os._exit(1)", tmp_path)


def test_one_failure_stops_the_other_notebooks(tmp_path, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    jobs, start = ["1 / 0", "import time; time.sleep(600)"], time.monotonic()
    run = side_by_side(lambda source, execute: execute(notebook(source), {}, tmp_path), jobs)
    with pytest.raises(ValueError, match="ZeroDivisionError"), run as finished:
        list(finished)
    assert time.monotonic() - start < 120


def in_turn(sources, cwd, monkeypatch):
    """What each prints, in kernels that run one after another, and on Linux are forked."""
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)
    with side_by_side(lambda source, execute: execute(notebook(source), {}, cwd), sources) as ran:
        return [done.cells[1].outputs for _, done in ran]


def test_pages_see_nothing_of_each_other_and_draw_as_a_new_kernel_does(tmp_path, monkeypatch):
    source = (
        "import os, tempfile; from lib import style; from lib.publish.page import show\n"
        "print(style.WIDTH, os.getcwd(), tempfile.gettempdir() == os.environ['TMPDIR'])\n"
        "style.panels(1)[1][0].plot([1, 3, 2]); style.WIDTH = 0"
    )
    alone = execute(notebook(source), {}, tmp_path).cells[1].outputs
    assert alone[0].text == f"7.5 {tmp_path} True\n" and "image/png" in alone[1].data
    assert in_turn([source, source], tmp_path, monkeypatch) == [alone, alone]
    with pytest.raises(ValueError, match="its kernel died"):
        in_turn(["import os; os._exit(1)", "1"], tmp_path, monkeypatch)


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("forked", [False, True])
def test_a_kill_leaves_no_kernel_no_worker_and_no_folder(tmp_path, forked):
    if forked and sys.platform != "linux":
        pytest.skip("kernels are forked only on Linux")
    busy = (
        "import os, pathlib, time; from lib.inference.ensembles import spread\n"
        "def work(k): pathlib.Path(os.environ['SIGN'], str(k)).touch(); time.sleep(600)\n"
        "spread(work, range(2))"
    )
    nbformat.write(notebook(busy), tmp_path / "busy.ipynb")
    code = (
        "import nbformat, pathlib; from routebook import execute, nursery, records\n"
        f"held = nursery.nursery({{}}); parent = held.__enter__() if {forked} else None\n"
        "with records.ReportFolder(pathlib.Path('out')).staged() as stage:\n"
        "    execute.execute(nbformat.read('busy.ipynb', 4), {}, stage, parent=parent)"
    )
    temporary, signs, out = (tmp_path / name for name in ("tmp", "signs", "out"))
    for folder in (temporary, signs, out):
        folder.mkdir()
    env = {"TMPDIR": str(temporary), "SIGN": str(signs), "LOKY_MAX_CPU_COUNT": "2"}
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | env) as run:
        try:
            wait_until(lambda: any(signs.iterdir()))
            family = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.kill()
    try:
        wait_until(lambda: not any(map(alive, family)))
    finally:
        for process in filter(alive, family):
            process.kill()
    assert len(family) >= 3
    assert not any(temporary.iterdir()) and not any(out.iterdir())
