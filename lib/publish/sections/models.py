"""A report's section on models: which were tried, how close each comes, and what that means."""

from operator import attrgetter

import numpy as np
import pandas as pd

from lib import benchmark, highways, inference, style
from lib.airlines import Multiplex
from lib.drawing.explorer import MOST_LINKS
from lib.flows.demand import flown
from lib.flows.places import Network
from lib.inference import Refusal, Verdict
from lib.inference.comparing import narrowed
from lib.publish.page import by_size, literal, say, show, table
from lib.publish.sections.subject import Report
from lib.publish.sections.verdicts import conclude

_RULES = {
    "waxman": "joins {places} at random, near ones more often than far ones",
    "gsf": "does the same, but favours {places} that have many {links} already",
    "gpn": "lays whole paths towards populous {places}, through those on the way",
    "detour": "joins all {places} by the easiest {links}, and then cuts the worst detours",
    "binball": "adds {links} one by one to random {layers}, favouring {places} that have many",
    "stargen": "grows {layers} of unequal size, each round its own busiest {places}",
    "angel": "gives each {layer} some {places} and hubs on a made-up map, and then joins them",
    "market": "lets each {layer} choose a home, then {places} near it, then its hubs and {links}",
}
_RULES["market_on"] = _RULES["market"]


class Trial:
    """The published models and our own, tuned to a network and compared with it.

    ``network`` is the report's own, unless another on its places is given.
    """

    def __init__(self, report: Report, network: Network | None = None) -> None:
        self.report, self.network = report, network or report.network
        self.load = _load(self.network)
        """How many times more work this is than a network of the papers, roughly."""
        usual = benchmark.effort(report.size, self.network).replicas
        self.replicas = max(25, round(usual / max(1, self.load / 2)))
        self.verdict: Verdict | None = None
        """On all the models that could be tried."""
        self.published: Verdict | None = None
        """On the paper's models alone."""
        self._missing: dict[str, str] = {}
        self._levelled = False
        if obstacle := self._obstacle():
            self._missing["the models"] = obstacle
        else:
            self._compare()

    def explain(self) -> None:
        """Print the section, and save its table."""
        place, link, _ = self.report.words
        say(
            "A *model* is a short rule for building a network. A *replica* is a made-up network "
            f"built by such a rule, with about as many {place.many} and {link.many} as the real "
            "one. Chance plays a part, so replicas differ. If the real network could pass for one "
            "of them, the rule may be how it grew, and its replicas can stand in for it in a "
            "simulation."
        )
        if (ground := self._on_the_ground()) is None:
            self._present("models")
            self._show_replicas()
            return
        say(
            "### As one network on the ground\n\nWith its layers merged, the network can be set "
            "beside the models that were made for roads."
        )
        merged = Trial(self.report, ground)
        merged._present("merged-models")
        merged._show_replicas()
        say(
            "### As a network of layers\n\nThe only models of layers here were made for air "
            "travel, where distance matters less. They are judged on other measurements, so their "
            "errors cannot be compared with those above."
        )
        self._present("models")

    def details(self) -> None:
        """For the appendix: the figures of the test, and the verdict on the paper's own models."""
        if not self.verdict:
            return
        rows = self.verdict.table[["error", "distance", "own_distance", "p_value"]]
        caption = (
            "The test of fit sets the network's distance from a model's replicas beside their own "
            "usual distance. The p-value is the share that lie as far out; with "
            f"{self.replicas:,} replicas it is at least 1/{self.replicas + 1:,}."
        )
        if "detour" in rows.index:
            caption += " Detour is tuned on the error itself, and the others by their paper's rule."
        table(rows.rename(index=style.label, columns=style.heading).rename_axis(None), caption)
        if self.published:
            sentences = literal(self.published.describe(style.label))
            say(f"The test in words, for the published models alone and this seed. {sentences}")

    def _obstacle(self) -> str:
        network, size, place = self.network, self.report.size, self.report.words.place
        most = {"quick": 20, "standard": 60, "full": 600}
        if not isinstance(network, Multiplex):
            most = {"quick": 10, "standard": 36, "full": 600}
            if not network.located:
                return f"They join {place.many} by distance, so they need positions."
            if network.n_cities < 5 or not 2 * network.lengths.sum() / network.n_cities > 1e-3:
                return f"They need at least five {place.many}, lying apart."
        if self.load <= most[size]:
            return ""
        larger = next((other for other in most if self.load <= most[other]), "")
        return f"The network is too large for a report of size {size}. " + (
            f"One of size {larger} would try them, and take far longer."
            if larger
            else "Tuning a model takes hundreds of replicas: try a part of the network."
        )

    def _compare(self) -> None:
        report, network = self.report, self.network
        names, ours = list(network.family.published), "detour"
        if isinstance(network, Multiplex):
            placed = network.located and network.airports["lon"][network.degrees > 0].notna().all()
            ours = "market_on" if placed and not report.withheld else "market"
        elif lacking := (~(network.cities["population"] > 0)).sum():
            names.remove("gpn")
            unknown = report.words.place.counted(lacking)
            why = f"It needs populations, and there is none for {unknown}."
            self._missing[style.label("gpn")], self._levelled = why, True
            network = highways.HighwayNetwork(network.cities.assign(population=1), network.edges)
        fits, refused, size = [], {}, self._search_size()
        for name in (*names, ours):
            try:
                fits.append(benchmark.fits({0: network}, name, size=size, seed=report.seed)[0])
            except Refusal as refusal:
                refused[name] = refusal
        try:
            if fits:
                self.verdict = inference.compare(
                    network, fits, replicas=self.replicas, seed=report.seed
                )
                refused |= self.verdict.table.attrs["refused"]
        except Refusal as refusal:
            refused |= {fit.name: refusal for fit in fits}
        self._missing |= {style.label(name): literal(why) for name, why in refused.items()}
        if self.verdict and (names := [name for name in names if name in self.verdict.fits]):
            self.published = narrowed(self.verdict, names)

    def _search_size(self) -> str:
        """The report's size, or a smaller one if the network is too large to search so well."""
        allowed = by_size(self.report.size, quick=0, standard=4, full=10)
        if self.report.size == "full" and self.load <= 4:
            return "full"
        return "standard" if self.load <= allowed else "quick"

    def _present(self, file: str) -> None:
        if self.verdict:
            self._introduce(self.verdict)
        for what, why in self._missing.items():
            self.report.left_out(what, why)
        if not self.verdict:
            return
        conclude(self.report, self.verdict)
        rows = self.verdict.table.copy()
        if self.published:  # the paper's choice is among its own models
            rows["log_likelihood"] = self.published.table["log_likelihood"]
        if not isinstance(self.network, Multiplex):
            settings = {name: fit.parameters for name, fit in self.verdict.fits.items()}
            rows = pd.DataFrame(settings).T.join(rows)
        self.report.save(file, rows.rename_axis("model"))

    def _introduce(self, verdict: Verdict) -> None:
        place, link, layer = self.report.words
        lines = []
        for name in verdict.fits:
            source = "published" if name in self.network.family.published else "our own"
            rule = _RULES[name].format(
                places=place.many, links=link.many, layer=layer.one, layers=layer.many
            )
            lines.append(f"- **{style.label(name)}** ({source}) {rule}.{self._aside(name)}")
        say(
            f"Each of these models was tuned to the network without being shown its {link.many}, "
            f"only summaries of them, and then built {self.replicas:,} replicas.\n\n"
            + "\n".join(lines)
        )
        if self.replicas < benchmark.effort(self.report.size, self.network).replicas:
            self.report.skip("some replicas", "The network is large, so fewer were built.")

    def _aside(self, name: str) -> str:
        places = self.report.words.place.many
        if name == "market_on":
            return (
                f" Unlike the others, it is told where the {places} are, and their order of size."
            )
        if name == "detour" and self._levelled:
            return f" Here it takes all {places} to be equally large."
        return ""

    def _show_replicas(self) -> None:
        report, real, verdict = self.report, self.network, self.verdict
        if not verdict or report.withheld or real.n_edges > MOST_LINKS / 10:
            return
        ranked = verdict.table["error"].sort_values().index
        names = [name for name in ranked if name == "market_on" or not isinstance(real, Multiplex)]
        replicas = {}
        for name in names:
            grown = verdict.fits[name].observe(attrgetter("edges"), 1, report.seed)[0]
            replicas[name] = report.explore(real.with_edges(grown), name)
        if replicas:
            show(
                report.explore(real, beside=replicas),
                "The real network beside a replica. The two maps move together"
                + (", and the menu chooses the model." if len(replicas) > 1 else "."),
                alt="Two maps: the real network, and a made-up one on the same ground.",
            )

    def _on_the_ground(self) -> highways.HighwayNetwork | None:
        """A sparse multiplex with positions, such as a metro, as a network of one layer."""
        air = self.network
        if not isinstance(air, Multiplex) or flown(air) or not air.located:
            return None
        air = air.among(air.airports.index[air.degrees > 0])
        pairs, places = air.pairs()[0], air.airports[["lon", "lat"]]
        if places.isna().any(axis=None) or len(pairs) > 3 * len(places):
            return None
        places = places.assign(name=self.report.names_in(air).to_numpy())
        return highways.HighwayNetwork(places.reset_index(drop=True), pairs)


def _load(network: Network) -> float:
    n, m = network.n_places, network.n_edges
    if isinstance(network, Multiplex):
        return max(1, m / 5000, np.count_nonzero(network.degrees) * m / 1e7, network.n_layers / 75)
    return max(1, (n / 500) ** 2 * max(1, m / n / 1.6) ** 2)  # dense networks cost most
