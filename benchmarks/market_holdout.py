"""The market model against the published ones, on networks that played no part in its design.

    python -m benchmarks.market_holdout [ROUTES.csv ...]

Every model is set up on the fitting half of the statistics. The table gives the error on the
judging half, on fresh seeds. A route table keeps its layers of at least 15 routes; join the files
of one network with commas.
"""

import argparse

import numpy as np
import pandas as pd

from lib import airlines, inference
from lib.airlines import splits
from lib.airlines.family import PUBLISHED

TARGETS = {"over recipe": 0.3, "over tuned": 0.4}


def contest(air: airlines.Multiplex, budget: int, replicas: int, seed: int) -> dict[str, float]:
    """Each model's error, and the market model's over the least of the published ones."""

    def error(fit: inference.Fit) -> float:
        return inference.error(air, fit.ensemble(replicas, seed + 1))

    recipe = {name: error(inference.fit(air, name)) for name in PUBLISHED}
    recipe["stargen"] = min(recipe["stargen"], error(inference.given(air, "stargen")))
    search = {"seed": seed, "budget": budget, "replicas": 8}
    tuned = {
        f"{name} tuned": error(
            inference.fit(air, name, ranges=airlines.free_parameters(air, name), **search)
        )
        for name in PUBLISHED
    }
    ours = error(inference.fit(air, "market", **search))
    return {
        **recipe,
        **tuned,
        "market unfitted": error(inference.given(air, "market")),
        "market": ours,
        "over recipe": ours / min(recipe.values()),
        "over tuned": ours / min(*recipe.values(), *tuned.values()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", help="more networks, as airlines.read takes them")
    parser.add_argument("--design", action="store_true", help="the design networks instead")
    parser.add_argument("--budget", type=int, default=4000, help="networks grown in each search")
    parser.add_argument("--encoding", default="utf-8", help="of the route tables")
    parser.add_argument("--replicas", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    if options.design:
        networks = splits.design_networks()
    else:
        networks = {n: airlines.load(n) for n in splits.HELD_OUT if n in airlines.available()}
    networks |= {
        files: splits.part(airlines.read(*files.split(","), encoding=options.encoding))
        for files in options.tables
    }
    rows = {}
    for name, air in networks.items():
        print(f"{name}: {air!r}", flush=True)
        rows[name] = contest(air, options.budget, options.replicas, options.seed)
    table = pd.DataFrame(rows)
    table["geometric mean"] = np.exp(np.log(table).mean(axis=1))
    table["target"] = pd.Series(TARGETS)
    print(table.to_string(float_format="{:.3f}".format, na_rep=""))
    if "usatn" in networks:
        print("usatn is a near twin of us-2014, a design network.")


if __name__ == "__main__":
    main()
