"""The ``kernel`` decorator: Numba's ``njit``, with a cache that follows imports.

Numba builds the functions and constants that a kernel uses into its machine code, yet its own
cache looks only at the kernel's file. Here the cached files are named after a fingerprint of that
file and of every file of ``lib`` that it imports, directly or not.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from numba import njit
from numba.core.caching import CompileResultCacheImpl, FunctionCache

_ROOT = Path(__file__).parents[2]
# A pattern, since parsing every file would slow each start.
_IMPORT = re.compile(r"(?:from|import) (lib\b[\w.]*)(?: import (\([^)]*|.*))?")


def kernel(function: Callable | None = None, **options: Any) -> Any:
    """Compile a function of ``lib``: ``@kernel``, or ``@kernel(inline="always")`` and the like."""
    if function is None:
        return partial(kernel, **options)
    compiled = njit(**options)(function)
    with suppress(RuntimeError):  # no folder can be written to, so each process compiles anew
        compiled._cache = _Cache(function)
    return compiled


def helper(function: Callable) -> Any:
    """A small kernel for inner loops. It makes no array, and so need not count references."""
    return kernel(function, _nrt=False, forceinline=True)


class _Source(NamedTuple):
    spec: object  # a module gets a new one each time it is loaded
    digest: bytes
    imports: set[str]


_SOURCES: dict[str, _Source] = {}


def _source(name: str) -> _Source:
    """What a module's file held when it was loaded; empty for a name that is no module."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if name not in _SOURCES or _SOURCES[name].spec is not spec:
        stem = _ROOT.joinpath(*name.split("."))
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        text = path.read_text(encoding="utf-8") if path.is_file() else ""
        imports = set()
        for module, members in _IMPORT.findall(text):
            imports.add(module)
            if _ROOT.joinpath(*module.split(".")).is_dir():  # its members may be modules too
                imports.update(f"{module}.{member}" for member in re.findall(r"\w+", members))
        _SOURCES[name] = _Source(spec, hashlib.sha256(text.encode()).digest(), imports)
    return _SOURCES[name]


def fingerprint(module: str) -> str:
    """A hash of a module's source and of all that it imports from ``lib``."""
    names = [module]
    for name in names:
        names += sorted(_source(name).imports.difference(names))
    return hashlib.sha256(b"".join(_source(name).digest for name in names)).hexdigest()[:16]


class _Naming(CompileResultCacheImpl):
    def __init__(self, function: Callable) -> None:
        self.fingerprint = fingerprint(function.__module__)
        super().__init__(function)

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        return f"{super().get_filename_base(fullname, abiflags)}.{self.fingerprint}"


class _Cache(FunctionCache):
    _impl_class = _Naming

    def save_overload(self, sig: object, data: object) -> None:
        """Save the machine code, and delete what older versions of the module left."""
        module = self._impl.filename_base.partition(".")[0]
        for path in Path(self.cache_path).glob(f"{module}.*.nb[ic]"):
            if self._impl.fingerprint not in path.name:
                with suppress(OSError):  # another process was quicker
                    path.unlink()
        super().save_overload(sig, data)
