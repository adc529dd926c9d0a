"""Airlines as ``inference`` sees them: the models, and the paper's recipe for setting them up."""

from collections.abc import Callable
from functools import partial

from lib.airlines.angel_multiplex import angel
from lib.airlines.attachment import binball, stargen
from lib.airlines.distributions import fit_distributions
from lib.airlines.market import market, read_off
from lib.airlines.measurements import FITTING, JUDGING, measure
from lib.airlines.multiplex import Multiplex
from lib.inference.family import Family, Model, Range, Recipe

MODELS: dict[str, Callable[..., Multiplex]] = {
    "binball": binball,
    "stargen": stargen,
    "angel": angel,
    "market": market,
}
"""The generators by name."""

PUBLISHED = ("binball", "stargen", "angel")


def recipe(model: Model, air: Multiplex) -> Recipe:
    """The paper's inputs (Table 4): STARGEN gets the fitted routes per layer, ANGEL all three fits.

    Nothing is searched. The market model is given three fitting statistics, and any other model
    the three sizes alone.
    """
    if model is market:
        return Recipe(read_off(air))
    given = {stargen: ["routes"], angel: ["layers", "airports", "routes"]}.get(model, [])
    if not given and model is not binball:
        return Recipe()
    tests = fit_distributions(air)
    parameters = {
        f"{name}_{part}": float(tests.loc[name, part])
        for name in given
        for part in ("shift", "scale")
    }
    return Recipe(parameters, tests=tests)


def free_parameters(air: Multiplex, model: str | Model) -> dict[str, Range]:
    """Generous ranges for a published model's keywords, to tune it beyond the paper's recipe.

    Use as ``inference.fit(air, model, ranges=free_parameters(air, model))``.
    """
    n, m, layers = air.sizes.values()
    routes = {
        "routes_shift": Range(0.005 * m / layers, 2 * m / layers, log=True),
        "routes_scale": Range(0.02 * m / layers, 4 * m / layers, log=True),
    }
    appeal = Range(0.01, 30, log=True)
    ranges = {
        "binball": {"degree_weight": Range(0.03, 100, log=True), "zero_appeal": appeal},
        "stargen": {
            "zero_appeal": appeal,
            "exponent_low": Range(0, 2),
            "exponent_high": Range(1, 4),
            "crowded_share": Range(0.03, 1),
            **routes,
        },
        "angel": {
            "layers_shift": Range(0, 3),
            "layers_scale": Range(0.03 * m / n, 1.5 * m / n, log=True),
            "airports_shift": Range(0.5, 200, log=True),
            "airports_scale": Range(2, 200, log=True),
            **routes,
            "point_to_point": Range(0, 1),
        },
    }
    for name in PUBLISHED:
        if model in (name, MODELS[name]):
            return ranges[name]
    raise ValueError(f"free_parameters knows {', '.join(PUBLISHED)}, not {model!r}.")


def _bind(model: Model, air: Multiplex) -> Model:
    return partial(model, **air.sizes)


FAMILY = Family(
    models=MODELS,
    published=PUBLISHED,
    measure=measure,
    fitting=FITTING,
    judging=JUDGING,
    correlations=("assortativity",),
    bind=_bind,
    recipe=recipe,
)
