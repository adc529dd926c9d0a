"""What a chapter puts on its page: computed sentences, captioned figures and tables.

All of it is plain Markdown or HTML, so it reads the same in the book, in JupyterLab and in a
report.
"""

import html
import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

import matplotlib as mpl
import pandas as pd
from IPython import get_ipython
from IPython.display import HTML, Markdown, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib import style
from lib.core.labels import in_words
from lib.core.sizes import check_size
from lib.drawing import web
from lib.drawing.explorer import Explorer
from lib.inference import Verdict
from lib.publish.exercises import check
from lib.publish.ledger import Finding, exceeds, findings, judge, overall, unrun
from lib.publish.pictures import embedded
from lib.publish.slider import slider

__all__ = [
    "Finding",
    "by_size",
    "check",
    "conclude",
    "exceeds",
    "findings",
    "judge",
    "listing",
    "literal",
    "overall",
    "say",
    "show",
    "slider",
    "table",
    "unrun",
]

T = TypeVar("T")

mpl.rcParams.update(style.RC)


def by_size(size: str, *, quick: T, standard: T, full: T) -> T:
    """The one of three values that suits the size of this build."""
    check_size(size)
    return {"quick": quick, "standard": standard, "full": full}[size]


def say(text: str) -> None:
    """Print a paragraph of Markdown whose numbers were computed."""
    display(Markdown(text))


def conclude(verdict: Verdict, labels: Mapping[str, str]) -> None:
    """Print a verdict of ``inference.compare``; if all are rejected, where the nearest misses."""
    text = f"**{literal(verdict.describe(style.label))}**"
    if verdict.tests and not verdict.fitting and not verdict.undecided:
        nearest = verdict.table["distance"].idxmin()
        if blamed := [labels.get(name, name) for name in verdict.tests[nearest].blamed[:3]]:
            worst = literal(listing(blamed).lower())
            text += (
                f" Even {literal(style.label(nearest))}, the least distant, is far out on {worst}."
            )
    say(text)


def literal(text: object) -> str:
    """A user's ``text`` made safe for ``say``: it is printed as it stands, never interpreted."""
    return re.sub(
        r"[^\w ,\x80-\U0010ffff]|[_\x85\u2028\u2029]",
        lambda match: f"&#{ord(match[0])};",
        str(text),
    )


def listing(items: Iterable[object], empty: str = "none") -> str:
    """The items as prose: "a, b and c"."""
    *most, last = [str(item) for item in items] or [empty]
    return f"{', '.join(most)} and {last}" if most else last


def show(figure: Figure | Axes | Explorer, caption: str, *, alt: str) -> None:
    """Print a figure. ``caption`` says what to see in it; ``alt`` describes it to the blind.

    A map from ``explore()`` moves on a screen, and is a still picture of its first view on paper.
    """
    if isinstance(figure, Explorer):
        # A cell's outputs are kept or cleared together, so its first map can bring the script.
        body = figure.element(_picture(figure.plot(), alt, ' loading="lazy"'))
        _send_script(shell.execution_count if (shell := get_ipython()) else object())
    else:
        body = _picture(figure, alt)
    display(
        HTML(
            f'<figure class="plate tex2jax_ignore mathjax_ignore">{body}'
            f"<figcaption>{html.escape(caption)}</figcaption></figure>"
        )
    )


@lru_cache(maxsize=1)
def _send_script(cell: object) -> None:
    display(HTML(web.tag()))


def _picture(figure: Figure | Axes, alt: str, attributes: str = "") -> str:
    whole = figure.get_figure(root=True)
    assert whole is not None
    source = embedded(whole, "png", 180)
    look = 'style="width:100%;max-width:50rem"'
    return f'<img src="{source}" alt="{html.escape(alt)}" {look}{attributes}>'


def table(frame: pd.DataFrame | pd.Series, caption: str = "", *, index: bool = True) -> None:
    """Print a table with three significant digits; an undefined value shows as a dash.

    Where all the rows or columns are one of the package's lists of keys, such as its
    measurements, they get their plain headings. Other labels, and all values, stay as they are.
    """
    frame = in_words(pd.DataFrame(frame))
    if frame.index.nlevels == frame.columns.nlevels == 1 and not frame.columns.name:
        frame = frame.rename_axis(index=None, columns=frame.index.name)  # saves a row of headings
    body = frame.to_html(index=index, border=0, na_rep="–", float_format=_digits, justify="right")
    heading = f"<p>{html.escape(caption)}</p>" if caption else ""
    display(HTML(f'<div class="sheet tex2jax_ignore mathjax_ignore">{heading}{body}</div>'))


def _digits(value: float) -> str:
    if math.isinf(value):
        return str(value).replace("inf", "∞")
    return f"{value:,.0f}" if abs(value) >= 100 or value == round(value) else f"{value:#.3g}"
