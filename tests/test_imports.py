"""Who may import whom."""

import ast
import subprocess
import sys

import networkx as nx
import pytest

from lib.core.locations import ROOT

DRAWING = ("matplotlib", "lib.style", "lib.maps", "lib.drawing")
PUBLISHING = ("sphinx", "papermill", "IPython", "jupytext", "lib.publish", "routebook")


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
    return isinstance(node, ast.FunctionDef) and node.name in ("plot", "explore")


def is_for_types(node):
    return isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (
            "from lib import airlines, benchmark, flows, formats, highways, inference",
            DRAWING + PUBLISHING,
        ),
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
    for package in ("highways", "airlines", "inference", "files", "benchmark", "core", "flows"):
        for path in (ROOT / "lib" / package).rglob("*.py"):
            names = list(imports(path))
            assert not [name for name in names if name.startswith(PUBLISHING)], path
            if "plots" not in str(path.relative_to(ROOT)):
                names = imports(path, skip=lambda node: is_plot_method(node) or is_for_types(node))
                assert not [n for n in names if n.startswith(DRAWING) or "plots" in n], path


# Each floor imports only from those before it, and from itself.
FLOORS = [
    ["lib.core"],
    ["lib.style"],
    ["lib.maps"],
    ["lib.drawing"],
    ["lib.inference", "lib.files"],
    ["lib.highways", "lib.airlines"],
    ["lib.formats", "lib.benchmark", "lib.flows"],
    ["lib.publish"],
    ["routebook"],
]


def import_graph():
    """Who imports whom among our modules, inside functions and for types too."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for package in ("lib", "routebook")
        for path in (ROOT / package).rglob("*.py")
    }
    graph = nx.DiGraph()
    for module, path in paths.items():
        for name in imports(path):
            target = name if name in paths else name.rpartition(".")[0]
            if target in paths:
                graph.add_edge(module, target)
    return graph


def test_there_is_no_circle_of_imports():
    graph = import_graph()
    assert graph.has_edge("lib.highways.network", "lib.drawing.roads")  # inside a function
    assert list(nx.simple_cycles(graph)) == []


def test_each_floor_imports_only_from_those_below():
    height = {part: k for k, floor in enumerate(FLOORS) for part in floor}

    def part(module):
        return next(name for name in height if f"{module}.".startswith(f"{name}."))

    for module, target in import_graph().edges:
        assert part(module) == part(target) or height[part(target)] < height[part(module)], module
