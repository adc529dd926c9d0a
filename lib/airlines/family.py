"""Airlines as ``inference`` sees them: the models by name, and what they may see."""

import inspect
from collections.abc import Callable
from functools import partial

from lib.airlines.measurements import FITTING, JUDGING, measure, values
from lib.airlines.models.angel import angel
from lib.airlines.models.binball import binball
from lib.airlines.models.gravity import gravity_model
from lib.airlines.models.market import market
from lib.airlines.models.market_on import market_on
from lib.airlines.models.nulls import gravity, rewire
from lib.airlines.models.stargen import stargen
from lib.airlines.multiplex import Multiplex
from lib.inference.family import Family
from lib.inference.fitting import given
from lib.inference.records import Model, Range, recorded

MODELS: dict[str, Callable[..., Multiplex]] = {
    "binball": binball,
    "stargen": stargen,
    "angel": angel,
    "gravity_model": gravity_model,
    "market": market,
}
"""The generators by name. They are told only the three sizes, and so ``market_on`` is not one."""

NULLS: dict[str, Model] = {"rewire": rewire, "gravity": gravity}
"""The null models by name. They see the real routes, so they are no rivals of the others."""

PUBLISHED = ("binball", "stargen", "angel")


def free_parameters(air: Multiplex, model: str | Model) -> dict[str, Range]:
    """Generous ranges for a published model's keywords, to tune it beyond the paper's recipe.

    Use as ``inference.fit(air, model, ranges=free_parameters(air, model))``.
    """
    start = given(air, model)
    if start.name not in PUBLISHED:
        raise ValueError(f"free_parameters knows {', '.join(PUBLISHED)}, not {model!r}.")
    free = recorded(start.model, air).free
    return {key: span for key, span in free.items() if key not in start.parameters}


def _bind(model: Model, air: Multiplex) -> Model:
    """A model whose first parameter is ``network`` gets that, and any other the three sizes."""
    sees_airports = next(iter(inspect.signature(model).parameters), None) == "network"
    return partial(model, air) if sees_airports else partial(model, **air.sizes)


def _same_places(first: Multiplex, second: Multiplex) -> bool:
    """Whether they have the same airports, or the second has the sizes of a replica."""
    sizes = {**second.sizes, "n_airports": second.n_airports}
    return first.sizes in (sizes, second.sizes) or first.airports.equals(second.airports)


Multiplex.family = Family(
    models={**MODELS, "market_on": market_on},
    nulls=NULLS,
    published=PUBLISHED,
    measure=measure,
    values=values,
    fitting=FITTING,
    judging=JUDGING,
    correlations=("assortativity",),
    bind=_bind,
    same_places=_same_places,
)
