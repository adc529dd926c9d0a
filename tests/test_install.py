"""What the project says that it needs, against what it uses."""

import ast
import json
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from lib.core.locations import ROOT


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


SETTINGS = tomllib.loads(read("pyproject.toml"))
PROJECT = SETTINGS["project"]
GROUPS = {"": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}
GROUPS |= SETTINGS["dependency-groups"]
PYTHONS = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{k}" for k in range(30)))

# These are run as programs or plug-ins, or hold files that are read.
NOT_IMPORTED = {"ipykernel", "jupyter-book", "sphinx-mathjax-offline", "xstatic-leaflet"}
NOT_IMPORTED |= {"jupyterlab", "mypy", "pytest-xdist", "ruff", "uunet"}


def declared(*groups):
    requirements = (Requirement(line) for group in groups for line in GROUPS[group])
    return {one.name: one for one in requirements if one.name != PROJECT["name"]}


def imported(*folders):
    """The distributions that the scripts and notebooks in some folders import."""
    sources, modules = [], set()
    for folder in folders:
        sources += [read(path) for path in (ROOT / folder).rglob("*.py")]
        for path in (ROOT / folder).glob("*/*.ipynb"):
            cells = (cell for cell in json.loads(read(path))["cells"] if "outputs" in cell)
            sources += [re.sub(r"(?m)^%.*", "", "".join(cell["source"])) for cell in cells]
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, "lib", "routebook", "tests", "benchmarks"}
    owners = packages_distributions()
    return {canonicalize_name(owners.get(module, [module])[0]) for module in modules}


@pytest.mark.parametrize(
    ("folders", "groups"),
    [
        (["lib", "routebook", "book"], ["", "lab", "dask", "pdf"]),
        (["lib", "routebook", "book", "tests", "benchmarks"], GROUPS),
    ],
)
def test_every_import_is_declared_and_every_dependency_used(folders, groups):
    assert imported(*folders) - NOT_IMPORTED == set(declared(*groups)) - NOT_IMPORTED


def test_every_dependency_has_a_floor_and_a_pin_that_meets_it():
    pins = re.findall(r"(?m)^(\S+)==(\S+)", read("requirements.txt"))
    for name, requirement in declared(*GROUPS).items():
        assert {one.operator for one in requirement.specifier} & {">=", "=="}, name
        versions = [version for pinned, version in pins if pinned == name]
        assert versions and all(version in requirement.specifier for version in versions), name


def test_the_workflow_and_the_makefile_try_every_supported_python():
    jobs = yaml.safe_load(read(".github/workflows/book.yml"))["jobs"]
    assert jobs["test"]["strategy"]["matrix"]["python"] == PYTHONS
    assert re.search(r"PYTHONS := (.*)", read("Makefile"))[1].split() == PYTHONS
    assert read(".binder/runtime.txt").strip().removeprefix("python-") in PYTHONS


@pytest.mark.parametrize(
    "page", ["README.md", "book/index.md", "book/reference/commands.md", "routebook/starting.py"]
)
def test_the_docs_name_the_supported_pythons(page):
    assert f"Python {PYTHONS[0]} to {PYTHONS[-1]}" in " ".join(read(page).split())


def test_make_lab_picks_the_environments_kernel_even_if_it_is_someone_elses(tmp_path):
    decoy = tmp_path / "kernels" / "python3" / "kernel.json"
    decoy.parent.mkdir(parents=True)
    decoy.write_text(json.dumps({"argv": ["another-python"], "language": "python"}))
    code = (
        "from jupyter_core import paths; paths._do_i_own = lambda path: False\n"
        "from jupyter_client import KernelManager\n"
        "manager = KernelManager(kernel_name='python3'); manager._launch_args = {}\n"
        "print(manager.format_kernel_cmd()[0])"
    )
    env = {key: value for key, value in os.environ.items() if not key.startswith("JUPYTER")}
    env["JUPYTER_DATA_DIR"] = str(tmp_path)

    def python(**more):
        command = [sys.executable, "-c", code]
        return subprocess.check_output(command, env=env | more, text=True).strip()

    exported = dict(re.findall(r"lab: export (\w+) = (.*)", read("Makefile")))
    assert (python(), python(**exported)) == ("another-python", sys.executable)
