"""A recording being made, and the consumer's view of the app meanwhile."""

import shlex

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, count, duration
from squiggle.cli.views import screen
from squiggle.model.results import Update
from squiggle.ops.catalogue.recordings import Consumed, GraphChecked, Recorded


def follow(terminal: Terminal, update: Update) -> None:
    if not isinstance(update, GraphChecked):
        return
    terminal.line()
    terminal.status(
        "pass" if update.parity else "fail",
        Span(f"{update.at_ms / 1000:.1f}s  ", "dim"),
        count(update.nodes, "node"),
        ", the same as in the app" if update.parity else Span(", which differ from the app's", "bad"),
    )
    if update.screen:
        screen.show(terminal, update.screen)


def show(terminal: Terminal, result: Recorded) -> None:
    if isinstance(result, Consumed):
        terminal.line()
        checks = count(result.checks, "check")
        if result.mismatches:
            terminal.status("fail", f"The graphs differed in {result.mismatches} of {checks}.")
        elif result.checks:
            terminal.status("pass", f"The graphs agreed in {checks}.")
        else:
            terminal.status("fail", "It ended before the graphs could be compared.")
    facts = terminal.details(duration(result.duration_ms), count(result.events, "event"))
    terminal.status("ok", "Recorded ", Span(result.name, "strong"), "  ", facts)
    terminal.fields([("recording", Span(terminal.path(result.recording), "dim"))])
    terminal.suggest(f"squiggle replay {shlex.quote(result.name)}")
