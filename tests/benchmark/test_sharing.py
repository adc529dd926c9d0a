import os
import subprocess
import sys

from lib.benchmark import sharing

PAGE = """
import os, sys, time
from lib.benchmark.sharing import once

def work(job):
    time.sleep(0.05)
    with open(sys.argv[1], "a") as log:
        print(job, file=log)
    return job, os.getpid()

print(once(work, {f"job{k}": k for k in range(20)}))
"""


def test_pages_side_by_side_do_each_job_once_and_get_the_same_results(tmp_path):
    env = {**os.environ, sharing.VARIABLE: str(tmp_path), "LOKY_MAX_CPU_COUNT": "1"}
    command = [sys.executable, "-c", PAGE, tmp_path / "log"]
    pages = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (page.communicate()[0] for page in pages)
    assert first == second
    assert sorted(map(int, (tmp_path / "log").read_text().split())) == list(range(20))


def test_changing_a_result_does_not_change_the_next():
    sharing.once(list, {"letters": "ab"})["letters"].clear()
    assert sharing.once(list, {"letters": "ab"}) == {"letters": ["a", "b"]}
