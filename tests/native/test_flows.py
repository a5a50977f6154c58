"""The example's flows on the native test host, through the real command line."""

from pathlib import Path

import pytest

from support.apps import SHOP

FLOWS = sorted(path.stem for path in (SHOP / ".squiggle" / "flows").glob("*.yaml"))
QUICK = {("ios", "inproc"): FLOWS, ("android", "inproc"): ["checkout"]}
IN_PROCESS_STEPS = """
- open: /traps/inputs
- type: { into: { id: query }, text: mugs, perKey: true }
- press: Enter
- hideKeyboard
- open: /traps/unseen
- scrollUntilVisible: { target: Row 8 }
- repeat: { times: 5, steps: [tap: Row 8] }
- assert: { visible: "count: 5", notVisible: Row 1 }
- open: /traps/swipe
- swipe: { on: { id: card }, direction: left }
- back
"""


@pytest.mark.parametrize(
    ("device", "delivery", "flow"),
    [
        pytest.param(
            device,
            delivery,
            flow,
            marks=[] if flow in QUICK.get((device, delivery), []) else pytest.mark.slow,
        )
        for device in ("ios", "android")
        for delivery in ("inproc", "input")
        for flow in (FLOWS if delivery == "inproc" else ["checkout", "sign-out"])
    ],
)
def test_flow(phone_shop, device, delivery, flow):
    result = phone_shop.json("flow", flow, "--device", device, "--delivery", delivery)
    assert (result["status"], result["device"]) == ("pass", device)


def started_processes(pid):
    """Changes whenever `pid` starts a process: its live children, and the page faults of ended ones."""
    children = [each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children")]
    return sorted(" ".join(children).split()), Path(f"/proc/{pid}/stat").read_text().rpartition(")")[
        2
    ].split()[8]


def test_no_in_process_step_starts_a_process(phone_shop):
    relay = phone_shop.json("up", "--device", "ios")["relayPid"]
    phone_shop.passes("- launch", "--device", "ios")
    before = started_processes(relay), len(phone_shop.world.calls)
    phone_shop.passes(IN_PROCESS_STEPS, "--device", "ios")
    assert (started_processes(relay), len(phone_shop.world.calls)) == before

    phone_shop.passes("- tap: Row 8", "--device", "ios", "--delivery", "input")
    assert started_processes(relay) != before[0]
