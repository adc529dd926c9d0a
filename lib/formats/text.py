"""Opening a user's file."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from lib.formats import limits
from lib.formats.options import how


def check_file(path: Path, kind: str) -> None:
    """Refuse a file that is missing, empty or too large for its kind."""
    if not path.is_file():
        cause = "is a folder. Name the files in it" if path.is_dir() else "was not found"
        raise ValueError(f"{path} {cause}.")
    size = path.stat().st_size
    if size == 0:
        raise ValueError(f"{path.name} is empty.")
    limits.check(path.name, size / 1e6, limits.MEGABYTES[kind], f"MB for a {kind} file")


def not_text(origin: str, encoding: str | None) -> ValueError:
    """The error for bytes that are not text in ``encoding``."""
    return ValueError(
        f"{origin} is not {encoding or 'UTF-8'} text. It is binary or damaged, or it needs its "
        f"encoding named, as in {how(encoding='cp1252')}; latin-1 and utf-16 are common too."
    )


@contextmanager
def opened(path: Path, kind: str, encoding: str | None) -> Iterator[TextIO]:
    """The file as a stream of text."""
    check_file(path, kind)
    try:
        codec = codecs.lookup(encoding or "utf-8").name
        with path.open(encoding="utf-8-sig" if codec == "utf-8" else codec) as stream:
            yield stream
    except UnicodeError:
        raise not_text(path.name, encoding) from None
    except LookupError as error:
        if isinstance(error, KeyError | IndexError):
            raise
        raise ValueError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from None


def read_text(path: Path, kind: str, encoding: str | None) -> str:
    """The whole file as text."""
    with opened(path, kind, encoding) as stream:
        text = stream.read()
    if "\0" in text:
        raise not_text(path.name, encoding)
    return text
