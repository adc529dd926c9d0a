"""Finding places by the names that a user gives."""

from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np
import pandas as pd

from lib.core.arguments import count

Labels = int | str | Iterable[str]


def chosen(labels: Labels, names: Iterable[str]) -> int | list[int]:
    """How many places to name, or else the rows of those that bear the names in ``labels``."""
    if not isinstance(labels, Iterable):
        return count("labels", int(labels) if isinstance(labels, bool) else labels, least=0)
    known = pd.Index(list(names))
    wanted = [labels] if isinstance(labels, str) else [str(label) for label in labels]
    check_known(wanted, known, "labels")
    return np.flatnonzero(known.isin(wanted)).tolist()


def check_known(wanted: Iterable[str], known: Iterable[str], argument: str) -> None:
    """Refuse a name that no place bears, and suggest the likeliest."""
    known = set(known)
    if unknown := sorted(set(wanted) - known):
        guess = get_close_matches(unknown[0], sorted(known), n=1)
        cure = f"Did you mean {guess[0]!r}?" if guess else "See the network's places."
        raise ValueError(f"{argument}: there is no place called {unknown[0]!r}. {cure}")
