"""The airline report in other words, for a multiplex whose places are not airports."""

import re
from collections.abc import Collection
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

# In code, the word after a dot or an opening quotation mark is a name, and stays.
_AIRPORT = re.compile(r'(?<![\w.])([Aa]n )?((?<!")a|A)irport(?=s?\b)')


def reworded(text: str, noun: str) -> str:
    """Prose, or code that prints it, with ``noun`` ("stations", say) in place of "airports"."""

    def word(found: re.Match[str]) -> str:
        single = noun.removesuffix("s")
        article = f"{found[1][0]} " if found[1] else ""
        return article + (single.title() if found[2] == "A" else single)

    if noun == "airports":
        return text
    return _AIRPORT.sub(word, text).replace("# Airline report", "# Multiplex report")


def relabeled(exhibit: Any, noun: str, names: Collection[str] = ()) -> Any:
    """A figure or table with its headings reworded. The user's ``names`` stay as they are."""
    if isinstance(exhibit, pd.DataFrame):
        labels = {*exhibit.index, *exhibit.columns} - set(names)
        words = {label: reworded(label, noun) for label in labels if isinstance(label, str)}
        return exhibit.rename(index=words, columns=words)
    if isinstance(exhibit, Figure):
        axes = [text for ax in exhibit.axes for text in (ax.xaxis.label, ax.yaxis.label)]
        legends = [*exhibit.legends, *filter(None, (ax.get_legend() for ax in exhibit.axes))]
        for text in [*axes, *exhibit.texts, *(t for legend in legends for t in legend.texts)]:
            text.set_text(reworded(text.get_text(), noun))
        for ax in exhibit.axes:
            ax.set_title(reworded(ax.get_title("left"), noun), loc="left")
            ax.set_title(reworded(ax.get_title("center"), noun), loc="center")
    return exhibit
