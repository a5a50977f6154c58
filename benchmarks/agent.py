"""What the deny rail adds to a step, and how the journal's commands grow with it.

python -m benchmarks.agent
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from squiggle.agent.journal.file import Journal
from squiggle.model.agent import JournalStep
from squiggle.project.app import load_project

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.agents import bare_app, entry
from support.running import shop_copy

ROUNDS = 3
# Each is a screen, and a step to repeat on it.
SCREENS = {
    "a tap": ("still", {"tap": "Add"}),
    "a tap among 5,000 nodes": ("big", {"tap": {"id": "change"}}),
    "Enter among 5,000 nodes": ("big", {"press": "Enter"}),
}


def rail_cost():
    print(f"{'ms a step':26}{'flow':>8}{'intent':>8}{'ratio':>8}")
    with shop_copy() as app:
        for name, (screen, step) in SCREENS.items():
            app.passes(f"- launch\n- open: /traps/{screen}\n- assert: {{ visible: {{ id: trap }} }}")
            steps = [step] * 15
            program = json.dumps({"intent": "bench", "steps": steps, "expect": {"route": f"/traps/{screen}"}})
            plain, railed = [], []
            for _ in range(ROUNDS):
                plain += app.passes("\n".join(f"- {json.dumps(each)}" for each in steps))["steps"]
                railed += app.json("agent", "run", "--text", program)["run"]["steps"][:-1]
            flow, intent = (statistics.median(each["durationMs"] for each in run) for run in (plain, railed))
            print(f"{name:26}{flow:8.1f}{intent:8.1f}{intent / flow:8.2f}")


def journal_cost():
    print(f"\n{'entries':>8}{'append':>10}{'journal':>10}{'stats':>10}{'export':>10}  (ms)")
    typical = entry(steps=[JournalStep(title="tap Add to cart", status="pass")] * 8, replay=["tap: Add"] * 8)
    for size in (100, 10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            app = bare_app(Path(folder))
            journal = Journal(load_project(app.root))
            journal.append(typical)
            entries = [replace(typical, id=number + 1) for number in range(size)]
            journal.path.write_bytes(msgspec.json.Encoder().encode_lines(entries))
            times = [timed(journal.append, typical)]
            times += [
                timed(app.json, "agent", *words)
                for words in (["journal"], ["stats"], ["export", "--out", "x"])
            ]
            print(f"{size:8,}" + "".join(f"{each:10.1f}" for each in times))


def timed(function, *arguments):
    began = time.perf_counter()
    function(*arguments)
    return (time.perf_counter() - began) * 1000


if __name__ == "__main__":
    rail_cost()
    journal_cost()
