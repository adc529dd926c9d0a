"""Timing shared by the benchmarks: CPU seconds on one thread, and peak memory."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from threadpoolctl import threadpool_limits


def seconds(work: Callable[[], object], *, budget: float = 0.5, least: int = 3) -> float:
    """The median CPU time of ``work``, after one untimed call to load compiled code."""
    times: list[float] = []
    with threadpool_limits(1):
        work()
        while len(times) < least or sum(times) < budget:
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return sorted(times)[len(times) // 2]


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a fresh Python process that runs ``code``. Linux only."""
    peak = "print(next(s for s in open('/proc/self/status') if 'VmHWM' in s).split()[1])"
    done = subprocess.run(
        [sys.executable, "-c", f"{code}\n{peak}"], capture_output=True, text=True, check=True
    )
    return int(done.stdout.split()[-1]) / 1024


def peak_while(work: Callable[[], object]) -> float:
    """The peak resident megabytes of this process during ``work``. Linux only."""
    Path("/proc/self/clear_refs").write_text("5")  # forgets the earlier peak
    work()
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def side_by_side(work: str, ours: float, peer: float) -> None:
    """Print one row: our time, the peer's, and their ratio."""
    print(f"| {work} | {ours * 1e3:.3g} ms | {peer * 1e3:.4g} ms | {peer / ours:.1f} |", flush=True)
