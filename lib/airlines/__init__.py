"""Airline networks as multiplexes: real data, generators, statistics, resilience and spectra."""

from typing import Any

from lib.airlines.angel_multiplex import angel, angel_layer, replicate_layer
from lib.airlines.archives import fetch
from lib.airlines.attachment import binball, stargen
from lib.airlines.datasets import available, load
from lib.airlines.distributions import fit_distributions
from lib.airlines.family import MODELS, free_parameters
from lib.airlines.measurements import airport_table, is_hub, layer_table, measure
from lib.airlines.multiplex import Multiplex

__all__ = [
    "MODELS",
    "Multiplex",
    "airport_table",
    "angel",
    "angel_layer",
    "available",
    "binball",
    "fetch",
    "fit_distributions",
    "free_parameters",
    "is_hub",
    "layer_table",
    "load",
    "measure",
    "read",
    "replicate_layer",
    "stargen",
]


def read(*paths: Any, **options: Any) -> Multiplex:
    """A multiplex from your own files; the options are those of ``lib.formats.read_airlines``."""
    from lib.formats import read_airlines

    return read_airlines(*paths, **options)
