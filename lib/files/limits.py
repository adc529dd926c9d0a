"""How much the readers take on."""

MEGABYTES = {"table": 400, "workbook": 100, "XML": 200, "JSON": 120, "map": 200, "graph": 40}
"""By kind of file, once unpacked. An archive may hold as much as a table."""

ROWS = 2_000_000
COLUMNS = 1_000
CELLS = 60_000_000
PLACE_CELLS = 5_000_000
"""A wide table of places is read whole, where only a few columns of a table of links are."""

NAMES = 200_000
GRAPH_NODES = 100_000
GRAPH_EDGES = 300_000
MULTINET_LINES = 500_000


def check(origin: str, size: float, limit: float, what: str) -> None:
    """Refuse a file that holds more than ``limit`` of something."""
    if size > limit:
        raise ValueError(
            f"{origin} is too large: the limit is {limit:,} {what}. Keep a region or a period."
        )


def check_bytes(origin: str, size: int, kind: str) -> None:
    """Refuse a file that is too large for its kind."""
    check(origin, size / 1e6, MEGABYTES[kind], f"MB, unpacked, for this kind of file ({kind})")
