"""A verdict on the models in plain words, which claims no more than another seed would."""

import numpy as np
import pandas as pd

from lib import style
from lib.inference import Verdict, resampling
from lib.inference.verdict import FIRM
from lib.publish.page import listing, say, table
from lib.publish.sections.subject import Report

FAR_OFF = 0.5
"""A model whose error is surely above this does not come close."""
WELL_IN = 0.25
"""A pass is firm if this share of the replicas lie farther out than the network."""
WELL_OUT = 3
"""A rejection is firm if the network lies this many times farther out than a usual replica."""


def conclude(report: Report, verdict: Verdict) -> None:
    """Print the verdict, what it means, and a table of the errors."""
    rows = verdict.table.sort_values("error")
    answers = pd.Series({name: answer(verdict, name) for name in rows.index})
    say(
        f"**{headline(verdict, report.size)}** With this seed, the replicas of "
        f"{_named(rows.index[0])} miss the real network least, by {rows['error'].iloc[0]:.0%}. "
        + _meaning(answers, report.words.link.many)
    )
    ranges = rows[["error_low", "error_high"]].to_numpy()
    shown = {
        "Error": rows["error"].map("{:.0%}".format),
        "Its range": [f"{low:.0%} to {high:.0%}" for low, high in ranges],
        "Could it pass?": answers,
    }
    measured = verdict.real[list(verdict.fits[rows.index[0]].network.family.judging)].count()
    table(
        pd.DataFrame(shown).rename(index=style.label).rename_axis(None),
        f"The error is how far the replicas miss the real network, on average over {measured} "
        "measurements of its shape: 0% is a perfect match. With another seed it would nearly "
        "always stay in its range. The last column asks whether the real network could pass for "
        "one of the replicas.",
    )


def headline(verdict: Verdict, size: str) -> str:
    """Which model comes closest. One is named only if luck cannot explain its lead."""
    rows = verdict.table.sort_values("error")
    if size == "quick":
        return "A quick report is too rough for a verdict."
    if rows["error_low"].min() > FAR_OFF:
        return "No model comes close."
    if len(rows) == 1:
        return "Only one model could be tried."
    reruns = [
        resampling.errors(verdict.fits[name], verdict.real, verdict.ensembles[name], seed)
        for seed, name in enumerate(rows.index, verdict.seed)  # so that each has its own luck
    ]
    if np.mean(reruns[0] < np.min(reruns[1:], axis=0)) < FIRM:
        return "No one model is clearly the closest."
    return f"{_named(rows.index[0])} comes closest."


def answer(verdict: Verdict, name: str) -> str:
    """Whether the network could pass for a replica.

    Another seed also moves the fit, and so the p-value. Near the level, that can turn the outcome.
    """
    fits, test = verdict.table["fits"][name], verdict.tests.get(name)
    if fits is None or test is None:
        return {True: "yes", False: "no", None: "cannot tell"}[fits]
    if fits:
        return "yes" if test.p_value >= WELL_IN else "cannot tell"
    if test.distance >= WELL_OUT * np.median(test.own_distances):
        return "no"
    return "probably not" if test.p_value <= verdict.level / 2 else "cannot tell"


def _named(model: str) -> str:
    return style.label(model).replace(",", "")  # a comma would break the sentence


def _meaning(answers: pd.Series, links: str) -> str:
    if passing := [_named(name) for name in answers.index[answers == "yes"]]:
        return (
            f"The network could pass for a replica of {listing(passing)}. That does not prove "
            "that it grew so, only that these measurements cannot tell them apart."
        )
    if not (answers == "cannot tell").any():
        return (
            f"The network {'could' if (answers == 'no').all() else 'could probably'} not pass for "
            f"a replica of any model. That is usual: real {links} owe something to history, "
            "terrain and politics, which these rules leave out."
        )
    return (
        "No model is shown to match the network, and not all are ruled out: it is too small, the "
        "replicas too few, or the case too close to say."
    )
