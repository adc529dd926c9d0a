"""What a user can tell the readers, and how an error shows them the way to say it."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

CHOICES = {
    "decimal": (".", ","),
    "unlinked": ("keep", "drop"),
    "case": ("keep", "merge"),
    "far": ("keep", "drop"),
    "codeshares": ("keep", "drop"),
    "flights": ("scheduled", "all"),
    "numbered": ("0", "1"),
}
POLICIES = ("decimal", "unlinked", "case", "far", "missing")
"""These say what to do should something turn up. Any other option must find a use."""

_LISTS = ("columns", "place_columns", "sheets", "missing")


@dataclass(frozen=True)
class Options:
    """The keywords of the readers. A column left at None is recognised; "" means there is none."""

    source: str | None = None
    target: str | None = None
    layer: str | None = None
    weight: str | None = None
    along: str | None = None
    order: str | None = None
    id: str | None = None
    numbered: str | None = None
    label: str | None = None
    lon: str | None = None
    lat: str | None = None
    population: str | None = None
    columns: Sequence[str] | None = None
    separator: str | None = None
    encoding: str | None = None
    place_columns: Sequence[str] | None = None
    place_separator: str | None = None
    place_encoding: str | None = None
    decimal: str | None = None
    sheets: Sequence[str] | None = None
    crs: str | None = None
    missing: Sequence[str] | None = None
    unlinked: str | None = None
    case: str | None = None
    far: str | None = None
    flights: str | None = None
    codeshares: str | None = None

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> "Options":
        """Checked options from a reader's keywords."""
        known, given = [field.name for field in fields(cls)], {}
        for name, value in keywords.items():
            if name not in known:
                raise ValueError(f"There is no option {name!r}. Use {', '.join(known)}.")
            if value is None:
                continue
            value = str(value) if name == "numbered" else value
            if name in _LISTS and isinstance(value, Iterable):
                value = value.split(",") if isinstance(value, str) else value
                value = [str(item).strip() for item in value]
            elif not isinstance(value, str):
                raise ValueError(f"{name} must be text, not {value!r}.")
            elif name in CHOICES and value not in CHOICES[name]:
                raise ValueError(f"{name} must be {' or '.join(map(repr, CHOICES[name]))}.")
            elif name.endswith("separator"):
                value = {"tab": "\t", "\\t": "\t", "space": " "}.get(value, value)
                if len(value) != 1 or value in '"\r\n' or not value.isascii():
                    raise ValueError(f"{name} must be one character such as ';', 'tab' or 'space'.")
            given[name] = value
        return cls(**given)

    def for_places(self) -> "Options":
        """The options for the text of the list of places."""
        own = {name: getattr(self, f"place_{name}") for name in ("separator", "encoding")}
        return replace(self, columns=self.place_columns, **{k: v for k, v in own.items() if v})


def how(**values: str) -> str:
    """How to give these options, on the command line and in Python."""
    flags = " ".join(_flag(name, value) for name, value in values.items())
    keywords = ", ".join(f'{name}="{value}"' for name, value in values.items())
    return f"{flags} (in Python, {keywords})"


def _flag(name: str, value: str) -> str:
    return f"--{name.replace('_', '-')}{'=' if value[:1] == '-' else ' '}{shlex.quote(value)}"


def quoted(values: Iterable[object], most: int = 60) -> str:
    """A user's names on one line, for a message."""
    shown = [repr(str(value).strip()[:60]) for value in values]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
