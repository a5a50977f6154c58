"""The journal, and its sums."""

from contextlib import suppress
from datetime import datetime

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, Text, count, duration
from squiggle.cli.views.intents import OUTCOMES, show_escalation
from squiggle.model.agent import JournalEntry
from squiggle.model.results import Update
from squiggle.ops.catalogue.agent import AgentStats, Journalled, JournalPage, WatchedJournal


def _time(entry: JournalEntry) -> str:
    with suppress(ValueError):
        return f"{datetime.fromisoformat(entry.at).astimezone():%b %d %H:%M:%S}"
    return "-"


def _row(terminal: Terminal, entry: JournalEntry) -> list[Text]:
    mark, word, _ = OUTCOMES[entry.outcome]
    stop = entry.escalation
    why = f"{stop.kind}: {stop.step}" if stop else entry.message
    return [
        str(entry.id),
        [terminal.mark(mark), f" {word}"],
        Span(_time(entry), "dim"),
        duration(entry.duration_ms),
        [f"{entry.source} ", Span(terminal.shorten(entry.action, 30), "strong")],
        terminal.details(*(terminal.shorten(text, 50) for text in (entry.reason, why) if text)),
    ]


def _show_damage(terminal: Terminal, damaged: int) -> None:
    if damaged:
        terminal.status("warn", f"{count(damaged, 'line')} of the journal could not be read.")


def _show_in_full(terminal: Terminal, entry: JournalEntry) -> None:
    terminal.table([_row(terminal, entry)[:-1]], indent=0)
    terminal.fields(
        [
            ("reason", entry.reason),
            ("message", entry.message),
            ("session", entry.session),
            ("branched from", (entry.parent and str(entry.parent)) or None),
            ("route", entry.route),
            ("run", entry.run_id),
            ("tokens", None if entry.tokens is None else f"{entry.tokens:,}"),
            ("cost", None if entry.cost_usd is None else f"${entry.cost_usd:,.4f}"),
        ]
    )
    terminal.line()
    for step in entry.steps:
        healed = f"healed to {step.healed.after}" if step.healed else None
        terminal.status(step.status, step.title, "  ", terminal.details(healed), indent=2)
    if entry.escalation:
        show_escalation(terminal, entry.escalation)
    if entry.program:
        terminal.heading("Program")
        terminal.block(entry.program, prefix="  ")


def show(terminal: Terminal, page: JournalPage) -> None:
    if page.in_full:
        _show_in_full(terminal, page.entries[0])
    elif page.entries:
        if page.has_older:
            terminal.truncated("There are older entries", "A greater --limit lists them.")
        headers = ("id", "outcome", "when", "took", "action", "")
        terminal.table([_row(terminal, each) for each in page.entries], headers=headers, right={0, 3})
    else:
        terminal.empty("The journal has no such entries.", "squiggle agent run --help")
    _show_damage(terminal, page.damaged)


def follow(terminal: Terminal, update: Update) -> None:
    if isinstance(update, Journalled):
        terminal.table([_row(terminal, update.entry)])


def show_watched(terminal: Terminal, result: WatchedJournal) -> None:
    terminal.line(f"Stopped after {count(result.entries, 'entry', 'entries')}.")


def show_stats(terminal: Terminal, stats: AgentStats) -> None:
    def reported(total: str | None, turns: int) -> Text:
        return [total, Span(f"  reported for {count(turns, 'turn')}", "dim")] if total else "not reported"

    if stats.turns:
        tokens = None if stats.tokens is None else f"{stats.tokens:,}"
        cost = None if stats.cost_usd is None else f"${stats.cost_usd:,.4f}"
        terminal.fields(
            [
                ("turns", f"{stats.turns:,} in {count(stats.sessions, 'session')}"),
                ("steps", f"{stats.steps:,}"),
                ("median turn", duration(stats.median_turn_ms)),
                ("heals", f"{stats.heals:,}"),
                ("handlers fired", f"{stats.handled:,}"),
                ("tokens", reported(tokens, stats.turns_with_tokens)),
                ("cost", reported(cost, stats.turns_with_cost)),
            ],
            indent=0,
        )
    else:
        terminal.empty("The journal has no such entries.", "squiggle agent run --help")
    for title, counts in (("Outcomes", stats.outcomes), ("Escalations", stats.escalations)):
        if counts:
            terminal.heading(title)
            most = max(counts.values())
            terminal.table([[name, f"{n:,}", terminal.bar(n, most)] for name, n in counts.items()], right={1})
    _show_damage(terminal, stats.damaged)
