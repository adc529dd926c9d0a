"""The links between the book's files, led to wherever a page is read."""

import posixpath
import re
from collections.abc import Callable, Sequence

from routebook.contents import Page

Address = Callable[[Page, str], str | None]
"""From a page and an anchor such as ``#top``, or none, to where that is, if it is anywhere."""

_LINK = re.compile(r'\[([^][]+)\]\(([\w./-]+)\.(?:md|ipynb)(#[^\s)]+)?(?: "([\w-]+)")?\)')


def relink(
    text: str, name: str, pages: Sequence[Page], address: Address, *, strict: bool = False
) -> str:
    """The Markdown of the page ``name``, with its links at their new addresses, or as mere words.

    A report notebook serves several pages, so a link to it has the network as its title.
    If ``strict``, a link to a page that is not in the book is an error.
    """

    def moved(link: re.Match[str]) -> str:
        words, path, anchor, network = link.groups("")
        file = posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
        for page in pages:
            if page.file.startswith(f"{file}.") and network in ("", page.network):
                new = address(page, anchor)
                return f"[{words}]({new})" if new else words
        if strict:
            raise ValueError(f"{name}: {link[0]} leads to no page that _toc.yml lists.")
        return words

    return _LINK.sub(moved, text)
