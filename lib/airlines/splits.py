"""Which real networks the market model was designed on, and which are kept to judge it."""

from lib.airlines.datasets import catalog

_SPLIT = catalog()["split"]

DESIGN = tuple(_SPLIT.index[_SPLIT == "design"])
"""The networks that may shape a model. All the US ones are here, being much alike."""

HELD_OUT = tuple(_SPLIT.index[_SPLIT == "held-out"])
"""Regions that are kept for judging, and play no part in any design."""
