"""The same journeys in Squiggle and in Playwright, taking turns in one run on one bundle.

python -m benchmarks.flows [--rounds 9] [--build development] [--journey checkout] [--steps]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from squiggle.devices.web.locate import find_browser

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

from support.running import App, shop_copy  # noqa: E402

JOURNEYS = ("plain", "checkout", "reanimated")
BUILDS = ("production", "development")
WARM_UP_ROUNDS = 2


@contextmanager
def playwright() -> Iterator[subprocess.Popen[str]]:
    command = ["node", str(HERE / "playwright" / "runner.mjs"), str(find_browser(os.environ))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as runner:
        yield runner


def in_playwright(
    runner: subprocess.Popen[str], url: str, journey: str, *, animations: bool
) -> dict[str, float]:
    assert runner.stdin and runner.stdout
    print(
        json.dumps({"url": url, "journey": journey, "animations": animations}), file=runner.stdin, flush=True
    )
    answer = json.loads(runner.stdout.readline())
    assert "error" not in answer, answer
    return answer


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ({min(times):.0f}–{max(times):.0f})"


def compare(
    app: App, runner: subprocess.Popen[str], url: str, journey: str, rounds: int
) -> dict[str, list[float]]:
    """Both tools load the app afresh, and the journey is timed from its first screen."""
    flow = app.write_flow(f"- launch: {{ clearState: true }}\n- run: {HERE / 'journeys' / journey}.yaml")
    times: dict[str, list[float]] = defaultdict(list)
    for _ in range(WARM_UP_ROUNDS + rounds):
        start = time.perf_counter()
        result = app.json("flow", flow)
        times["process"].append((time.perf_counter() - start) * 1000 - result["durationMs"])
        launch, *steps = result["steps"]
        times["launch"].append(launch["durationMs"])
        times["squiggle"].append(result["durationMs"] - launch["durationMs"])
        for step in steps:
            times[f"{step['index']:2} {step['title']}"].append(step["durationMs"])
            for phase, ms in step["phases"].items():
                times[f"{step['index']:2}     {phase}"].append(ms)
        animated = in_playwright(runner, url, journey, animations=True)
        times["load"].append(animated["loadMs"])
        times["playwright"].append(animated["journeyMs"])
        times["unanimated"].append(in_playwright(runner, url, journey, animations=False)["journeyMs"])
    return {name: each[-rounds:] for name, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--build", choices=BUILDS, action="append")
    parser.add_argument("--journey", choices=JOURNEYS, action="append")
    parser.add_argument("--steps", action="store_true", help="also print each of Squiggle's steps")
    given = parser.parse_args()
    print(f"Milliseconds: the median of {given.rounds} rounds, and the range.\n")
    print("| Bundle | Journey | Squiggle | Playwright | Ratio | Without animations | Ratio |", end="")
    print(" Launch | Page load | Process |\n" + "|---" * 10 + "|")
    with shop_copy(traps=False, up=False) as app, playwright() as runner:
        for build in given.build or BUILDS:
            url = app.json("up", "--build", build)["url"]
            for journey in given.journey or JOURNEYS:
                times = compare(app, runner, url, journey, given.rounds)
                cells = [build, journey, spread(times["squiggle"])]
                for other in ("playwright", "unanimated"):
                    ratio = statistics.median(times[other]) / statistics.median(times["squiggle"])
                    cells += [spread(times[other]), f"{ratio:.1f}×"]
                cells += [spread(times[name]) for name in ("launch", "load", "process")]
                print(f"| {' | '.join(cells)} |", flush=True)
                for name in times if given.steps else ():
                    if name[1].isdigit():
                        print(f"{statistics.median(times[name]):7.1f} {name}")
            app.json("down")


if __name__ == "__main__":
    main()
