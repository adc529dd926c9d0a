"""The command: building the book, reports, course editions and synthetic networks."""

from typing import Any

__all__ = ["report"]


def __getattr__(name: str) -> Any:
    """``report``, imported only on demand so that ``routebook --help`` need not load NumPy."""
    if name != "report":
        raise AttributeError(f"module 'routebook' has no attribute {name!r}")
    from routebook.reporting import report

    return report
