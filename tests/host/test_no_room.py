"""A full disk and a read-only folder: a clear error or a true result, and no file of the user's is harmed."""

import os
import re
import resource
import shlex
import subprocess
from contextlib import contextmanager

import pytest

from support.running import SQUIGGLE, shop_copy

# Each has nothing to show unless it has written something.
WRITERS = [
    "init --mcp",
    "legibility --static --fix",
    "legibility --static --sarif found.sarif",
    "import maestro maestro",
    "agent amend --add 'Sign in first.'",
    "agent rules --write",
    "agent kit",
    "agent export --out corpus.jsonl",
    "product funnel define buy /cart /checkout",
    "perf saved mine --sql 'select 1'",
    "perf snapshot before",
    "perf export smoke --out smoke.json",
    "replay smoke --html smoke.html",
    "completions bash --install",
    "telemetry off",
]
LIVE_WRITERS = [
    "flow smoke",
    "flows smoke --junit results.xml",
    "record visit --duration 1s",
    "bench smoke",
    "card smoke",
    "app act launch",
    "app screenshot",
    "crawl --steps 2",
    "perf heap now",
]


pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def app():
    with shop_copy(traps=False, up=False) as app:
        (home := app.root / "home").mkdir()
        app.env |= {"HOME": str(home), "XDG_DATA_HOME": str(home), "PYTHONDONTWRITEBYTECODE": "1"}
        (app.root / "maestro").mkdir()
        (app.root / "maestro/start.yaml").write_text("appId: shop\n---\n- launchApp\n")
        (app.root / "AGENTS.md").write_text("# Our own words\n")
        (app.root / "src/Plain.tsx").write_text(
            "import { Pressable } from 'react-native';\n"
            "export const Plain = () => <Pressable onPress={alert} />;\n"
        )
        subprocess.run(["git", "init", "-q", app.root], check=True)
        app.relay = app.json("up")["relayPid"]
        app.json("flow", "smoke", "--record", "smoke")
        app.json("app", "act", "launch")
        yield app


def users_files(app):
    listing = ["git", "ls-files", "-z", "--others", "--exclude-standard"]
    found = subprocess.run(listing, capture_output=True, check=True, text=True, cwd=app.root)
    return {name: (app.root / name).read_bytes() for name in found.stdout.split("\0") if name}


@contextmanager
def full_disk(app):
    """No file may grow past a few bytes, so a write is cut short as it is on a disk that fills up."""
    before = resource.prlimit(app.relay, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    try:
        yield ["prlimit", "--fsize=1"]
    finally:
        resource.prlimit(app.relay, resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(app):
    tree = [each for each in app.root.iterdir() if each.name != "node_modules"]
    paths = [app.root, *tree, *(each for top in tree for each in top.rglob("*"))]
    modes = {path: path.stat().st_mode for path in paths}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        # Root ignores permissions unless it gives that up.
        yield ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    finally:
        for path, mode in modes.items():
            if path.exists():
                path.chmod(mode)


def refused(app, trouble, line):
    before = users_files(app)
    with trouble(app) as prefix:
        command = [*prefix, SQUIGGLE, *shlex.split(line)]
        done = subprocess.run(command, cwd=app.root, env=app.env, capture_output=True, text=True)
    said = done.stdout + done.stderr
    assert done.returncode == 2, said
    assert "E_INTERNAL" not in said and "Traceback" not in said, said
    assert re.search("File too large|Permission denied|disk I/O error", said), said
    assert users_files(app) == before


@pytest.mark.parametrize("trouble", [full_disk, read_only])
@pytest.mark.parametrize("line", WRITERS)
def test_a_command_that_cannot_write_says_so(app, trouble, line):
    refused(app, trouble, line)


def test_the_rule_that_keeps_private_files_out_of_git_is_never_left_half_written(app):
    rules = app.root / ".squiggle/local/.gitignore"
    rules.unlink()
    with full_disk(app):
        assert app.cli("app", "act", "launch").returncode == 2
    app.json("app", "act", "launch")
    assert rules.read_text() == "*\n"


@pytest.mark.parametrize("line", LIVE_WRITERS)
def test_a_relay_outlives_a_full_disk(app, line):
    refused(app, full_disk, line)
    assert app.json("flow", "smoke")["status"] == "pass"
