"""Replacing files in a folder: all of them or none, whatever happens to the program.

>>> import tempfile
>>> with tempfile.TemporaryDirectory() as folder:
...     with staged(Path(folder)) as stage:
...         _ = (stage / "roads.csv").write_text("a,b")
...     os.listdir(folder)
['roads.csv']

Files are prepared in the system's temporary folder. Only the last step touches the destination,
under a lock and with a journal. If the program is killed, a watchdog (this file, run as a script)
undoes a half-made step and clears up. If that is killed too, the next lock on the folder does.
"""

import filecmp
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_JOURNAL = ".routebook-unfinished"


@contextmanager
def staged(
    folder: Path, settle: Callable[[Path], Iterable[str] | None] | None = None
) -> Iterator[Path]:
    """An empty folder, whose files replace their namesakes in ``folder`` if the block succeeds.

    Parameters
    ----------
    folder
        The destination. It and its subfolders are made as needed.
    settle
        Called with the stage just before the files move, while no other run can change
        ``folder``: the place to look at what would be replaced. It may raise to refuse, add files
        to the stage or take them out, and return the names of files to delete from ``folder``.
    """
    check_folder(folder)
    with scratch(folder) as stage:
        yield stage
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            obsolete = settle(stage) if settle else None
            try:
                _move_in(stage, folder, obsolete or ())
            finally:
                _recover(folder)


def write(path: Path, content: str | bytes) -> None:
    """Replace one file. Text is written as UTF-8."""
    with staged(path.parent) as stage:
        (stage / path.name).write_bytes(content.encode() if isinstance(content, str) else content)


def names(folder: Path) -> list[str]:
    """The files in and under a folder, as sorted relative paths with forward slashes."""
    return sorted(f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file())


def check_folder(folder: Path) -> None:
    """Refuse a folder that could be neither written to nor made."""
    nearest = next(f for f in (folder, *folder.absolute().parents) if os.path.lexists(f))
    if not nearest.is_dir():
        raise ValueError(f"{nearest} is not a folder. Move it, or write somewhere else.")
    if not os.access(nearest, os.W_OK):
        raise ValueError(f"You may not write in {nearest}. Write somewhere else.")


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    """Keep other runs from changing an existing folder, and first undo any half-made change.

    Without ``wait``, a folder in use raises ``BlockingIOError``. Locks do not nest.
    """
    with _lock(folder, wait):
        _recover(folder)
        yield


@contextmanager
def scratch(destination: Path | None = None) -> Iterator[Path]:
    """A temporary folder that goes even after ``kill -9``, as does a half-made change in
    ``destination``."""
    place = Path(tempfile.mkdtemp(prefix="routebook-"))
    with subprocess.Popen(
        [sys.executable, "-P", __file__, place, (destination or place).absolute()],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # out of reach of a signal to our whole group
    ) as watchdog:
        try:
            yield place
        finally:
            shutil.rmtree(place, ignore_errors=True)
            watchdog.kill()


if sys.platform == "win32":

    @contextmanager
    def _lock(folder: Path, wait: bool) -> Iterator[None]:
        import filelock  # Windows cannot lock a folder; this file goes when it is released

        try:
            held = filelock.FileLock(folder / ".routebook-lock").acquire(-1 if wait else 0)
        except filelock.Timeout:
            raise BlockingIOError(f"{folder} is in use.") from None
        with held:
            yield

else:
    import fcntl

    @contextmanager
    def _lock(folder: Path, wait: bool) -> Iterator[None]:
        handle = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            yield
        finally:
            os.close(handle)


def _move_in(stage: Path, folder: Path, obsolete: Iterable[str]) -> None:
    """Change the folder. Until the plan is deleted, ``_recover`` can undo every step."""
    journal, fresh = folder / _JOURNAL, names(stage)
    plan: dict[str, list[int] | None] = dict.fromkeys(sorted(set(obsolete) - set(fresh)))
    for name in fresh:
        target, new = folder / name, journal / "new" / name
        check_folder(target.parent)
        if target.is_dir():
            raise ValueError(f"{target} is a folder. Move it, or write somewhere else.")
        if target.is_file() and filecmp.cmp(stage / name, target, shallow=False):
            continue
        new.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(stage / name, new)  # a copy takes the destination's group and access rules
        if target.is_file():
            shutil.copymode(target, new)
        plan[name] = _stamp(new)
    for name in plan:
        if os.path.lexists(folder / name):
            _keep(folder / name, journal / "old" / name)
    journal.mkdir(exist_ok=True)
    (journal / "draft").write_text(json.dumps(plan), encoding="utf-8")
    (journal / "draft").replace(journal / "plan")
    for name, stamp in plan.items():
        if stamp is None:
            _delete(folder, name)
        else:
            _move(journal / "new" / name, folder / name)
    (journal / "plan").unlink()


def _recover(folder: Path) -> None:
    """Undo what a journal's plan has done, except to files changed since, and drop the journal."""
    journal = folder / _JOURNAL
    if (journal / "plan").exists():
        for name, stamp in json.loads((journal / "plan").read_bytes()).items():
            target, old = folder / name, journal / "old" / name
            if Path(name).anchor or ".." in Path(name).parts or _stamp(target) != stamp:
                continue
            if os.path.lexists(old):
                _move(old, target)
            elif not (journal / "new" / name).exists():
                _delete(folder, name)
        (journal / "plan").unlink()
    if journal.exists():
        shutil.rmtree(journal)


def _stamp(path: Path) -> list[int] | None:
    """What tells a file from another of its name, and survives a move."""
    if not os.path.lexists(path):
        return None
    status = path.lstat()
    return [status.st_size, status.st_mtime_ns]


def _keep(file: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(file, copy, follow_symlinks=False)


def _move(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    file.replace(target)


def _delete(folder: Path, name: str) -> None:
    """Delete a file, and the subfolders that this leaves empty."""
    (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _watch(place: Path, destination: Path) -> None:
    """The watchdog. Its input ends only if the program that started it has died."""
    sys.stdin.read()
    try:
        if (destination / _JOURNAL).exists():
            with _lock(destination, wait=True):
                _recover(destination)
    finally:
        shutil.rmtree(place, ignore_errors=True)


if __name__ == "__main__":
    _watch(*map(Path, sys.argv[1:]))
