"""Leases and child processes end with their owner."""

import asyncio
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from devices.web.waiting import all_ended

from squiggle.devices.lease import lease
from squiggle.model.errors import DeviceError

OWNER = """
import asyncio, os, sys
from squiggle.devices.lease import lease
from squiggle.devices.web.browser import Browser
from squiggle.devices.web.locate import find_browser
from squiggle.project.processes import Child

async def main():
    with lease(sys.argv[1], "flow checkout"):
        browser = await Browser.start(find_browser(os.environ), os.environ, headed=False)
        stubborn = await Child.start(["sh", "-c", "trap '' TERM; sleep 600 & sleep 600"], env=os.environ)
        print("ready", flush=True)
        await asyncio.sleep(600)

asyncio.run(main())
"""


async def test_kill_9_frees_the_device_and_leaves_nothing(tmp_path):
    key = f"test-{tmp_path}"
    with subprocess.Popen([sys.executable, "-c", OWNER, key], stdout=subprocess.PIPE) as owner:
        try:
            assert await asyncio.to_thread(owner.stdout.readline) == b"ready\n"
            with (
                pytest.raises(DeviceError, match=rf"flow checkout \(process {owner.pid},") as raised,
                lease(key),
            ):
                pass
            assert raised.value.code == "E_DEVICE_BUSY"
            children = psutil.Process(owner.pid).children(recursive=True)
            [profile, *_] = [
                Path(word.partition("=")[2])
                for child in psutil.Process(owner.pid).children()
                for word in " ".join(child.cmdline()).split()
                if word.startswith("--user-data-dir=")
            ]
            assert profile.parent.exists()
        finally:
            owner.kill()
    with lease(key):
        await all_ended(children)
    assert not profile.parent.exists()


def test_two_runs_in_one_process_do_not_share_a_device(tmp_path):
    key = f"test-{tmp_path}"
    with lease(key), lease(f"{key}-other"), pytest.raises(DeviceError), lease(key):
        pass
    with lease(key):
        pass
