"""What moves on a network of either family: trips, closures, new links and outbreaks."""

from lib.flows.contagion import outbreaks
from lib.flows.critical import critical_links
from lib.flows.demand import gravity, masses, radiation, traffic
from lib.flows.metapopulation import effective_distance, epidemic
from lib.flows.places import MAX_PLACES, crow_km
from lib.flows.planning import MAX_PLANNED, best_new_links
from lib.flows.routing import MAX_LINKS, accessibility, distances, loads
from lib.flows.shocks import Impact, impact

__all__ = [
    "MAX_LINKS",
    "MAX_PLACES",
    "MAX_PLANNED",
    "Impact",
    "accessibility",
    "best_new_links",
    "critical_links",
    "crow_km",
    "distances",
    "effective_distance",
    "epidemic",
    "gravity",
    "impact",
    "loads",
    "masses",
    "outbreaks",
    "radiation",
    "traffic",
]
