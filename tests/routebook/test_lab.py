"""A student's first hour, in the JupyterLab that ``make lab`` starts."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import nbformat
import pytest

from lib.core.locations import BOOK, ROOT
from lib.publish import exercises
from routebook import contents

pytestmark = pytest.mark.xdist_group("lab")


@pytest.fixture
def address(tmp_path):
    """Where a server of our own listens, on a copy of the book."""
    pytest.importorskip("jupyterlab")
    shutil.copytree(BOOK, tmp_path / "book")
    source = tmp_path / "book" / "highways" / "distance.md"
    source.write_text(source.read_text("utf-8").replace('"standard"', '"quick"', 1), "utf-8")
    contents.pair(source)
    arguments = re.search(r"jupyter lab (.*)", (ROOT / "Makefile").read_text("utf-8"))[1].split()
    arguments += ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--log-level=ERROR"]
    arguments += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    arguments += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    home = tmp_path / "jupyter"
    (home / "labconfig").mkdir(parents=True)
    others = {"disabledExtensions": {"jupyterlab-myst": True}}  # the book must not lean on it
    (home / "labconfig" / "page_config.json").write_text(json.dumps(others))
    env = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    env = {**os.environ, **env, "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "jupyterlab", *arguments]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            while not list(home.glob("jpserver-*-open.html")):  # written after the .json
                assert server.poll() is None
                time.sleep(0.1)
            found = json.loads((home / f"jpserver-{server.pid}.json").read_bytes())
            yield f"{found['url']}?token={found['token']}"
        finally:
            server.terminate()


@pytest.fixture
def tab(chromium, address):
    tab = chromium.new_page(viewport={"width": 1280, "height": 900})
    tab.set_default_timeout(120_000)
    tab.goto(address)
    yield tab
    tab.close()


def test_a_student_finds_a_chapter_runs_it_and_is_judged_on_their_own_answer(tab, tmp_path):
    from playwright.sync_api import expect

    front, page, works = (
        tab.get_by_role("tabpanel", name=name)
        for name in ("contents.ipynb", "distance.ipynb", "bibliography.md")
    )

    front.get_by_role("heading", name="Contents").wait_for()
    listed = front.locator("ol > li > a").all_text_contents()
    assert listed[:3] == [one.title for one in contents.contents(ROOT)[1][1:4]]
    front.get_by_role("link", name=listed[2]).click()

    page.get_by_role("link", name="Waxman (1988)").first.click()
    expect(works.get_by_text("Routing of multipoint connections")).to_be_in_viewport(
        timeout=120_000
    )
    tab.get_by_role("tab", name="distance.ipynb").click()
    tab.get_by_text("| Idle").wait_for()

    blank = page.locator(".cm-content", has_text="my_alpha =").first
    check = page.locator(".jp-CodeCell", has_text="Run this cell to check").first
    solution = page.locator("details", has_text="my_alpha =")
    blank.fill("my_alpha = 7")
    expect(check).to_contain_text("Run this cell", use_inner_text=True)
    assert "hint" not in check.inner_text() and solution.locator("pre").is_hidden()
    tab.get_by_role("menuitem", name="Run", exact=True).click()
    tab.get_by_text("Run All Cells", exact=True).click()
    expect(page.get_by_text("Not tried yet.")).to_have_count(2, timeout=300_000)
    expect(check.locator(".jp-OutputArea")).to_contain_text("Not yet. Count each pair")

    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()
    blank.fill(solution.locator("pre").text_content())
    for _ in range(2):
        tab.keyboard.press("Shift+Enter")
    page.get_by_text("✓ Right.").wait_for()

    source = tmp_path / "book" / "highways" / "distance.md"
    tab.keyboard.press("ControlOrMeta+s")
    while "my_alpha = ..." in source.read_text("utf-8"):
        tab.wait_for_timeout(100)
        assert tab.evaluate("performance.now()") < 600_000
    assert contents.in_step(source) and "source_hidden" not in source.read_text("utf-8")
    saved = nbformat.read(source.with_suffix(".ipynb"), as_version=4)
    said = [exercises.outcomes(cell) for cell in saved.cells if contents.tagged(cell, "check")]
    assert said == [{"right"}, {"blank"}, {"blank"}]
