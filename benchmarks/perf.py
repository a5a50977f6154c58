"""Projecting and reading perf.db, on copies of real runs of the example.

    python -m benchmarks.perf [--ten-million] [--recordings DIR]

A reader's time is that of the whole command, and the best of five.
"""

import argparse
import json
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import msgspec

from squiggle.folds.perf.lean import DECODER
from squiggle.folds.perf.projection import Projection
from squiggle.model import events
from squiggle.model.rows import Session
from squiggle.store import recording_format as layout
from squiggle.store.library import Recordings
from squiggle.store.perf.database import PerfDb
from squiggle.store.perf.upkeep import follow_up
from squiggle.store.recordings import Recording

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.running import SQUIGGLE, shop_copy

FLOWS = ("checkout", "search", "delivery", "browse")
DAYS = 90
USERS = 500
ROUNDS = 5
READERS = (
    "explain 5",
    "perf sql 'select component, sum(updates) from renders group by 1'",
    "perf saved flows",
    "perf saved wasted-renders",
    "perf report",
    "perf snapshot other --force",
    "perf diff base checkout",
    "perf export",
    "perf gc --dry-run",
    "product overview",
    "product screens",
    "product usage",
    "product affinity",
    "product releases",
    "product users",
    "product sessions",
    "product retention",
    "product friction",
    "product funnel run buy",
)
FUNNEL = {"steps": ["/product/[id]", "added_to_cart", "/checkout", "order_placed"], "by": "user"}

Frames = list[list[events.AnyEvent]]


def real_runs(folder: Path | None) -> list[Frames]:
    if folder:
        return [list(Recording(path).frames()) for path in sorted(folder.glob("*.sqrec"))]
    with shop_copy(traps=False) as app:
        return [list(Recording(app.root / app.json("flow", flow)["recording"]).frames()) for flow in FLOWS]


def copy_run(frames: Frames, number: int, began: float, folder: Path) -> Path:
    """The same events, at another time and by another user."""
    run_id = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime(began))}-000-{number:06x}"
    log = [event for frame in frames for event in frame]
    shift, flow = round(began * 1000 - log[0].t), None
    for event in log:
        event.t = round(event.t + shift, 1)
        if isinstance(event, events.RunStarted | events.RunEnded):
            event.run_id, flow = run_id, getattr(event, "flow", flow)
        elif isinstance(event, events.Identify):
            event.user = f"user-{number * 7919 % USERS}"
    path = folder / f"{run_id}.sqrec"
    path.write_bytes(
        layout.pack_header(layout.Header(run_id=run_id))
        + b"".join(layout.pack_frame(msgspec.json.Encoder().encode_lines(frame)) for frame in frames)
        + layout.pack_ending(layout.Ending(flow=flow, status="pass"))
    )
    return path


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock and of CPU, that of child processes included."""

    def cpu() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, began_cpu = time.perf_counter(), cpu()
    work()
    return time.perf_counter() - began, cpu() - began_cpu


def best_of(command: list[str], root: Path) -> str:
    run = partial(subprocess.run, command, cwd=root, check=True, capture_output=True)
    wall, cpu = map(min, zip(*(timed(run) for _ in range(ROUNDS)), strict=True))
    return f"{wall * 1000:6.0f} ms ({cpu * 1000:4.0f} of CPU)"


def measure_fold(paths: list[Path]) -> None:
    logs = [[event for frame in Recording(path).frames(DECODER) for event in frame] for path in paths]

    def fold() -> None:
        for log in logs:
            projection = Projection(Session(0, ""))
            projection.feed(log)
            projection.finish()

    print(f"  the fold alone: {sum(map(len, logs)) / timed(fold)[1]:,.0f} events a second of CPU")


def measure(runs: list[Frames], wanted: int, root: Path) -> None:
    library = Recordings(root / ".squiggle", 1e6)
    library.dir.mkdir(parents=True)
    config = {"funnels": {"buy": FUNNEL}, "recordingsMaxMb": library.max_mb}
    (root / ".squiggle" / "config.jsonc").write_text(json.dumps(config))
    total, numbers, now = 0, count(), time.time()
    while total < wanted:
        number = next(numbers)
        frames = runs[number % len(runs)]
        copy_run(frames, number, now - DAYS * 86_400 * (1 - total / wanted), library.dir)
        total += sum(map(len, frames))

    store = PerfDb(root / ".squiggle")
    wall, cpu = timed(lambda: store.use(store.catch_up))
    recorded = sum(path.stat().st_size for path in library.paths())
    print(f"\n{total:,} events in {number + 1:,} recordings of {recorded / 1e6:,.0f} MB")
    measure_fold(library.paths()[:400])
    print(f"  rebuild from disk: {total / wall:,.0f} events a second ({total / cpu:,.0f} a second of CPU)")
    print(f"  perf.db: {store.path.stat().st_size / 1e6:,.0f} MB")

    for what in ("with a look at the disk's use", "without"):
        path, began = copy_run(runs[0], next(numbers), now, library.dir), time.perf_counter()
        follow_up(library, path).result()
        print(f"  the thread after a run, {what}: {(time.perf_counter() - began) * 1000:.0f} ms")

    subprocess.run(
        [SQUIGGLE, "perf", "snapshot", "base", "checkout"], cwd=root, check=True, capture_output=True
    )
    for reader in READERS:
        print(f"  {best_of([SQUIGGLE, *shlex.split(reader)], root)}  {reader}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ten-million", action="store_true", help="also measure 10 million events")
    parser.add_argument("--recordings", type=Path, help="copy these runs, a checkout among them")
    given = parser.parse_args()
    runs = real_runs(given.recordings)
    print("`explain 5` reads nothing, and shows what starting a command costs.")
    for wanted in (1_000_000, 10_000_000)[: 1 + given.ten_million]:
        with tempfile.TemporaryDirectory() as folder:
            measure(runs, wanted, Path(folder))


if __name__ == "__main__":
    main()
