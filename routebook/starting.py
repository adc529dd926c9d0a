"""The notes that tell a reader in JupyterLab, an instructor and students how to start."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from nbformat.v4 import new_markdown_cell, new_notebook

from lib.core import replacing
from routebook.contents import KERNEL, TITLE, Page, as_text, numbered

CONTENTS = "contents.ipynb"

_WORK = """\
Open a chapter, and run its cells from the top with Shift+Enter. In an exercise, replace `...` with
your answer, and run the folded check below it. A click opens any folded cell. Set `size = "quick"`
in the first cell for a faster and rougher run. The very first run is slow, while the library
compiles itself."""

_INSTALL = """## Install, once

You need Python 3.11 to 3.14, and a copy of the Roads and Routes project. In that copy's
folder, run:

```sh
python -m venv .venv
source .venv/bin/activate        # on Windows: .venv\\Scripts\\activate
pip install --constraint requirements.txt ".[lab]"
```

## Start, each time

Activate that environment again, go to the folder that holds this file, and run `jupyter lab`.
"""

ASSIGNMENT = f"""# Your assignments

{_INSTALL}
Each notebook reads the `.graphml` files beside it, so keep them together. Write your answers under
each exercise, choose *Kernel > Restart Kernel and Run All Cells*, save, and hand in the notebook.
"""


def write_contents(root: Path, toc: Mapping[str, Any], pages: list[Page]) -> None:
    """Write the notebook on which JupyterLab opens, with the chapters numbered as in the site."""
    by_name, numbers = {page.name: page for page in pages}, count(1)

    def item(name: str, mark: str) -> list[str]:
        page = by_name[name]
        is_text = "```{eval-rst}" not in page.text  # or only Sphinx can fill it in
        return [f"{mark} [{TITLE.findall(page.text)[0]}]({page.file})"] * is_text

    lines = ["# Contents", "", _WORK, "", *item(toc["root"], "Begin at the front page:")]
    for part in toc["parts"]:
        items = []
        for chapter in part["chapters"]:
            items += item(chapter["file"], f"{next(numbers)}." if part.get("numbered") else "-")
            for section in chapter.get("sections", []):
                items += item(section["file"], "    -")
        lines += ["", f"## {part['caption']}", "", *dict.fromkeys(items)]
    notebook = new_notebook(cells=[new_markdown_cell("\n".join(lines))], metadata=KERNEL)
    replacing.write(root / "book" / CONTENTS, as_text(numbered(notebook)))


def for_students(chapters: Mapping[str, str]) -> str:
    """How to work through the chapters, which are given as each file's title."""
    contents = "\n".join(f"- [{file[:2]}. {title}]({file})" for file, title in chapters.items())
    return f"""# Roads and Routes: start here

{_INSTALL}
{_WORK}

## Chapters

{contents}
"""


def for_instructor(settings: Mapping[str, Any]) -> str:
    """What the folder holds, and the settings with which it was written."""
    flags = " ".join(f"--{name} {value}" for name, value in sorted(settings.items()))
    return f"""# Roads and Routes: a course

| Folder | Holds | Give it to |
|---|---|---|
| `student/` | A notebook for each chapter, with blanks and checks; [how to start](student/README.md) | Everyone |
| `instructor/` | The same with solutions, the figures, and the teaching guide | Nobody |
| `assignments/NAME/` | A student's own networks and questions, once they are set | That student |
| `instructor/keys/NAME/` | Their answers and marking schemes | Nobody |

This course was written with `{flags}`. Later runs keep these settings unless you give
others, and leave alone any file that has been edited. In this folder:

```sh
routebook course --out .                                      # update, with the figures
routebook course --out . --no-figures --students class.txt    # set assignments; a name a line
```

Keep the hidden file `.routebook-course.json` with the folder.
"""  # noqa: E501
