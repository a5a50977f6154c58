"""`up` and `down` with the real app, Metro and browser."""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from squiggle.model.events import Log
from squiggle.store.recordings import Recording
from support.apps import ROOT, copy_shop
from support.running import shop_copy


@pytest.fixture(scope="module")
def shop():
    (ROOT / ".cache").mkdir(exist_ok=True)
    app = copy_shop(Path(tempfile.mkdtemp(prefix="up-", dir=ROOT / ".cache")))
    yield app
    squiggle(app, "down").communicate()
    shutil.rmtree(app)


def squiggle(app, *words):
    command = [sys.executable, "-m", "squiggle", *words]
    return subprocess.Popen(command, cwd=app, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def answer(app, *words):
    return json.loads(squiggle(app, *words, "--json").communicate()[0])


def survivors(processes):
    def ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return [process for process in psutil.wait_procs(processes, timeout=2)[1] if not ended(process)]


def test_up_connects_the_app_and_down_ends_every_process(shop):
    up = answer(shop, "up")
    assert (up["device"], up["route"]) == ("web", "sign-in"), up
    assert up["nodes"] > 5
    relay = psutil.Process(up["relayPid"])
    family = [relay, *relay.children(recursive=True)]
    assert len(family) > 2

    assert answer(shop, "up")["url"] == up["url"]
    assert answer(shop, "inspect")["route"] == "sign-in"
    assert answer(shop, "down") == {"wasRunning": True}
    assert survivors(family) == []


@pytest.mark.parametrize("command", ["up", "inspect"])
def test_an_interrupted_start_leaves_no_process(shop, command):
    process = squiggle(shop, command, "--events")
    while "metro" not in json.loads(process.stdout.readline())["message"].lower():
        pass
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGTERM)
    process.communicate()
    assert process.returncode == 130
    assert family
    assert survivors(family) == []
    assert answer(shop, "down") == {"wasRunning": False}


@pytest.mark.slow
@pytest.mark.parametrize("build", ["development", "production"])
def test_a_run_gets_the_bundle_of_its_own_variables(build):
    with shop_copy(traps=False, up=False) as app:
        entry = app.root / "index.ts"
        entry.write_text(f"{entry.read_text()}\nconsole.log(`stage ${{process.env.EXPO_PUBLIC_STAGE}}`);\n")
        app.json("up", "--build", build, env={"EXPO_PUBLIC_STAGE": "one"})
        for stage in ("one", "two"):
            flow = app.write_flow("- launch")
            run = app.json("flow", flow, "--build", build, env={"EXPO_PUBLIC_STAGE": stage})
            logged = [each.text for each in Recording(app.root / run["recording"]) if isinstance(each, Log)]
            assert f"stage {stage}" in logged
