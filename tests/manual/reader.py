"""Someone who types the manual's lines into a shell, in a copy of the example."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from native.standins.android import Android
from native.standins.world import World
from squiggle.devices.web.locate import find_browser
from support.apps import copy_shop
from support.benchmarking import benchmark_env, scripted_agent
from support.commits import commit, git
from support.running import App

PATIENCE_SECONDS = 900
# Time for every step on a busy machine.
PATIENT = "\nconfig: { timeoutMs: 60000 }\n"
_PERSONAL = ("SQUIGGLE_", "XDG_", "ZDOTDIR", "GITHUB_", "DO_NOT_TRACK")


class Shell:
    """One line, as it runs."""

    def __init__(self, line, folder, env, log):
        self._log = log
        self._process = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", line],
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )

    @property
    def output(self):
        return Path(self._log.name).read_text(encoding="utf-8", errors="replace")

    def send(self, text):
        self._process.stdin.write(text.encode())
        self._process.stdin.flush()

    def shows(self, pattern, meanwhile=lambda: time.sleep(0.1)):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not re.search(pattern, self.output):
            assert self._process.poll() is None, f"It ended without showing {pattern}:\n{self.output}"
            assert time.monotonic() < deadline, f"It never showed {pattern}:\n{self.output}"
            meanwhile()

    def interrupt(self):
        if self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGINT)

    def exit_code(self):
        self._process.stdin.close()
        return self._process.wait(PATIENCE_SECONDS)


class Reader:
    def __init__(self, root, home, world, env):
        self.root, self.home, self.world, self.env = root, home, world, env
        self.iphone = world.add("ios")
        Android(world, "emulator-5554", "device")
        # Lines that have run, with the exit code and the output of each, and situations that last.
        self.typed, self.arranged = {}, set()
        # Where the next line is typed, and what it has on top of `env`.
        self.folder, self.extra = root, {}

    @contextmanager
    def typing(self, line):
        with tempfile.NamedTemporaryFile() as log:
            shell = Shell(line, self.folder, self.env | self.extra, log)
            try:
                yield shell
            finally:
                shell.interrupt()
                shell.exit_code()

    def sh(self, line, exits=0):
        with self.typing(line) as shell:
            assert shell.exit_code() == exits, f"{line}\n{shell.output}"

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def tidy(self):
        """Undo what a line did to the files that git sees."""
        self.folder, self.extra = self.root, {}
        git(self.root, "switch", "--discard-changes", "main")
        git(self.root, "clean", "-fd")


@contextmanager
def reader_of_the_example():
    with benchmark_env() as own:
        cache = Path(own["XDG_CACHE_HOME"])
        root, home = copy_shop(cache.with_name("shop")), cache.with_name("home")
        (home / "bin").mkdir(parents=True)
        (home / ".cache").symlink_to(cache)
        with World(root) as world:
            env = {name: value for name, value in App(root).env.items() if not name.startswith(_PERSONAL)}
            env |= world.env | own
            env |= {
                "HOME": str(home),
                "PATH": os.pathsep.join([str(home / "bin"), str(Path(sys.executable).parent), env["PATH"]]),
                "SHELL": "/bin/zsh",
                "BROWSER": "true",
                "SQUIGGLE_METRO_URL": "off",
                "SQUIGGLE_BROWSER": str(find_browser(os.environ)),
                "AGENT": scripted_agent("--with-skill", "sign-in"),
            }
            reader = Reader(root, home, world, env)
            for flow in (root / ".squiggle" / "flows").iterdir():
                flow.write_text(flow.read_text(encoding="utf-8") + PATIENT, encoding="utf-8")
            git(root, "init", "-b", "main")
            reader.sh("squiggle init --no-install")
            for number in range(9):
                commit(root, f"Change {number}")
            for branch in ("my-branch", "flat-list", "flash-list"):
                git(root, "branch", branch)
            try:
                yield reader
            finally:
                reader.tidy()
                reader.sh("squiggle down")
