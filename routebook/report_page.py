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
<h1>{title}</h1>
<nav aria-label="Contents">{contents}</nav>
{body}
</main>
<footer>Made with <cite>Roads and Routes</cite>. This page needs no other file.</footer>
{script}
</body>
</html>
"""

_STYLE = """
:root { color-scheme: light dark; --muted: #595959; --rule: #d8d5cd; }
@media (prefers-color-scheme: dark) { :root { --muted: #b5b5b5; --rule: #484848; } }
body { font: 1.05rem/1.55 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: break-word; }
h1 { margin: 0 0 0.6rem; line-height: 1.2; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid var(--rule); line-height: 1.25; }
nav { display: flex; flex-wrap: wrap; gap: 0.1rem 1rem; font-size: 0.85rem; }
nav a { color: var(--muted); }
nav + h2 { margin-top: 1rem; }
li { margin: 0.3rem 0; }
figure { margin: 1.5rem 0; break-inside: avoid; }
img { background: #fff; border-radius: 6px; }
figcaption, .sheet > p { margin: 0.4rem 0; }
figcaption, .sheet > p, footer { font-size: 0.9rem; color: var(--muted); }
footer { margin-top: 3rem; }
table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.6rem; text-align: right; border-bottom: 1px solid var(--rule); }
tbody th { text-align: left; font-weight: normal; }
blockquote { margin: 1rem 0; padding-left: 1rem; border-left: 3px solid var(--rule); }

/* What is too wide scrolls, says so, and keeps its caption and its row labels in view. */
.sheet, figure:has(> img) { overflow-x: auto; margin: 1.5rem 0; container-type: scroll-state; }
.sheet > p, figure > img + figcaption { position: sticky; left: 0; }
tbody th:only-of-type, thead th:first-child { position: sticky; left: 0; background: Canvas; }
@container scroll-state(scrollable: x) {
  :is(.sheet > p, img + figcaption)::after { content: " Scroll sideways →"; font-weight: 600; }
}
.sheet {
  background: linear-gradient(to left, Canvas 1rem, #0000) right / 2.5rem 100% no-repeat local,
    linear-gradient(to left, #8886, #0000) right / 0.9rem 100% no-repeat scroll;
}
@media screen and (width < 600px) {
  figure > img { min-width: 38rem; }
  th, td { padding-inline: 0.35rem; }
  tbody th:only-of-type { max-width: 10rem; }
}
"""


def render(notebook: NotebookNode, title: str) -> str:
    """The notebook's prose and outputs under ``title``, without its code."""
    markdown = MarkdownIt("commonmark").enable("table").render
    parts = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            parts.append(markdown(cell.source))
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            parts.append(data.get("text/html") or markdown(data.get("text/markdown", "")))
    body, maps = web.TAG.subn("", "\n".join(filter(None, parts)))
    script, permit = (web.tag(), web.permit()) if maps else ("", "'none'")
    links: list[str] = []

    def anchored(heading: re.Match[str]) -> str:
        links.append(f'<a href="#part-{len(links) + 1}">{heading[1]}</a>')
        return f'<h2 id="part-{len(links)}">{heading[1]}</h2>'

    body = re.sub("<h2>(.*)</h2>", anchored, re.sub("<h1>.*</h1>", "", body, count=1))
    filling = {"title": html.escape(title), "contents": "\n".join(links), "body": body}
    return _PAGE.format(**filling, style=_STYLE, script=script, permit=permit)
