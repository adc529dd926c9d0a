"""The three sizes of a build."""

SIZES = {
    "quick": "the fewest replicas that exercise every cell; do not quote its figures",
    "standard": "enough replicas to see every result on a laptop",
    "full": "the papers' own counts of replicas",
}
