"""What a run does and leaves behind, through the real CLI."""

import json

import pytest

from support.running import failure

STILL = "- launch\n- open: /traps/still\n"


@pytest.mark.parametrize("delivery", ["inproc", "input"])
@pytest.mark.parametrize("flow", ["smoke", "login", "checkout", "search", "browse", "delivery", "sign-out"])
def test_the_examples_flows_pass(shop, flow, delivery):
    result = shop.json("flow", flow, "--delivery", delivery)
    assert {step["status"] for step in result["steps"]} <= {"pass", "skipped"}


def test_a_run_leaves_its_recording_and_its_run_file(shop):
    result = shop.passes(STILL + "- tap: Add")
    assert result["screenshot"] is None
    assert (shop.root / result["recording"]).stat().st_size > 0
    lines = [json.loads(line) for line in (shop.root / result["runFile"]).read_text().splitlines()]
    renders = [line for line in lines if line["event"] == "flow.step.renders"]
    assert [line["index"] for line in renders] == [0, 1, 2]
    assert renders[2]["renders"]["Counter"] >= 1
    assert result["durationMs"] >= sum(step["durationMs"] for step in result["steps"]) - 1


def test_a_failure_shows_its_place_the_nearest_matches_and_the_screen(shop):
    flow = shop.write_flow(STILL + "- tap: { text: Addd, timeoutMs: 200 }\n- tap: Add")
    done = shop.cli("flow", flow)
    assert done.returncode == 1
    assert "scratch.yaml:5" in done.stdout
    assert 'text "Add"' in done.stdout and "src/kit/index.tsx:" in done.stdout
    result = shop.json("flow", flow, exits=1)
    assert [step["status"] for step in result["steps"]] == ["pass", "pass", "fail", "skipped"]
    assert (shop.root / result["screenshot"]).read_bytes().startswith(b"\x89PNG")


def test_continue_on_fail_runs_the_rest_and_still_fails(shop):
    result = shop.run(STILL + "- tap: { text: Nope, timeoutMs: 50 }\n- tap: Add", "--continue-on-fail")
    assert result["status"] == "fail"
    assert [step["status"] for step in result["steps"][2:]] == ["fail", "pass"]


def test_an_optional_step_that_fails_is_skipped(shop):
    result = shop.passes(STILL + "- tap: { text: Nope, timeoutMs: 50, optional: true }\n- tap: Add")
    assert [step["status"] for step in result["steps"][2:]] == ["skipped", "pass"]


def test_a_flow_starts_wherever_the_app_is_and_counts_from_its_own_start(shop):
    shop.passes("- launch\n- open: /traps/double-submit\n- tap: { id: submit }")
    shop.passes("- assert: { visible: 'count: 2', network: { url: /api/echo, count: 0 } }")


def test_a_prerequisites_requests_do_not_count(shop):
    before = (
        "- launch\n- open: /traps/double-submit\n- tap: { id: submit }\n- assert: { visible: 'count: 2' }"
    )
    shop.write_flow(before, name="before")
    steps = "- tap: { id: submit-once }\n- assert: { network: { url: /api/echo, count: 1 } }"
    shop.passes(steps, header="prerequisite: before.yaml")


def test_guards_on_absent_text_do_not_wait(shop):
    guard = "- if: { visible: Absent, then: [tap: Add] }\n"
    result = shop.passes(
        STILL + "- assert: { notVisible: Absent }\n" + guard * 5, header="config: { timeoutMs: 60000 }"
    )
    assert [step["status"] for step in result["steps"][3:]] == ["skipped"] * 5
    assert not any("wait" in step["phases"] for step in result["steps"][3:])


@pytest.mark.parametrize("screen", ["shimmer-animated", "shimmer-reanimated", "spinner", "timer", "clock"])
def test_endless_activity_makes_no_tap_wait(shop, screen):
    steps = f"- launch\n- open: /traps/{screen}\n- assert: {{ notVisible: Absent }}\n- tap: Add\n- tap: Add"
    assert [set(step["phases"]) for step in shop.passes(steps)["steps"][-2:]] == [{"resolve", "deliver"}] * 2


def test_variables_do_not_leak_and_the_command_line_wins(shop):
    typed = "- type: { into: { id: input }, text: '${NAME}-${V}' }\n"
    shop.write_flow(
        typed + "- assert: { visible: 'value: flag-inner' }", "env: { V: inner, NAME: sub }", name="sub"
    )
    steps = (
        "- launch\n- open: /traps/echo\n- run: sub.yaml\n"
        + typed
        + "- assert: { visible: 'value: flag-outer' }"
    )
    shop.passes(steps, "--env", "NAME=flag", header="env: { V: outer, NAME: header }")


def test_the_run_says_whether_the_flag_or_the_config_won(shop):
    steps, header = (
        "- launch\n- open: /traps/unseen\n- tap: { text: Row 8, timeoutMs: 1000 }",
        "config: { autoScroll: %s }",
    )
    result = shop.passes(steps, "--auto-scroll", header=header % "false")
    assert "The flag (autoScroll: true) wins" in result["notes"][0]
    assert result["steps"][-1]["notes"] == ["scrolled into view"]
    ignored = shop.run(steps, "--ignore-flow-config", header=header % "true")
    assert ignored["status"] == "fail" and "ignored" in ignored["notes"][0]


def test_scrolling_ends_with_the_target_wholly_in_view(shop):
    from squiggle.model.events import Layout, Patch
    from squiggle.store.recordings import Recording

    result = shop.passes("- launch\n- open: /traps/sliver\n- scrollUntilVisible: { target: { id: target } }")
    events = list(Recording(shop.root / result["recording"]))
    ids = {
        node.id
        for event in events
        if isinstance(event, Patch)
        for node in event.nodes
        if node.test_id == "target"
    }
    boxes = [box for event in events if isinstance(event, Layout) for box in event.boxes if box.node in ids]
    assert boxes[0].shown[3] == pytest.approx(5, abs=1)
    assert boxes[-1].shown == boxes[-1].rect


def test_back_fails_on_the_first_screen(shop):
    assert "nowhere to go back" in failure(shop.run("- launch: { clearState: true }\n- back"))["message"]


def test_the_step_delay_is_a_floor(shop):
    result = shop.passes(STILL + "- assert: { visible: Add }", header="config: { stepDelayFloorMs: 200 }")
    assert result["steps"][-1]["durationMs"] >= 190


def test_a_screenshot_step_saves_the_screen(shop):
    result = shop.passes(STILL + "- screenshot: home")
    assert (shop.root / ".squiggle/runs" / result["runId"] / "home.png").read_bytes().startswith(b"\x89PNG")


def test_queries_and_stores_are_asserted(shop):
    steps = """
        - run: login
        - assert: { query: { key: products, status: success, path: length, equals: 500 } }
        - assert: { store: { path: cart.items.length, equals: 0 } }
        - assert: { query: { key: nothing }, timeoutMs: 50 }
    """
    result = shop.run(steps)
    assert failure(result) is result["steps"][-1], failure(result)
    assert "products" in failure(result)["message"]


def test_events_own_stdout(shop):
    done = shop.cli("flow", shop.write_flow(STILL), "--events")
    kinds = [json.loads(line)["event"] for line in done.stdout.splitlines()]
    assert kinds.count("flow.step") == 2 and "flow.end" in kinds


def test_inspect_gives_selectors_that_work(shop):
    shop.passes("- launch\n- open: /traps/duplicates")
    helps = [item["selector"] for item in shop.json("inspect")["items"] if item.get("text") == "Help"]
    assert len(helps) == 2
    shop.passes(
        "".join(f"- tap: {each}\n" for each in helps)
        + "- assert: { visible: 'upper: 1', exists: 'lower: 1' }"
    )


def test_a_component_that_only_an_earlier_launch_rendered_was_not_seen(shop):
    shop.passes("- launch\n- open: /traps/rerenders\n- assert: { rerenders: { component: Thrifty, max: 0 } }")
    result = shop.run("- launch\n- assert: { rerenders: { component: Thrifty, max: 0 } }")
    assert "no component named" in failure(result)["message"]


def test_a_failure_names_the_requests_that_were_still_out(shop):
    steps = "- launch\n- open: /traps/slow\n- tap: { id: hang }\n- assert: { visible: Done, timeoutMs: 100 }"
    assert "/api/slow" in failure(shop.run(steps))["waits"][-1]


def test_a_route_or_a_store_that_was_unmounted_is_gone(shop):
    store = "- assert: { store: { path: draft, equals: unsaved }, timeoutMs: 200 }\n"
    route = "- assert: { route: /traps/errors, timeoutMs: 200 }\n"
    steps = f"- launch\n- open: /traps/scoped-store\n{store}- tap: Close\n{store}"
    steps += f"- open: /traps/errors\n{route}- tap: {{ id: render }}\n{route}"
    statuses = [step["status"] for step in shop.run(steps, "--continue-on-fail")["steps"]]
    assert statuses[2:] == ["pass", "pass", "fail", "pass", "pass", "fail", "fail"]


def test_scrolls_and_keys_that_carry_on_do_not_wait_for_a_busy_app(shop):
    result = shop.passes("""
        - launch: { clearState: true }
        - open: /traps/replaced
        - mock: { url: /api/slow*, json: {}, delayMs: 60000 }
        - tap: { id: next }
        - scroll: { by: 50 }
        - scroll: { by: 50 }
        - tap: { id: first }
        - type: one
        - press: Enter
    """)
    assert ["settle" in step["phases"] for step in result["steps"][4:]] == [True, False, False, False, False]
