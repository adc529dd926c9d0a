import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from lib.core.locations import ROOT


def test_the_wheel_carries_both_packages_the_chapters_and_the_data(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "sïte packages"
    zipfile.ZipFile(wheel).extractall(installed)
    env = {**os.environ, "PYTHONPATH": str(installed)}
    (points,) = installed.glob("*.dist-info/entry_points.txt")
    assert "routebook = routebook.cli:main" in points.read_text()

    def run(code):
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, check=True)

    run(
        "import routebook; from lib import maps; from lib.core.locations import ROOT; "
        "assert ROOT.name == '_bundle' and maps.outlines() and (ROOT / '_config.yml').is_file(); "
        "assert routebook.__file__.startswith(str(ROOT.parents[1]))"
    )
    for command in (
        "course --out c --no-figures --country peru --airline us-2026",
        "generate mst --cities 8 --out roads.graphml",
        "report roads.graphml --size quick --out r",
    ):
        run(f"from routebook.cli import main; assert not main({command.split()})")
    assert len(list(tmp_path.glob("c/student/*.ipynb"))) > 20
    assert "8 cities and 7 roads" in (tmp_path / "r" / "index.html").read_text("utf-8")
