"""Graded assignments: each student's own networks, and the key that goes with them."""

import hashlib
import re
import secrets
import unicodedata
from functools import partial
from pathlib import Path

from nbformat import NotebookNode
from tqdm import tqdm

from lib.core import replacing
from routebook import contents
from routebook.contents import as_text
from routebook.editions import Editions
from routebook.execute import Runner, side_by_side
from routebook.records import Handouts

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
    out.write({SECRET: f"{secrets.randbits(64) if seed is None else seed}\n"}, replace=False)
    secret = int((out.folder / SECRET).read_text(encoding="utf-8"))
    if seed not in (None, secret):
        raise ValueError(
            f"{out.folder} was set with another seed. Drop --seed, or use a new folder."
        )
    editions = Editions(root, contents.contents(root)[1], {})
    templates = sorted((root / "book" / "assignments").glob("*.md"))
    jobs = [(folder_name(student), template) for student in students for template in templates]
    with side_by_side(partial(_set, secret, size), jobs) as finished:
        for (who, template), (key, data) in tqdm(finished, "Assignments", len(jobs)):
            files: dict[str, str | bytes] = {f"assignments/{who}/{n}": data[n] for n in data}
            files[f"instructor/keys/{who}/{template.stem}.ipynb"] = as_text(
                editions.instructor(key)
            )
            key.cells = [
                cell for cell in key.cells if not contents.tagged(cell, "parameters", "secret")
            ]
            files[f"assignments/{who}/{template.stem}.ipynb"] = as_text(editions.student(key))
            out.write(files)


def _set(
    secret: int, size: str, job: tuple[str, Path], execute: Runner
) -> tuple[NotebookNode, dict[str, bytes]]:
    """Run one template for one student. Returns the key and the data files that it wrote."""
    who, template = job
    seed = int.from_bytes(hashlib.sha256(f"{secret}/{who}/{template.stem}".encode()).digest()[:8])
    with replacing.scratch() as folder:
        key = execute(contents.read(template), {"size": size, "seed": seed}, folder)
        return key, {path.name: path.read_bytes() for path in folder.iterdir()}
