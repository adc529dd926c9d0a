"""A report's first section: what the network is, its hubs, its critical links, and the map."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lib.airlines import Multiplex
from lib.drawing.explorer import MOST_LINKS
from lib.drawing.routes import MOST_SKETCHED
from lib.highways import HighwayNetwork, report_plots
from lib.publish.page import listing, literal, say, show, table
from lib.publish.sections.subject import Report, strong
from lib.publish.sections.travel import THROUGH, Travel


def introduce(report: Report, travel: Travel) -> None:
    """Say what the network is and what matters about it, and show its map."""
    rough = " Its comparison of models is rough." if report.size == "quick" else ""
    say(f"*A {report.size} report, with seed {report.seed}.{rough}*")
    say(f"{_extent(report)} {_cohesion(report)}")
    if report.withheld:
        report.left_out("the hubs and the critical links", report.withheld)
        _map(report)
        return
    hubs, place, link = _hubs(report), report.words.place, report.words.link
    say("\n".join(f"- {line}" for line in [_on_hubs(report, hubs), *travel.findings()]))
    _map(report)
    caption = f"The hubs: the {place.many} with most {link.many}."
    if THROUGH in hubs:
        caption += f" Ways through are a share of all shortest ways between other {place.many}."
    table(hubs.head(10), caption)
    travel.critical_links()


def _extent(report: Report) -> str:
    network, (place, link, layer) = report.network, report.words
    layered = isinstance(network, Multiplex)
    n = int(np.count_nonzero(network.degrees)) if layered else network.n_places
    text = f"This network has **{place.counted(n)} and {link.counted(network.n_edges)}**"
    if not layered:
        km = f", {network.lengths.sum():,.0f} km in all as the crow flies"
        return f"{text}{km}." if network.located else f"{text}."
    if (idle := network.n_places - n) > 0:
        report.skip(f"{place.counted(idle)} without any {link.one}", "They count in no figure.")
    if len(report.layers) == 1:
        return f"{text}."
    text += f", divided among {layer.counted(len(report.layers))}"
    if not report.withheld:
        largest = report.layers.iloc[np.argsort(-np.bincount(network.edges[:, 0]), kind="stable")]
        named = listing(map(literal, largest.iloc[:3]))
        text += f": {named}" if len(largest) <= 3 else f", of which the largest are {named}"
    meaning = "A layer is one line, operator or kind of service. " if layer.one == "layer" else ""
    return (
        f"{text}. {meaning}Each {link.one} joins two {place.many} directly, in both directions, "
        f"and counts once for every {layer.one} that has it."
    )


def _cohesion(report: Report) -> str:
    network, (place, link, _) = report.network, report.words
    pairs, n = network.pairs()[0], network.n_places
    graph = coo_array((np.ones(len(pairs)), tuple(pairs.T.astype(np.int32))), shape=(n, n))
    counted = (network.degrees > 0) | (not isinstance(network, Multiplex))
    piece = connected_components(graph, directed=False)[1][counted]
    pieces = np.unique(piece, return_counts=True)[1]
    whole = (
        f"Every {place.one} can be reached from every other."
        if len(pieces) == 1
        else f"It falls into {len(pieces):,} separate pieces, and the largest has "
        f"{place.counted(max(pieces))}."
    )
    middle = np.median(network.degrees[counted])
    return f"{whole} The median number of {link.many} at one {place.one} is {middle:g}."


def _hubs(report: Report) -> pd.DataFrame:
    """The places by name, from the one with most links down."""
    network, (place, link, layer) = report.network, report.words
    columns = {f"{link.heading} here": network.degrees}
    if isinstance(network, Multiplex):
        if network.n_layers > 1:
            n = network.n_places
            columns[f"{place.heading} linked"] = np.bincount(network.pairs()[0].ravel(), None, n)
            columns[layer.heading] = np.bincount(network.copies().airport, None, n)
    else:
        columns[THROUGH] = 100 * report.cities["betweenness"].to_numpy()
        columns["Population"] = network.cities["population"].to_numpy()
    hubs = pd.DataFrame(columns, report.names.to_numpy()).dropna(axis=1, how="all")
    return hubs.sort_values(list(hubs), ascending=False, kind="stable")


def _on_hubs(report: Report, hubs: pd.DataFrame) -> str:
    (place, link, _), counts = report.words, hubs.iloc[:, 0]
    leading = counts[counts > counts[counts > 0].min()].head(3)
    if leading.empty:
        return f"It has no hubs: no {place.one} has more than {link.counted(counts.iloc[0])}."
    numbers = [*(f"{count:,}" for count in leading.iloc[:-1]), link.counted(leading.iloc[-1])]
    if len(leading) > 1 and leading.nunique() == 1:
        numbers = [f"{numbers[-1]} each"]
    text = (
        f"Its main {'hub is' if len(leading) == 1 else 'hubs are'} "
        f"{listing(map(strong, leading.index))}, with {listing(numbers)}."
    )
    if tied := (counts.iloc[len(leading) :] == leading.iloc[-1]).sum():
        text += f" The last is tied with {tied:,} other {place.one if tied == 1 else place.many}."
    if THROUGH in hubs and (through := hubs[THROUGH]).max() > 0:
        text += (
            f" The main crossroads is {strong(through.idxmax())}: {through.max():.0f}% of the "
            f"shortest ways between other {place.many} pass through it."
        )
    return text


def _map(report: Report) -> None:
    network, (place, link, layer) = report.network, report.words
    alt = f"The {place.many} as dots, and the {link.many} as lines between them."
    caption = f"{report.title}. "
    if not network.located:
        why = f"No {place.one} has a longitude and latitude."
        report.left_out("the map", why)
        caption += f"This diagram says nothing of where the {place.many} are. "
        if isinstance(network, HighwayNetwork) and network.n_places > MOST_SKETCHED:
            # A moving diagram keeps only the busiest places, which would leave roads in shreds.
            if network.n_places <= 2000:
                show(report_plots.diagram(network, report.seed), caption.strip(), alt=alt)
            return
    elif unplaced := (network.places["lon"].isna() & (network.degrees > 0)).sum():
        report.left_out(f"{place.counted(unplaced)} on the maps", "No position is known.")
    if report.withheld or network.n_edges > MOST_LINKS:
        show(network.plot(labels=0 if report.withheld else 12), caption.strip(), alt=alt)
        return
    caption += f"Drag and zoom, and point at any {place.one} or {link.one} for its figures."
    if len(report.layers) > 1:
        caption += f" Choose one {layer.one} to see it alone."
    show(report.explore(network), caption, alt=alt)
