"""What a crawl found."""

import shlex
from collections import Counter

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, count, duration
from squiggle.model.crawl import CrawledScreen, CrawlResult, FoundCrash, WrittenFlow

_MOST_DENIED = 10
_MOST_STEPS = 20
_STOPS = {
    "finished": "nothing left to try",
    "steps": "stopped at the limit of steps",
    "time": "stopped at the limit of time",
    "stuck": "the app does not start",
}


def show(terminal: Terminal, result: CrawlResult) -> None:
    if result.screens:
        terminal.heading("Screens")
        terminal.table(
            [_row(terminal, screen) for screen in result.screens],
            headers=("route", "step", "controls", "leads to", "left out"),
            right={1, 2},
        )
    _show_gaps(terminal, result)
    for number, crash in enumerate(result.crashes, 1):
        _show_crash(terminal, number, crash)
    if seed := result.flow_seed:
        terminal.heading("Flow seed")
        verdict = "passed on replay" if seed.verified else "did not pass on replay, so it needs editing"
        terminal.status(
            "ok" if seed.verified else "warn", f"{count(len(seed.steps), 'step')}, {verdict}", indent=2
        )
        _suggest(terminal, seed)
    terminal.line()
    for note in result.notes:
        terminal.status("warn", note)
    covered = result.coverage
    terminal.status(
        result.status,
        Span(
            count(len(result.crashes), "crash", "crashes") if result.crashes else "No crash found", "strong"
        ),
        "  ",
        f"{covered.routes_reached} of {count(covered.routes_known, 'route')}, "
        if covered.routes_known
        else "",
        f"{covered.controls_used} of {count(covered.controls_seen, 'control')}",
    )
    terminal.line(
        "  ",
        terminal.details(
            f"seed {result.seed}",
            count(result.steps, "step"),
            duration(result.duration_ms),
            _STOPS[result.stopped],
        ),
    )


def _row(terminal: Terminal, screen: CrawledScreen) -> list[str | Span]:
    unused = Counter(control.unused for control in screen.controls if control.unused)
    return [
        Span(screen.route, "strong"),
        Span(str(screen.step), "dim"),
        f"{len(screen.controls) - unused.total()}/{len(screen.controls)}",
        terminal.shorten(", ".join(each.to for each in screen.exits), 60),
        Span(", ".join(f"{number} {why}" for why, number in unused.items()), "dim"),
    ]


def _show_gaps(terminal: Terminal, result: CrawlResult) -> None:
    covered = result.coverage
    denied: list[tuple[str, str | Span]] = [(route, "") for route in covered.denied_routes]
    denied += [
        (f"{control.description} on {screen.route}", Span(control.detail or "", "dim"))
        for screen in result.screens
        for control in screen.controls
        if control.unused == "denied"
    ]
    if denied:
        terminal.heading("Denied")
        terminal.table(denied[:_MOST_DENIED])
        if rest := denied[_MOST_DENIED:]:
            terminal.truncated(f"{len(rest)} more", "--json lists them.")
    if covered.missed_routes and result.screens:
        terminal.heading("Not reached")
        terminal.paragraph(", ".join(covered.missed_routes), indent=2)
        if covered.routes_reached < len(covered.missed_routes):
            terminal.status(
                "info", "If a sign-in is in the way, give --start FLOW or --env NAME=VALUE.", indent=2
            )


def _show_crash(terminal: Terminal, number: int, crash: FoundCrash) -> None:
    terminal.heading(f"Crash {number}, {f'on {crash.route}' if crash.route else 'as the app starts'}")
    terminal.status("fail", terminal.shorten(crash.message, 300), indent=2)
    steps = crash.flow.steps
    if earlier := steps[:-_MOST_STEPS]:
        terminal.truncated(count(len(earlier), "earlier step"), "The file has them.", indent=4)
    for step in steps[-_MOST_STEPS:]:
        terminal.line("    ", Span(terminal.shorten(step, 100), "dim"))
    if not crash.flow.verified:
        terminal.status("warn", "It did not happen again when these steps were replayed.", indent=2)
    elif not crash.shortest:
        terminal.status("warn", "These steps reproduce it, but time ran out to shorten them.", indent=2)
    _suggest(terminal, crash.flow)


def _suggest(terminal: Terminal, flow: WrittenFlow) -> None:
    variables = "".join(f" --env {name}=..." for name in flow.variables)
    terminal.suggest(f"squiggle flow {shlex.quote(terminal.path(flow.file))}{variables}")
