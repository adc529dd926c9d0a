"""A report's section on how an outbreak spreads."""

import numpy as np
import pandas as pd

from lib import flows
from lib.airlines import Multiplex
from lib.publish.page import by_size, literal, say, show, table
from lib.publish.sections.subject import Report
from lib.publish.sections.travel import handle


def outbreak(report: Report) -> None:
    """Outbreaks on the bare network, and one epidemic among the people of its places."""
    network, (place, link, _) = report.network, report.words
    if isinstance(network, Multiplex):
        network = network.among(network.airports.index[network.degrees > 0])
    say(
        "These are illustrations, and no forecast. First on the bare network: something that "
        f"spreads starts at one {place.one}, chosen at random, and has one chance to cross each "
        f"{link.one}."
    )
    dense = len(network.pairs()[0]) > 2.5 * network.n_places
    runs = {
        f"{chance:.0%}": flows.outbreaks(network, transmission=chance, runs=200, seed=report.seed)
        for chance in ((0.02, 0.05, 0.1, 0.3, 0.7) if dense else (0.1, 0.3, 0.5, 0.7, 0.9))
    }
    reached = 100 * pd.DataFrame(runs).agg(["mean", "max"]).T
    table(
        reached.set_axis(["On average (%)", "At worst (%)"], axis=1).rename_axis("Chance to cross"),
        f"The share of {place.many} reached in 200 outbreaks.",
    )

    made_up = isinstance(network, Multiplex) and "population" not in network.places
    if not made_up:
        people = pd.to_numeric(network.places["population"], errors="coerce")
        if lacking := (~(people >= 1)).sum():
            why = f"It needs populations, and there is none for {place.counted(lacking)}."
            report.left_out("the epidemic", why)
            return
    # By road the wave takes thousands of days to cross a large network, and each day is work.
    most = by_size(report.size, quick=10_000, standard=60_000, full=np.inf)
    if network.n_places > most and not dense:
        why = f"A report of size {report.size} follows it through up to {place.counted(int(most))}."
        report.left_out("the epidemic", why)
        return
    origin = int(flows.masses(network).argmax())
    try:
        course = flows.epidemic(network, source=handle(network, origin), seed=report.seed)
    except ValueError as refusal:
        report.left_out("the epidemic", literal(refusal))
        return
    days = course["arrival"].replace(np.inf, np.nan)
    share = "all" if days.notna().all() else f"{days.count():,} of the"
    source = f"the busiest {place.one}" if report.withheld else report.names_in(network)[origin]
    guess = f"The populations are made up: a million for each {place.one}, shared out by traffic. "
    say(
        f"Then among people. Each day half a per cent of them visit a neighbouring {place.one}, "
        f"and a case lasts five days and at first infects 2.5 others. {guess if made_up else ''}"
        f"In one run, ten cases at {literal(source)} reach {share} {place.counted(len(days))}: "
        f"half of those by day {days.median():.0f}, and the last on day {days.max():.0f}."
    )
    if network.located and not report.withheld and network.n_edges <= flows.MAX_LINKS:
        show(
            report.explore(network, places={"Day of the first case": days.to_numpy()}),
            f"When the epidemic arrives. Any {place.one} that escapes is grey.",
            alt=f"A map of the {place.many}, coloured by the day of their first case.",
        )
    report.save("epidemic", course)
