"""A folder shared with its user, in which only our own unchanged files are ever replaced."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path

from lib.core import replacing


class _Folder:
    """Keeps a record, in the folder, of each file written and its fingerprint."""

    RECORD: str

    def __init__(self, folder: Path) -> None:
        replacing.check_folder(folder)
        self.folder = folder

    def _fingerprint(self, path: Path) -> str:
        return hashlib.sha256(path.read_bytes()).hexdigest()

    def _record(self) -> dict[str, str]:
        path = self.folder / self.RECORD
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (ValueError, TypeError):
            raise ValueError(f"{path} is damaged. Delete it, or choose another --out.") from None

    def _is(self, name: str, *fingerprints: str | None) -> bool:
        path = self.folder / name
        return path.is_file() and not path.is_symlink() and self._fingerprint(path) in fingerprints

    def _is_inside(self, name: str) -> bool:
        return (self.folder / name).resolve().is_relative_to(self.folder.resolve())

    def _in_the_way(self, name: str, *fingerprints: str | None) -> bool:
        return os.path.lexists(self.folder / name) and not self._is(name, *fingerprints)

    def _enter(self, stage: Path, earlier: Mapping[str, str]) -> None:
        """Add the record to the stage, so that it changes together with the files."""
        fresh = {name: self._fingerprint(stage / name) for name in replacing.names(stage)}
        (stage / self.RECORD).write_text(json.dumps({**earlier, **fresh}, indent=1), "utf-8")


class ReportFolder(_Folder):
    """A report is one whole: it replaces all of the last, or refuses."""

    RECORD = ".routebook-report.json"

    def check_free(self, names: Iterable[str]) -> None:
        """Refuse now if one of ``names`` could not be written later."""
        if self.folder.exists():
            with replacing.locked(self.folder):
                self._check(names)

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """An empty folder, whose files become the report if the block succeeds."""
        with replacing.staged(self.folder, self._settle) as stage:
            yield stage

    def _check(self, names: Iterable[str]) -> None:
        record = self._record()
        for name in names:
            if self._in_the_way(name, record.get(name)):
                raise ValueError(
                    f"{self.folder / name} was not made by a report, or has been changed since, "
                    "so it is left alone. Move it, or choose another --out."
                )

    def _settle(self, stage: Path) -> list[str]:
        self._check(replacing.names(stage))
        self._enter(stage, {})
        return [
            name
            for name, fingerprint in self._record().items()
            if self._is_inside(name) and self._is(name, fingerprint)
        ]

    def _fingerprint(self, path: Path) -> str:
        if path.suffix == ".ipynb":  # running it again is no change, but editing a cell is
            with suppress(ValueError, LookupError, TypeError):
                cells = json.loads(path.read_bytes())["cells"]
                text = "".join("".join(cell["source"]) for cell in cells)
                return hashlib.sha256(text.encode()).hexdigest()
        return super()._fingerprint(path)


class Handouts(_Folder):
    """A course is many files: one that has been changed is skipped, and the rest are written."""

    RECORD = ".routebook-course.json"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.kept: list[str] = []
        """The files that were left alone because someone had changed them."""

    def unchanged(self, *patterns: str) -> list[str]:
        """The files that we wrote, that nobody has changed, and that match one of the patterns."""
        return [
            name
            for name, fingerprint in self._record().items()
            if any(fnmatchcase(name, pattern) for pattern in patterns)
            and self._is_inside(name)
            and self._is(name, fingerprint)
        ]

    def write(
        self, files: Mapping[str, bytes | str], *, replace: bool = True, drop: Iterable[str] = ()
    ) -> None:
        """Write the files together. Without ``replace``, even our own earlier ones stay.

        Our other files that match a pattern in ``drop`` are deleted, unless they have been changed.
        """

        def settle(stage: Path) -> list[str]:
            obsolete = [name for name in self.unchanged(*drop) if name not in files]
            record = {name: mark for name, mark in self._record().items() if name not in obsolete}
            for name in replacing.names(stage):
                if not replace and (self.folder / name).exists():
                    (stage / name).unlink()
                elif self._in_the_way(name, record.get(name), self._fingerprint(stage / name)):
                    (stage / name).unlink()
                    if name not in self.kept:
                        self.kept.append(name)
            self._enter(stage, record)
            return obsolete

        with replacing.staged(self.folder, settle) as stage:
            for name, content in files.items():
                (stage / name).parent.mkdir(parents=True, exist_ok=True)
                (stage / name).write_bytes(
                    content.encode() if isinstance(content, str) else content
                )
