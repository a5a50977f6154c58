"""A project's recordings."""

from datetime import datetime

from squiggle.cli.terminal import Mark, Terminal
from squiggle.cli.text import Span, count
from squiggle.ops.catalogue.library import ListedRecordings

_MARKS: dict[str, Mark] = {"pass": "pass", "fail": "fail", "ended": "info", "recording": "info"}


def show(terminal: Terminal, result: ListedRecordings) -> None:
    if not result.recordings:
        terminal.empty("There is no such recording yet. Every run of a flow makes one.", "squiggle flows")
        return
    terminal.table(
        [
            [
                Span(each.name, "strong" if each.named else "plain"),
                [terminal.mark(_MARKS.get(each.status, "warn")), f" {each.status}"],
                terminal.shorten(each.flow or "", 40),
                Span(f"{datetime.fromisoformat(each.modified_at).astimezone():%b %d %H:%M}", "dim"),
                f"{each.bytes / 1000:,.0f} KB",
            ]
            for each in result.recordings
        ],
        headers=("name", "status", "flow", "ended", "size"),
        right={4},
    )
    if older := result.total - len(result.recordings):
        terminal.truncated(count(older, "older recording"), f"--limit {result.total} lists them.")
