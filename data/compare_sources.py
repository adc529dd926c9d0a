"""Compare the two sources of roads with each other, and with the compiled African network.

It needs ``routebook fetch``, and the same packages and argument as ``data.remake``::

    .venv/bin/python -m data.compare_sources _build/sources
"""

import argparse
from pathlib import Path

import pandas as pd
import shapely

from data.remake_highways import Sources
from lib import highways
from lib.highways import HighwayNetwork

SOURCES = ("natural-earth", "openstreetmap")


def shared_links(*networks: HighwayNetwork) -> list[set[frozenset]]:
    """Each network's links among the places that all have, a place being known by its position."""
    places = [list(zip(one.cities["lon"], one.cities["lat"], strict=True)) for one in networks]
    shared = set.intersection(*map(set, places))
    return [
        {frozenset((own[i], own[j])) for i, j in one.edges if {own[i], own[j]} <= shared}
        for one, own in zip(networks, places, strict=True)
    ]


def against_africa(sources: Sources) -> pd.DataFrame:
    """Derive a network on the compiled one's places from each source, and count what agrees."""
    africa = highways.load("africa", source="compiled")
    frame = shapely.multipoints(africa.cities[["lon", "lat"]]).envelope
    derived = [
        highways.from_roads(lines[shapely.intersects(frame, lines)], africa.cities)
        for lines in (sources.roads, sources.openstreetmap)
    ]
    theirs, *ours = shared_links(africa, *derived)
    rows = {
        "places reached": [network.n_cities / africa.n_cities for network in derived],
        "compiled links found": [len(links & theirs) / len(theirs) for links in ours],
        "derived links confirmed": [len(links & theirs) / len(links) for links in ours],
    }
    return pd.DataFrame(rows, index=SOURCES)


def against_each_other(country: str) -> pd.DataFrame:
    """A country's two shipped networks, side by side."""
    networks = [highways.load(country, source=source) for source in SOURCES]
    first, second = shared_links(*networks)
    rows = {
        "mean degree": [network.degrees.mean() for network in networks],
        "links that the other has": [len(first & second) / len(own) for own in (first, second)],
    }
    return pd.DataFrame(rows, index=SOURCES)


def main() -> None:
    """Print the shares for Africa, and the medians over the atlas."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="where cartopy_offlinedata is installed")
    africa = against_africa(Sources(parser.parse_args().environment))
    atlas = pd.concat(map(against_each_other, highways.available())).groupby(level=0).median()
    print(africa.join(atlas).T.round(3))


if __name__ == "__main__":
    main()
