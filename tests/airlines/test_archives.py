"""Fetching is tested against a server on this machine, with stand-ins for the archives."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lib import airlines
from lib.airlines import archives

FILES = {file: file.encode() * 5000 for file, _ in archives.ARCHIVES.values()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault, body = self.server.fault, FILES[self.path[1:]]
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
    for name, (file, _) in archives.ARCHIVES.items():
        monkeypatch.setitem(
            archives.ARCHIVES, name, (file, hashlib.sha256(FILES[file]).hexdigest())
        )
    with HTTPServer(("127.0.0.1", 0), Handler) as local:
        local.fault, local.requests, local.finished = "", 0, threading.Event()
        local.url = f"http://127.0.0.1:{local.server_port}"
        monkeypatch.setattr(archives, "URL", local.url)
        threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
        yield local
        local.finished.set()
        local.shutdown()


def test_fetch_downloads_once(server):
    assert airlines.available() == ["us-2014", "us-2026"]
    paths = airlines.fetch(url=server.url)
    assert {path.name: path.read_bytes() for path in paths} == FILES
    assert airlines.available() == ["us-2014", "us-2026", "eatn", "usatn"]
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
    server.fault = fault
    with pytest.raises(kind, match=message) as failure:
        airlines.fetch(url=server.url, timeout=0.2 if fault == "silent" else 10)
    assert "\n" not in str(failure.value)
    assert list(archives.folder().iterdir()) == []


def test_a_damaged_archive_is_refused_and_then_replaced(server):
    eatn, _ = airlines.fetch(url=server.url)
    eatn.write_bytes(b"damaged")
    with pytest.raises(ValueError, match=r"damaged.*routebook fetch"):
        airlines.load("eatn")
    airlines.fetch(url=server.url)
    assert eatn.read_bytes() == FILES[eatn.name]


def test_load_never_downloads(server):
    with pytest.raises(ValueError, match="routebook fetch"):
        airlines.load("eatn")
    assert server.requests == 0
