"""A Python that imports the book's libraries once, and is then forked for each page.

The imports take longer than many a chapter. Each copy starts from the same state, so no page can
see what another did. Only on Linux is it safe to fork with these libraries loaded.
"""

import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from lib.core import workers

_MODULES = [
    "ipykernel.debugger",
    "ipykernel.kernelapp",
    "lib.benchmark",
    "lib.flows",
    "lib.publish.page",
    "networkx",
    "scipy.stats",
    "sklearn.discriminant_analysis",
    "sklearn.linear_model",
]
_AS_IN_A_KERNEL = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",
}


class Copy:
    """A forked process, with as much of ``subprocess.Popen`` as Jupyter uses."""

    stdin = stdout = stderr = None

    def __init__(self, pid: int) -> None:
        self.pid, self.ended = pid, False

    def send_signal(self, number: int) -> None:
        """Signal the process, unless it has ended."""
        try:
            if not self.ended:
                os.kill(self.pid, number)
        except ProcessLookupError:
            self.ended = True

    def poll(self) -> int | None:
        """None while it runs, and then 1: only its parent could know the real status."""
        self.send_signal(0)
        return 1 if self.ended else None

    def wait(self) -> int:
        """Wait for it to end."""
        while (status := self.poll()) is None:
            time.sleep(0.02)
        return status


class Nursery:
    """Our end of the pipes to the process that is forked."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process, self._turn = process, Lock()

    def fork(
        self, code: str, arguments: list[str], cwd: str, env: Mapping[str, str], log: str
    ) -> Copy:
        """Start the like of ``python -c code *arguments``, with its output in the file ``log``."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        with self._turn:
            requests.write(json.dumps([code, arguments, cwd, dict(env), log]).encode() + b"\n")
            pid = answers.readline()
        if not pid:
            raise OSError("the process that starts kernels has ended")
        return Copy(int(pid))


@contextmanager
def nursery(env: Mapping[str, str]) -> Iterator[Nursery]:
    """A nursery whose libraries are imported with ``env`` added to the environment."""
    command = workers.python("from routebook.nursery import serve; serve()")
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        env={**_AS_IN_A_KERNEL, **os.environ, **env},
        start_new_session=True,
    ) as process:
        try:
            yield Nursery(process)
        finally:
            process.kill()


def serve() -> None:
    """Fork for each request. In a copy, this returns when its code has run."""
    answers = os.dup(1)
    os.dup2(2, 1)  # so that nothing printed is taken for an answer
    _prepare()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # a copy that ends leaves no zombie
    parent = os.getpid()
    for line in sys.stdin:
        if pid := os.fork():
            os.write(answers, b"%d\n" % pid)
            continue
        code, arguments, cwd, env, log = json.loads(line)
        os.setsid()
        os.close(answers)
        with Path(os.devnull).open("rb") as nothing, Path(log).open("ab") as errors:
            for number, file in enumerate([nothing, errors, errors]):
                os.dup2(file.fileno(), number)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        workers.follow(parent)
        os.chdir(cwd)
        os.environ.update(env)
        sys.argv[1:], tempfile.tempdir = arguments, None
        return exec(code, {})


def _prepare() -> None:
    """Do what nearly every page would do first."""
    gc.disable()
    for name in _MODULES:
        importlib.import_module(name)
    from numba import njit

    from lib import maps

    njit(lambda: 0)()  # Numba builds its tables at the first call
    maps.coasts()
    gc.freeze()  # or each collection in a copy would go through all of it again
    gc.enable()
