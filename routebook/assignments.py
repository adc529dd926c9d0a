"""Graded assignments: each student's own networks, and the key that goes with them."""

import hashlib
import re
import secrets
import tempfile
import unicodedata
from functools import partial
from pathlib import Path

import joblib
from nbformat import NotebookNode
from tqdm import tqdm

from routebook import contents
from routebook.course import Handouts
from routebook.editions import Editions
from routebook.execute import execute, share_cores

SECRET = "instructor/keys/seed.txt"


def roster(path: Path) -> list[str]:
    """The names in a text file, one on each line."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise ValueError(
            f"{path} is not UTF-8 text. Save it as such, one name on each line."
        ) from None
    names: dict[str, str] = {}
    for line in filter(None, map(str.strip, lines)):
        folder = folder_name(line)
        if not folder or folder in names:
            clash = f"gives the same folder as {names[folder]!r}" if folder else "has no letters"
            raise ValueError(f"{path}: {line!r} {clash}. Add a student number to it.")
        names[folder] = line
    if not names:
        raise ValueError(f"{path} lists nobody. Put one student's name on each line.")
    return list(names.values())


def folder_name(student: str) -> str:
    """A name as a folder that is safe on every system."""
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", student).casefold()))[:80]


def assign(root: Path, out: Handouts, students: list[str], *, size: str, seed: int | None) -> None:
    """Write ``assignments/NAME/`` for each student, and ``instructor/keys/NAME/`` to match.

    A student's networks follow from their name and the class's seed. That is drawn at random
    unless given, and is kept with the keys, so that running again changes nobody's assignment.
    """
    saved = out.folder / SECRET
    earlier = int(saved.read_text(encoding="utf-8")) if saved.exists() else None
    if earlier is not None and seed not in (None, earlier):
        raise ValueError(
            f"{out.folder} was set with another seed. Drop --seed, or use a new folder."
        )
    secret = next(value for value in (earlier, seed, secrets.randbits(64)) if value is not None)
    out.write(SECRET, f"{secret}\n")
    editions = Editions(root, contents.contents(root)[1], {})
    templates = sorted((root / "book" / "assignments").glob("*.md"))
    jobs = [(folder_name(student), template) for student in students for template in templates]
    work = (joblib.delayed(partial(_set, secret, size))(*job) for job in jobs)
    results = joblib.Parallel(-1, return_as="generator", batch_size=1)(work)
    for (who, template), (key, files) in zip(
        jobs, tqdm(results, "Assignments", len(jobs)), strict=True
    ):
        out.write(f"instructor/keys/{who}/{template.stem}.ipynb", editions.instructor(key))
        key.cells = [
            cell for cell in key.cells if not contents.tagged(cell, "parameters", "secret")
        ]
        out.write(f"assignments/{who}/{template.stem}.ipynb", editions.student(key))
        for name, data in files.items():
            out.write(f"assignments/{who}/{name}", data)


def _set(secret: int, size: str, who: str, template: Path) -> tuple[NotebookNode, dict[str, bytes]]:
    """Run one template for one student. Returns the key and the data files that it wrote."""
    share_cores(1)
    seed = int.from_bytes(hashlib.sha256(f"{secret}/{who}/{template.stem}".encode()).digest()[:8])
    with tempfile.TemporaryDirectory() as folder:
        key = execute(contents.read(template), {"size": size, "seed": seed}, Path(folder))
        return key, {path.name: path.read_bytes() for path in Path(folder).iterdir()}
