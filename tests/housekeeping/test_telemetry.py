import json
import os
import pty
import queue
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from squiggle.host import terms


@pytest.fixture
def collector():
    """It gives no answer until the test ends, so a command that waited for one would show."""
    events, ended = queue.Queue(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            events.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            ended.wait()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/events", events
        ended.set()
        server.shutdown()


def on_a_terminal(user, *words):
    ours, theirs = pty.openpty()
    subprocess.run([user.program, *words], env=user.env, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    os.write(theirs, b".")
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    return shown


def test_nothing_is_sent_before_the_notice_or_after_a_refusal(distribute, collector):
    endpoint, events = collector
    user = distribute(TELEMETRY_ENDPOINT=endpoint)
    assert user.cli("license").stderr == ""
    assert endpoint in on_a_terminal(user, "license")
    user.cli("license", env={"DO_NOT_TRACK": "1"})
    user.cli("license", env={"SQUIGGLE_TELEMETRY": "0"})
    assert user.json("telemetry", "off")["enabled"] is False
    user.cli("license")
    assert user.json("telemetry", "on")["sending"] is True
    printed = user.json("telemetry")["event"]

    user.cli("explain", "a secret", env={"DO_NOT_TRACK": "0"})
    sent = events.get(timeout=60)
    assert sent == printed | {"command": "explain", "error": "E_USAGE", "durationMs": sent["durationMs"]}
    assert events.empty()


def test_the_default_build_sends_nothing_even_when_asked_to(user):
    found = user.json("telemetry", "on")
    assert (found["enabled"], found["sending"], found["endpoint"]) == (False, False, None)


def test_settings_that_cannot_be_read_count_as_a_refusal(monkeypatch, home):
    monkeypatch.setattr("squiggle.TELEMETRY_ENDPOINT", "never used")
    (home / ".squiggle").mkdir()
    for text, sends in (
        ('{"telemetryNoticeShown": true}', True),
        ('{"telemetryNoticeShown": true, "tele', False),
    ):
        (home / ".squiggle/settings.json").write_text(text)
        assert terms._may_send({"HOME": str(home)}) is sends
