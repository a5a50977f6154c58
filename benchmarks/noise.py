"""How often the noise rule errs, from resampling real runs of the example's login at ten a side.

python -m benchmarks.noise [--runs 100] [--tries 2000]

The slowdown is planted by stretching one side's flow time by a fifth.
"""

import argparse
import os
import random
import statistics
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from squiggle.model.speed import BenchResult, Sample
from squiggle.regress.revisions import bakeoff
from squiggle.regress.timing import columns

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.commits import PATIENT_LOGIN
from support.running import shop_copy

SIDE = 10
Sides = tuple[Sequence[Sample], Sequence[Sample]]


def real_runs(count: int) -> list[Sample]:
    with shop_copy(traps=False) as app:
        (app.root / ".squiggle" / "flows" / "patient.yaml").write_text(PATIENT_LOGIN)
        return msgspec.convert(app.json("bench", "patient", "--runs", count), BenchResult).benchmark.runs


def shifts(
    before: Sequence[Sample], after: Sequence[Sample], keys: Sequence[str], apart: bool
) -> dict[str, str]:
    shown = columns.medians(before, keys), columns.medians(after, keys)
    found = columns.changes_since(before, after, shown)[0] if apart else columns.changes(before, after, shown)
    return {key: change.shift for key, change in found.items()}


def rates(tries: Sequence[Sides], keys: Sequence[str], *, apart: bool = False) -> str:
    alarms = found = 0
    for before, after in tries:
        alarms += bool({"higher", "lower"} & {*shifts(before, after, keys, apart).values()})
        slowed = [msgspec.structs.replace(run, flow_ms=run.flow_ms * 1.2) for run in after]
        found += shifts(before, slowed, keys, apart)[columns.MAIN] == "higher"
    total = len(tries)
    return (
        f"equal called different {alarms / total:6.1%}   20% slower found {found / total:6.1%}   of {total}"
    )


def report(runs: list[Sample], tries: int) -> None:
    times = [run.flow_ms for run in runs]
    low, median, high = statistics.quantiles(times)
    print(f"{len(runs)} runs: median {median:.0f} ms, quartiles {low:.0f} and {high:.0f} ms")
    chance = random.Random(1)
    drawn = [chance.sample(runs, 2 * SIDE) for _ in range(tries)]
    windows = [runs[start : start + 2 * SIDE] for start in range(len(runs) - 2 * SIDE + 1)]
    order = list(bakeoff.turns(2, SIDE))

    def halves(groups: list[list[Sample]]) -> list[Sides]:
        return [(group[:SIDE], group[SIDE:]) for group in groups]

    def side(window: list[Sample], which: int) -> list[Sample]:
        return [run for run, turn in zip(window, order, strict=True) if turn == which]

    table, every = list(bakeoff.COLUMNS), list(runs[0].numbers())
    print("drawn at random, bakeoff's columns  ", rates(halves(drawn), table))
    print("drawn at random, bench's columns    ", rates(halves(drawn), every, apart=True))
    print("in turns, as bakeoff runs them      ", rates([(side(w, 0), side(w, 1)) for w in windows], table))
    print("ten, then the next ten, as in bench ", rates(halves(windows), every, apart=True))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--tries", type=int, default=2000)
    given = parser.parse_args()
    runs = real_runs(given.runs)
    print(f"load {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")
    report(runs, given.tries)


if __name__ == "__main__":
    main()
