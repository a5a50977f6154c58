"""The commands that a browser cannot run, on the native test host with stand-ins for its tools."""

import pytest

from native.conftest import probe, standins  # noqa: F401
from native.test_device_commands import rigged
from support.flow_files import maestro, write

COMMANDS = """
- launchApp: { clearState: true, clearKeychain: true, arguments: { mode: demo } }
- startRecording: film
- addMedia: [cat.png]
- tapOn: Count
- pressKey: Home
- launchApp: { stopApp: false }
- assertVisible: taps 1
- runFlow: { when: { platform: Android }, commands: [pressKey: Remote Dpad Down] }
- runFlow: { when: { platform: iOS }, commands: [back] }
- stopRecording
- startRecording: unfinished
"""


@pytest.mark.parametrize("platform", ["ios", "android"])
def test_device_commands(probe, standins, tmp_path, platform):  # noqa: F811
    path = write(tmp_path, {"flow.yaml": maestro(COMMANDS), "cat.png": b"picture"})
    with rigged(probe, standins(probe[0].root), platform) as rig:
        result = rig.json("flow", path, *rig.on)
        ios, phone = platform == "ios", rig.phone
        assert phone.media == ["cat.png"]
        assert phone.buttons == (["home"] if ios else [3, 20])
        assert "demo" in (phone.app.arguments if ios else phone.extras.values())
        for name in ("film", "unfinished"):
            assert b"ftyp" in (rig.root / ".squiggle/runs" / result["runId"] / f"{name}.mp4").read_bytes()
