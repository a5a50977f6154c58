"""A new user's first commands, on apps that were not written for Squiggle."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from support.outside_apps import CACHE, EXPO_TEMPLATE, offline_ignite, untouched
from support.running import App

pytestmark = [pytest.mark.outside, pytest.mark.timeout(1200)]

FLOWS = Path(__file__).with_name("flows")


@contextmanager
def set_up(root):
    """Yields a way to run commands in the app, once `init` and `up` have passed."""
    # `init` empties the Metro cache of an older Expo, so each app has its own.
    temporary = CACHE / f"{root.name}-tmp"
    temporary.mkdir(exist_ok=True)
    squiggle = App(root, {"TMPDIR": str(temporary)}).json
    left = squiggle("init", "--device", "web")["instructions"]
    assert [each for each in left if ".github/workflows" not in each] == []
    assert squiggle("init")["changes"] == []
    try:
        assert squiggle("up")["nodes"] > 0
        assert [check for check in squiggle("doctor")["checks"] if check["status"] != "pass"] == []
        assert squiggle("flow", "smoke")["status"] == "pass"
        yield squiggle
    finally:
        squiggle("down")


def test_expos_default_template(tmp_path):
    wrong = tmp_path / "wrong.yaml"
    wrong.write_text("config: { timeoutMs: 500 }\nsteps:\n  - tap: Hom\n")
    with set_up(untouched(EXPO_TEMPLATE)) as squiggle:
        for delivery in ("inproc", "input"):
            assert squiggle("flow", FLOWS / "tabs.yaml", "--delivery", delivery)["status"] == "pass"
        (step,) = squiggle("flow", wrong, exits=1)["steps"]
        assert step["nearest"][0]["source"].startswith("src/components/")
        assert squiggle("flow", FLOWS / "tabs.yaml", "--build", "production")["status"] == "pass"


def test_ignites_boilerplate():
    root = offline_ignite()
    sign_in = ("flow", FLOWS / "sign-in.yaml", "--env", "PASSWORD=correct horse")
    with set_up(root) as squiggle:
        for delivery in ("inproc", "input"):
            assert squiggle(*sign_in, "--delivery", delivery)["status"] == "pass"
        assert squiggle(*sign_in, "--build", "production")["status"] == "pass"
