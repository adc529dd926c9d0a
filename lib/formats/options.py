"""What a user can tell the readers, and how an error shows them the way to say it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

COLUMN_OPTIONS = ("source", "target", "layer", "id", "label", "lon", "lat", "population")
CHOICES = {"decimal": (".", ","), "unlinked": ("keep", "drop"), "case": ("keep", "merge")}


@dataclass(frozen=True)
class Options:
    """The keywords of the readers. A column left at None is recognised; "" means there is none."""

    source: str | None = None
    target: str | None = None
    layer: str | None = None
    id: str | None = None
    label: str | None = None
    lon: str | None = None
    lat: str | None = None
    population: str | None = None
    columns: str | Sequence[str] | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheets: str | Sequence[str] | None = None
    crs: str | None = None
    unlinked: str | None = None
    case: str | None = None

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> "Options":
        """Checked options from a reader's keywords."""
        known = [field.name for field in fields(cls)]
        for name, value in keywords.items():
            if name not in known:
                raise ValueError(f"There is no option {name!r}. Use {', '.join(known)}.")
            if not isinstance(value, str | None) and name not in ("columns", "sheets"):
                raise ValueError(f"{name} must be text, not {value!r}.")
        for name, allowed in CHOICES.items():
            if keywords.get(name) not in (None, *allowed):
                raise ValueError(f"{name} must be {allowed[0]!r} or {allowed[1]!r}.")
        separator = keywords.get("separator")
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
        if separator is not None and len(separator) != 1:
            raise ValueError("separator must be one character, 'tab' or 'space'.")
        return cls(**keywords | {"separator": separator})


def names(value: str | Sequence[str] | None) -> list[str]:
    """An option that holds several names, given as a list or with commas between."""
    return [name.strip() for name in (value.split(",") if isinstance(value, str) else value or [])]


def how(**values: str) -> str:
    """How to give these options, on the command line and in Python."""
    flags = " ".join(
        f"--{name} {value if value.replace('-', '').isalnum() else repr(value)}"
        for name, value in values.items()
    )
    keywords = ", ".join(f'{name}="{value}"' for name, value in values.items())
    return f"{flags} (in Python, {keywords})"


def quoted(values: Iterable[object], most: int = 60) -> str:
    """A user's names on one line, for a message."""
    shown = [repr(str(value).strip()[:60]) for value in values]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
