"""Fetching is tested against a server on this machine, with stand-ins for the files."""

import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lib import airlines, highways
from lib.core import downloads
from routebook import cli, contents

FILES = {file: file.encode() * 5000 for file in downloads.SOURCES}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        file = self.path.split("/")[-1]
        fault, body = self.server.faults.get(file), FILES[file]
        self.server.requests += 1
        if fault == "silent":
            self.server.finished.wait(5)
        if fault in ("silent", "hung up"):
            return
        self.send_response(404 if fault == "missing" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write({"cut off": body[:999], "corrupt": body[::-1]}.get(fault, body))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("ROUTEBOOK_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as local:
        local.faults, local.requests, local.finished = {}, 0, threading.Event()
        local.url = f"http://127.0.0.1:{local.server_port}"
        for file, body in FILES.items():
            source = downloads.Source(f"{local.url}/home", hashlib.sha256(body).hexdigest())
            monkeypatch.setitem(downloads.SOURCES, file, source)
        threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
        yield local
        local.finished.set()
        local.shutdown()


def test_fetch_downloads_once(server):
    assert airlines.available() == ["us-2014", "us-2026", "us-2001", "us-2008"]
    paths = airlines.fetch(url=server.url)
    assert {path.name: path.read_bytes() for path in paths} == {
        file: FILES[file] for file in ("DATA_EATN.zip", "DATA_USATN.zip")
    }
    assert airlines.available() == ["us-2014", "us-2026", "eatn", "usatn", "us-2001", "us-2008"]
    assert airlines.fetch(url=server.url) == paths
    assert server.requests == 2


@pytest.mark.parametrize(
    ("fault", "kind", "message"),
    [
        ("cut off", OSError, "broke off"),
        ("corrupt", ValueError, "SHA-256"),
        ("missing", OSError, "answered 404"),
        ("hung up", OSError, "offline"),
        ("silent", OSError, "offline"),
    ],
)
def test_a_failed_download_says_why_in_a_line_and_leaves_nothing(server, fault, kind, message):
    server.faults = dict.fromkeys(FILES, fault)
    with pytest.raises(kind, match=message) as failure:
        airlines.fetch(url=server.url, timeout=0.2 if fault == "silent" else 10)
    assert "\n" not in str(failure.value)
    assert list(downloads.folder().iterdir()) == []


def test_a_damaged_archive_is_refused_and_then_replaced(server):
    eatn, _ = airlines.fetch(url=server.url)
    eatn.write_bytes(b"damaged")
    with pytest.raises(ValueError, match=r"damaged.*routebook fetch"):
        airlines.load("eatn")
    airlines.fetch(url=server.url)
    assert eatn.read_bytes() == FILES[eatn.name]


def test_the_command_fetches_for_both_families(server, capsys):
    assert highways.available("compiled") == []
    assert list(airlines.catalog().query("available").index) == ["us-2014", "us-2026"]
    cli.main(["fetch"])
    assert str(downloads.folder()) in capsys.readouterr().out
    assert {path.name: path.read_bytes() for path in downloads.folder().iterdir()} == FILES
    assert highways.available("compiled") == ["africa", "roman-empire"]
    assert airlines.catalog(everything=True)["available"].all()
    reports = {page.name for page in contents.contents(contents.book_root())[1]}
    assert "reports/eatn" in reports
    assert reports.isdisjoint(f"reports/{name}" for name in ("europe", "us-2008", "us-2010"))


def test_dead_addresses_are_all_named_and_lose_no_other_file(server):
    server.faults = {"DATA_EATN.zip": "missing", "sites.csv": "corrupt"}
    with pytest.raises(OSError, match=r"DATA_EATN.zip: .*404.*sites.csv .*SHA-256"):
        downloads.fetch()
    assert {path.name for path in downloads.folder().iterdir()} == set(FILES) - set(server.faults)
    server.faults = {}
    downloads.fetch()
    assert server.requests == len(FILES) + 2


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_other_users_can_read_the_files_even_those_fetched_before(server):
    eatn, _ = airlines.fetch()
    eatn.chmod(0o600)
    assert {path.stat().st_mode & 0o777 for path in downloads.fetch()} == {0o644}


def test_loading_never_downloads(server):
    for name in ("eatn", "europe", "world", "us-2010"):
        with pytest.raises(ValueError, match=f"{name} is not shipped.*routebook fetch"):
            airlines.load(name)
    with pytest.raises(ValueError, match=r"africa is not shipped.*routebook fetch"):
        highways.load("africa", source="compiled")
    assert server.requests == 0
