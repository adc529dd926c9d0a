"""Starting a Jupyter kernel in this same Python, with no race for its ports.

Jupyter picks free ports, lets go of them, and a second later the kernel tries to take them. By
then another kernel may have. Here the kernel takes any free ports itself, and tells us which.
"""

import asyncio
import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Any

from jupyter_client import AsyncKernelClient, AsyncKernelManager, LocalProvisioner
from jupyter_client.kernelspec import KernelSpec
from jupyter_core.utils import run_sync

from lib.core import workers
from routebook.nursery import Nursery

PATIENCE = 300
"""Seconds to wait for a kernel to start."""

# Frozen, the objects that are left need not be collected one by one before the process ends.
_LAUNCH = "import gc, ipykernel.kernelapp as app; app.launch_new_instance(); gc.freeze()"
_OPTIONS = ["--log-level=ERROR", "--HistoryManager.enabled=False"]
_LOG = "kernel.log"


@contextmanager
def kernel(
    cwd: Path,
    private: Path,
    env: Mapping[str, str] | None = None,
    stop: Event | None = None,
    nursery: Nursery | None = None,
) -> Iterator[AsyncKernelManager]:
    """A running kernel, whose temporary files go in the empty folder ``private``.

    ``env`` adds to its environment. Setting ``stop``, from any thread, kills it. It is forked
    from the ``nursery``, if there is one.
    """
    manager = _Manager(connection_file=str(private / "connection.json"))
    manager.provisioner = _Provisioner(private, stop or Event(), nursery, manager)
    environment = {**os.environ, "TMPDIR": str(private), **(env or {})}
    try:
        with (private / _LOG).open("wb") as log:
            try:
                run_sync(manager.start_kernel)(cwd=str(cwd), env=environment, stderr=log)
            except OSError as error:
                raise cannot_start(private, str(error)) from None
        yield manager
    except BaseException:
        run_sync(manager.shutdown_kernel)(now=True)
        raise
    else:
        run_sync(manager.shutdown_kernel)()
    finally:
        for client in manager.clients:
            client.stop_channels()


def cannot_start(private: Path, cause: str) -> ValueError:
    """The error for a kernel that did not start, with its own last words if it had any."""
    said = (private / _LOG).read_text(encoding="utf-8", errors="replace").strip().splitlines()
    return ValueError(
        f"its Python kernel could not start ({cause}"
        + (f"; its last words: {said[-1]}" if said else "")
        + "). Check that there is memory to spare, and that this Python has ipykernel and may "
        "open ports on 127.0.0.1."
    )


class _Provisioner(LocalProvisioner):
    def __init__(self, private: Path, stop: Event, nursery: Nursery | None, manager: Any) -> None:
        super().__init__(parent=manager, kernel_spec=KernelSpec(language="python"))
        self._announcement, self._stop, self._nursery = private / "ports.json", stop, nursery

    async def pre_launch(self, **kwargs: Any) -> dict[str, Any]:
        return {"cmd": ["-f", str(self._announcement), *_OPTIONS], **kwargs}

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> Any:
        if self._nursery:
            where = kwargs["cwd"], kwargs["env"], kwargs["stderr"].name
            copy: Any = self._nursery.fork(_LAUNCH, cmd, *where)
            self.process, self.pid, self.pgid = copy, copy.pid, copy.pid
        else:
            await super().launch_kernel([*workers.python(_LAUNCH), *cmd], **kwargs)
        deadline = time.monotonic() + PATIENCE
        while (status := await self.poll()) is None and time.monotonic() < deadline:
            with suppress(FileNotFoundError, json.JSONDecodeError):  # not written yet
                ports = json.loads(self._announcement.read_bytes())
                self.connection_info = {**ports, "key": ports["key"].encode()}
                return self.connection_info
            await asyncio.sleep(0.02)
        raise OSError(f"no answer in {PATIENCE} s" if status is None else "it ended at once")

    async def poll(self) -> int | None:
        if self._stop.is_set():
            await self.kill()
        return await super().poll()


class _Client(AsyncKernelClient):
    def start_channels(self, *_: Any, **__: Any) -> None:
        # We watch the process itself, and the heartbeat's is the one port announced before taken.
        super().start_channels(hb=False)


class _Manager(AsyncKernelManager):
    kernel_spec = KernelSpec(language="python")  # not "python3", which may be another Python

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(client_factory=_Client, cache_ports=False, **kwargs)
        self.clients: list[Any] = []

    def client(self, **kwargs: Any) -> Any:
        self.clients.append(super().client(**kwargs))
        return self.clients[-1]
