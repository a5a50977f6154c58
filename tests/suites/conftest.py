import shutil
import tempfile
import textwrap
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


class Folder:
    """Flows of a test's own, inside the app."""

    def __init__(self, path):
        self.path = path

    def __str__(self):
        return str(self.path)

    def add(self, name, steps, header=""):
        return self.write(f"{name}.yaml", f"{header}\nsteps:\n{textwrap.dedent(steps).strip()}\n")

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text), encoding="utf-8")
        return file


@pytest.fixture
def folder(shop):
    path = Path(tempfile.mkdtemp(prefix="suite-", dir=shop.root / ".squiggle"))
    yield Folder(path)
    shutil.rmtree(path)


@pytest.fixture
def loose(tmp_path):
    """An app's folder with flows and no app, for what needs no device."""
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / ".squiggle" / "flows").mkdir(parents=True)
    return Folder(tmp_path / ".squiggle" / "flows")


class Tally(ThreadingHTTPServer):
    """Tells a flow's script how often a path was asked for. `/gate` waits until the test opens it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Answer)
        self.counts = Counter()
        self.reached, self.opened = threading.Event(), threading.Event()

    def step(self, path):
        return f"- script: output.n = Number(http.get('http://127.0.0.1:{self.server_port}{path}').body)"


class _Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.counts[self.path] += 1
        if self.path == "/gate":
            self.server.reached.set()
            self.server.opened.wait(120)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(str(self.server.counts[self.path]).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def tally():
    with Tally() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.opened.set()
        server.shutdown()
