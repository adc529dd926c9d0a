"""A real scheduler and worker processes, on loopback."""

import os
import socket
from functools import partial

import joblib
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

from lib import highways, inference
from lib.inference import cluster
from routebook.cli import main

ENGLAND = highways.load("england")
experiment = partial(
    inference.compare, ENGLAND, ["waxman", "gpn"], replicas=20, search_replicas=3, seed=1
)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        Client(local) as client,
    ):
        yield client


def test_joblibs_context_gives_exactly_the_local_result(client):
    with joblib.parallel_config(backend="dask", n_jobs=-1):
        there = experiment()
        workers = set(inference.spread(lambda _: os.getpid(), range(8)))
    assert workers <= set(client.run(os.getpid).values())
    pd.testing.assert_frame_equal(there.table, experiment().table, check_exact=True)


def test_a_worker_killed_midway_changes_nothing(client, tmp_path, monkeypatch):
    fit = inference.given(ENGLAND, "gpn", decay=30)
    expected = fit.observe(lambda replica: replica.lengths.sum(), 200, seed=1)

    def fatal_once(replica):
        if replica.lengths.sum() == expected[101] and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            psutil.Process().kill()
        return replica.lengths.sum()

    monkeypatch.setenv(cluster.VARIABLE, client.scheduler.address)
    assert fit.observe(fatal_once, 200, seed=1) == expected
    assert (tmp_path / "killed").exists()


def test_an_unreachable_scheduler_is_one_clear_line(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "TIMEOUT", 0.5)
    monkeypatch.chdir(tmp_path)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert main(["build", "--scheduler", address]) == 1
    assert f"No Dask scheduler answers at {address}" in capsys.readouterr().err


def test_local_workers_open_no_port():
    def listening(_):
        return len(psutil.Process().net_connections("inet"))

    with joblib.parallel_config(n_jobs=2):
        assert inference.spread(listening, range(4)) == [0] * 4
