"""Claims about spectra (Figs 26 and 27). A figure after ± is two standard errors."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lib import style
from lib.airlines.spectra import GOE_RATIO, POISSON_RATIO, Spectrum, spectral_table
from lib.publish.airline_claims.claim import (
    MODELS,
    Evidence,
    Results,
    by_model,
    claim,
    with_margins,
)
from lib.publish.page import listing


def _each(results: Results, column: str) -> pd.DataFrame:
    return pd.DataFrame({n: spectral_table(group)[column] for n, group in results.spectra.items()})


def _pooled(results: Results, pick: Callable[[Spectrum], np.ndarray]) -> dict[str, np.ndarray]:
    return {n: np.concatenate([pick(one) for one in group]) for n, group in results.spectra.items()}


@claim(
    "The level statistics of the real network and of all three models are those of the Poisson "
    "limit.",
    "The padded matrix's mean ratio is within 0.03 of 0.386, which is a fifth of the way to the "
    "GOE's 0.531.",
)
def spectra_poisson(network: str, results: Results) -> Evidence:
    ratios = _each(results, "mean_ratio")
    return f"The mean ratios are {with_margins(ratios)}.", abs(ratios.mean() - POISSON_RATIO) < 0.03


@claim(
    "Those statistics show that the networks behave as almost diagonal random matrices, whose "
    "states are strongly localised.",
    "If that is a property of the networks, it survives dropping the rows of airports in layers "
    "that do not serve them, which are diagonal whatever the routes: the mean ratio then stays "
    "nearer to Poisson's 0.386 than to the GOE's 0.531.",
)
def spectra_padding(network: str, results: Results) -> Evidence:
    ratios, padding = _each(results, "unpadded_ratio"), _each(results, "padding_share").mean()
    return (
        f"Such rows are {padding['real']:.0%} of the real matrix. Without them the mean ratios are "
        f"{with_margins(ratios)}."
    ), ratios.mean() < (POISSON_RATIO + GOE_RATIO) / 2


@claim(
    "ANGEL comes closest to the real network's mean localisation length.",
    "Its mean outside the peak is nearer the real one than each rival's; the claim is only about "
    "rank.",
)
def spectra_angel(network: str, results: Results) -> Evidence:
    lengths = _each(results, "mean_length")
    miss = abs(lengths.mean()[MODELS] - lengths["real"].mean())
    return f"In rows: {with_margins(lengths, '.0f')}.", [miss.idxmin() == "angel"]


@claim(
    "The models and USATN have a second peak of extended states, whereas EATN's distribution of "
    "localisation lengths only falls.",
    "We put the lengths outside the first peak in ten bins. There is a second peak if some bin "
    "exceeds an earlier one by three standard errors of counting, three because many pairs are "
    "tried.",
)
def spectra_second_peak(network: str, results: Results) -> Evidence:
    rises = {}
    for name, lengths in _pooled(results, lambda one: one.extended_lengths).items():
        counts = np.histogram(lengths, bins=10)[0]
        trough = np.minimum.accumulate(counts)
        rises[name] = ((counts - trough) / np.sqrt(counts + trough + 1)).max()
    figure = f"The greatest rise, in standard errors: {by_model(pd.Series(rises), '.1f')}."
    return figure, [(rise > 3) == (n != "real" or network == "usatn") for n, rise in rises.items()]


@claim(
    "At USATN's sizes BINBALL has fewer small ratios than the Poisson limit, while USATN, STARGEN "
    "and ANGEL do not.",
    "The share of ratios below 0.1 falls short of Poisson's 0.182 by more than two standard "
    "errors for BINBALL, and for no other.",
    ("usatn",),
)
def spectra_binball(network: str, results: Results) -> Evidence:
    small = _pooled(results, lambda one: one.ratios < 0.1)
    shares = {n: (one.mean(), 2 * one.std() / np.sqrt(len(one))) for n, one in small.items()}
    quoted = listing(f"{style.label(n)} {s:.3f} ± {noise:.3f}" for n, (s, noise) in shares.items())
    checks = [(s < 2 / 11 - noise) == (n == "binball") for n, (s, noise) in shares.items()]
    return f"The shares are {quoted}.", checks
