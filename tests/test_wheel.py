import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from lib.core.locations import ROOT


def test_the_wheel_carries_the_chapters_and_the_data(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "sïte packages"
    zipfile.ZipFile(wheel).extractall(installed)
    code = (
        "from lib import locations, maps; from routebook.cli import main; "
        "assert locations.ROOT.name == '_bundle' and maps.outlines(); "
        "assert (locations.ROOT / '_config.yml').is_file(); "
        "assert not main('course --out c --no-figures --country peru --airline us-2026'.split())"
    )
    env = {**os.environ, "PYTHONPATH": str(installed)}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, check=True)
    assert len(list(tmp_path.glob("c/student/*.ipynb"))) > 20
