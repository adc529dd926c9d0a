"""The system's Firefox, by the WebDriver BiDi protocol. Playwright drives only its own build."""

import json
import re
import subprocess
from contextlib import closing, contextmanager

import websocket


@contextmanager
def firefox(binary, profile):
    """A function that sends one command to a headless Firefox, and the id of its only tab."""
    flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen([binary, *flags], stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                found for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            link = websocket.create_connection(f"{address[0]}/session", 60, suppress_origin=True)

            def send(method, **params):
                link.send(json.dumps({"id": 1, "method": method, "params": params}))
                answer = json.loads(link.recv())
                assert answer["type"] == "success", answer
                return answer["result"]

            with closing(link):
                send("session.new", capabilities={})
                yield send, send("browsingContext.create", type="tab")["context"]
        finally:
            process.terminate()
