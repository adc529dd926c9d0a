"""Claims about the networks' structure. A figure after ± is two standard errors."""

import numpy as np
import pandas as pd
from scipy import stats

from lib import inference
from lib.airlines import fit_distributions
from lib.airlines.topology import Profile, ks_distance, overlap
from lib.publish.airline_claims.claim import (
    MODELS,
    Evidence,
    Results,
    by_model,
    claim,
    clearly_below,
    with_margins,
)
from lib.publish.page import listing

EATN, USATN = ("eatn",), ("usatn",)
STARRED = ["stargen", "angel"]


@claim(
    "Shifted exponentials describe the numbers of airports and of routes per layer (Table 3).",
    "The paper's own: a Kolmogorov–Smirnov test rejects neither at the customary 5% level. With "
    "so few layers, and parameters fitted to them, this is a lenient test.",
)
def layers_exponential(network: str, results: Results) -> Evidence:
    tests = fit_distributions(results.real.air).loc[["airports", "routes"]]
    quoted = (
        f"{name}, distance {row['ks_distance']:.3f} and p = {row['p_value']:.3f}"
        for name, row in tests.iterrows()
    )
    return f"Over {len(results.real.layers)} layers: {'; '.join(quoted)}.", tests["p_value"] > 0.05


@claim(
    "Degrees within USATN's hub subnetwork are uniform from 0 to 65 (Fig. 2).",
    "They run from exactly 0 to 65, and a two-sided Kolmogorov–Smirnov test does not reject that "
    "uniform distribution at the customary 5% level.",
    USATN,
)
def hubs_uniform(network: str, results: Results) -> Evidence:
    degree = results.real.hubs["degree"]
    distance, p = stats.ks_1samp(degree, stats.uniform(0, 65).cdf)
    return (
        f"The {len(degree)} hubs have degrees from {degree.min()} to {degree.max()}; the distance "
        f"is {distance:.3f} and p = {p:.2f}."
    ), [(degree.min(), degree.max()) == (0, 65), p > 0.05]


@claim(
    "That test's greatest negative deviation is D⁻ = 1.105, with p = 0.6139.",
    "Our one-sided test gives each figure to within 0.01, which allows for rounding.",
    USATN,
)
def hubs_ks_distance(network: str, results: Results) -> Evidence:
    degree = results.real.hubs["degree"]
    distance, p = stats.ks_1samp(degree, stats.uniform(0, 65).cdf, alternative="less")
    meant = stats.ksone.isf(0.6139, len(degree))
    return (
        f"D⁻ = {distance:.3f} and p = {p:.4f}; neither depends on a seed. A gap between two shares "
        f"cannot exceed 1. For {len(degree)} hubs the paper's p-value goes with a distance of "
        f"{meant:.3f}, so the printed figure may be a slip of one digit."
    ), [abs(distance - 1.105) < 0.01, abs(p - 0.6139) < 0.01]


def _at_defaults(network: str, results: Results, statistic: str, form: str = ".3f") -> str:
    """The authors' program has its own inputs for EATN, and the paper may have used those."""
    samples = pd.DataFrame({name: results.defaults[name][statistic] for name in STARRED})
    return (
        f" At the program's defaults: {with_margins(samples, form)}." if network == "eatn" else ""
    )


def _degree_distances(results: Results) -> pd.DataFrame:
    real = results.real.airports["degree"]
    return results.each(lambda one: ks_distance(one.airports["degree"], real))


@claim(
    "ANGEL and STARGEN follow EATN's degree distribution better than BINBALL does (Fig. 3).",
    "Each one's mean KS distance from the real degrees is below BINBALL's by more than two "
    "standard errors, so that chance is ruled out.",
    EATN,
)
def degrees_ranked(network: str, results: Results) -> Evidence:
    distances = _degree_distances(results)
    checks = [clearly_below(distances, name, "binball") for name in STARRED]
    return f"The distances are {with_margins(distances)}.", checks


@claim(
    "ANGEL and STARGEN both fail to approximate USATN's degree distribution (Fig. 12).",
    "Each one's mean KS distance exceeds 1.36 √(2/n), at which two samples of n airports differ "
    "at the 5% level.",
    USATN,
)
def degrees_missed(network: str, results: Results) -> Evidence:
    distances, limit = _degree_distances(results), 1.36 * np.sqrt(2 / len(results.real.airports))
    figure = f"The distances are {with_margins(distances)}, against a limit of {limit:.3f}."
    return figure, distances[STARRED].mean() > limit


@claim(
    "About 20% of EATN's hubs are hubs in more than one layer, and a link between hubs is flown "
    "twice on average (Fig. 5).",
    "Each figure is within a quarter of the one quoted, which is given as a round number.",
    EATN,
)
def hubs_shared(network: str, results: Results) -> Evidence:
    hubs = results.real.hub_figures
    flown = hubs["density"] / hubs["simple_density"]
    return (
        f"Of {hubs['hubs']:.0f} hubs, {hubs['shared']:.0%} are, and a link is flown {flown:.2f} "
        "times. These are counts, with no sampling error."
    ), [abs(hubs["shared"] / 0.2 - 1) <= 0.25, abs(flown / 2 - 1) <= 0.25]


@claim(
    "BINBALL makes few hubs or none. ANGEL and STARGEN make nearly as many as EATN has, but fewer "
    "than USATN has (Figs 5 and 14).",
    "BINBALL's mean is under a quarter of the real count. The other two are within a quarter of it "
    "on EATN, and below it on USATN. A quarter is our reading of 'few' and 'close'.",
)
def hubs_counted(network: str, results: Results) -> Evidence:
    hubs, real = results.each(lambda one: len(one.hubs)), len(results.real.hubs)
    share = hubs.mean() / real
    others = abs(share[STARRED] - 1) <= 0.25 if network == "eatn" else share[STARRED] < 1
    figure = f"Against {real} real hubs: {with_margins(hubs, '.1f')}."
    figure += _at_defaults(network, results, "hubs", ".1f")
    return figure, [share["binball"] < 0.25, *others]


@claim(
    "No model reaches the real multiplex's s-metric, and BINBALL's is the lowest (Figs 6 and 15).",
    "For each model, 95% of the replicas lie below the real value; and BINBALL's mean is below "
    "each rival's by more than two standard errors. Both rule out chance.",
)
def s_metric_short(network: str, results: Results) -> Evidence:
    values = results.each(lambda one: one.statistics["s_metric"])
    real = results.real.statistics["s_metric"]
    lowest = all(clearly_below(values, "binball", name) for name in STARRED)
    figure = f"Against the real {real:.3f}: {with_margins(values)}."
    figure += _at_defaults(network, results, "s_metric")
    return figure, [*(values.quantile(0.95) < real), lowest]


@claim(
    "Assortativity is negative and close to 0 in EATN, ANGEL and STARGEN (Fig. 6).",
    "Each lies between -0.2 and 0; a correlation weaker than 0.2 is commonly called slight.",
    EATN,
)
def assortativity_slight(network: str, results: Results) -> Evidence:
    values = results.each(lambda one: one.statistics["assortativity"])[STARRED]
    real = results.real.statistics["assortativity"]
    figure = f"EATN has {real:.3f}; {with_margins(values)}."
    figure += _at_defaults(network, results, "assortativity")
    return figure, [-0.2 < value < 0 for value in (real, *values.mean())]


@claim(
    "USATN's degree assortativity is positive (Fig. 15).",
    "The paper gives no definition, so we try four: total or simple degrees, at the ends of all "
    "routes or of distinct pairs. The claim is only about the sign.",
    USATN,
)
def assortativity_positive(network: str, results: Results) -> Evidence:
    air = results.real.air
    pairs = air.pairs()[0]
    values = [
        np.corrcoef(degree[ends].ravel(), degree[ends[:, ::-1]].ravel())[0, 1]
        for degree in (air.degrees, np.bincount(pairs.ravel()))
        for ends in (air.edges[:, 1:], pairs)
    ]
    figure = f"The four give {listing(f'{value:.3f}' for value in values)}, with no sampling error."
    return figure, [value > 0 for value in values]


@claim(
    "The replicas have fewer repeated routes than the real network (Figs 6 and 15).",
    "For each model, 95% of the replicas have a smaller share of pairs flown in more than one "
    "layer, so that chance is ruled out.",
)
def repeats_fewer(network: str, results: Results) -> Evidence:
    values = results.each(lambda one: one.statistics["repeated_route_share"])
    real = results.real.statistics["repeated_route_share"]
    return f"Against the real {real:.3f}: {with_margins(values)}.", values.quantile(0.95) < real


@claim(
    "STARGEN is the best at imitating EATN's numbers of routes per layer (Fig. 9).",
    "Its mean KS distance from the real numbers is below each rival's by more than two standard "
    "errors, so that chance is ruled out.",
    EATN,
)
def routes_stargen(network: str, results: Results) -> Evidence:
    real = results.real.layers["routes"]
    distances = results.each(lambda one: ks_distance(one.layers["routes"], real))
    checks = [clearly_below(distances, "stargen", name) for name in ("binball", "angel")]
    return f"The distances are {with_margins(distances)}.", checks


@claim(
    "In every model the layers' overlaps keep to a narrower range than the real ones, and ANGEL "
    "does best (Figs 11 and 20).",
    "We take the standard deviation of all overlaps. For each model, 95% of the replicas lie below "
    "the real value, so that chance is ruled out; and ANGEL's mean is the nearest to it.",
)
def overlap_narrow(network: str, results: Results) -> Evidence:
    def spread(one: Profile) -> float:
        return float(np.nanstd(overlap(one.air).to_numpy()))

    values, real = results.each(spread), spread(results.real)
    nearest = abs(values.mean() - real).idxmin()
    figure = f"Against the real {real:.3f}: {with_margins(values)}."
    return figure, [*(values.quantile(0.95) < real), nearest == "angel"]


@claim(
    "Apart from a few larger discrepancies, ANGEL's replicas of single layers approximate their "
    "path length, transitivity, s-metric and number of hubs (Fig. 21).",
    "For each statistic, the replicas' mean is within a quarter of the real value (for hubs, "
    "within one) in more than half of the layers: a generous reading of 'a few'.",
    USATN,
)
def layers_replicated(network: str, results: Results) -> Evidence:
    columns = ["path_length", "transitivity", "s_metric", "hubs"]
    grown = results.replicated[columns].groupby("layer")
    real = results.real.layers[columns].loc[grown.mean().index]
    allowed = (real / 4).assign(hubs=1)
    close = (abs(grown.mean() - real) <= allowed).sum()
    doubtful = (abs(abs(grown.mean() - real) - allowed) < 2 * grown.sem()).sum().max()
    quoted = listing(f"{count} for {name.replace('_', ' ')}" for name, count in close.items())
    return (
        f"Of {len(real)} layers, the number that are close is {quoted} (± {doubtful} at most)."
    ), close > len(real) / 2


@claim(
    "ANGEL imitates the real network better than STARGEN and BINBALL do.",
    "Its mean error over all twenty statistics is the least; the claim is only about rank. We try "
    "the inputs of the paper's Table 3 and, on EATN, for which they were set, the defaults of the "
    "authors' program. The statistics are our choice, and the paper argues from its figures.",
)
def angel_best(network: str, results: Results) -> Evidence:
    table_3 = {m: pd.DataFrame([one.statistics for one in results.profiles[m]]) for m in MODELS}
    setups = {"Table 3's inputs": table_3}
    if network == "eatn":
        setups["the program's defaults"] = dict(results.defaults)
    rng, air, sentences, checks = np.random.default_rng(0), results.real.air, [], []
    for setup, ensembles in setups.items():
        errors = pd.DataFrame({name: inference.errors(air, ensembles[name]) for name in MODELS})
        margin = 2 * max(
            np.std([inference.errors(air, _resampled(ensemble, rng)).mean() for _ in range(30)])
            for ensemble in ensembles.values()
        )
        of_layers = errors[errors.index.str.startswith("layer_")].mean()
        sentences.append(
            f"With {setup}, the errors are {by_model(errors.mean())} (± {margin:.3f} at most); "
            f"on the statistics of layers alone, {by_model(of_layers, '.2f')}."
        )
        checks.append(errors.mean().idxmin() == "angel")
    return " ".join(sentences), checks


def _resampled(ensemble: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    return ensemble.sample(frac=1, replace=True, random_state=rng)
