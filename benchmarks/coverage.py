"""How often the 95% intervals hold the truth: of fitted parameters, and of a model's error."""

import pandas as pd

from lib import airlines, highways, inference

ENGLAND = highways.load("england")
SMALL = airlines.angel(80, 400, 8, seed=1)

# The true model, how many networks it grows, and the keywords of each fit.
GAMES = [
    (inference.given(ENGLAND, "waxman", decay=10), 100, {"replicas": 20}),
    (inference.given(ENGLAND, "gsf", decay=30, delta=1), 100, {"replicas": 10}),
    (inference.given(ENGLAND, "gpn", decay=35), 100, {"replicas": 20}),
    (
        inference.given(ENGLAND, "detour", thrift=1.4, through=0.45, triangle=0.7),
        40,
        {"budget": 640},
    ),
    (inference.given(SMALL, "stargen", routes_shift=15, routes_scale=35), 20, {}),
]


def covered(job: tuple[inference.Fit, int, dict]) -> pd.Series:
    truth, seed, search = job
    fit = inference.fit(truth.sample(1000 + seed), truth.name, seed=seed, **search)
    found, true = fit.intervals(seed=seed), pd.Series(truth.parameters)
    return (found["low"] <= true) & (true <= found["high"])


def errors(seed: int) -> pd.DataFrame:
    roads = inference.compare(ENGLAND, replicas=100, search_replicas=20, seed=seed)
    air = inference.compare(airlines.load("us-2026"), "market", replicas=25, budget=800, seed=seed)
    return pd.concat([roads.table, air.table])


if __name__ == "__main__":
    for truth, times, search in GAMES:
        hits = pd.DataFrame(inference.spread(covered, [(truth, k, search) for k in range(times)]))
        for parameter, hit in hits.items():
            print(f"| {truth.name} | {parameter} | {hit.sum()} of {times} |", flush=True)
    for model, rows in pd.concat(inference.spread(errors, range(30))).groupby("model"):
        usual = rows["error"].mean()
        hit = (rows["error_low"] <= usual) & (usual <= rows["error_high"])
        print(f"| {model} | error, mean over seeds | {hit.sum()} of {len(hit)} |")
