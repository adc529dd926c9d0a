"""An executed report notebook as one page of HTML, which loads nothing.

It runs no script but that of its maps, if it has any.
"""

import html
import re

from markdown_it import MarkdownIt
from nbformat import NotebookNode

from lib.drawing import web

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src {permit}">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
<p class="kind">Roads and Routes: {kind}</p>
<h1>{title}</h1>
{body}
</main>
<footer>Made by <code>routebook report</code>. The code behind every number is in
<code>report.ipynb</code>, and the full tables are in the folder <code>tables</code>.</footer>
{script}
</body>
</html>
"""

_STYLE = """
:root { color-scheme: light dark; --muted: #595959; --rule: #d8d5cd; }
@media (prefers-color-scheme: dark) { :root { --muted: #b5b5b5; --rule: #484848; } }
body { font: 1.05rem/1.55 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: break-word; }
h1 { margin-top: 0; line-height: 1.2; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
li { margin: 0.3rem 0; }
figure { margin: 1.5rem 0; break-inside: avoid; }
img { background: #fff; border-radius: 6px; }
figcaption, .sheet > p, .kind, footer { font-size: 0.9rem; color: var(--muted); }
.kind { margin-bottom: 0.2rem; }
footer { margin-top: 3rem; }
.sheet { overflow-x: auto; margin: 1.5rem 0; }
table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.6rem; text-align: right; border-bottom: 1px solid var(--rule); }
tbody th { text-align: left; font-weight: normal; }
blockquote { margin: 1rem 0; padding-left: 1rem; border-left: 3px solid var(--rule); }
"""


def render(notebook: NotebookNode, title: str) -> str:
    """The notebook's prose and outputs under ``title``, without its code."""
    markdown = MarkdownIt("commonmark").enable("table").render
    parts, kind = [], "report"
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            source = cell.source
            if place == 0 and (heading := re.match(r"\s*# (.*)", source)):
                kind, source = heading[1].lower(), source[heading.end() :]
            parts.append(markdown(source))
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            parts.append(data.get("text/html") or markdown(data.get("text/markdown", "")))
    body, maps = web.TAG.subn("", "\n".join(filter(None, parts)))
    script, permit = (web.tag(), web.permit()) if maps else ("", "'none'")
    return _PAGE.format(
        title=html.escape(title), kind=kind, style=_STYLE, body=body, script=script, permit=permit
    )
