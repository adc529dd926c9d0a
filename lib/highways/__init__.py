"""Highway networks: real ones, models of how they grow, and ten measurements."""

from lib.highways.appearances import APPEARANCE, appearance
from lib.highways.cities import MAX_CITIES
from lib.highways.controls import random_lines
from lib.highways.datasets import available, catalog, load
from lib.highways.derivation import from_roads
from lib.highways.family import MODELS, NULLS
from lib.highways.measurements import MEASUREMENTS, measure, measure_cities
from lib.highways.models.baselines import gabriel, gastner_newman, mst, rng
from lib.highways.models.detour import detour
from lib.highways.models.edge_by_edge import gsf, waxman, waxman_alpha, waxman_limit
from lib.highways.models.gpn import gpn, gpn_growth, gpn_limit, gpn_path
from lib.highways.models.nulls import gravity, rewire
from lib.highways.models.rivals import greedy_spanner, random_delaunay, schultz
from lib.highways.network import HighwayNetwork
from lib.highways.reading import read

__all__ = [
    "APPEARANCE",
    "MAX_CITIES",
    "MEASUREMENTS",
    "MODELS",
    "NULLS",
    "HighwayNetwork",
    "appearance",
    "available",
    "catalog",
    "detour",
    "from_roads",
    "gabriel",
    "gastner_newman",
    "gpn",
    "gpn_growth",
    "gpn_limit",
    "gpn_path",
    "gravity",
    "greedy_spanner",
    "gsf",
    "load",
    "measure",
    "measure_cities",
    "mst",
    "random_delaunay",
    "random_lines",
    "read",
    "rewire",
    "rng",
    "schultz",
    "waxman",
    "waxman_alpha",
    "waxman_limit",
]
