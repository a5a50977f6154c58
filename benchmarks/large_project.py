"""Grows a used copy of the example to ten times the usual size, mostly from copies of what it holds."""

import shutil
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from benchmarks.legibility import write_app
from benchmarks.perf import DAYS, copy_run
from squiggle.agent.journal.file import Journal
from squiggle.project.app import Project, load_project
from squiggle.store.history import KEPT, History
from squiggle.store.library import Recordings
from squiggle.store.recordings import Recording

FLOWS, SOURCES, RECORDINGS, ENTRIES, CARDS = 500, 2000, 500, 50_000, 300
SIZE = (
    f"{FLOWS} flows, {SOURCES:,} source files, {RECORDINGS} recordings, {ENTRIES:,} journal entries, "
    f"{CARDS} cards, {CARDS} benchmarks and {KEPT} past commands"
)


def grow(root: Path) -> None:
    project = load_project(root)
    for add in (_flows, _sources, _recordings, _journal, _histories):
        add(project)


def _flows(project: Project) -> None:
    originals = [path for path in sorted(project.flows_dir.glob("*.yaml")) if path.stem != "smoke"]
    for number, path in enumerate(islice(cycle(originals), FLOWS)):
        # No two files have the same text.
        (project.flows_dir / f"{path.stem}-{number}.yaml").write_text(f"{path.read_text()}# {number}\n")


def _sources(project: Project) -> None:
    """No screen imports them, so the app that runs is the same."""
    with tempfile.TemporaryDirectory() as folder:
        write_app(Path(folder), SOURCES)
        for number, path in enumerate(sorted(Path(folder).rglob("*.tsx"))):
            feature = project.root / "src" / "features" / f"feature{number // 10}"
            feature.mkdir(parents=True, exist_ok=True)
            shutil.move(path, feature)


def _recordings(project: Project) -> None:
    library, now = Recordings(project.dir), time.time()
    runs = [list(Recording(path).frames()) for path in library.paths()]
    for number, frames in enumerate(islice(cycle(runs), RECORDINGS)):
        copy_run(frames, number, now - DAYS * 86_400 * (1 - number / RECORDINGS), library.dir)


def _journal(project: Project) -> None:
    journal = Journal(project)
    entries = enumerate(islice(cycle(journal.read().entries), ENTRIES))
    copies = [replace(entry, id=number + 1, session=f"s{number // 50}") for number, entry in entries]
    journal.path.write_bytes(msgspec.json.Encoder().encode_lines(copies))


def _histories(project: Project) -> None:
    for path in (project.dir / "gate" / "app.jsonl", project.dir / "bench" / "history.jsonl"):
        path.write_bytes(b"".join(islice(cycle(path.read_bytes().splitlines(keepends=True)), CARDS)))
    history = History(project.local_dir)
    for run in list(islice(cycle(reversed(history.recent())), KEPT)):
        history.add(run)
