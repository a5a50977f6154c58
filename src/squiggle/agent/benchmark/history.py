"""Past benchmark runs, and the only comparisons that may be made between them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from squiggle.model.benchmark import BenchmarkRun, SkillOnTrial
from squiggle.model.errors import SquiggleError
from squiggle.project.files import read_if_present, write_atomically


class Trial(NamedTuple):
    """An agent's latest run with a skill, against its best run without one."""

    run: BenchmarkRun
    baseline: BenchmarkRun | None

    @property
    def won(self) -> bool:
        return self.baseline is not None and self.run.passed > self.baseline.passed


class BenchmarkHistory:
    """One file a run, so that runs which end together cannot lose each other."""

    def __init__(self, squiggle_dir: Path) -> None:
        self.folder = squiggle_dir / "benchmark"

    def add(self, run: BenchmarkRun) -> None:
        write_atomically(self.folder / f"{run.run_id}.json", msgspec.json.encode(run) + b"\n")

    def runs(self) -> list[BenchmarkRun]:
        """Oldest first."""
        return sorted(map(_read, self.folder.glob("*.json")), key=lambda run: (run.started_at, run.run_id))

    def best(self, agent: str, suite_version: str, skill: SkillOnTrial | None) -> BenchmarkRun | None:
        return _best(self.runs(), agent, suite_version, skill)

    def trials(self, digest: str, suite_version: str) -> list[Trial]:
        """One for each agent that ran the whole suite with this very text of a skill."""
        runs = self.runs()
        latest = {
            run.agent: run
            for run in runs
            if run.whole and run.suite_version == suite_version and run.skill and run.skill.digest == digest
        }
        return [Trial(run, _best(runs, agent, suite_version, None)) for agent, run in latest.items()]


def skill_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _best(
    runs: Iterable[BenchmarkRun], agent: str, suite_version: str, skill: SkillOnTrial | None
) -> BenchmarkRun | None:
    wanted = (agent, suite_version, skill)
    alike = (run for run in runs if run.whole and (run.agent, run.suite_version, run.skill) == wanted)
    return max(alike, key=lambda run: run.passed, default=None)


def _read(path: Path) -> BenchmarkRun:
    try:
        return msgspec.json.decode(read_if_present(path) or b"", type=BenchmarkRun)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SquiggleError(
            f"{path} is not a benchmark result: {error}.", "Move or delete that file."
        ) from error
