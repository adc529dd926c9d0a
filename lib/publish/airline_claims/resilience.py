"""Claims about percolation (Figs 22 and 23). A figure after ± is two standard errors."""

import pandas as pd

from lib import style
from lib.airlines.percolation import STRATEGIES
from lib.publish.airline_claims.claim import MODELS, Evidence, Results, by_model, claim
from lib.publish.page import listing

RISING = ["site-closeness-ascending", "site-degree-ascending"]
FALLING = ["site-closeness-descending", "site-degree-descending"]


def _by_strategy(results: Results, column: str, curve: str) -> pd.DataFrame:
    return results.resilience.loc[curve, column].unstack("network")[MODELS]


@claim(
    "When airports close at random or the least important first, the three models' multiplexes "
    "come apart like the real one.",
    "For each model and each of those three orders, the curves lie under 0.02 apart on average: "
    "two airports in a hundred, about the width of a printed line.",
)
def resilience_mild(network: str, results: Results) -> Evidence:
    gap, margin = (
        _by_strategy(results, column, "multiplex").loc[["site-random", *RISING]]
        for column in ("gap", "margin")
    )
    figure = f"The widest gaps are {by_model(gap.max())} (± {margin.max(axis=None):.3f} at most)."
    return figure, (gap < 0.02).to_numpy().ravel()


@claim(
    "When the most important airports close first, the models hold together longer than the real "
    "network.",
    "For each model, by closeness and by degree, the area under the multiplex curve exceeds the "
    "real one by more than two standard errors, so that chance is ruled out.",
)
def resilience_targeted(network: str, results: Results) -> Evidence:
    excess, margin = (
        _by_strategy(results, column, "multiplex").loc[FALLING] for column in ("excess", "margin")
    )
    return (
        f"The excess, averaged over the two orders, is {by_model(excess.mean(), '+.3f')} "
        f"(± {margin.max(axis=None):.3f} at most)."
    ), (excess > margin).to_numpy().ravel()


@claim(
    "STARGEN and ANGEL imitate the real network's resilience better than BINBALL under most "
    "strategies.",
    "Each has a smaller gap than BINBALL, averaged over the four curves, under at least six of "
    "the ten strategies, which is what 'most' means.",
)
def resilience_binball(network: str, results: Results) -> Evidence:
    gap = results.resilience["gap"].unstack("network")[MODELS].groupby("strategy").mean()
    wins = gap[["stargen", "angel"]].lt(gap["binball"], axis=0).sum()
    return (
        f"Strategies won: {by_model(wins, 'd')}. The mean gaps are {by_model(gap.mean())} "
        f"(± {results.resilience['margin'].mean():.3f} for a typical curve)."
    ), wins >= 6


@claim(
    "As airports close, ANGEL's strongest layer follows the real one most closely, except that "
    "STARGEN's does on EATN when the least important go first.",
    "Under each of the four ranked orders, the model named has the smallest gap; the claim is "
    "only about rank.",
)
def resilience_strongest_layer(network: str, results: Results) -> Evidence:
    gap, margin = (
        _by_strategy(results, column, "layer_max").loc[FALLING + RISING]
        for column in ("gap", "margin")
    )
    named = 2 * ["angel"] + 2 * ["stargen" if network == "eatn" else "angel"]
    closest = listing(
        f"{style.label(row.idxmin())} ({row.min():.3f}) for {strategy}"
        for strategy, row in gap.iterrows()
    )
    figure = f"Closest: {closest} (± {margin.max(axis=None):.3f} at most)."
    return figure, gap.idxmin(axis=1) == named


@claim(
    "As routes are cancelled, BINBALL's mean and strongest layers are generally less resilient "
    "than those of the other models and the real network.",
    "For each of the two curves, BINBALL has the least area under at least three of the five "
    "strategies: we read 'generally' as a majority.",
)
def resilience_bonds(network: str, results: Results) -> Evidence:
    bonds = results.resilience.loc[
        ["layer_mean", "layer_max"], ["real", *MODELS], list(STRATEGIES[5:])
    ]
    areas = bonds["area"].unstack("network")
    lead = areas.drop(columns="binball").min(axis=1) - areas["binball"]
    return (
        f"It has the least in {(lead > 0).sum()} of the {len(lead)} cases. Its area is on average "
        f"{-lead.mean():+.3f} from the lowest of the others "
        f"(± {bonds['margin'].max():.3f} at most)."
    ), (lead > 0).groupby("curve").sum() >= 3
