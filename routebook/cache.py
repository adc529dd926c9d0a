"""What one build keeps for the next, each piece under a digest of all that went into it."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

LIMIT = 2**30
"""The bytes that are kept: about six builds of the book."""

_KEY = re.compile("[0-9a-f]{64}")


def digest(*parts: object) -> str:
    """A key made of bytes, and of values whose ``repr`` tells all about them."""
    hashes = (_hash(part if isinstance(part, bytes) else ascii(part).encode()) for part in parts)
    return _hash(b"".join(hashes)).hex()


def _hash(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


class Cache:
    """Bytes by key, in a folder. Without the folder, or room in it, nothing is kept.

    An entry begins with its checksum. So one that is damaged, or half written by a run that was
    killed or is still going, counts as missing, and no lock is needed.

    If ``fresh``, and always under continuous integration, every entry counts as missing.
    """

    def __init__(self, folder: Path, *, fresh: bool = False) -> None:
        self._folder = folder
        self._fresh = fresh or os.environ.get("CI", "").lower() not in ("", "0", "false")

    def get(self, key: str) -> bytes | None:
        """What was put under a key, if it is still there and sound."""
        if not self._fresh:
            with suppress(OSError):
                checksum, _, content = (self._folder / key).read_bytes().partition(b"\n")
                if checksum == digest(key, content).encode():
                    os.utime(self._folder / key)
                    return content
        return None

    def put(self, key: str, content: bytes) -> None:
        """Keep ``content`` until ``trim`` needs the room."""
        with suppress(OSError):
            (self._folder / key).write_bytes(f"{digest(key, content)}\n".encode() + content)

    def remember(self, key: str, make: Callable[[], bytes]) -> bytes:
        """What is under a key, or else what ``make`` gives, which is then kept."""
        if (content := self.get(key)) is None:
            self.put(key, content := make())
        return content

    def trim(self) -> None:
        """Delete the entries that have lain unused the longest, down to ``LIMIT``."""
        entries, total = [], 0
        for path in self._folder.glob("*"):
            if _KEY.fullmatch(path.name):
                with suppress(OSError):  # another run was quicker
                    status = path.stat()
                    entries.append((status.st_mtime_ns, status.st_size, path))
        for _, size, path in sorted(entries, reverse=True):
            if (total := total + size) > LIMIT:
                with suppress(OSError):
                    path.unlink()
