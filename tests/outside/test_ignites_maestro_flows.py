"""Ignite's own Maestro flows, against Ignite's app."""

import pytest

from outside.test_outside_apps import set_up
from support.outside_apps import offline_ignite

pytestmark = [pytest.mark.outside, pytest.mark.timeout(1200)]

# On a phone the sign-in form starts filled in. The web build leaves the e-mail field empty.
FIRST_COMMAND = '- assertVisible: "Log In"\n'
ADDED = "- tapOn: Enter your email address\n- inputText: ada@example.com\n"


def test_signing_in():
    root = offline_ignite()
    flow, shared = root / ".maestro/flows/Login.yaml", root / ".maestro/shared/_Login.yaml"
    with set_up(root) as squiggle:
        assert squiggle("lint", ".maestro")["problems"] == []
        shared.write_text(shared.read_text().replace(FIRST_COMMAND, FIRST_COMMAND + ADDED))
        for delivery in ("inproc", "input"):
            result = squiggle("flow", flow, "--delivery", delivery)
            assert result["steps"][-1]["status"] == "pass"
            assert "Components to jump start" in result["steps"][-1]["title"]
            print(delivery, result["durationMs"])
