"""``routebook generate``: seeded synthetic networks, for people who want test data."""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lib import airlines, files, highways, inference
from lib.core import arguments, replacing
from routebook.reporting import Files, Network, open_network

MAX_COUNT = 10_000


def generate(
    model: str,
    out: str | PathLike[str],
    *,
    nodes: int | None = None,
    edges: int | None = None,
    layers: int | None = None,
    fit: Files = (),
    fixed: Mapping[str, Any] | None = None,
    count: int = 1,
    seed: int = 1,
    force: bool = False,
    **reading: Any,
) -> list[Path]:
    """Grow networks with a model, write them, and return the paths of all files written.

    Parameters
    ----------
    model
        A name in ``highways.MODELS`` or ``airlines.MODELS``.
    out
        The file to write. Several networks are numbered: ``NAME-1.csv``, ``NAME-2.csv``.
    nodes, edges, layers
        The sizes. A highway model gets cities scattered at random, with Zipf's populations.
    fit
        Instead of sizes, files or a shipped name to fit the model to; ``reading`` goes to the
        reader.
    fixed
        Keywords of the model.
    count, seed
        Network k, counting from 0, is grown with the seed ``seed + k``.
    force
        Whether to replace files that exist.
    """
    out, fixed = Path(out), dict(fixed or {})
    seed, count = arguments.count("seed", seed, least=0), arguments.count("count", count)
    models = highways.MODELS | airlines.MODELS
    if model not in models:
        raise ValueError(f"There is no model {model!r}. Use one of {', '.join(models)}.")
    family = "highways" if model in highways.MODELS else "airlines"
    if count > MAX_COUNT:
        raise ValueError(
            f"--count can be up to {MAX_COUNT:,}. For more, run again with other seeds."
        )
    layered = family == "airlines"
    files.check_writable(out, nodes or 0, edges or 6 * layered * (nodes or 0), layered=layered)
    _check_keywords(model, models[model], fixed)
    names = [f"{out.stem}-{k + 1}{out.suffix}" for k in range(count)] if count > 1 else [out.name]
    _check_free([out.with_name(name) for name in names], force)

    grow: Callable[..., Network]
    if fit:
        if (nodes, edges, layers) != (None, None, None):
            raise ValueError("A fitted model takes its sizes from the files. Give --fit or sizes.")
        real, _ = open_network(fit, family, reading)
        grow = inference.fit(real, model, seed=seed, **fixed).sample
    elif reading:
        raise ValueError(f"--{next(iter(reading))} is for reading files, so it needs --fit.")
    else:
        by_sizes = _highway_model if family == "highways" else _airline_model
        n = arguments.count("nodes", 200 if nodes is None else nodes, least=2)
        grow = by_sizes(models[model], n, edges, layers, fixed)

    written: list[Path] = []

    def settle(stage: Path) -> None:
        written.extend(out.with_name(name) for name in replacing.names(stage))
        _check_free(written, force)  # side files too

    with replacing.staged(out.parent, settle) as stage:
        for k, name in enumerate(names):
            grow(seed=seed + k).write(stage / name)
    return written


def keywords(settings: Iterable[str]) -> dict[str, Any]:
    """Keywords from texts such as ``decay=40``. A value that is no Python literal is text."""
    found = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise ValueError(f"--set takes NAME=VALUE, as in decay=40, not {setting!r}.")
        try:
            found[name] = ast.literal_eval(value)
        except (ValueError, SyntaxError):
            found[name] = value
    return found


def scattered(n_cities: int, n_edges: int, rng: np.random.Generator) -> highways.HighwayNetwork:
    """Random cities in a square of five degrees, with stand-in roads for a model to count."""
    pairs = n_cities * (n_cities - 1) // 2
    if n_cities > highways.MAX_CITIES or n_edges > min(pairs, 50 * n_cities):
        raise ValueError(
            f"Cannot lay {n_edges:,} roads among {n_cities:,} cities. Ask for up to "
            f"{highways.MAX_CITIES:,} cities, and up to 50 roads a city or one for each pair."
        )
    rank = np.arange(1, n_cities + 1)
    lon, lat = rng.uniform(0, 5, (2, n_cities)).round(5)
    cities = pd.DataFrame({"name": [f"City {k}" for k in rank], "lon": lon - 30, "lat": lat})
    cities["population"] = 10_000 * n_cities // rank
    # The k-th pair in the order (0, 1), (0, 2), (1, 2), (0, 3), ...
    k = np.arange(n_edges)
    higher = ((1 + np.sqrt(1 + 8 * k)) // 2).astype(int)
    return highways.HighwayNetwork(
        cities, np.column_stack([k - higher * (higher - 1) // 2, higher])
    )


def _highway_model(
    model: Callable[..., Any], n: int, edges: int | None, layers: int | None, fixed: dict[str, Any]
) -> Callable[..., Network]:
    if layers is not None:
        raise ValueError("Highway networks have no layers. Leave out --layers.")
    m = min(3 * n // 2, n * (n - 1) // 2) if edges is None else arguments.count("edges", edges)

    def grow(seed: int) -> Network:
        rng = np.random.default_rng(seed)
        cities = scattered(n, m, rng)
        recipe = cities.family.recipe(model, cities)
        chosen = dict(recipe.parameters)
        if "decay" in recipe.ranges:  # roads about as long as the gaps between cities
            chosen["decay"] = min(3 * n**0.5, recipe.ranges["decay"].high)
        return model(cities, **chosen | fixed, seed=rng)

    return grow


def _airline_model(
    model: Callable[..., Any], n: int, edges: int | None, layers: int | None, fixed: dict[str, Any]
) -> Callable[..., Network]:
    sizes = {"n_routes": 6 * n if edges is None else edges}
    sizes["n_layers"] = 10 if layers is None else layers
    return partial(model, n_airports=n, **sizes, **fixed)


def _check_keywords(name: str, model: Callable[..., Any], fixed: dict[str, Any]) -> None:
    given = ("network", "seed", "n_airports", "n_routes", "n_layers", "watch")
    known = [keyword for keyword in inspect.signature(model).parameters if keyword not in given]
    for keyword in set(fixed) - set(known):
        raise ValueError(f"{name} has no keyword {keyword!r}. It has {', '.join(known) or 'none'}.")


def _check_free(paths: list[Path], force: bool) -> None:
    for path in paths:
        if path.exists() and not force:
            raise ValueError(f"{path} exists. Choose another --out, or add --force to replace it.")
