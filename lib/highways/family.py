"""The highway models by name, and how ``inference`` sets them up."""

import inspect
from functools import partial

from lib.highways.baselines import gabriel, gastner_newman, mst, rng
from lib.highways.detour_model import detour
from lib.highways.edge_models import gsf, waxman, waxman_limit
from lib.highways.measurements import MEASUREMENTS, measure
from lib.highways.network import HighwayNetwork
from lib.highways.path_model import gpn, gpn_limit
from lib.inference.family import Family, Model, Range, Recipe

MODELS: dict[str, Model] = {
    "waxman": waxman,
    "gsf": gsf,
    "gpn": gpn,
    "mst": mst,
    "rng": rng,
    "gabriel": gabriel,
    "gastner_newman": gastner_newman,
    "detour": detour,
}
"""Every highway model by name."""

MOST_DECAY = 1000.0


def _recipe(model: Model, network: HighwayNetwork) -> Recipe:
    """Search ``decay``, in any model that has one, up to the largest that the model can take."""
    if "decay" not in inspect.signature(model).parameters or hasattr(model, "ranges"):
        return Recipe()
    limit = waxman_limit if model is waxman else gpn_limit if model is gpn else None
    high = min(limit(network), MOST_DECAY) if limit else MOST_DECAY
    if high < 1e-6:  # every pair is linked
        return Recipe(parameters={"decay": 0.0})
    ranges = {"decay": Range(high / (30 if model is waxman else 250), high, log=True)}
    if model is gsf:
        ranges["delta"] = Range(0.1, 1000, log=True)
    return Recipe(ranges=ranges)


FAMILY = Family(
    models=MODELS,
    published=("waxman", "gsf", "gpn"),
    measure=measure,
    fitting=tuple(MEASUREMENTS),
    judging=tuple(MEASUREMENTS),
    correlations=("strength_assortativity",),
    bind=partial,
    recipe=_recipe,
)
