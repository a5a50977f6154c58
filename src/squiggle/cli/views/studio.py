"""`studio`."""

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span
from squiggle.model.results import Update
from squiggle.ops.catalogue.studio import StudioClosed, StudioReady


def follow(terminal: Terminal, update: Update) -> None:
    if isinstance(update, StudioReady):
        terminal.status("ok", Span("Studio is at ", "strong"), Span(update.url, "accent"))
        terminal.line(Span("  Whoever has this link can drive the app. Ctrl-C ends Studio.", "dim"))


def show(terminal: Terminal, _result: StudioClosed) -> None:
    terminal.line("Closed Studio.")
