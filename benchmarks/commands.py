"""Every command as a user calls it, on the example after a few runs and on one ten times the usual size.

    python -m benchmarks.commands [--rounds 3] [--only PATTERN]

Each figure is a median, beside its ratio to `python -c pass`, which takes turns with it. A live
command's CPU is that of its own process, without the relay's.
It refuses to run while a command of the catalogue is not accounted for below.
"""

import argparse
import compileall
import json
import os
import re
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.large_project import SIZE, grow
from benchmarks.perf import timed
from squiggle.ops.catalogue import operations

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.commits import commit, git
from support.running import App, shop_copy

TARGET_MS = 200
# A command that takes longer than this gets fewer rounds, or the large project would take minutes.
ENOUGH_SECONDS = 0.4


class Case(NamedTuple):
    line: str
    # Commands that run before each round, and are not timed.
    before: tuple[str, ...] = ()
    exits: tuple[int, ...] = (0,)
    # It runs until Ctrl-C, which comes at its first line of output.
    stays: bool = False
    # A path that it would refuse to replace.
    writes: str | None = None


class Refused(Exception):
    """A command ended in a way that makes its time mean nothing."""


STEP = "type: { into: { id: email }, text: a }"
SEEN = "expect: { visible: { id: email } }"
FUNNEL = "product funnel define buy added_to_cart order_placed --force"
PRODUCT = "affinity friction overview releases retention screens sessions usage users"
OFFLINE = [
    *map(Case, ("--help", "explain 5", "license", "licenses", "completions zsh", "devices", "down")),
    *map(Case, ("telemetry", "telemetry status", "telemetry off", "init --dry-run", "uninstall --dry-run")),
    *map(
        Case, ("lint", "legibility --static", "recordings", "history", "cards", "trend", "reproject --check")
    ),
    *map(Case, ("replay before", "diff before after")),
    Case("diff after --journey checkout", exits=(0, 1)),
    Case("report merge suite.json", exits=(0, 1)),
    *map(Case, ("benchmark list", "benchmark history")),
    Case("import maestro .maestro --out imported", writes="imported/sign-in.yaml"),
    Case("gate app --base HEAD", exits=(0, 1)),
    *map(Case, ("perf report", "perf saved flows", "perf sql 'select count(*) from renders'")),
    *map(Case, ("perf snapshot base checkout --force", "perf export --out trace.json --force")),
    Case("perf diff base checkout", ("perf snapshot base checkout --force",)),
    *map(Case, ("perf gc --dry-run", "perf crashes .maestro", "perf symbolicate stack.txt --map app.map")),
    *(Case(f"product {reader}") for reader in PRODUCT.split()),
    *map(Case, (FUNNEL, "product funnel list")),
    Case("product funnel run buy", (FUNNEL,)),
    Case("product funnel delete buy", (FUNNEL,)),
    *map(Case, ("agent journal", "agent journal 1", "agent journal --outcome escalated", "agent stats")),
    *map(Case, ("agent config", "agent schema flow", "agent briefing", "agent rules", "agent kit --force")),
    *map(Case, ("agent amend", "agent library", "agent skill", "agent export --out corpus.jsonl --force")),
    Case(f"agent validate --text '{{ intent: look, steps: [launch], {SEEN} }}'"),
    Case("agent patterns export handlers.json --force"),
    Case("agent patterns import handlers.json", ("agent patterns export handlers.json --force",)),
    Case("agent skill propose not-found --at-least 2", writes=".squiggle/skills/not-found-steps/SKILL.md"),
    Case("agent watch", stays=True),
    # These refuse: a build with no licence server, collector or source of updates, and a skill with no win.
    *(Case(line, exits=(0, 1, 2)) for line in ("activate --trial", "telemetry on", "update --check")),
    Case("agent skill promote not-found-steps", exits=(1,)),
    Case("agent skill revoke not-found-steps", exits=(2,)),
]
LIVE = [
    *map(Case, ("up", "inspect", "app screen", "app logs", "app state", "app screenshot", "legibility")),
    Case("doctor", exits=(0, 1)),
    Case(f"app act '{STEP}'"),
    Case(f"agent run --text '{{ intent: type, steps: [{STEP}], {SEEN} }}'"),
    *map(Case, ("flow step.yaml", "history rerun last", "app run step.yaml")),
]
# Their time is mostly that of the app's launches, or of the duration that they are given. Each runs once.
LONG = [
    *map(Case, ("flow smoke", "bench smoke --runs 3", "card --include-tags smoke", "agent branch 1")),
    *map(Case, ("record short --duration 100ms --force", "consumer --duration 100ms", "perf top --count 1")),
    *map(
        Case, ("perf profile --duration 100ms", "perf heap", "gate mcp", "gate relaunch", "agent eval look")
    ),
    Case("app save saved --steps launch --steps 'assert: { visible: { id: email } }'"),
    Case(f"app save-goal --steps '{STEP}'", ("app run goal.yaml",)),
]
# The benchmark that times each of the others.
ELSEWHERE = {
    "benchmark run": "agent_suite",
    "bisect": "bisect",
    "crawl": "crawl",
    "flows": "suite",
    "mcp": "mcp",
    "perf heapdiff": "heaps",
    "studio": "studio",
    "watch": "suite",
}
# Their time is not Squiggle's.
UNTIMED = {
    "capture": "it lasts as long as a person uses the app",
    "bakeoff": "it is `bench` on each branch, after a bundle for each",
}
PYTHON_STEP = """
import statistics, timeit
from squiggle.api import connect
with connect() as session, session.app("step") as app:
    seconds = timeit.repeat(lambda: app.type("a", into={"id": "email"}), number=1, repeat=15)
print(1000 * statistics.median(seconds))
"""
FILES = {
    "step.yaml": f"steps: [{STEP}]\n",
    "goal.yaml": "steps: [launch, goal: { do: type, assert: { visible: { id: email, value: a } } }]\n",
    ".maestro/sign-in.yaml": "appId: dev.squiggle.shop\n---\n- launchApp\n- tapOn: { id: email }\n",
    "stack.txt": "Error: Declined\n    at pay (address at entry.hbc:1:0)\n",
    "app.map": json.dumps({"version": 3, "sources": ["/src/cart.ts"], "names": [], "mappings": "AAAA"}),
}


def leaf_of(case: Case) -> str:
    return max((name for name in operations() if f"{case.line} ".startswith(f"{name} ")), key=len, default="")


def check_coverage() -> None:
    listed = {*map(leaf_of, OFFLINE + LIVE + LONG), *ELSEWHERE, *UNTIMED} - {""}
    if odd := listed ^ set(operations()):
        raise SystemExit(f"Either not timed, or no command: {', '.join(sorted(odd))}.")
    for name in ELSEWHERE.values():
        if not Path(__file__).with_name(f"{name}.py").exists():
            raise SystemExit(f"There is no benchmark {name}.")


def use(app: App) -> None:
    """A few real runs of each kind."""
    for name, text in FILES.items():
        (app.root / name).parent.mkdir(exist_ok=True)
        (app.root / name).write_text(text)
    git(app.root, "init")
    commit(app.root, "The example")
    app.json("up")
    # Metro bundles the example's API at its first request.
    app.cli("flow", "login")
    (app.root / "suite.json").write_text(app.cli("flows", "checkout", "--repeat", 6, "--json").stdout)
    for name in ("before", "after"):
        app.cli("flow", "checkout", "--record", name)
    app.json("agent", "run", "--text", f"{{ intent: look, steps: [launch, {STEP}], {SEEN} }}")
    lost = "{ intent: lost, steps: [tap: Nowhere], config: { timeoutMs: 200 } }"
    for _ in range(2):
        app.json("agent", "run", "--text", lost, exits=1)
    handler = "{ when: { id: email, value: a }, do: [type: { into: { id: email }, text: b }] }"
    steps = "[assert: { visible: { id: email, value: b } }]"
    app.json("agent", "run", "--text", f"{{ intent: fix, steps: {steps}, handlers: [{handler}], {SEEN} }}")
    app.json("app", "act", STEP)
    app.json("bench", "smoke", "--runs", 3)
    app.cli("card", "--include-tags", "smoke")


def run(app: App, case: Case) -> None:
    with app.start(*shlex.split(case.line), *["--events"] * case.stays) as process:
        if case.stays:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    if process.returncode not in case.exits:
        raise Refused(f"`squiggle {case.line}` exited {process.returncode}:\n{out}{err}")


def medians(samples: Iterable[tuple[float, float]]) -> tuple[float, float]:
    wall, cpu = (statistics.median(each) * 1000 for each in zip(*samples, strict=True))
    return wall, cpu


def sample(app: App, case: Case) -> tuple[float, float]:
    if case.writes:
        (app.root / case.writes).unlink(missing_ok=True)
    for line in case.before:
        app.cli(*shlex.split(line))
    return timed(lambda: run(app, case))


def bare(app: App) -> tuple[float, float]:
    return timed(lambda: subprocess.run([sys.executable, "-c", "pass"], env=app.env, check=True))


def time_case(app: App, case: Case, rounds: int) -> float:
    """Prints its row, and returns its milliseconds on the clock."""
    units, samples = [], []
    while len(samples) < rounds and sum(wall for wall, _ in samples) < ENOUGH_SECONDS * rounds:
        units.append(bare(app))
        samples.append(sample(app, case))
    (wall, cpu), (bare_wall, bare_cpu) = medians(samples), medians(units)
    print(
        f"{wall:7.0f} {wall / bare_wall:6.1f}x {cpu:7.0f} {cpu / bare_cpu:6.1f}x  {case.line[:70]}",
        flush=True,
    )
    return wall


def time_python_step(app: App) -> None:
    """In a process of its own, since another build of Squiggle would restart the relay."""
    command = [sys.executable, "-c", PYTHON_STEP]
    done = subprocess.run(command, cwd=app.root, env=app.env, stdout=subprocess.PIPE, check=True)
    print(f"{float(done.stdout):7.1f}{'':24}  the step of step.yaml through the Python API")


def measure(app: App, rounds: int, only: str, long: list[Case], refusals: list[Refused]) -> list[str]:
    """Returns the offline commands that took longer than the target."""

    def time_each(cases: list[Case], rounds: int) -> dict[str, float]:
        walls = {}
        for case in (each for each in cases if re.search(only, each.line)):
            try:
                walls[case.line] = time_case(app, case, rounds)
            except Refused as refusal:
                refusals.append(refusal)
                print(refusal, flush=True)
        return walls

    print(f"{'wall ms':>7}{'CPU ms':>16}")
    app.json("up")
    app.json("flow", "smoke")
    time_each(LIVE, rounds)
    time_python_step(app)
    time_each(long, 1)
    app.cli("down")
    # Some of these change the user's settings.
    with tempfile.TemporaryDirectory() as home, patch.dict(app.env, HOME=home):
        return [line for line, wall in time_each(OFFLINE, rounds).items() if wall > TARGET_MS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="time only the command lines that match")
    given = parser.parse_args()
    check_coverage()
    refusals: list[Refused] = []
    with shop_copy(traps=False, up=False) as app:
        # An installed package has its bytecode.
        compileall.compile_dir(app.env["PYTHONPATH"], quiet=1)
        use(app)
        print(f"The example, at a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        slow = measure(app, given.rounds, given.only, LONG, refusals)
        print(f"Offline, and over the target of {TARGET_MS} ms: {', '.join(slow) or 'none'}")
        grow(app.root)
        print(f"\nWith {SIZE}")
        measure(app, given.rounds, given.only, [], refusals)
    print("", *(f"{leaf}: see benchmarks/{name}.py" for leaf, name in ELSEWHERE.items()), sep="\n")
    print(*(f"{leaf}: not timed, since {why}" for leaf, why in UNTIMED.items()), sep="\n")
    if refusals:
        raise SystemExit(f"{len(refusals)} of the commands failed, and have no time.")


if __name__ == "__main__":
    main()
