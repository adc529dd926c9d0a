"""Airline networks as multiplexes: real data, generators, statistics, resilience and spectra."""

from lib.airlines.archives import fetch
from lib.airlines.datasets import available, carriers, catalog, load
from lib.airlines.distributions import fit_distributions
from lib.airlines.family import MODELS, NULLS, free_parameters
from lib.airlines.hubs import is_hub
from lib.airlines.measurements import MEASUREMENTS, airport_table, layer_table, measure
from lib.airlines.models.angel import angel, angel_layer, replicate_layer
from lib.airlines.models.binball import binball
from lib.airlines.models.gravity import gravity_model
from lib.airlines.models.market import market
from lib.airlines.models.market_on import market_on
from lib.airlines.models.nulls import gravity, rewire
from lib.airlines.models.stargen import stargen
from lib.airlines.multiplex import Multiplex
from lib.airlines.percolation import (
    STRATEGIES,
    percolate,
    removal_order,
    resilience,
    resilience_table,
)
from lib.airlines.reading import read
from lib.airlines.spectra import Spectrum, spectral_table, spectrum, weighted_matrix

__all__ = [
    "MEASUREMENTS",
    "MODELS",
    "NULLS",
    "STRATEGIES",
    "Multiplex",
    "Spectrum",
    "airport_table",
    "angel",
    "angel_layer",
    "available",
    "binball",
    "carriers",
    "catalog",
    "fetch",
    "fit_distributions",
    "free_parameters",
    "gravity",
    "gravity_model",
    "is_hub",
    "layer_table",
    "load",
    "market",
    "market_on",
    "measure",
    "percolate",
    "read",
    "removal_order",
    "replicate_layer",
    "resilience",
    "resilience_table",
    "rewire",
    "spectral_table",
    "spectrum",
    "stargen",
    "weighted_matrix",
]
