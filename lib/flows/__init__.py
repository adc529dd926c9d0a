"""What moves on a network of either family: trips, closures, new links and outbreaks."""

from lib.flows.demand import gravity, masses, radiation, traffic
from lib.flows.places import MAX_PLACES

__all__ = [
    "MAX_PLACES",
    "gravity",
    "masses",
    "radiation",
    "traffic",
]
