"""How much the readers take on. Within these limits reading needs under 2 GB of memory."""

MEGABYTES = {
    "table": 400,
    "workbook": 100,  # once unpacked
    "GraphML": 60,
    "GeoJSON": 60,
    "GML": 20,
    "Pajek": 20,
    "multinet": 40,
}

ROWS = 2_000_000
CELLS = 60_000_000
COLUMNS = 1_000
NAMES = 200_000
"""Different values in a column of links, with room for stray spellings."""
PLACE_CELLS = 5_000_000
"""A table of places is read whole, where only a few columns of a table of links are."""

GRAPH_NODES = 100_000
GRAPH_EDGES = 300_000
MULTINET_LINES = 500_000


def check(origin: str, size: float, limit: float, what: str) -> None:
    """Refuse a file that holds more than ``limit`` of something."""
    if size > limit:
        raise ValueError(
            f"{origin} is too large: the limit is {limit:,} {what}. Keep a region or a period."
        )
