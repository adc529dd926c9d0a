"""One benchmark for any model: fixed networks, fixed effort, and the same yardstick for all."""

from lib.benchmark.scoring import label, quote, score, summary, table
from lib.benchmark.setups import Effort, effort, fits, verdicts
from lib.benchmark.suites import SUITES, catalog, networks

__all__ = [
    "SUITES",
    "Effort",
    "catalog",
    "effort",
    "fits",
    "label",
    "networks",
    "quote",
    "score",
    "summary",
    "table",
    "verdicts",
]
