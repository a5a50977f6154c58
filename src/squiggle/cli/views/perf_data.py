"""`perf sql`, `saved`, `export` and `gc`, and `reproject`."""

import json

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, count, megabytes
from squiggle.model.perf import Collected, Exported, Reprojected, Rows, Saved

_NARROWEST_CELL = 40
_MOST_LISTED = 10
_REASONS = {
    "named": "of named recordings",
    "live": "still running",
    "recent pass": "among their flow's last 40 passes",
    "baseline": "named by a baseline",
    "gate": "named by a card",
}


def show_rows(terminal: Terminal, result: Rows) -> None:
    if not result.rows:
        if result.has_sessions:
            return terminal.empty("No row matches.", "squiggle perf saved tables")
        return terminal.empty("Nothing has been recorded yet.", "squiggle flow FLOW")
    room = max(_NARROWEST_CELL, terminal.abilities.width * 3 // (len(result.columns) + 1) + 20)
    texts = [[_text(value) for value in row.values()] for row in result.rows]
    cells = [[terminal.shorten(text, room) for text in row] for row in texts]
    numeric = {
        position
        for position, column in enumerate(result.columns)
        if not any(isinstance(row[column], str) for row in result.rows)
    }
    terminal.table(cells, headers=result.columns, right=numeric, indent=0)
    if any(len(text) > room for row in texts for text in row):
        terminal.truncated("Long values are cut", "--json has them whole.", indent=0)
    if result.truncated:
        terminal.truncated(f"More than {count(len(cells), 'row')}", "Raise --limit to see more.", indent=0)
    return None


def _text(value: object) -> str:
    return "null" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def show_saved(terminal: Terminal, result: Saved) -> None:
    if result.action == "run":
        show_rows(terminal, result)
    elif result.action == "list":
        terminal.table(
            [
                [each.name, terminal.shorten(each.about, 80), Span("" if each.built_in else "yours", "dim")]
                for each in result.queries
            ],
            indent=0,
        )
        terminal.line()
        terminal.suggest("squiggle perf saved NAME", indent=0)
    elif result.action == "save":
        name = result.queries[0].name
        terminal.status("ok", "Saved ", terminal.path(f".squiggle/queries/{name}.sql"))
        terminal.suggest(f"squiggle perf saved {name}")
    else:
        terminal.status("ok", f"Deleted {result.queries[0].name}")


def show_export(terminal: Terminal, result: Exported) -> None:
    facts = terminal.details(result.session.flow or result.session.name, count(result.events, "event"))
    terminal.status("ok", Span(terminal.path(result.file), "strong"), "  ", facts)
    terminal.line(Span("  Open it in ui.perfetto.dev or chrome://tracing.", "dim"))


def show_collected(terminal: Terminal, result: Collected) -> None:
    left = terminal.details(f"{megabytes(result.remaining_bytes)} of runs left")
    if result.removed:
        verb = "Would remove" if result.dry_run else "Removed"
        terminal.status(
            "ok", f"{verb} {count(len(result.removed), 'run')}, {megabytes(result.freed_bytes)}  ", left
        )
    else:
        terminal.status("ok", "Nothing to remove  ", left)
    for run_id in result.removed[:_MOST_LISTED]:
        terminal.line("  ", Span(run_id, "dim"))
    if len(result.removed) > _MOST_LISTED:
        terminal.truncated(f"{len(result.removed) - _MOST_LISTED:,} more", "--json lists them all.")
    for reason, number in result.spared.items():
        terminal.status("info", f"Kept {count(number, 'run')} {_REASONS[reason]}", indent=2)


def show_reprojected(terminal: Terminal, result: Reprojected) -> None:
    for each in result.disagreements:
        row = json.dumps({key: value for key, value in each.row.items() if value is not None}, default=repr)
        terminal.status("warn", f"{each.problem} in {each.table}  ", Span(each.session, "dim"))
        terminal.line("  ", terminal.shorten(row, 300))
    if more := result.disagreement_count - len(result.disagreements):
        terminal.truncated(count(more, "more row"), "Raise --limit to see them.")
    for problem in result.unreadable:
        terminal.status("warn", problem)
    facts = terminal.details(count(result.sessions, "session"), count(result.rows, "row"))
    trouble = (
        f"is damaged ({result.damage})"
        if result.damage
        else f"disagrees on {count(result.disagreement_count, 'row')}"
    )
    if result.status == "fail":
        terminal.status("fail", f"perf.db {trouble}")
        terminal.suggest("squiggle reproject")
    elif result.repaired:
        terminal.status("ok", "perf.db is rebuilt from the recordings  ", facts)
    elif result.sessions:
        terminal.status("ok", "perf.db agrees with the recordings  ", facts)
    else:
        terminal.empty("Nothing has been recorded yet.", "squiggle flow FLOW")
