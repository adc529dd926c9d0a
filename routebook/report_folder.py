"""Putting a finished report in its folder: all of it or none, and never over another's file."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

MANIFEST = ".routebook-report.json"
"""Lists the files of the last report, with a fingerprint of each."""


def check_free(out: Path, names: Iterable[str]) -> None:
    """Refuse if one of ``names`` in ``out`` is anything but a report's own, unchanged file."""
    own = _own_files(out)
    for name in names:
        path = out / name
        for folder in (out, path.parent):
            if (folder.exists() or folder.is_symlink()) and not folder.is_dir():
                raise ValueError(f"{folder} is not a folder. Move it, or choose another --out.")
        if (path.exists() or path.is_symlink()) and name not in own:
            raise ValueError(
                f"{path} was not made by a report, or has been changed since, so it is left "
                "alone. Move it, or choose another --out."
            )


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """An empty folder, whose files replace the report in ``out`` if the block succeeds."""
    with ExitStack() as undo:
        if not out.exists():
            out.mkdir(parents=True)
            undo.callback(_remove_if_empty, out)
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=out) as folder:
            new, old = Path(folder, "new"), Path(folder, "old")
            new.mkdir()
            yield new
            _swap(out, new, old)


def _swap(out: Path, new: Path, old: Path) -> None:
    files = {f.relative_to(new).as_posix(): _fingerprint(f) for f in new.rglob("*") if f.is_file()}
    check_free(out, files)
    (new / MANIFEST).write_text(json.dumps(files, indent=1), encoding="utf-8")
    earlier = [*_own_files(out), MANIFEST] if (out / MANIFEST).exists() else []
    moves = [(out / name, old / name) for name in earlier]
    moves += [(new / name, out / name) for name in [MANIFEST, *files]]
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()


def _own_files(out: Path) -> list[str]:
    """The files of the last report that are still as it left them."""
    if not (out / MANIFEST).exists():
        return []
    try:
        listed = dict(json.loads((out / MANIFEST).read_text(encoding="utf-8")))
    except (ValueError, TypeError):
        raise ValueError(f"{out / MANIFEST} is damaged. Choose another --out.") from None
    return [
        name
        for name, fingerprint in listed.items()
        if (path := out / name).is_file()
        and not path.is_symlink()
        and path.resolve().is_relative_to(out.resolve())
        and _fingerprint(path) == fingerprint
    ]


def _fingerprint(path: Path) -> str:
    content = path.read_bytes()
    if path.suffix == ".ipynb":  # running it again is no change, but editing a cell is
        with suppress(ValueError, LookupError, TypeError):
            sources = ("".join(cell["source"]) for cell in json.loads(content)["cells"])
            content = "".join(sources).encode()
    return hashlib.sha256(content).hexdigest()


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()
