"""Run by each kernel of the quick build as it starts: notes the words that its figures bear."""

import os
from pathlib import Path

from matplotlib.text import Text


def _listen(draw, notes):
    seen = set()

    def noting(text, renderer):
        if text.get_visible() and (words := text.get_text()) not in seen:
            seen.add(words)
            with notes.open("a", encoding="utf-8") as file:
                print(words, file=file)
        return draw(text, renderer)

    return noting


if "LETTERING" in os.environ:
    Text.draw = _listen(Text.draw, Path(os.environ["LETTERING"], f"{os.getpid()}.txt"))
