"""`up` and `down`."""

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, count
from squiggle.ops.catalogue.relay import Connected, Stopped


def show_up(terminal: Terminal, result: Connected) -> None:
    terminal.status("ok", Span("The app is connected", "strong"))
    terminal.fields(
        [
            ("device", result.device),
            ("url", result.url),
            ("sdk", result.sdk),
            ("route", result.route),
            ("graph", count(result.nodes, "node")),
        ]
    )
    if result.features:
        terminal.line()
    for feature in result.features:
        terminal.status(
            "ok" if feature.present else "warn", feature.name, "  ", Span(feature.detail, "dim"), indent=2
        )
        if feature.remedy:
            terminal.suggest(feature.remedy, indent=4)
    terminal.line()
    if result.relay_pid is None:
        terminal.status("warn", 'The config has "relay": false, so the app was stopped again.')
    else:
        terminal.line(Span(f"It keeps running (pid {result.relay_pid}) until `squiggle down`.", "dim"))


def show_down(terminal: Terminal, result: Stopped) -> None:
    terminal.status(
        "ok", "Stopped the relay and all that it started." if result.was_running else "Nothing was running."
    )
