"""A Maestro workspace under `flows` and `watch`, and our own steps inside its files."""

import json
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.flow_files import maestro, write
from support.running import failure

STILL = "- openLink: /traps/still\n- assertVisible: 'count: 0'\n"


def test_a_workspace_runs_as_its_config_says(shop, tmp_path):
    config = """
        flows: ["tests/**"]
        excludeTags: [util]
        executionOrder: { continueOnFailure: false, flowsOrder: [second, first] }
    """
    broken = maestro("- assertTrue: false")
    files = {
        "config.yaml": config,
        "top.yaml": broken,
        "tests/util.yaml": maestro("- assertTrue: false", "tags: [util]"),
        "tests/a.yaml": maestro("- assertTrue: ${WHO === 'flag'}", "name: first\nenv: { WHO: header }"),
        "tests/b.yaml": maestro("- assertTrue: ${!BREAK}", "name: second"),
        "tests/deep/c.yml": maestro(STILL, "tags: [smoke]"),
    }
    folder = write(tmp_path / ".maestro", files).parent

    def ran(*flags, exits=0):
        flows = shop.json("flows", folder, "-e", "WHO=flag", *flags, exits=exits)["flows"]
        return [(flow["flow"], flow["status"]) for flow in flows]

    assert ran() == [("second", "pass"), ("first", "pass"), ("c", "pass")]
    assert ran("--include-tags", "smoke") == [("c", "pass")]
    stopped = ran("--exclude-tags", "smoke", "-e", "BREAK=1", exits=1)
    assert stopped[0] == ("second", "fail")
    assert ("first", "pass") not in stopped


def test_watch_reruns_when_a_subflow_or_a_script_is_saved(shop, tmp_path):
    files = {
        "flow.yaml": maestro("- runScript: set.js\n- runFlow: sub.yaml"),
        "sub.yaml": maestro("- assertTrue: ${output.n === 1}"),
        "set.js": "output.n = 1",
    }
    with shop.start("watch", write(tmp_path, files), "--events") as watching:
        try:
            events = map(json.loads, watching.stdout)
            verdicts = (event["status"] for event in events if event.get("event") == "flow.end")
            assert next(verdicts) == "pass"
            write(tmp_path, {"set.js": "output.n = 22"})
            assert next(verdicts) == "fail"
            write(tmp_path, {"sub.yaml": maestro("- assertTrue: ${output.n === 22}")})
            assert next(verdicts) == "pass"
        finally:
            watching.send_signal(signal.SIGINT)
            watching.communicate()


def test_a_mock_and_our_asserts(shop, tmp_path):
    commands = """
        - launchApp
        - mock: { url: /api/echo, status: "${400 + 18}" }
        - openLink: /traps/device
        - tapOn: Ping
        - assert: { visible: "answer: 418", network: { url: /api/echo, count: 1 } }
    """
    assert shop.json("flow", write(tmp_path, {"flow.yaml": maestro(commands)}))["status"] == "pass"


def test_a_screenshot_is_compared_with_the_file_beside_the_flow(shop, tmp_path):
    check = "- assertScreenshot: { path: shots/count, thresholdPercentage: 100, cropOn: { id: out-count } }\n"
    header, start = "squiggle: { timeoutMs: 3000 }", f"- launchApp\n{STILL}"
    same = write(tmp_path, {"same.yaml": maestro(start + check, header)})
    changed = write(tmp_path, {"changed.yaml": maestro(f"{start}- tapOn: Add\n{check}", header)})
    assert "does not exist" in failure(shop.json("flow", same, exits=1))["message"]
    shop.json("flow", same, "--update-screenshots")
    assert (tmp_path / "shots" / "count.png").is_file()
    shop.json("flow", same)
    assert "pixels differ" in failure(shop.json("flow", changed, exits=1))["message"]


def test_each_shard_has_its_own_number(shop, tmp_path):
    # Each flow waits until the other has begun, so they cannot share a device.
    begun = threading.Barrier(2, timeout=120)

    class Meeting(BaseHTTPRequestHandler):
        def do_GET(self):
            begun.wait()
            self.send_response(204)
            self.end_headers()

    flow = maestro("- evalScript: ${http.get(URL); console.log(MAESTRO_SHARD_ID, MAESTRO_SHARD_INDEX)}")
    write(tmp_path, {"a.yaml": flow, "b.yaml": flow})
    with ThreadingHTTPServer(("127.0.0.1", 0), Meeting) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"URL=http://127.0.0.1:{server.server_port}"
        flows = shop.json("flows", tmp_path, "--shards", "2", "-e", url)["flows"]
        server.shutdown()
    assert sorted(flow["steps"][-1]["notes"] for flow in flows) == [["1 0"], ["2 1"]]
