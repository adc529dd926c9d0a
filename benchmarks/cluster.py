"""What a task costs on a Dask cluster beyond its work, with two workers on loopback."""

import time

import joblib
from distributed import Client, LocalCluster

from lib import highways, inference


def main() -> None:
    fit = inference.given(highways.load("brazil"), "gpn", decay=75)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask", n_jobs=-1),
    ):
        fit.ensemble(20, seed=1)
        rounds = 100
        wall, cpu = time.perf_counter(), time.process_time()
        for _ in range(rounds):
            fit.observe(id, 2, seed=1)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    # The client and the scheduler share this process, and handle the tasks one at a time.
    print(f"| Round trip of a task with one replica of Brazil | {1e3 * wall / rounds:.0f} ms |")
    print(f"| Client and scheduler time for each task | {1e3 * cpu / rounds / 2:.1f} ms |")


if __name__ == "__main__":
    main()
