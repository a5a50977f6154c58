"""A flow that was captured."""

import shlex

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, count
from squiggle.ops.catalogue.capture import Captured


def show(terminal: Terminal, result: Captured) -> None:
    path = terminal.path(result.file)
    terminal.status("ok", "Wrote ", Span(path, "strong"), "  ", terminal.details(count(result.steps, "step")))
    for place in result.missed:
        terminal.status("warn", f"A step is missing: give a testID to {place}.", indent=2)
    variables = "".join(f" --env {name}=..." for name in result.variables)
    terminal.suggest(f"squiggle flow {shlex.quote(path)}{variables}")
