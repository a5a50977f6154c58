"""The native test host by itself: strict, and as unforgiving as a phone where a driver could go wrong."""

import base64
import struct
import subprocess
import time

import pytest

from native.host.apps import HOST, centre, elements, find

# Longer than a stack's transition, during which a real touch is lost.
TRANSITION_SECONDS = 0.6


def run_script(tmp_path, script):
    (tmp_path / "bundle.js").write_text(script)
    options = {"platform": "ios", "bundle": "bundle.js", "data": "data", "control": "control"}
    command = ["node", HOST / "main.mjs", *(f"--{name}={value}" for name, value in options.items())]
    return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("nativeModuleProxy.AppState.vibrate()", "AppState.vibrate"),
        ("nativeFabricUIManager.createNode(2, 'AIRMap', 1, {}, {})", "the native component AIRMap"),
        (
            "const ui = nativeFabricUIManager; ui.dispatchCommand(ui.createNode(2, 'RCTView'), 'spin', [])",
            "the spin command of RCTView",
        ),
    ],
)
def test_an_unmodelled_call_ends_the_host_even_if_the_app_catches_it(tmp_path, call, name):
    done = run_script(tmp_path, f"try {{ {call} }} catch {{}}")
    assert (done.returncode, done.stderr.splitlines()[0]) == (70, f"unmodelled: {name}")


@pytest.fixture(scope="module")
def process(phone_shop):
    with phone_shop.unattended() as running:
        find(running, "Welcome back")
        yield running


def visit(process, screen, control):
    process.ask("link", url=f"shop://traps/{screen}")
    find(process, control)
    time.sleep(TRANSITION_SECONDS)
    return find(process, control)


def test_the_keyboard_takes_keys_and_the_touches_over_it(process):
    tab = visit(process, "keyboard-cover", "tab")
    process.ask("tap", **centre(find(process, "message")))
    process.ask("text", text="Hi!")
    process.ask("key", key="Backspace")
    assert find(process, "message")["value"] == "Hi"
    process.ask("timeTap", **centre(tab))
    assert find(process, "out-count")["label"] == "count: 0"
    process.ask("key", key="Enter")
    process.ask("tap", **centre(tab))
    find(process, "count: 1")


def test_a_scroll_view_takes_a_drag_away_from_the_button_under_it(process):
    row = visit(process, "unseen", "row-3")
    start = centre(row)
    process.ask("swipe", **start, toX=start["x"], toY=start["y"] - 70)
    assert find(process, "row-3")["frame"]["y"] == pytest.approx(row["frame"]["y"] - 60)
    process.ask("timeTap", **centre(find(process, "out-count")))
    assert find(process, "out-count")["label"] == "count: 0"


def test_a_real_alert_hides_the_app_until_it_is_answered(process):
    process.ask("tap", **centre(visit(process, "alert", "ask")))
    delete = find(process, "Delete")
    assert "ask" not in [each["id"] for each in elements(process.ask("tree")["tree"])]
    process.ask("tap", **centre(delete))
    find(process, "answer: delete")


def test_the_screenshot_has_the_screens_size_and_a_touch_beyond_it_is_refused(process):
    png = base64.b64decode(process.ask("screenshot")["png"])
    assert struct.unpack(">II", png[16:24]) == (1170, 2532)
    assert process.ask("timeTap", x=390, y=10) == {"ok": False, "error": "(390, 10) is off the screen"}


@pytest.mark.slow
def test_androids_back_button_closes_a_modal(phone_shop):
    with phone_shop.unattended("android") as android:
        find(android, "Welcome back", seconds=300)
        android.ask("tap", **centre(visit(android, "native-sheet", "open")))
        find(android, "confirm")
        android.ask("key", key="Back")
        find(android, "open")
