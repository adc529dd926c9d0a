"""Score both sources of roads against the African network, which somebody else compiled.

It needs ``routebook fetch``, and the same packages and argument as ``data.remake``::

    .venv/bin/python -m data.compare_sources _build/sources
"""

import argparse
from pathlib import Path

import pandas as pd
import shapely

from data.remake_highways import Sources
from lib import highways


def links(network: highways.HighwayNetwork, among: set[int]) -> set[frozenset[int]]:
    """The links among some places, each place known by its row in the compiled network."""
    ends = network.cities["row"].to_numpy()[network.edges].tolist()
    return {frozenset(pair) for pair in ends if among.issuperset(pair)}


def main() -> None:
    """Derive a network on the compiled one's places from each source, and count what agrees."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="where cartopy_offlinedata is installed")
    sources = Sources(parser.parse_args().environment)
    africa = highways.load("africa", source="compiled")
    places = africa.cities.assign(row=range(africa.n_cities))
    africa = highways.HighwayNetwork(places, africa.edges)
    frame = shapely.multipoints(places[["lon", "lat"]]).envelope
    derived = {
        source: highways.from_roads(lines[shapely.intersects(frame, lines)], places)
        for source, lines in (
            ("natural-earth", sources.roads),
            ("openstreetmap", sources.openstreetmap),
        )
    }
    both = set.intersection(*(set(network.cities["row"]) for network in derived.values()))
    theirs, table = links(africa, both), {}
    for source, network in derived.items():
        ours = links(network, both)
        table[source] = {
            "share of places reached": network.n_cities / africa.n_cities,
            "share of compiled links found": len(ours & theirs) / len(theirs),
            "share of derived links confirmed": len(ours & theirs) / len(ours),
        }
    print(f"Both reach {len(both):,} places, with {len(theirs):,} compiled links among them.")
    print(pd.DataFrame(table).round(3))


if __name__ == "__main__":
    main()
