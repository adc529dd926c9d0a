"""The highway models by name, and how ``inference`` sets them up."""

import inspect
from functools import partial

from lib.highways.appearances import appearance
from lib.highways.measurements import MEASUREMENTS, measure, values
from lib.highways.models.baselines import gabriel, gastner_newman, mst, rng
from lib.highways.models.decay import decay_recipe
from lib.highways.models.detour import detour
from lib.highways.models.edge_by_edge import gsf, waxman
from lib.highways.models.gpn import gpn
from lib.highways.models.nulls import gravity, rewire
from lib.highways.models.rivals import greedy_spanner, random_delaunay, schultz
from lib.highways.network import HighwayNetwork
from lib.inference.family import Family
from lib.inference.records import Model, Recipe, recorded

MODELS: dict[str, Model] = {
    "waxman": waxman,
    "gsf": gsf,
    "gpn": gpn,
    "mst": mst,
    "rng": rng,
    "gabriel": gabriel,
    "gastner_newman": gastner_newman,
    "random_delaunay": random_delaunay,
    "greedy_spanner": greedy_spanner,
    "schultz": schultz,
    "detour": detour,
}
"""Every highway model by name."""

NULLS: dict[str, Model] = {"rewire": rewire, "gravity": gravity}
"""The null models by name. They see the real roads, so they are no rivals of the others."""


def _recipe(model: Model, network: HighwayNetwork) -> Recipe:
    """The model's own recipe. One that has none is searched over its ``decay``, if it has that."""
    if not hasattr(model, "recipe") and "decay" in inspect.signature(model).parameters:
        return decay_recipe()
    return recorded(model, network)


def _same_places(first: HighwayNetwork, second: HighwayNetwork) -> bool:
    return first.cities[["lon", "lat"]].equals(second.cities[["lon", "lat"]])


def _units(network: HighwayNetwork) -> dict[str, float]:
    if not network.located:
        return {}
    km = network.geometry.largest_km
    return dict.fromkeys(["strength", "neighbor_strength", "path_length"], km)


HighwayNetwork.family = Family(
    models=MODELS,
    nulls=NULLS,
    published=("waxman", "gsf", "gpn"),
    measure=measure,
    values=values,
    fitting=tuple(MEASUREMENTS),
    judging=tuple(MEASUREMENTS),
    correlations=("strength_assortativity",),
    bind=partial,
    recipe=_recipe,
    views=(appearance,),
    units=_units,
    same_places=_same_places,
)
