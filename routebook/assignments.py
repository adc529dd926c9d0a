"""Graded assignments: each student's own networks, and the key that goes with them."""

import hashlib
import secrets
import unicodedata
from functools import partial
from pathlib import Path

from nbformat import NotebookNode
from tqdm import tqdm

from lib.core import replacing
from lib.publish.page import literal
from routebook import contents, starting
from routebook.contents import as_text
from routebook.editions import Editions
from routebook.execute import Runner, side_by_side
from routebook.records import Handouts

KEYS, NAME = "instructor/keys", "name.txt"
SECRET = f"{KEYS}/seed.txt"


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


def folder_name(student: str, kinds: str = "LMN") -> str:
    """A name as a folder that is safe on every system: its letters, marks and numbers."""
    text = unicodedata.normalize("NFC", student).casefold()
    kept = (c if c == "_" or unicodedata.category(c)[0] in kinds else " " for c in text)
    return "-".join("".join(kept).split())[:80].encode()[:255].decode(errors="ignore")


def _folders(out: Handouts, students: list[str]) -> dict[str, str]:
    """Each student by their folder. One whose folder was named without marks stays in it."""
    folders = {folder_name(student): student for student in students}
    for full, student in list(folders.items()):
        bare = folder_name(student, "LN")
        keys = out.folder / KEYS / bare
        if bare in ("", full) or not keys.is_dir() or (out.folder / KEYS / full).exists():
            continue
        if (keys / NAME).exists():
            theirs = folder_name((keys / NAME).read_text(encoding="utf-8")) == full
        else:
            theirs = True
            if rivals := [
                one for one in students if one != student and folder_name(one, "LN") == bare
            ]:
                raise ValueError(
                    f"{keys} may belong to {student!r} or to {rivals[0]!r}. Run once with only its "
                    "owner in the list."
                )
        if theirs:
            folders[bare] = folders.pop(full)
    return folders


def assign(root: Path, out: Handouts, students: list[str], *, size: str, seed: int | None) -> None:
    """Write ``assignments/NAME/`` for each student, and ``instructor/keys/NAME/`` to match.

    A student's networks follow from their name and the class's seed. That is drawn at random
    unless given, and is kept with the keys. An assignment that has been set is not set again.
    """
    out.write({SECRET: f"{secrets.randbits(64) if seed is None else seed}\n"}, replace=False)
    secret = int((out.folder / SECRET).read_text(encoding="utf-8"))
    if seed not in (None, secret):
        raise ValueError(
            f"{out.folder} was set with another seed. Drop --seed, or use a new folder."
        )
    editions = Editions(contents.contents(root)[1], {})
    templates = sorted((root / "book" / "assignments").glob("*.md"))
    folders, notes = _folders(out, students), dict[str, str]()
    for who, student in folders.items():
        notes[f"{KEYS}/{who}/{NAME}"] = f"{student}\n"
        notes[f"assignments/{who}/README.md"] = starting.ASSIGNMENT
    out.write(notes)
    jobs = [
        (who, template)
        for who in folders
        for template in templates
        if not all(
            (out.folder / part / who / f"{template.stem}.ipynb").exists()
            for part in ("assignments", KEYS)
        )
    ]
    with side_by_side(partial(_set, secret, size), jobs) as finished:
        for (who, template), (key, data) in tqdm(finished, "Assignments", len(jobs), disable=None):
            name = f"assignments/{template.stem}"
            files: dict[str, str | bytes] = {f"assignments/{who}/{n}": data[n] for n in data}
            files[f"{KEYS}/{who}/{template.stem}.ipynb"] = _named(
                editions.instructor(name, key), "Key for", folders[who]
            )
            key.cells = [
                cell for cell in key.cells if not contents.tagged(cell, "parameters", "secret")
            ]
            files[f"assignments/{who}/{template.stem}.ipynb"] = _named(
                editions.student(name, key), "Set for", folders[who]
            )
            out.write(files)


def _named(notebook: NotebookNode, words: str, student: str) -> str:
    """A notebook's file, with the student's name under its title."""
    opening, line = notebook.cells[0], f"\n\n**{words} {literal(student)}**"
    opening.source = contents.TITLE.sub(lambda title: title[0] + line, opening.source, count=1)
    return as_text(notebook)


def _set(
    secret: int, size: str, job: tuple[str, Path], execute: Runner
) -> tuple[NotebookNode, dict[str, bytes]]:
    """Run one template for one student. Returns the key and the data files that it wrote."""
    who, template = job
    seed = int.from_bytes(hashlib.sha256(f"{secret}/{who}/{template.stem}".encode()).digest()[:8])
    with replacing.scratch() as folder:
        key = execute(contents.read(template), {"size": size, "seed": seed}, folder)
        return key, {path.name: path.read_bytes() for path in folder.iterdir()}
