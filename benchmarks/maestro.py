"""Reading real Maestro flows, and one journey in Maestro's syntax against the same in ours.

SQUIGGLE_SAMPLES=DIR python -m benchmarks.maestro [--rounds 9]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from msgspec.structs import replace

from squiggle.devices.base import capabilities_of
from squiggle.engine.needs import unsupported_steps
from squiggle.flow.find import flow_files
from squiggle.flow.format import format_steps
from squiggle.flow.lint import Linter
from squiggle.flow.load import load_flow
from squiggle.model.steps import Selector, Step, Tap, Type, Visible

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

from support.running import SQUIGGLE, shop_copy  # noqa: E402

WARM_UP_ROUNDS = 2


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ms ({min(times):.0f}–{max(times):.0f})"


def read_samples(folder: Path, rounds: int) -> None:
    files, reading, working, whole = dict.fromkeys(flow_files(folder), False), [], [], []
    for _ in range(rounds):
        runnable = []

        def review(flow, runnable=runnable):
            runnable.append(not any(unsupported_steps(flow, "ios", capabilities_of("ios"))))
            return ()

        start, cpu = time.perf_counter(), time.process_time()
        found = Linter({}, {}, None, review).lint(files)
        reading.append((time.perf_counter() - start) * 1000)
        working.append((time.process_time() - cpu) * 1000)
        start = time.perf_counter()
        subprocess.run([SQUIGGLE, "lint", folder, "--json"], capture_output=True, check=False)
        whole.append((time.perf_counter() - start) * 1000)
    rules = sorted({error.rule for error in found.errors})
    print(f"{found.files} files, subflows expanded: {spread(reading)}, of which CPU {spread(working)}")
    print(f"Rules of the errors: {', '.join(rules)}")
    print(f"The whole `squiggle lint` process: {spread(whole)}")
    share = statistics.mean(runnable)
    print(f"Nothing unsupported on iOS: {sum(runnable)} of {len(runnable)} flows ({share:.1%})")


def in_maestro(step: Step) -> list[dict[str, object]]:
    def selector(ours: Selector) -> dict[str, str]:
        return {key: value for key, value in (("id", ours.id), ("text", ours.text)) if value}

    if isinstance(step, Type):
        return [{"tapOn": selector(step.into)}, {"inputText": step.text}]
    if isinstance(step, Tap):
        return [{"tapOn": selector(step.target)}]
    (check,) = step.checks
    return [{"assertVisible" if isinstance(check, Visible) else "assertNotVisible": selector(check.target)}]


def run_journey(rounds: int) -> None:
    steps = load_flow(HERE / "journeys" / "checkout.yaml", overrides={}, environ={}).steps
    by_key = [replace(step, per_key=True) if isinstance(step, Type) else step for step in steps]
    commands = [{"launchApp": {"clearState": True}}, *(each for step in steps for each in in_maestro(step))]
    with shop_copy(traps=False) as app:
        ours = app.write_flow(f"- launch: {{ clearState: true }}\n{format_steps(by_key)}")
        theirs = ours.with_name("maestro.yaml")
        theirs.write_text(f"appId: shop\n---\n{json.dumps(commands)}\n")
        times: dict[Path, list[tuple[float, float]]] = {ours: [], theirs: []}
        for _ in range(WARM_UP_ROUNDS + rounds):
            for flow, taken in times.items():
                result = app.json("flow", flow)
                taken.append((result["durationMs"], result["durationMs"] - result["steps"][0]["durationMs"]))
    for column, name in enumerate(("with its launch", "after its launch")):
        native, translated = ([each[column] for each in taken[-rounds:]] for taken in times.values())
        ratio = statistics.median(translated) / statistics.median(native)
        print(f"Checkout {name}: ours {spread(native)}, Maestro's syntax {spread(translated)}, {ratio:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    print(f"The median of {rounds} rounds, and the range.\n")
    if samples := os.environ.get("SQUIGGLE_SAMPLES"):
        read_samples(Path(samples) / "maestro-flows", rounds)
    run_journey(rounds)


if __name__ == "__main__":
    main()
