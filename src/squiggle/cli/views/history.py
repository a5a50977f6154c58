"""Past runs."""

from datetime import datetime

from squiggle.cli.terminal import Mark, Terminal
from squiggle.cli.text import Span, count, duration
from squiggle.ops.catalogue.history import PastRuns

_MARKS: dict[str, Mark] = {"pass": "pass", "fail": "fail", "flaky": "flaky", "needs-agent": "needs-agent"}


def show(terminal: Terminal, result: PastRuns) -> None:
    if not result.runs:
        terminal.empty("No flow has been run here yet.", "squiggle flows")
        return
    terminal.table(
        [
            [
                run.id,
                [terminal.mark(_MARKS.get(run.status, "warn")), f" {run.status}"],
                Span(f"{datetime.fromisoformat(run.started_at).astimezone():%b %d %H:%M}", "dim"),
                duration(run.duration_ms),
                [f"{run.command} ", Span(terminal.shorten(run.subject, 50), "strong")],
                Span(f"needs {', '.join(run.withheld)}" if run.withheld else "", "dim"),
            ]
            for run in result.runs
        ],
        headers=("id", "status", "started", "took", "command", ""),
        right={0, 3},
    )
    if older := result.total - len(result.runs):
        terminal.truncated(count(older, "older run"), f"--limit {result.total} lists them.")
    terminal.line()
    terminal.suggest(f"squiggle history rerun {result.runs[0].id}")
