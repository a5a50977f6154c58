"""Reading recordings of the example's checkout flow: how fast, in how much memory, and how truly.

python -m benchmarks.recordings [--unchanged 100] [--build production]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path

from msgspec.structs import replace

from squiggle.store.library import Recordings
from squiggle.store.recordings import Recording

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.running import SQUIGGLE, App, shop_copy

COHORT = 20
LENGTHS = (50_000, 500_000)
# Each with its file, the edit, and the category and name that must then be outside.
REGRESSIONS = {
    "lost memo": ("components/ProductRow.tsx", "= memo(function", "= (function", "renders", "ProductRow"),
    "extra request": (
        "app/checkout.tsx",
        "setSubmitted(true);",
        "setSubmitted(true); api('/delivery');",
        "network",
        "GET /api/delivery",
    ),
    "skipped request": (
        "lib/queries.ts",
        "queryKey: ['delivery'],",
        "queryKey: ['delivery'], enabled: false,",
        "network",
        "GET /api/delivery",
    ),
    "new route": (
        "app/(tabs)/cart.tsx",
        "router.push('/checkout');",
        "router.push('/orders'); setTimeout(() => router.replace('/checkout'), 500);",
        "routes",
        "/orders",
    ),
    "slow span": (
        "app/checkout.tsx",
        "span('place-order', () =>",
        "span('place-order', async () => await new Promise((done) => setTimeout(done, 500)) ??",
        "spans",
        "place-order",
    ),
}


def record(app: App, name: str) -> None:
    app.json("flow", "checkout", "--record", name, "--force")


def outside(app: App, name: str) -> list[dict]:
    done = app.cli("diff", name, "--cohort", "cohort-*", "--json")
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["outside"]


def told(outlier: dict) -> str:
    return "{category} {name} {value:g} {unit} against {min:g} to {max:g}".format(**outlier)


def false_alarms(app: App, unchanged: int) -> None:
    alarms = []
    for number in range(unchanged):
        record(app, f"unchanged-{number}")
        if found := outside(app, f"unchanged-{number}"):
            alarms.append(told(found[0]))
    print(f"False alarms against a cohort of {COHORT}: {len(alarms)} of {unchanged} (target: 5 of 100)")
    print("".join(f"  {alarm}\n" for alarm in alarms), end="")


def regressions(app: App) -> None:
    for title, (file, old, new, *expected) in REGRESSIONS.items():
        path = app.root / "src" / file
        source = path.read_text()
        assert old in source, f"{file} has changed"
        path.write_text(source.replace(old, new))
        try:
            record(app, title)
        finally:
            path.write_text(source)
        caught = [each for each in outside(app, title) if [each["category"], each["name"]] == expected]
        print(f"  {title:16} {'caught: ' + told(caught[0]) if caught else 'MISSED'}")


def lengthen(app: App, events: int) -> int:
    """One recording of the cohort's runs, one after another and over again, in frames of their real sizes."""
    library = Recordings(app.root / ".squiggle")
    runs = [list(Recording(path).frames()) for path in library.matching("cohort-*", app.root)]
    clock = runs[0][0][0].t
    with library.start(f"long-{events}", named=True, force=True) as writer:
        for run in cycle(runs):
            began = run[0][0].t
            for frame in run:
                for event in frame:
                    writer.append(replace(event, t=round(clock + event.t - began, 1), seq=writer.count))
                writer.flush()
            clock += run[-1][-1].t - began
            if writer.count >= events:
                break
    return writer.count


def decoded(app: App, *arguments: str) -> int:
    """How many events the command decodes. It only inflates and counts the others."""
    done = subprocess.run(
        [sys.executable, "-c", COUNT, *arguments], cwd=app.root, capture_output=True, check=False
    )
    return int(done.stderr.split()[-1])


COUNT = """
import atexit, sys
from squiggle.cli.main import main
from squiggle.store.recordings import Recording
read, stretches = [], Recording.stretches
Recording.stretches = lambda self, wanted: read.append(self) or stretches(self, wanted)
atexit.register(lambda: print(read[0].decoded, file=sys.stderr))
main()
"""


def cost(app: App, *arguments: str) -> tuple[float, float, float]:
    """The least wall and processor seconds of three whole processes, and their peak memory in MB."""
    taken = []
    for _ in range(3):
        start = time.perf_counter()
        # A child's peak starts at its parent's size, so a small process stands between.
        done = subprocess.run(
            [sys.executable, "-c", MEASURE, SQUIGGLE, *arguments],
            cwd=app.root,
            capture_output=True,
            check=True,
        )
        taken.append((time.perf_counter() - start, *map(float, done.stdout.split())))
    wall, processor, peak = map(min, zip(*taken, strict=True))
    return wall, processor, peak / (1e6 if sys.platform == "darwin" else 1e3)


MEASURE = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
assert os.waitstatus_to_exitcode(status) in (0, 1)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def speed(app: App) -> None:
    more = (f"unchanged-{number}" for number in range(COHORT))
    wall, processor, _ = cost(app, "diff", "warm-up", "--cohort", "cohort-*", *more)
    print(f"A cohort of 40, whole process: {wall:.2f} s, {processor:.2f} s of processor (target: 0.5 s)")
    counts = [lengthen(app, events) for events in LENGTHS]
    print("Whole processes (target: 500,000 events a second)")
    commands = {
        "replay, one page": ("replay", "{}"),
        "replay, to end": ("replay", "{}", "--from", "end"),
        "replay --assert": ("replay", "{}", "--assert", "checkout"),
        "replay --at end": ("replay", "{}", "--at", "end"),
        "diff": ("diff", "{}", "cohort-0"),
    }
    for title, words in commands.items():
        for length, count in zip(LENGTHS, counts, strict=True):
            arguments = [word.format(f"long-{length}") for word in words]
            wall, processor, peak = cost(app, *arguments)
            print(
                f"  {title:16} {count:8,} events, {decoded(app, *arguments) / count:4.0%} decoded"
                f"  {wall:5.2f} s  {processor:5.2f} s of processor"
                f"  {count / processor:10,.0f} a processor second  {peak:4.0f} MB"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unchanged", type=int, default=100, help="how many unchanged runs to judge")
    parser.add_argument("--build", choices=("production", "development"), default="development")
    given = parser.parse_args()
    if given.unchanged < COHORT:
        parser.error(f"--unchanged is at least {COHORT}")
    print(f"The {given.build} bundle, at a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    with shop_copy(traps=False, up=False) as app:
        app.json("up", "--build", given.build)
        record(app, "warm-up")
        for number in range(COHORT):
            record(app, f"cohort-{number}")
        false_alarms(app, given.unchanged)
        regressions(app)
        app.cli("down")
        speed(app)


if __name__ == "__main__":
    main()
