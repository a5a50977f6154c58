"""The command itself, ended by Ctrl-C. The native test host's touches stand in for the person."""

import json
import signal
import time

import pytest

from native.host.apps import on_phones
from support.running import shop_copy


def elements(tree):
    yield tree
    for child in tree["children"]:
        yield from elements(child)


def tap(phone, **wanted):
    """Once it is there and has stopped moving."""
    last = None
    for _ in range(300):
        time.sleep(0.2)
        found = (each for each in elements(phone.ask("tree")["tree"]) if wanted.items() <= each.items())
        frame = next((each["frame"] for each in found), None)
        if frame and frame == last:
            return phone.ask("tap", x=frame["x"] + frame["width"] / 2, y=frame["y"] + frame["height"] / 2)
        last = frame
    raise AssertionError(f"{wanted} never came")


@pytest.mark.slow
def test_typing_and_a_native_alert_are_captured():
    with shop_copy(traps=False, up=False) as copy, on_phones(copy.root) as app:
        phone = app.phones["ios"]
        with app.start("flow", "--capture", "visit", "--device", "ios", "--json") as capture:
            try:
                next(line for line in capture.stderr if "Use the app" in line)
                for field, text in (("email", "ada@example.com"), ("password", "correct-horse")):
                    tap(phone, id=field)
                    phone.ask("text", text=text)
                phone.ask("key", key="Enter")
                tap(phone, id="tab-account")
                tap(phone, id="sign-out")
                tap(phone, role="button", label="Cancel")
                tap(phone, id="view-orders")
                tap(phone, label="Orders")
                time.sleep(1)
            finally:
                capture.send_signal(signal.SIGINT)
            result = json.load(capture.stdout)
        assert capture.returncode == 0
        written = (app.root / result["file"]).read_text()
        for step in (
            "text: ada@example.com",
            "${PASSWORD}",
            "press: Enter",
            "answerAlert: Cancel",
            "/orders",
        ):
            assert step in written
        app.json("flow", "visit", "--device", "ios", "-e", "PASSWORD=correct-horse")
