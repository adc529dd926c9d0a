"""The kernels' cache, tried on a small copy of ``lib`` that is edited between runs."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lib.core import compiling

LIB = Path(compiling.__file__).parents[1]
FILES = {
    "__init__.py": "",
    "core/__init__.py": "",
    "constants.py": "STEP = 1\n",
    "unrelated.py": "",
    "inner.py": (
        "from lib import (\n    constants,\n)\nfrom lib.core.compiling import kernel\n"
        "@kernel(inline='always')\ndef step(x):\n    return x + constants.STEP\n"
    ),
    "outer.py": (
        "from lib.core.compiling import kernel\nfrom lib.inner import step\n"
        "@kernel\ndef twice(x):\n    return 2 * step(x)\n"
    ),
}
CALL = "from lib.outer import twice; print(twice(10), len(twice.stats.cache_hits))"


@pytest.fixture
def copy(tmp_path):
    (tmp_path / "lib/core").mkdir(parents=True)
    shutil.copy(compiling.__file__, tmp_path / "lib/core")
    for name, text in FILES.items():
        (tmp_path / "lib" / name).write_text(text)
    return tmp_path


def run(copy, code=CALL):
    env = {**os.environ, "PYTHONPATH": str(copy), "XDG_CACHE_HOME": str(copy / "home")}
    env.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-B", "-c", code]
    return subprocess.check_output(command, cwd=copy, env=env, text=True).strip()


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_an_edit_in_another_file_runs_and_replaces_the_old_code(copy):
    assert run(copy) == "22 0"
    files = len(list(copy.rglob("*.nb?")))
    (copy / "lib/unrelated.py").write_text("STEP = 5\n")
    assert run(copy) == "22 1"
    edit(copy / "lib/constants.py", "1", "2")
    assert run(copy) == "24 0"
    edit(copy / "lib/inner.py", "x +", "x -")
    edit(copy / "lib/outer.py", "@kernel", "\n@kernel")
    assert run(copy) == "16 0"
    assert len(list(copy.rglob("*.nb?"))) == files > 0


def test_a_process_that_outlives_an_edit_does_not_spoil_the_cache(copy):
    late = "import lib.inner; open('lib/constants.py', 'w').write('STEP = 3'); "
    assert run(copy, late + CALL) == "22 0"
    assert run(copy) == "26 0"


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache with XDG_CACHE_HOME")
def test_workers_share_a_cache_when_the_package_cannot_be_written_to(copy):
    (copy / "lib/__pycache__").touch()  # unlike permissions, this stops root too
    assert run(copy) == "22 0"
    worker = f"import joblib; joblib.Parallel(2)([joblib.delayed(exec)({CALL!r}, {{}})])"
    assert run(copy, worker) == "22 1"
    shutil.rmtree(copy / "home")
    (copy / "home").touch()
    assert run(copy) == "22 0"


def test_a_users_own_cache_is_left_alone(copy):
    (copy / "mine.py").write_text("import numba\n@numba.njit(cache=True)\ndef one():\n return 1")
    code = "import lib.outer as o, mine; o.twice(mine.one()); print(len(mine.one.stats.cache_hits))"
    assert run(copy, code) == "0"
    edit(copy / "lib/constants.py", "1", "2")
    assert run(copy, code) == "1"


def test_every_import_is_followed_and_no_kernel_goes_round_the_decorator():
    for path in LIB.rglob("*.py"):
        module = ".".join(path.relative_to(LIB.parent).with_suffix("").parts)
        module, names = module.removesuffix(".__init__"), set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, path
                names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        stems = {name: LIB.parent.joinpath(*name.split(".")) for name in names}
        ours = {n for n, s in stems.items() if s.is_dir() or s.with_suffix(".py").is_file()}
        assert ours <= compiling._source(module).imports, path
        if module != compiling.__name__:
            assert not [name for name in names if name.startswith("numba")], path
