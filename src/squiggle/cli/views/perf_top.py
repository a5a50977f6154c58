"""`perf top`: a line for each reading, so that a log of it reads as well as a terminal."""

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, duration, megabytes
from squiggle.model.perf import Reading, Readings
from squiggle.model.results import Update

_COLUMNS = ("fps", "longest", "renders", "wasted", "requests", "errors", "heap")
_LINES_PER_HEADER = 20


def follow(terminal: Terminal, update: Update) -> None:
    if not isinstance(update, Reading):
        return
    if update.number % _LINES_PER_HEADER == 1:
        terminal.line(Span("".join(f"{name:>9}" for name in _COLUMNS) + "  screen", "dim"))
    values = (
        "-" if update.fps is None else f"{update.fps:.0f}",
        duration(update.longest_frame_ms),
        update.renders,
        update.wasted_renders,
        update.requests,
        update.errors,
        "-" if update.heap_bytes is None else megabytes(update.heap_bytes),
    )
    busiest = Span(f"  mostly {update.busiest}" if update.busiest else "", "dim")
    terminal.line("".join(f"{value:>9}" for value in values), "  ", update.screen or "-", busiest)


def show(terminal: Terminal, result: Readings) -> None:
    if len(result.readings) > 1:
        terminal.line()
        terminal.fields(
            [
                ("fps", terminal.sparkline([each.fps for each in result.readings])),
                ("renders", terminal.sparkline([each.renders for each in result.readings])),
                ("heap", terminal.sparkline([each.heap_bytes for each in result.readings])),
            ]
        )
