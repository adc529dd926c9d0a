"""All that a page's outputs depend on, which is what the cache keeps them under."""

import ast
import glob
import os
import platform
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

import matplotlib as mpl
from nbformat import NotebookNode

from lib.core import downloads
from lib.core.locations import BOOK, DATA
from lib.files import siblings
from lib.inference import cluster
from routebook.cache import digest

_PACKAGES = {"lib": Path(downloads.__file__).parents[1], "routebook": Path(__file__).parent}
_VARIABLES = (
    "MPLBACKEND",
    "NUMBA_DISABLE_JIT",
    "PYTHONHASHSEED",
    "PYTHONOPTIMIZE",
    "PYTHONSTARTUP",
    "PYTHONWARNINGS",
)
"""Those of the environment that change what a kernel does."""

_ROAMING = re.compile(r"lib\.core(\.| import )locations|Path\.home\(|__file__|sys\.path|subprocess")
"""Ways out of a kernel's empty folder that name no file in full."""


class Files:
    """The files that ``find`` gives, as they are now. Those that do not exist are left out."""

    def __init__(self, find: Callable[[], Iterable[Path]]) -> None:
        self._find = find
        self._stamps = self._look()
        self.digest = digest(*((path.name, _content(path)) for path in self._stamps))

    def touched(self) -> bool:
        """Whether any has since come, gone or been written to, even if it was then put back."""
        return self._look() != self._stamps

    def _look(self) -> dict[Path, tuple[int, int, int]]:
        stamps = {}
        for path in self._find():
            try:
                status = path.stat()
            except OSError:
                continue
            stamps[path] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return stamps


class Inputs:
    """What all pages depend on, as it is now."""

    def __init__(self) -> None:
        self._tools = Files(lambda: [*_installed(), *_tree(_PACKAGES["routebook"])])
        self._library = Files(_library_and_data)
        self.tools = digest(sys.version, sys.platform, platform.machine(), self._tools.digest)
        """A digest of Python, the installed packages and ``routebook``."""
        self.everything = digest(
            self.tools,
            self._library.digest,
            [os.environ.get(name) for name in _VARIABLES],
            bool(os.environ.get(cluster.VARIABLE)),
        )
        """A digest of those, and of ``lib``, the data and the environment."""

    def touched(self) -> bool:
        """Whether what is made now may not be what the digests stand for."""
        return self._tools.touched() or self._library.touched()


class PageInputs:
    """What the code cells of a page depend on, with their parameters in place.

    That is ``shared``, anything in ``more``, and what the code names: files by their full path,
    variables of the environment, and modules that are not installed.
    """

    def __init__(self, shared: Inputs, code: list[NotebookNode], *more: object) -> None:
        self._shared = shared
        try:
            nodes = [node for cell in code for node in ast.walk(ast.parse(cell.source))]
            plain = not any(_ROAMING.search(cell.source) for cell in code)
        except SyntaxError:  # such as %run, or a shell command
            nodes, plain = [], False
        values = (node.value for node in nodes if isinstance(node, ast.Constant))
        words = sorted({value for value in values if isinstance(value, str)})
        paths = [Path(path) for path in map(os.path.expanduser, words) if _is_full_path(path)]
        modules = sorted({name.partition(".")[0] for node in nodes for name in _imported(node)})
        self._named = Files(lambda: [*_with_siblings(paths), *_behind(modules)])
        self.known = plain and not any(map(os.path.isdir, paths))
        """Whether the code shows what it reads. If not, its page must run each time."""
        self.key = digest(
            shared.everything,
            [(cell.source, _marks(cell)) for cell in code],
            self._named.digest,
            [os.environ.get(word) for word in words if word.isidentifier() and word.isupper()],
            *more,
        )

    def touched(self) -> bool:
        """Whether a run that ends now may not be what the key stands for."""
        return self._shared.touched() or self._named.touched()


def _marks(cell: NotebookNode) -> dict[str, object]:
    """A cell's tags and the like, without jupytext's count of the blank lines after it."""
    return {key: value for key, value in cell.metadata.items() if not key.startswith("lines_to_")}


def _content(path: Path) -> str | None:
    try:
        return digest(path.read_bytes())
    except OSError:
        return None


def _tree(folder: Path) -> Iterator[Path]:
    """The files under a folder, less what Python and editors leave, and a wheel's book and data."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = sorted(f for f in folders if not f.startswith((".", "__pycache__", "_bundle")))
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))


def _installed() -> Iterator[Path]:
    """Each package's version, and the checksums of its files. Parsing them would be slower."""
    for folder in dict.fromkeys(Path(entry).resolve() for entry in sys.path):
        for record in sorted(folder.glob("*.*-info")):
            yield from (record / name for name in ("METADATA", "RECORD", "PKG-INFO"))


def _library_and_data() -> Iterator[Path]:
    yield from _tree(_PACKAGES["lib"])
    yield from _tree(DATA)
    yield from (downloads.folder() / name for name in downloads.SOURCES)
    yield Path(mpl.matplotlib_fname())


def _is_full_path(text: str) -> bool:
    return Path(text).is_absolute() and bool(re.search(r"\w", text))


def _with_siblings(paths: list[Path]) -> Iterator[Path]:
    """Each file, and those that are read with it, such as its places or a shapefile's parts."""
    for path in filter(os.path.isfile, paths):
        yield from sorted(path.parent.glob(f"{glob.escape(siblings.stem(path))}*"))
        for words in (siblings.PLACES, "layers"):
            yield from (other for group in siblings.beside(path, words) for other in group)


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [node.module] if node.module else []
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _behind(modules: list[str]) -> Iterator[Path]:
    """The files behind modules, where no installed version speaks for them."""
    if "routebook" in modules:  # routebook.report runs these
        yield from (BOOK / "reports" / f"{family}.md" for family in ("highways", "airlines"))
    for name in modules:
        if name in {*_PACKAGES, *sys.stdlib_module_names, "__main__"}:
            continue
        if spec := find_spec(name):
            for place in map(Path, spec.submodule_search_locations or [str(spec.origin)]):
                if not {"site-packages", "dist-packages"}.intersection(place.parts):
                    yield from _tree(place) if place.is_dir() else sorted(place.parent.glob("*.py"))
