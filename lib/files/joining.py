"""Links, places and layers as one checked pair of plain tables."""

import re
from collections import Counter
from dataclasses import replace

import pandas as pd

from lib.files import checks, geometry, headings, matching, siblings
from lib.files.options import Options, how, quoted
from lib.files.places import at_ends, indexed, places_of
from lib.files.tables import ENDS, ERRORS, KEY, Table, Tables, holding, renamed, uses


def joined(tables: list[Table], options: Options) -> Tables:
    """The network of tables of links whose columns have their roles, and of the other tables."""
    links, layers = holding(tables, "links"), holding(tables, "layers")
    main, found = links[0], Tables(links[0].title, pd.DataFrame(), _stacked(links))
    lists = holding(tables, "places") or ([main.places] if main.places else [])
    places = _one_list([places_of(table, options) for table in lists], found)
    used = [*links, *([places] if places else []), *layers]
    found.noun = _noun(used)
    found.left_out = sum((table.left_out for table in links), Counter())
    found.notes += sum((table.notes for table in used), Counter())

    if "shape" in found.links and not _names_will_do(found, main, places, options):
        _link_by_position(found, main, places, options)
    else:
        _link_by_name(found, links, places, options)
    _name_layers(found, layers)
    if "layer" in found.links:
        heading = headings.squash(main.roles.get("layer", ""))
        several = found.links["layer"].nunique() > 1 and found.noun != "cities"
        weak = re.search("operator|company|mode", heading) and found.noun != "stations"
        found.layered = heading in ("layer", "route") or bool(several and not weak)
    found.reading = _account(found, used)
    return found


def _stacked(links: list[Table]) -> pd.DataFrame:
    """All rows. Of several tables, each that has no layers is one."""
    if len(links) == 1:
        return links[0].cells.copy(deep=False)
    parts = [table.cells.assign(layer=table.cells.get("layer", table.title)) for table in links]
    rows = pd.concat(parts, ignore_index=True).fillna({"weight": 1.0})
    named = rows.columns.intersection([*ENDS, "layer"])
    return rows.assign(**{name: renamed(rows[name].astype(object)) for name in named})


def _one_list(lists: list[Table], found: Tables) -> Table | None:
    """Several lists of places as one. Some sheets may list other things, or bare names."""
    chosen = lists
    if len(lists) > 1:
        ends = found.ends()
        chosen = [places for places in chosen if "lon" in places.cells] or chosen
        chosen = [places for places in chosen if matching.coverage(places, ends)] or chosen
        found.note("lists of places not used", [p.origin for p in lists if p not in chosen])
    if any(places.keys != chosen[0].keys for places in chosen):
        cause = f"lists of places have different columns: {quoted(p.origin for p in chosen)}"
        raise chosen[0].refusal(cause, f"Give one file, or choose {how(sheets='LINKS,PLACES')}")
    return replace(chosen[0], cells=pd.concat([p.cells for p in chosen])) if chosen else None


def _noun(tables: list[Table]) -> str:
    """What the places are, by the format, or else by the headings in use, or else by the names."""
    roles = [h for table in tables for h in (*table.roles.values(), *table.headings[:1])]
    titles = [title for table in tables for title in (table.title, table.path.stem)]
    codes = headings.matching((h for t in tables for h in t.headings), "(iata|icao|airport).*")
    nouns = [*(table.noun for table in tables), *map(headings.noun, (roles, titles, codes))]
    # A grid has carriers too; but with codes of IATA's or ICAO's kind they are a sign.
    flown = re.search(headings.CARRIER, headings.squash(tables[0].roles.get("layer", "")))
    ends = tables[0].cells.get("source", pd.Series()).head(50).astype(str)
    coded = ends.str.fullmatch("[A-Z]{3,4}").mean() > 0.8 and "bus" not in " ".join(roles).lower()
    return next(filter(None, nouns), "airports" if flown and coded else "")


def _names_will_do(found: Tables, main: Table, places: Table | None, options: Options) -> bool:
    """Whether lines can be linked by the names of their ends, which may then get positions."""
    rows = found.links
    if "source" not in rows:
        return False
    ends, spots = found.ends(), None
    if not places and options.lon != "" and (spots := geometry.named_ends(rows)) is not None:
        found.places = spots
    listed = places and matching.coverage(places, ends) == len(ends)
    listed = listed and (rows[ENDS] != "").all(axis=None)
    return bool(listed or spots is not None or main.used & set(ENDS) or main.start or main.exact)


def _link_by_name(
    found: Tables, links: list[Table], places: Table | None, options: Options
) -> None:
    main = links[0]
    own = places is not None and siblings.belong_together(main.path, places.path)
    exact = main.exact or bool(own and places and places.exact)
    _drop_missing(found, main, exact, options)
    apart = bool(own and places and places.path != main.path)
    _unify_spellings(found, places, main.exact or apart, options)
    key, spelling = matching.match(places, found.ends()) if places else ("", {})
    for table in () if exact else links:
        checks.check_ends(table, table.cells if links[1:] else found.links, spelling, options)
    if "source lon" in found.links and not (places and "lon" in places.cells):
        places = places_of(at_ends(main, found.links), options)
        key, spelling = matching.match(places, found.ends())
    if places:
        _add_places(found, places, key, spelling, own, options)
        checks.check_positions(found, places, options)


def _link_by_position(found: Tables, main: Table, places: Table | None, options: Options) -> None:
    found.leave_out(found.links["shape"].isna(), "no geometry")
    rows, listed = found.links, None
    main.roles |= dict.fromkeys(ENDS, "")
    if rows.empty or (places and "lon" not in places.cells):
        cure = f"Name them with {how(source='COLUMN', target='COLUMN')}, or give --lon and --lat"
        raise main.refusal("the lines name no ends, and lack positions to be linked by", cure)
    if places:
        found.places = indexed(places)
        checks.check_positions(found, places, options)
        found.notes["listed places without a position, left out"] = found.places["lon"].isna().sum()
        found.places = listed = found.places.dropna(subset="lon")
    if (linked := geometry.link_by_position(rows["shape"].to_numpy(), listed)) is None:
        found.passing = True
        return
    spots, stretches = linked
    if listed is None or not spots.index.is_unique or spots.index.hasnans:
        spots = spots if listed is None else spots.reset_index()
        spots = spots.set_axis(pd.RangeIndex(len(spots), name=KEY).astype(str))
    found.places, found.links = spots, rows.iloc[stretches[:, 2]].reset_index(drop=True)
    for side, end in enumerate(ENDS):
        found.links[end] = pd.Categorical.from_codes(stretches[:, side], spots.index)
    if len(stretches) != len(rows):
        found.notes["lines, split where they meet into the rows counted here"] = len(rows)


def _drop_missing(found: Tables, main: Table, exact: bool, options: Options) -> None:
    blanks = {*(() if exact else ERRORS), *(options.missing or ())}
    for column in found.links.columns.intersection([*ENDS, "layer"]):
        names = set(found.links[column].cat.categories.tolist()) - {""}
        changes = dict.fromkeys(names & blanks, "")
        if column in ENDS and not exact and all(name[-2:] == ".0" for name in names - blanks):
            changes = {name: name[:-2] for name in names} | changes  # as pandas leaves them
        found.links[column] = renamed(found.links[column], changes)
    source, target = (found.links[end] == "" for end in ENDS)
    found.leave_out(source | target, "an end is missing")
    if "layer" in found.links:
        found.leave_out(found.links["layer"] == "", "the layer is missing")
    if found.links.empty:
        told = "; ".join(f"{fate} {count:,}" for fate, count in found.accounting().items())
        raise ValueError(f"No row links two places in {main.origin} ({told}). Is it complete?")


def _unify_spellings(found: Tables, places: Table | None, defined: bool, options: Options) -> None:
    """Give each place and layer its commonest spelling, unless the files have ``defined`` them."""
    listed = [set(places.cells[k]) for k in places.keys] if places else []
    for columns in (ENDS, ["layer"] if "layer" in found.links else []):
        changes = matching.variants([found.links[column] for column in columns], listed)
        if defined and not options.case and columns != ENDS:
            found.note("layers spelled almost alike", sorted(changes), "; --case merge joins them")
        elif changes and options.case != "keep" and (options.case or not defined):
            found.rename(columns, changes)
            cure = "; --case keep keeps them apart"
            found.note("names merged with their usual spelling", sorted(changes), cure)


def _add_places(
    found: Tables, places: Table, key: str, spelling: dict[str, str], own: bool, options: Options
) -> None:
    """Keep the places that belong to the network, and spell the ends as they do."""
    # Rows of one name that lie close together are one place, surveyed twice.
    within_km = 25 if found.noun == "airports" else 1
    linked = places.cells[key].isin(set(spelling.values())).to_numpy()
    if "lon" in places.cells and not places.exact:
        remarks = ~linked & (places.cells.notna().sum(axis=1) < 2).to_numpy()
        found.notes["rows of one cell among the places, skipped"] = remarks.sum()
        places.cells, linked = places.cells[~remarks], linked[~remarks]
    strangers = (~linked).sum()
    directory = places.directory or (not own and strangers > max(100, linked.sum()))
    fate = "kept"
    if options.unlinked == "drop" or (directory and options.unlinked != "keep"):
        places.cells, fate = places.cells[linked], "left out (--unlinked keep keeps them)"
    spare = matching.repeats(places, key, set(spelling.values()), within_km)
    places.cells = cells = places.cells[~spare]
    found.notes[f"listed places without a link, {fate}"] = strangers
    found.notes["places listed more than once, merged"] = spare.sum()
    places.roles["id"] = headings.named(places.headings, key) or ""

    labels = cells.get("nodelabel") if key == "nodeid" else None
    unlisted = found.ends() - set(spelling)
    if labels is not None and labels.is_unique and not (labels.hasnans or unlisted & set(labels)):
        called = dict(zip(cells[key], labels, strict=True))  # muxViz's numbers stand for labels
        spelling = {end: called[name] for end, name in spelling.items()}
        places.cells, key = cells.drop(columns=key), "nodelabel"
    found.rename(ENDS, {end: name for end, name in spelling.items() if end != name})
    found.places = indexed(places, key)


def _name_layers(found: Tables, lists: list[Table]) -> None:
    names: dict[str, str] = {}
    for table in lists:
        number, label = (headings.matching(table.cells, f"layer{h}")[0] for h in ("id", "label"))
        names |= dict(zip(table.cells[number], table.cells[label], strict=True))
    layers = set(uses(found.links["layer"])) if "layer" in found.links else set()
    if layers & set(names):
        labels = {layer: names.get(layer) or layer for layer in layers}
        if len(set(labels.values())) < len(labels):
            labels = {layer: f"{label} ({layer})" for layer, label in labels.items()}
        found.rename(["layer"], labels)
        found.notes["listed layers without a link"] = len(set(names) - layers)


def _account(found: Tables, tables: list[Table]) -> dict[str, str]:
    """How the network was read: the files, the column for each role, and the first links."""
    told: dict[str, dict[str, None]] = {}
    for table in tables:
        told.setdefault(table.holds, {})[f"{table.origin}, as {table.format}"] = None
        for role, heading in table.roles.items():
            if heading not in ("", KEY):
                told.setdefault(role, {})[f"column {heading.strip()!r}"] = None
    reading = {what: "; ".join(list(texts)[:5]) for what, texts in told.items()}
    if "source" not in reading:
        reading["ends"] = "by where the lines run"
    if not found.passing:
        names = found.places.get("name", pd.Series()).dropna().to_dict()
        first = found.links[ENDS].head(3).to_numpy()
        links = (" – ".join(names.get(end, end) for end in link) for link in first)
        reading["first links"] = "; ".join(links)
    return reading
