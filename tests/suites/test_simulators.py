"""Shards on simulators. Stand-ins take the place of Apple's tools, and the native test host runs the app."""

import json

import pytest

from native.probe import served_probe
from native.standins.world import World
from support.running import App

READY = "- assert: { visible: Probe ready }"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def probe():
    with served_probe() as served:
        yield served


@pytest.fixture
def rig(probe, loose):
    project, env = probe
    with World(project.root) as world:
        yield App(project.root, {"SQUIGGLE_METRO_URL": env["SQUIGGLE_METRO_URL"], **world.env}), world


@pytest.mark.parametrize("platform", ["ios", "android"])
def test_every_running_device_takes_a_share(rig, loose, tally, platform):
    app, world = rig
    world.add(platform), world.add(platform)
    loose.add("held", f"{tally.step('/gate')}\n{READY}\n{READY}")
    loose.add("free", READY)
    with app.start("flows", loose, "--device", platform, "--events", "--json") as process:
        next(each for each in map(json.loads, process.stdout) if each["event"] in ("suite.flow", "error"))
        tally.opened.set()
        result = json.loads(process.stdout.readlines()[-1])
    assert result["status"] == "pass"
    assert len({each["deviceId"] for each in result["flows"]}) == 2


@pytest.mark.parametrize(("state", "made_by"), [("Shutdown", "clone"), ("Booted", "create")])
def test_clones_are_made_and_deleted(rig, loose, state, made_by):
    app, world = rig
    source = world.add("ios", state=state)
    loose.add("a", READY)
    assert (
        app.json("flows", loose, "--repeat", 4, "--shards", 2, "--clone-from", source.udid)["status"]
        == "pass"
    )
    assert [call[2] for call in world.calls if call[2] in ("clone", "create", "delete")] == [
        made_by,
        "delete",
    ]
    assert world.simulators == [source]
