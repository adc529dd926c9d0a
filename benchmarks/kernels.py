"""Starting hundreds of kernels side by side: ours, and with ports chosen beforehand by Jupyter.

    python -m benchmarks.kernels [KERNELS [AT_ONCE]]

Kernels are started from separate processes, as when several commands run at once.
"""

import logging
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import joblib
import zmq
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync

from lib.core import replacing
from routebook import kernels

PATIENCE = 120


@contextmanager
def jupyters(cwd: Path, private: Path) -> Iterator[Any]:
    manager = AsyncKernelManager(kernel_name="python3", connection_file=str(private / "k.json"))
    run_sync(manager.start_kernel)(cwd=str(cwd), stderr=subprocess.DEVNULL)
    client = manager.client()
    manager.client = lambda: client
    try:
        yield manager
    finally:
        client.stop_channels()
        run_sync(manager.shutdown_kernel)(now=True)


def start(way: str) -> str:
    """Start one kernel, wait for its first answer, and say how that went."""
    logging.disable()
    starter = kernels.kernel if way == "routebook" else jupyters
    try:
        with replacing.scratch() as private, starter(private, private) as manager:
            client = manager.client()
            client.start_channels()
            client.shell_channel.socket.sndtimeo = 1000 * PATIENCE  # or it may wait for ever
            run_sync(client.wait_for_ready)(timeout=PATIENCE)
    except (ValueError, RuntimeError) as error:
        return str(error)
    except zmq.Again:
        return "hung"
    return "started"


def main(count: int = 300, at_once: int = 16) -> None:
    for way in ("routebook", "Jupyter"):
        began = time.perf_counter()
        outcomes = joblib.Parallel(at_once)(joblib.delayed(start)(way) for _ in range(count))
        seconds = time.perf_counter() - began
        print(
            f"| {way} | {at_once} at once | {dict(Counter(outcomes))} | {seconds:.0f} s |",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
