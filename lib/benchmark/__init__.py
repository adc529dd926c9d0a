"""One benchmark for any model: fixed networks, fixed effort, and the same yardstick for all."""

from lib.benchmark.scoring import label, score, summary, table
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
    "score",
    "summary",
    "table",
    "verdicts",
]
