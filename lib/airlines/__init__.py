"""Airline networks as multiplexes: real data, generators, statistics, resilience and spectra."""

from typing import Any

from lib.airlines.archives import fetch
from lib.airlines.datasets import available, load
from lib.airlines.measurements import airport_table, is_hub, layer_table, measure
from lib.airlines.multiplex import Multiplex

__all__ = [
    "Multiplex",
    "airport_table",
    "available",
    "fetch",
    "is_hub",
    "layer_table",
    "load",
    "measure",
    "read",
]


def read(*paths: Any, **options: Any) -> Multiplex:
    """A multiplex from your own files; the options are those of ``lib.formats.read_airlines``."""
    from lib.formats import read_airlines

    return read_airlines(*paths, **options)
