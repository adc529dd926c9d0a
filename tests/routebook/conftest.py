"""The whole book is built once, at quick size, for the tests in the group "book"."""

from pathlib import Path

import pytest

from lib.core.locations import ROOT
from routebook import build, running
from tests.routebook.mistakes import MISTAKES, trying


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The build also holds that each chapter runs untouched, and that each mistake is refused."""

    def with_mistakes(job, execute, run=running._run):
        return run(job, trying(MISTAKES.get(job.page.name), execute))

    out = tmp_path_factory.mktemp("build")
    (out / "lettering").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONSTARTUP", str(Path(__file__).with_name("lettering.py")))
        patch.setenv("LETTERING", str(out / "lettering"))
        patch.setattr(running, "_run", with_mistakes)
        return build.build(ROOT, out, size="quick")
