"""Trying the wrong answers of mistakes.toml in the very run that builds a chapter."""

import re
import tomllib
from pathlib import Path

from nbformat.v4 import new_code_cell

from lib.publish import exercises
from routebook.contents import tagged

MISTAKES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def checks(notebook):
    """Each check's code, by the title of its exercise."""
    found = {}
    for cell in notebook.cells:
        if heading := re.search(r"^### Exercise \d+: (.*) \(", cell.source, re.MULTILINE):
            title = heading[1]
        elif tagged(cell, "check"):
            found[title] = cell.source
    return found


def trying(mistakes, execute):
    """``execute``, which also runs each mistake with its check, ahead of the solutions."""

    def run(notebook, *arguments):
        length = len(notebook.cells)
        for title, check in checks(notebook).items():
            notebook.cells.append(new_code_cell(f"{mistakes[title]}\n{check}"))
        count = len(notebook.cells) - length
        done = execute(notebook, *arguments)
        for _ in range(count):
            trial = done.cells.pop()
            assert exercises.outcomes(trial) == {"wrong"}, trial.source
        return done

    return run
