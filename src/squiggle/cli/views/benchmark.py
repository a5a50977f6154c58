"""The benchmark's tasks and scores."""

from datetime import datetime

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, count, duration
from squiggle.model.benchmark import REFERENCE, BenchmarkRun
from squiggle.model.results import Update
from squiggle.ops.catalogue.benchmark import PastBenchmarks, TaskGraded, Tasks

_NAME_WIDTH = 16


def show_tasks(terminal: Terminal, result: Tasks) -> None:
    terminal.line(Span(f"Suite {result.suite_version}", "strong"), f"  {count(len(result.tasks), 'task')}")
    terminal.table(
        [
            [Span(task.id, "strong"), task.level, Span(", ".join(task.tags), "dim"), task.prompt]
            for task in result.tasks
        ],
        headers=("task", "level", "tests", "prompt"),
    )
    terminal.line()
    terminal.suggest("squiggle benchmark run --reference")


def follow(terminal: Terminal, update: Update) -> None:
    if not isinstance(update, TaskGraded):
        return
    score = update.score
    terminal.status(
        "pass" if score.passed else "fail",
        f"{score.task:{_NAME_WIDTH}}",
        Span(f"{duration(score.duration_ms):>8}  ", "dim"),
        score.why
        or Span(f"counter-example: {score.counter_example}" if score.counter_example else "", "dim"),
        Span("  (the command failed)" if score.ended == "error" else "", "warn"),
        indent=2,
    )


def show_run(terminal: Terminal, run: BenchmarkRun) -> None:
    terminal.line()
    terminal.status(
        "fail" if run.status == "fail" else "pass" if run.passed == run.total else "info",
        Span(f"{run.passed} of {run.total}", "strong"),
        "  ",
        terminal.details(
            terminal.shorten(run.agent, 50),
            f"with the skill {run.skill.name}" if run.skill else None,
            f"suite {run.suite_version}",
            duration(run.duration_ms),
        ),
    )
    if log := run.tasks[0].log:
        terminal.fields([("score", _standing(run)), ("output", terminal.path(log.rpartition("/")[0]))])


def _standing(run: BenchmarkRun) -> str:
    if not run.whole:
        return "not compared: part of the suite"
    if run.best_before is None:
        return "the first of its kind"
    if run.passed == run.best_before:
        return "level with the best"
    return f"{'above' if run.passed > run.best_before else 'below'} the best of {run.best_before}"


def show_history(terminal: Terminal, result: PastBenchmarks) -> None:
    if not result.runs:
        terminal.empty("No such benchmark run is kept here.", "squiggle benchmark run --reference")
        return
    terminal.table(
        [
            [
                terminal.mark(run.status),
                Span(f"{datetime.fromisoformat(run.started_at).astimezone():%b %d %H:%M}", "dim"),
                Span(f"{run.passed}/{run.total}", "strong"),
                run.suite_version,
                terminal.shorten(run.agent, 40),
                f"{run.skill.name}@{run.skill.digest[:7]}" if run.skill else "",
                duration(run.duration_ms),
                Span("" if run.agent == REFERENCE else _standing(run), "dim"),
            ]
            for run in result.runs
        ],
        headers=("", "started", "score", "suite", "agent", "skill", "took", ""),
        right={2, 6},
    )
    if older := result.total - len(result.runs):
        terminal.truncated(count(older, "older run"), f"--limit {result.total} lists them.")
