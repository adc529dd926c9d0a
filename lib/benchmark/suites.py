"""The benchmark's networks, in suites, each marked by whether it helped to design our models."""

import pandas as pd

from lib import airlines, highways
from lib.core.sizes import check_size

Network = highways.HighwayNetwork | airlines.Multiplex

SUITES = {
    "natural-earth": "Natural Earth",
    "openstreetmap": "OpenStreetMap",
    "railways": "Railways",
    "compiled": "Compiled by others",
    "random-lines": "Random lines",
    "airlines": "Airlines",
}
"""Each suite's name, with its label. All but the last are sources of ``highways.load``."""

_COMPILED = {"roman-empire": "Roman Empire", "africa": "Africa"}

# A few small networks of each suite, for a quick run.
_QUICK_ROADS = ("england", "greece", "portugal", "romania", "roman-empire")
_QUICK_AIRLINES = ("us-2014", "india", "mexico")


def catalog() -> pd.DataFrame:
    """Every network of the benchmark, indexed by suite and name.

    The columns are ``title``, ``split`` and ``available``, which is false until a network that
    is not shipped has been fetched. The split is ``"design"`` if the network or a near copy of it
    shaped one of our models, ``"held-out"`` if not, and ``"control"`` for the random lines, which
    are drawn in the held-out countries.
    """
    countries = highways.catalog()[["title", "split"]].assign(available=True)
    parts = {
        suite: countries[countries.index.isin(highways.available(suite))]
        for suite in ("natural-earth", "openstreetmap", "railways", "random-lines")
    }
    parts["railways"] = parts["railways"].assign(split="held-out")
    parts["random-lines"] = (
        parts["random-lines"].query("split == 'held-out'").assign(split="control")
    )
    compiled = pd.DataFrame({"title": _COMPILED, "split": "held-out"})
    parts["compiled"] = compiled.assign(
        available=compiled.index.isin(highways.available("compiled"))
    )
    parts["airlines"] = airlines.catalog()[["title", "split", "available"]]
    return pd.concat({suite: parts[suite] for suite in SUITES}, names=["suite", "network"])


def networks(suite: str, *, split: str | None = None, size: str = "standard") -> dict[str, Network]:
    """A suite's available networks by name: all, or those of one ``split``; a few, if quick."""
    check_size(size)
    if suite not in SUITES:
        raise ValueError(f"There is no suite {suite!r}. Use one of {', '.join(SUITES)}.")
    if split not in (None, "design", "held-out", "control"):
        raise ValueError(f"split must be 'design', 'held-out' or 'control', not {split!r}.")
    rows = catalog().loc[suite].query("available")
    names = rows.index if split is None else rows.index[rows["split"] == split]
    if size == "quick":
        names = names[names.isin(_QUICK_AIRLINES if suite == "airlines" else _QUICK_ROADS)]
    if suite == "airlines":
        return {name: airlines.load(name) for name in names}
    return {name: highways.load(name, source=suite) for name in names}
