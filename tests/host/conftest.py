import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

EXTRA = Path(__file__).parent / "extra"


class Folder:
    """An app's folder, and the real command run in it."""

    def __init__(self, root):
        self.root = root
        self.env = {**os.environ, "PYTHONPATH": str(EXTRA)}
        self.started = []
        (root / ".squiggle").mkdir(parents=True)
        self.configure({})

    def configure(self, config):
        (self.root / ".squiggle/config.jsonc").write_text(json.dumps(config))

    def start(self, *words, cwd=None, **env):
        process = subprocess.Popen(
            [sys.executable, "-m", "squiggle", *map(str, words)],
            cwd=cwd or self.root,
            env=self.env | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def begin(self, *words):
        """A probe that has begun, and goes on until `release`."""
        process = self.start(*words, "--events", "--until", self.root / "released")
        assert json.loads(process.stdout.readline())["event"] == "probe.began"
        return process

    def release(self):
        (self.root / "released").touch()

    def run(self, *words, **options):
        process = self.start(*words, **options)
        stdout, stderr = process.communicate(timeout=120)
        assert "Traceback" not in stdout + stderr
        return subprocess.CompletedProcess(words, process.returncode, stdout, stderr)

    def json(self, *words, **options):
        return json.loads(self.run(*words, "--json", **options).stdout)

    @property
    def record(self):
        return self.root / ".squiggle/local/relay.json"

    @property
    def socket(self):
        return Path(json.loads(self.record.read_text())["socket"])


@pytest.fixture
def folder(tmp_path):
    # Longer than a socket's path may be.
    folder = Folder(tmp_path.resolve() / ("my café app " * 10).strip())
    yield folder
    for process in folder.started:
        process.kill()
        process.communicate() if not process.stdout.closed else process.wait()
    if folder.record.exists():
        folder.run("down")


@pytest.fixture(params=["direct", "relay"])
def either(request, folder):
    """The same behaviour is owed with and without a relay."""
    if request.param == "relay":
        assert folder.json("probe", "up")["inRelay"]
    return folder
