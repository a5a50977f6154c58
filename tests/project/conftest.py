import json
import os
import subprocess

import pytest

from support.running import App


@pytest.fixture
def scratch_env(tmp_path):
    """`init` may empty Metro's cache in the temporary folder, so each test has its own."""
    (tmp_path / "tmp").mkdir()
    return {**os.environ, "TMPDIR": str(tmp_path / "tmp")}


@pytest.fixture
def make_app(tmp_path):
    """Writes files, given as text, bytes or JSON values, into a new git repository."""

    def make(files, name="my äpp"):
        root = tmp_path / name
        for path, content in files.items():
            content = json.dumps(content, indent=2) + "\n" if isinstance(content, dict) else content
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
        subprocess.run(["git", "init", "-q"], cwd=root, check=True)
        return root

    return make


@pytest.fixture
def run_json(scratch_env):
    """Runs the command line with --json, checks its exit code and returns what it printed."""

    def run(root, *arguments, exits=0, env=None):
        return App(root, {"TMPDIR": scratch_env["TMPDIR"]}).json(*arguments, exits=exits, env=env)

    return run
