"""`perf report`, `snapshot`, `diff` and `export` on recordings written by hand."""

import json
from itertools import pairwise

import pytest

from squiggle.model import events
from squiggle.model.errors import SquiggleError
from squiggle.project.version import app_version
from support.histories import NOON, Script


def findings(history, script):
    history.keep(script)
    return [(each.kind, each.name, each.count) for each in history.call("perf report").findings]


def test_wasted_renders_are_those_with_nothing_new(history):
    script = Script("pay").render("Total", 50, {"state": 50, "prop onPress": 50})
    script.render("Row", 30, {"parent": 20, "prop item": 10}).render(
        "Key", 8, {"prop onUp": 8, "prop onDown": 8}
    )
    script.render("Badge", 9, {"prop online": 9})
    assert findings(history, script) == [("wasted-renders", "Row", 20), ("wasted-renders", "Key", 8)]
    assert history.call("perf report", limit=1).omitted == {"wasted-renders": 1}


def test_a_request_is_repeated_only_with_no_write_in_between(history):
    script = Script("pay").fetch("/cart").fetch("/cart", method="POST").fetch("/cart")
    script.fetch("/retried", status=404).fetch("/retried").fetch("/me").fetch("/me").fetch("/me")
    for number in range(10):
        script.fetch(f"/item/{number}")
    assert findings(history, script) == [
        ("repeated-request", "GET /item/:id", 10),
        ("repeated-request", "GET /me", 2),
    ]


def test_the_first_screen_is_timed_from_the_launch_through_any_pause(history):
    script = Script().add(events.Attached("b", "web", "0", True, (390, 844))).idle(1500).visit("SignIn", 40)
    history.keep(script.idle(1000).fetch("/later"))
    assert history.sql("select ready_ms from routes") == [(1540,)]


def test_a_screen_is_ready_once_what_the_tap_set_off_is_drawn(history):
    script = Script().visit("Home").idle(2000)
    script.tap().visit("Waterfall", 20).fetch("/a", 700).fetch("/b", 700, after=10).redraw(30).idle(2000)
    script.tap().visit("Polls", 20).fetch("/poll", 50)
    for _ in range(20):
        script.fetch("/poll", 50, after=100)
    script.tap().visit("Blocked", 2500).add(events.Frames(1, 150, 2500)).idle(1000)
    script.tap().redraw(5).idle(4000).visit("Swiped to").idle(1000)
    script.tap().add(events.Request(999, "GET", "/never")).visit("Abandoned", 5).idle(1000)
    assert findings(history, script) == [
        ("slow-screen", "Blocked", 1),
        ("slow-screen", "Waterfall", 1),
        ("repeated-request", "GET /poll", 20),
        ("long-frames", "Blocked", 1),
    ]
    assert [ms for (ms,) in history.sql("select ready_ms from routes")] == [None, 1460, 70, 2500, 0, None]


def test_what_was_not_measured_is_null(history):
    history.keep(Script("pay"))
    totals = history.json("perf", "report")["totals"]
    assert (totals["droppedFrames"], totals["wastedRenders"], totals["peakHeapBytes"]) == (None, None, None)


def test_a_run_is_found_by_name_id_flow_or_path(history, tmp_path):
    script = Script("pay")
    path = history.keep(script, "kept")
    history.keep(Script("other", at=NOON + 9))
    (tmp_path / "copy.sqrec").write_bytes(path.read_bytes())
    for wanted in ("kept", script.run_id, "pay", str(tmp_path / "copy.sqrec")):
        assert history.call("perf report", run=wanted).session.run_id == script.run_id
    with pytest.raises(SquiggleError, match="no run kep") as refusal:
        history.call("perf report", run="kep")
    assert refusal.value.remedy == "Did you mean kept?"


def test_diff_finds_what_got_worse_and_ignores_noise(history):
    history.keep(Script("pay").step("pay", 1000).render("Row", 100, {"state": 100}).fetch("/gone"))
    history.call("perf snapshot", name="base")
    history.json("perf", "diff", "base", exits=2)
    history.keep(
        Script("pay", at=NOON + 9000).step("pay", 1100).render("Row", 104, {"state": 104}).fetch("/gone")
    )
    assert history.json("perf", "diff", "base", "--fail-on-worse")["changes"] == []
    history.keep(Script("pay", at=NOON + 19_000).step("pay", 1000).render("Row", 300, {"state": 300}))
    history.keep(Script("unrelated", at=NOON + 29_000))
    changes = history.json("perf", "diff", "base", "--fail-on-worse", exits=1)["changes"]
    assert [(each["name"], each["before"], each["after"], each["worse"]) for each in changes] == [
        ("Row", 100, 300, True),
        ("GET /gone", 1, 0, False),
    ]


@pytest.mark.parametrize(
    ("what", "unlike"),
    [
        ("device", {"platform": "ios"}),
        ("device", {"viewport": (800, 600)}),
        ("build", {"dev": False}),
        ("flags", {"flags": ("autoScroll: true",)}),
        ("journey", {"flow": "other"}),
        ("journey", {"step": "another step"}),
        ("outcome", {"status": "fail"}),
    ],
)
def test_unlike_runs_are_not_compared(history, what, unlike):
    history.keep(Script("pay").step("pay"))
    history.call("perf snapshot", name="base")
    given = {"flow": "pay", "at": NOON + 9000, **unlike}
    step, status = given.pop("step", "pay"), given.pop("status", "pass")
    history.keep(Script(**given).step(step).fetch("/extra"), "new", status)
    refused = history.call("perf diff", baseline="base", run="new")
    assert (refused.exit_code(), [each.what for each in refused.mismatches], refused.changes) == (
        2,
        [what],
        [],
    )
    assert history.call("perf diff", baseline="base", run="new", force=True).changes[0].name == "GET /extra"


def test_no_file_is_replaced_unasked(history):
    history.keep(Script("pay"))
    for command, given in (("perf snapshot", {"name": "base"}), ("perf export", {"out": "trace.json"})):
        history.call(command, **given)
        with pytest.raises(SquiggleError, match="exists"):
            history.call(command, **given)
        history.call(command, force=True, **given)


def test_overlapping_slices_get_lanes_of_their_own(history):
    script = Script("pay").add(events.Request(1, "GET", "/a")).add(events.Request(2, "GET", "/b"), 10)
    history.keep(script.add(events.Response(1, 20, 200), 10).add(events.Response(2, 30, 200), 20).fetch("/c"))
    trace = json.loads((history.root / history.call("perf export").file).read_text())["traceEvents"]
    a, b, c = (each for each in trace if each["ph"] == "X")
    assert [(each["ts"], each["dur"]) for each in (a, b, c)] == [
        (0, 20_000),
        (10_000, 30_000),
        (40_000, 10_000),
    ]
    assert [first["tid"] == second["tid"] for first, second in pairwise((b, a, c))] == [False, True]


@pytest.mark.parametrize(
    ("files", "version"),
    [
        ({"app.json": '{"expo": {"version": "2.0"}}'}, "2.0"),
        ({"app.json": '{"name": "Bare"}'}, "0.1"),
        ({"app.config.ts": "export default {\n  runtimeVersion: '9',\n  version: '3.0',\n}"}, "3.0"),
        ({"app.config.js": "export default {\n  version: process.env.V,\n}"}, None),
        ({"app.json": "{"}, None),
    ],
)
def test_the_apps_version(tmp_path, files, version):
    for name, text in {"package.json": '{"version": "0.1"}', **files}.items():
        (tmp_path / name).write_text(text)
    assert app_version(tmp_path) == version
