"""Recordings of the real example in the real browser."""

import json
import signal

import pytest

from squiggle.folds.state import AppState
from squiggle.model.events import Attached
from squiggle.store.recordings import Recording
from support.running import shop_copy

SIGN_IN = """
- launch
- type: { into: { id: email }, text: ada@example.com }
- type: { into: { id: password }, text: correct-horse }
- tap: Sign in
- assert: { visible: { id: row-1 } }
"""


@pytest.fixture(scope="module")
def checkout(shop):
    return shop.json("flow", "checkout")


def until(stream, text):
    lines = []
    while text not in (line := stream.readline()):
        assert line, "".join(lines)
        lines.append(line)
    return line


def test_a_flows_asserts_hold_against_its_own_recording(shop, checkout):
    result = shop.json("replay", checkout["runId"], "--assert", "checkout")
    assert len(result["asserts"]) >= 8


def test_no_secret_of_the_flow_is_recorded_even_without_its_spaces(shop, checkout):
    log = repr(list(Recording(shop.root / checkout["recording"])))
    assert "/api/orders" in log
    assert not [each for each in ("correct-h", "4242 4", "42424242") if each in log]


def test_a_fast_flow_shows_what_it_never_asked_about(shop, checkout):
    checks = {
        "visible: Welcome back": "pass",
        "visible: { id: row-3 }": "pass",
        "visible: { id: amount-due }": "pass",
        "notVisible: Place order": "pass",
        "notVisible: Order confirmed": "fail",
        "visible: Wrong email or password.": "fail",
        "store: { name: session, path: token, equals: anything }": "unknown",
    }
    flow = shop.write_flow("\n".join(f"- assert: {{ {each} }}" for each in checks))
    result = shop.json("replay", checkout["recording"], "--assert", flow, exits=1)
    assert [each["status"] for each in result["asserts"]] == list(checks.values())


def test_the_screen_when_a_button_was_tapped(shop, checkout):
    timeline = shop.json("replay", checkout["runId"])["timeline"]
    tapped = next(each["atMs"] for each in timeline if each["text"] == "tap #add-to-cart")
    result = shop.json("replay", checkout["runId"], "--at", f"{tapped - 1:.1f}ms")
    assert result["screen"]["path"] == "/product/1"
    assert "Amber Mug" in [item.get("text") for item in result["screen"]["items"]]


def test_record_until_ctrl_c_across_reloads(shop):
    with shop.start("record", "by hand", "--force", "--json") as recorder:
        try:
            until(recorder.stderr, "until Ctrl-C")
            shop.passes(SIGN_IN)
            shop.passes(SIGN_IN)
        finally:
            recorder.send_signal(signal.SIGINT)
        recorded = json.loads(recorder.communicate()[0])
    assert recorder.returncode == 0

    log, state = list(Recording(shop.root / recorded["recording"])), AppState()
    for event in log:
        state.apply(event)
    assert len({event.epoch for event in log if isinstance(event, Attached)}) == 3
    assert state.stores["session"]["user"]["name"] == "Ada"
    assert "correct-h" not in repr(log)
    flow = shop.write_flow("- assert: { network: { url: /api/login, count: 2 }, notVisible: Welcome back }")
    shop.json("replay", "by hand", "--assert", flow)
    last = shop.json("replay", recorded["runId"], "--at", "end")["screen"]
    assert last["items"] == shop.json("inspect")["items"]


def test_record_for_a_duration_keeps_a_name(shop):
    shop.json("record", "brief", "--duration", "100ms")
    assert shop.json("replay", "brief", "--at", "end")["measured"]
    assert "exists" in shop.json("record", "brief", "--duration", "100ms", exits=2)["error"]["message"]


def test_the_consumer_follows_the_app_and_agrees_with_it(shop):
    shop.passes("- launch")
    with shop.start("consumer", "--events") as consumer:
        try:
            assert json.loads(until(consumer.stdout, "Welcome back"))["parity"]
            shop.passes(SIGN_IN)
            assert json.loads(until(consumer.stdout, "Amber Mug"))["parity"]
        finally:
            consumer.send_signal(signal.SIGINT)
        said = consumer.communicate()[1]
    assert consumer.returncode == 0, said
    assert "The graphs agreed" in said


def test_with_no_relay_the_consumer_notices_a_graph_that_is_not_the_apps():
    with shop_copy(up=False) as app:
        nodes = app.root / "node_modules/squiggle-rn/src/graph/nodes.ts"
        nodes.write_text(nodes.read_text().replace("...facts,", "...facts, testId: undefined,"))
        with app.start("consumer") as consumer:
            try:
                until(consumer.stdout, "differ from the app's")
            finally:
                consumer.send_signal(signal.SIGINT)
            said = consumer.communicate()[0]
        assert consumer.returncode == 1
        assert "The graphs differed" in said
        (kept,) = (app.root / ".squiggle/recordings").glob("*.sqrec")
        assert app.json("replay", kept)["cut"] is False
