"""Who may import whom."""

import ast
import subprocess
import sys

import pytest

from lib.core.locations import ROOT

DRAWING = ("matplotlib", "lib.style", "lib.maps")
PUBLISHING = ("sphinx", "papermill", "IPython", "jupytext", "lib.publish")


def imports(path, skip=lambda node: False):
    """Every module that a file imports, at the top or inside a function."""
    nodes = [ast.parse(path.read_text(encoding="utf-8"))]
    for node in nodes:
        nodes += [child for child in ast.iter_child_nodes(node) if not skip(child)]
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def is_plot_method(node):
    return isinstance(node, ast.FunctionDef) and node.name == "plot"


def is_for_types(node):
    return isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from lib import airlines, formats, highways, inference", DRAWING + PUBLISHING),
        ("import routebook.cli as c; c._parser()", ("numpy", "pandas", "sphinx")),
    ],
)
def test_importing_loads_nothing_that_it_does_not_need(code, unwanted):
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert set(done.stdout.split()).isdisjoint(unwanted)


def test_models_and_measures_never_import_plotting_or_publishing():
    for package in ("highways", "airlines", "inference", "formats"):
        for path in (ROOT / "lib" / package).rglob("*.py"):
            names = list(imports(path))
            assert not [name for name in names if name.startswith(PUBLISHING)], path
            if "plots" not in str(path.relative_to(ROOT)):
                names = imports(path, skip=lambda node: is_plot_method(node) or is_for_types(node))
                assert not [n for n in names if n.startswith(DRAWING) or "plots" in n], path


def test_inference_knows_neither_family():
    for path in (ROOT / "lib" / "inference").glob("*.py"):
        assert not [
            name for name in imports(path) if name.startswith(("lib.highways", "lib.airlines"))
        ], path
