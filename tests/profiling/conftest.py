import json
import os
from pathlib import Path

import pytest

from squiggle.host.run import run_operation
from squiggle.ops.catalogue import operation_named


@pytest.fixture
def samples():
    if "SQUIGGLE_SAMPLES" not in os.environ:
        pytest.skip("SQUIGGLE_SAMPLES is not set")
    return Path(os.environ["SQUIGGLE_SAMPLES"]) / "samples"


@pytest.fixture
def perf(tmp_path):
    """Runs a `perf` command in a project at tmp_path, which is also the home folder."""
    (tmp_path / ".squiggle").mkdir()
    (tmp_path / ".squiggle/config.jsonc").write_text("{}")
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / "app.json").write_text(json.dumps({"expo": {"ios": {"bundleIdentifier": "dev.shop"}}}))

    def run(command, **given):
        name = command if command == "reproject" else f"perf {command}"
        fields = {key: str(value) if isinstance(value, Path) else value for key, value in given.items()}
        env = {"HOME": str(tmp_path), "SQUIGGLE_METRO_URL": "off"}
        return run_operation(
            name, operation_named(name).input(**fields), cwd=tmp_path, env=env, emit=lambda _: None
        )

    return run
