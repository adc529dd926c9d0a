"""The three sizes of a build."""

SIZES = {
    "quick": "the fewest replicas that exercise every cell; do not quote its figures",
    "standard": "enough replicas to see every result on a laptop",
    "full": "the papers' own counts of replicas",
}


def check_size(size: str) -> None:
    """Refuse anything but one of the three."""
    if size not in SIZES:
        raise ValueError(f"size must be one of {', '.join(SIZES)}, not {size!r}.")
