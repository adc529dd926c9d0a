"""US passengers in December 2010, by carrier, from the R package igraphdata."""

import pandas as pd

from lib.airlines.multiplex import Multiplex
from lib.core import downloads

FILE = "USairports.rda"

# The source's own lengths of routes contradict its positions for nine airfields, which are
# therefore unknown. For Ketchikan it has a word in place of a position.
_CORRECTED = dict.fromkeys(("A23", "A27", "A29", "BVU", "FVX", "HKB", "PTD", "RCE", "SPB")) | {
    "KTN": "N552120 W1314250"
}


def open_passengers() -> Multiplex:
    """A layer for each carrier, under its name. A route's weight is its passengers, both ways."""
    import rdata

    path = downloads.checked(FILE, "us-2010")
    saved = rdata.read_rda(path, constructor_dict={"igraph": lambda parts, _: parts})
    # R's igraph keeps a graph as a list: the edges' ends are third and fourth, attributes ninth.
    _, _, sources, targets, *_, (_, _, nodes, edges), _ = saved["USairports"]
    codes = nodes["name"]
    routes = pd.DataFrame(
        {
            "layer": edges["Carrier"],
            "source": codes[sources.astype(int)],
            "target": codes[targets.astype(int)],
            "weight": edges["Passengers"],
        }
    )
    positions = pd.Series(dict(zip(codes, nodes["Position"], strict=True)) | _CORRECTED)
    angles = positions.str.split(expand=True).map(_degrees, na_action="ignore")
    airports = pd.DataFrame({"city": nodes["City"], "lon": angles[1], "lat": angles[0]})
    return Multiplex.from_routes(routes, airports, name="us-2010")


def _degrees(angle: str) -> float:
    """An angle written as its hemisphere, degrees, minutes and seconds, such as W0684941."""
    size = int(angle[1:-4]) + int(angle[-4:-2]) / 60 + int(angle[-2:]) / 3600
    return -size if angle[0] in "SW" else size
