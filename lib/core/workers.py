"""Making sure that a helper process does not outlive the program that it works for."""

import os
import sys
import threading
import time
from contextlib import suppress


def follow(owner: int) -> None:
    """End this process when the one numbered ``owner`` ends, even if that is by ``kill -9``."""

    def watch() -> None:
        with suppress(OSError):  # it has gone already
            _wait_for(owner)
        os._exit(1)

    threading.Thread(target=watch, name="follow", daemon=True).start()


def python(code: str) -> list[str]:
    """The command that runs ``code`` in this same Python, for no longer than we live."""
    start = f"from lib.core.workers import follow; follow({os.getpid()})"
    return [sys.executable, "-P", "-c", f"{start}; {code}"]


def _wait_for(owner: int) -> None:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, owner)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        parent = os.getppid()
        while os.getppid() == parent:  # an orphan is given a new parent
            os.kill(owner, 0)
            time.sleep(0.2)
