"""What a tap step costs on the native test host, beyond the app's own rendering and the wait for stillness.

    python -m benchmarks.native [--rounds 7]

The app's own share is the time that a real touch takes in a second process of the same bundle, whose SDK
has nobody to talk to. The two take turns. Processor time, of the app's thread and the relay's, is given
too, since a busy machine disturbs it less. The host runs V8 and no UIKit, so these are not a simulator's
figures. "After a push" is the wait for stillness of the first tap on a pushed screen.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from native.host.apps import NativeApp, centre, find, native_shop

TAPS = 60
WARM_UP_ROUNDS = 2
# Each trap screen, and the id of the control to tap on it.
SCREENS = {"still": "add", "shimmer-reanimated": "add", "long-list": "row-3"}
# Longer than a stack's transition.
TRANSITION_SECONDS = 0.6


def processor_ms(*pids: int) -> float:
    return sum(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) for pid in pids) / 1e6


def measure(app: NativeApp, screen: str, control: str, rounds: int) -> dict[str, list[float]]:
    """Each round's median, in milliseconds."""
    ios = ("--device", "ios")
    opened = f"- launch\n- open: /traps/{screen}\n- tap: {{ id: {control} }}"
    first = app.passes(opened, *ios)["steps"][-1]
    medians: dict[str, list[float]] = {"step": [], "app": [], "still": [], "beyond": [], "processor": []}
    driving = app.json("up", *ios)["relayPid"], app.phones["ios"].app.pid
    with app.unattended() as alone:
        find(alone, "Welcome back")
        alone.ask("link", url=f"shop://traps/{screen}")
        point = centre(find(alone, control))
        time.sleep(TRANSITION_SECONDS)
        for _ in range(WARM_UP_ROUNDS + rounds):
            start = processor_ms(*driving)
            steps = app.passes(f"- tap: {{ id: {control} }}\n" * TAPS, *ios)["steps"]
            driven, start = processor_ms(*driving) - start, processor_ms(alone.pid)
            own = statistics.median(alone.ask("timeTap", **point)["ms"] for _ in range(TAPS))
            medians["processor"].append((driven - (processor_ms(alone.pid) - start)) / TAPS)
            whole = [step["durationMs"] for step in steps]
            still = [step["phases"].get("still", 0) for step in steps]
            medians["step"].append(statistics.median(whole))
            medians["app"].append(own)
            medians["still"].append(statistics.median(still))
            medians["beyond"].append(
                statistics.median(a - b for a, b in zip(whole, still, strict=True)) - own
            )
    return {name: times[WARM_UP_ROUNDS:] for name, times in medians.items()} | {
        "transition": [first["phases"].get("still", 0)]
    }


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.1f} ({min(times):.1f} to {max(times):.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    print(
        "| Screen | Tap step, ms | App | Stillness | Beyond both | Processor beyond the app | After a push |"
    )
    print("|---|---|---|---|---|---|---|")
    with native_shop() as app:
        for screen, control in SCREENS.items():
            times = measure(app, screen, control, rounds)
            cells = [spread(times[name]) for name in ("step", "app", "still", "beyond", "processor")]
            print(f"| {screen} | {' | '.join(cells)} | {times['transition'][0]:.0f} |", flush=True)


if __name__ == "__main__":
    main()
