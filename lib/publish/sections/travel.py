"""A report's sections on trips: who makes them, what a closure costs them, and what to build."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from lib import flows, highways
from lib.airlines import Multiplex
from lib.drawing.explorer import MOST_LINKS
from lib.flows.places import Network, names
from lib.flows.planning import MAX_PLANNED
from lib.flows.plots import plan_map
from lib.publish.page import by_size, listing, literal, say, show, table
from lib.publish.sections.subject import Report, strong

_STRANDED, _EXTRA_KM = "Trips stranded (%)", "Extra km per trip"
THROUGH = "Ways through (%)"


def handle(network: Network, row: int) -> str | int:
    """How ``flows`` is to be told of a place: by its name, or its row if others share the name."""
    called = names(network)
    return int(row) if called.duplicated(keep=False)[row] else str(called[row])


class Travel:
    """The modelled trips on a report's network. Each method prints one part of the report."""

    def __init__(self, report: Report) -> None:
        self.report, (place, link, _) = report, report.words
        network = report.network
        self.network = _routable(report, network) if isinstance(network, Multiplex) else network
        self.names = report.names_in(self.network)
        self.mass, self._basis = _masses(report, self.network)
        self._obstacle = report.withheld
        if self.network.n_places > flows.MAX_PLACES or self.network.n_edges > flows.MAX_LINKS:
            limits = f"{place.counted(flows.MAX_PLACES)} and {link.counted(flows.MAX_LINKS)}"
            self._obstacle = f"Trips are worked out for up to {limits}."
        elif not self.mass.any():
            self._obstacle = "Every weight is 0, so there are no trips."

    @cached_property
    def demand(self) -> np.ndarray:
        """The trips between every two places."""
        return flows.gravity(self.network, mass=self.mass, power=int(self.network.located))

    @cached_property
    def links(self) -> pd.DataFrame:
        """The harm of closing each link and, given positions, its load."""
        if self.network.located:
            harm = flows.critical_links(self.network, demand=self.demand)
            return harm.assign(load=self._loads["load"])
        # Whom a closure strands does not depend on lengths, so any positions will do.
        anywhere = pd.DataFrame({"name": names(self.network), "lon": 0.0, "lat": 0.0})
        flat = highways.HighwayNetwork(anywhere, self.network.pairs()[0])
        return flows.critical_links(flat, demand=self.demand).drop(columns="extra_km")

    def findings(self) -> list[str]:
        """The most critical links, in a sentence or two."""
        if self._obstacle:
            return []
        link, lines = self.report.words.link, []
        cut, long = self._worst("stranded"), self._worst("extra_km")
        if cut.empty:
            lines.append((0.0, f"No single {link.one} is vital: every trip has another way."))
        else:
            share, vital = cut["stranded"].iloc[0], (self.links["stranded"] > 0).sum()
            text = (
                f"The most critical {link.one} that cannot be bypassed is "
                f"{strong(self._between(cut)[0])}: its loss would strand {_percent(share)} of all "
                f"trips. Of {len(self.links):,} direct connections, {vital:,} would strand some."
            )
            lines.append((share, text))
        if len(long):
            extra, share = long.iloc[0][["extra_km", "load"]]
            further = _rounded(extra / share * (1 - self._loads.attrs["impossible"]))
            text = (
                f"The most critical {link.one} that can be bypassed is "
                f"{strong(self._between(long)[0])}: it carries {_percent(share)} of all trips, "
                f"which would go {further} km further on average."
            )
            lines.append((share, text))
        caution = "These trips are estimates, not counts: see *Who travels where*."
        return [*(text for _, text in sorted(lines, reverse=True)), caution]

    def critical_links(self) -> None:
        """The table of the links whose loss would do most harm."""
        link = self.report.words.link
        if self._blocked(f"the critical {link.many}"):
            return
        worst = pd.concat([self._worst("stranded"), self._worst("extra_km")])
        if len(worst):
            columns = {"stranded": (100, _STRANDED), "extra_km": (1, _EXTRA_KM)}
            caption = f"The critical {link.many}: those whose loss would strand most trips"
            if self.network.located:
                caption += ", and those whose loss would add most to the mean of all trips"
            table(_headed(worst, columns).set_axis(self._between(worst)), f"{caption}.")
        roads = isinstance(self.network, highways.HighwayNetwork)
        file, row = ("critical-roads", "road") if roads else ("critical-links", "link")
        self.report.save(file, self.links.rename_axis(row))

    def loads(self) -> None:
        """How the trips are modelled, and which links carry them."""
        report, (place, link, _) = self.report, self.report.words
        if self._blocked("trips"):
            self._through_ways()
            return
        falling = ", and fewer the farther apart they are" if self.network.located else ""
        say(
            f"The data do not say where journeys begin and end, so they are estimated. Two "
            f"{place.many} exchange more trips the larger they are{falling}. {self._basis} Each "
            "trip takes the shortest way, and nothing is ever full. All that is said of trips "
            f"rests on this, and on the data: one missing {link.one} makes others look vital."
        )
        if self._blocked("loads and accessibility", unless_located=True):
            return
        if impossible := self._loads.attrs["impossible"]:
            say(f"Trips between separate pieces are impossible: {_percent(impossible)} of all.")
        access = flows.accessibility(self.network, mass=self.mass)
        share = (100 * self.links["load"]).rename("Share of all trips (%)")
        score = {"Accessibility (best = 100)": 100 * access.to_numpy() / (access.max() or 1)}
        show(
            report.explore(self.network, links=share, offered=score),
            f"The trips on each {link.one}. The menu can colour the {place.many} by accessibility.",
            alt=f"A map of the {link.many}, coloured by their loads.",
        )
        busiest = self._worst("load")
        table(share[busiest.index].set_axis(self._between(busiest)), f"The busiest {link.many}.")
        ranked, few = list(map(literal, self.names[np.argsort(-access.values)])), len(access) // 2
        say(
            f"The *accessibility* of one {place.one} adds up the sizes of all the others that it "
            "can reach, each over the length of the way. It is highest at "
            f"{listing(ranked[: min(3, few)])}, and lowest at "
            f"{listing(ranked[::-1][: min(3, few)])}."
        )
        by_code = isinstance(self.network, Multiplex)
        report.save(
            "accessibility", access if by_code else access.reset_index().rename_axis("node")
        )

    def closures(self) -> None:
        """What happens if a place closes, or a layer fails."""
        network, (place, link, layer) = self.network, self.report.words
        if self._blocked("closures"):
            return
        costs = ["kilometres", "legs"] if network.located else ["legs"]
        if len(self.report.layers) > 1:
            costs.append(f"changes of {layer.one}")
        say(
            f"A trip is *stranded* if it becomes impossible. The extra {listing(costs)} are means "
            f"over the trips that remain, each by the best way before and after. A *leg* is one "
            f"{link.one} of a journey."
        )
        importance, by = pd.Series(self.mass), "traffic"
        if isinstance(network, highways.HighwayNetwork):
            importance, by = pd.Series(network.degrees), link.many
            if self.report.measurable.located:
                importance, by = self.report.cities["betweenness"], "ways through"
        shut = importance.nlargest(self._affordable()).index
        found = [
            flows.impact(network, close=[handle(network, k)], demand=self.demand) for k in shut
        ]
        rows = pd.DataFrame(impact.summary for impact in found)
        table(
            self._harms(rows).set_axis(self.names[shut]),
            f"Closing one {place.one}, for the {len(rows)} with most {by}.",
        )
        file = "closures" if isinstance(network, Multiplex) else "closed-cities"
        self.report.save(file, rows.set_axis(names(network)[shut]))
        worst = int(rows["stranded"].argmax())
        self._victims(found[worst], f"if {self.names[shut[worst]]} closes")
        if isinstance(network, Multiplex) and network.n_layers > 1:
            self._failures(network)

    def new_links(self) -> None:
        """The links that would shorten trips most for their length."""
        network, report, (place, link, _) = self.network, self.report, self.report.words
        if self._blocked(f"new {link.many}", unless_located=True):
            return
        if network.n_places > MAX_PLANNED:
            why = f"They are planned for up to {place.counted(MAX_PLANNED)}."
            report.left_out(f"new {link.many}", why)
            return
        most = by_size(report.size, quick=4, standard=25, full=80) / (network.n_places / 1000) ** 3
        plan = flows.best_new_links(network, int(np.clip(most, 1, 10)), demand=self.demand)
        if plan.empty:
            say(f"No new straight {link.one} would shorten any trip.")
            return
        say(
            f"Each new {link.one} is the one that saves most travel for its length, once those "
            "before it exist. That favours short ones, and any that join separate pieces come "
            "first. Costs and obstacles are not known, and one may exist already but be "
            "missing from the data."
        )
        if (plan["km"] < 1e-4).any():
            say(f"A length of 0 means that the data put two {place.many} at one point.")
        columns = {"km": (1, "Length (km)"), "saved_km": (1000, "Metres saved per trip")}
        columns |= {"joined": (100, "Trips made possible (%)")} if plan["joined"].any() else {}
        order = [f"{k}. {ends}" for k, ends in enumerate(self._between(plan), 1)]
        table(_headed(plan, columns).set_axis(order), f"New {link.many}, in building order.")
        show(
            plan_map(network, plan),
            f"Where the new {link.many} would lie.",
            alt=f"The network in grey, with the new {link.many} numbered in blue.",
        )
        file = "new-links" if isinstance(network, Multiplex) else "new-roads"
        report.save(file, plan.rename_axis("order"))

    @cached_property
    def _loads(self) -> pd.DataFrame:
        return flows.loads(self.network, demand=self.demand)

    def _through_ways(self) -> None:
        """In place of the loads on a large highway network: where its shortest ways run."""
        report, roads, (place, link, _) = self.report, self.network, self.report.words
        if isinstance(roads, Multiplex) or not report.measurable.located:
            return
        through = 100 * report.cities["betweenness"].to_numpy()
        say(
            f"The shortest ways between all pairs of {place.many} can still be counted. The share "
            f"of them that pass through one {place.one} is its *betweenness*, which hints at where "
            f"through traffic would go. Every {link.one} counts as straight and open both ways, "
            "and none as faster than another."
        )
        if roads.n_edges <= MOST_LINKS:
            along = {THROUGH: through[roads.edges].min(axis=1)}
            show(
                report.explore(roads, links=along, offered={THROUGH: through}),
                f"Betweenness. Each {link.one} has the colour of its less used end, so the main "
                "ways across stand out.",
                alt=f"A map of the {link.many}, the darker the more shortest ways use them.",
            )
        spots = roads.cities[["lat", "lon"]].set_axis(["Latitude", "Longitude"], axis=1)
        busiest = spots.assign(**{THROUGH: through}).set_axis(self.names).nlargest(10, THROUGH)
        busiest[list(spots)] = busiest[list(spots)].map("{:.5f}".format)
        table(busiest, f"The {place.many} that most shortest ways pass through.")

    def _blocked(self, what: str, *, unless_located: bool = False) -> bool:
        why = self._obstacle
        if not why and unless_located and not self.network.located:
            why = "This needs positions."
        if why:
            self.report.left_out(what, why)
        return bool(why)

    def _worst(self, column: str) -> pd.DataFrame:
        """Up to five links, the highest in one column."""
        values = self.links.reindex(columns=[column])[column]
        return self.links.loc[values[values > 1e-9].nlargest(5).index]

    def _between(self, links: pd.DataFrame) -> list[str]:
        ends = self.names.to_numpy()[links[["source", "target"]]]
        return [f"{source} – {target}" for source, target in ends]

    def _affordable(self) -> int:
        """How many closures there is time for."""
        n = self.network.n_places
        seconds = n * (n + len(self.network.pairs()[0])) / 2.5e7
        allowed = by_size(self.report.size, quick=1, standard=4, full=100)
        return int(np.clip(allowed / seconds, 2, 10))

    def _harms(self, figures: pd.DataFrame) -> pd.DataFrame:
        """Those figures of some impacts that mean something here, under plain headings."""
        columns = {"stranded": (100, _STRANDED), "extra_km": (1, _EXTRA_KM)}
        columns["extra_legs"] = (100, "Extra legs per 100 trips")
        if len(self.report.layers) > 1:
            columns["extra_changes"] = (100, "Extra changes per 100 trips")
        return _headed(figures, columns)

    def _victims(self, impact: flows.Impact, event: str) -> None:
        if not self.network.located:
            return
        harms = self._harms(impact.places).mask(impact.places["closed"], axis=0)
        # A place that is cut off has no extra kilometres, and would look unharmed by them.
        color = _STRANDED if impact.stranded > 0.5 or harms[_STRANDED].max() > 90 else _EXTRA_KM
        place = self.report.words.place
        show(
            self.report.explore(self.network, places=harms.reset_index(drop=True), color=color),
            f"Who suffers {event}: the harm to the trips of each {place.one}. The menu has the "
            "other kinds of harm.",
            alt=f"A map of the {place.many}, coloured by the harm to their trips.",
        )

    def _failures(self, air: Multiplex) -> None:
        layer, titles = self.report.words.layer, self.report.layers
        carried = pd.Series(flows.traffic(air)).groupby(air.routes["layer"]).sum()
        lost = carried.nlargest(self._affordable()).index
        found = [flows.impact(air, fail=[one], demand=self.demand) for one in lost]
        rows = pd.DataFrame([impact.summary for impact in found], lost)
        harms = _headed(rows, {"displaced": (100, "Its share of traffic (%)")})
        table(
            harms.join(self._harms(rows)).set_axis(titles[lost].to_numpy()),
            f"Losing one {layer.one}"
            + ("." if len(rows) == air.n_layers else f", for the {len(rows)} with most traffic."),
        )
        self.report.save("failures", rows)
        self._victims(found[0], f"if the {layer.one} {titles[lost[0]]} stops")
        fewer = -100 * flows.impact(air, merge=[lost[:2]], demand=self.demand).extra_changes
        say(
            f"A merger of the two with most traffic, {listing(map(literal, titles[lost[:2]]))}, "
            f"would save {_rounded(abs(fewer))} changes of {layer.one} in a hundred trips."
        )


def _routable(report: Report, air: Multiplex) -> Multiplex:
    """The served places that have positions; or, if that is too few, all without positions."""
    served, (place, link, _) = air.among(air.airports.index[air.degrees > 0]), report.words
    placed = served.airports.reindex(columns=["lon"])["lon"].notna().to_numpy()
    kept = placed[served.edges[:, 1:]].all(axis=1)
    if kept.mean() < 0.5:
        bare = served.airports.drop(columns=["lon", "lat"], errors="ignore")
        return Multiplex(served.edges, bare, air.layers, noun=air.noun, weights=served.weights)
    if not placed.all():
        what = f"trips on {link.counted((~kept).sum())}"
        report.skip(what, f"No position is known for {place.counted((~placed).sum())}.")
    return served.among(served.airports.index[placed])


def _masses(report: Report, network: Network) -> tuple[np.ndarray, str]:
    """The size of each place, and a sentence that says what it is."""
    place, link, _ = report.words
    if isinstance(network, Multiplex):
        basis = "as their weights give it"
        if network.weights is None:
            basis = (
                "which is **guessed** from how well linked their ends are. Checked on US air "
                "passengers, such guesses were out by a factor of two"
            )
        sentence = f"The size of one {place.one} is the traffic on its {link.many}, {basis}."
        return flows.masses(network), sentence
    people = network.cities["population"]
    if (people > 0).sum() < 2:
        return np.ones(len(people)), f"No populations are given, so all {place.many} count alike."
    sentence = "Their size is their population."
    if unknown := people.isna().sum():
        sentence += f" No trip starts or ends at the {place.counted(unknown)} without one."
    return people.fillna(0).to_numpy(), sentence


def _headed(figures: pd.DataFrame, columns: Mapping[str, tuple[float, str]]) -> pd.DataFrame:
    """Those of the ``columns`` that have values, each times its factor and under its heading."""
    known = figures.dropna(axis=1, how="all")
    shown = {head: unit * known[key] for key, (unit, head) in columns.items() if key in known}
    return pd.DataFrame(shown).mask(lambda values: values.abs() < 1e-4, 0.0)


def _rounded(value: float) -> str:
    """Two significant digits, or a whole number, and never an exponent."""
    small = np.format_float_positional(value, 2, fractional=False, trim="-")
    return f"{value:,.0f}" if value >= 10 else small


def _percent(share: float) -> str:
    return f"{_rounded(100 * share)}%"
