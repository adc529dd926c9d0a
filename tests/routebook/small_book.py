"""The makings of a book of two small chapters."""

import json

from routebook import contents

HEAD = "---\njupyter:\n  kernelspec: {display_name: Python 3, name: python3}\n---\n\n"
TOC = "{format: jb-book, root: index, parts: [{caption: Part, chapters: [file: part/two]}]}"


def cell(source, tag=""):
    return f"```python{f' tags=[{json.dumps(tag)}]' if tag else ''}\n{source}\n```\n\n"


def exercise(check, solution="x = 2\nprint('twice', 'one')"):
    return (
        "## Exercises\n\n### Exercise 1: Think (warm-up)\n\nAs in [the first](../index.ipynb).\n\n"
        + cell("from lib.publish.exercises import check\nx = ...", "blank")
        + cell(check, "check")
        + "<!-- #region -->\n<details>\n<summary>Solution</summary>\n\n"
        + f"{cell(solution)}</details>\n<!-- #endregion -->\n"
    )


def chapter(title, *cells):
    parameters = cell('size = "standard"  # how many replicas\ncountry = "brazil"', "parameters")
    return f"{HEAD}# {title}\n\n{parameters}{''.join(cells)}"


def write(root, name, text):
    path = root / "book" / f"{name}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    contents.pair(path)
