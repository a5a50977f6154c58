"""The deny rail."""

from msgspec.structs import asdict

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, count, duration
from squiggle.ops.catalogue.agent import RailReport


def show(terminal: Terminal, report: RailReport) -> None:
    for ruling in report.rulings:
        verdict = f"is denied under {ruling.rule}" if ruling.rule else "is allowed"
        terminal.status("fail" if ruling.rule else "ok", Span(ruling.subject, "strong"), f" {verdict}")
    if report.rulings:
        return
    terminal.line(Span(terminal.path(report.file), "accent"), "" if report.file_exists else " does not exist")
    groups = {
        "Denied by default": {**report.defaults, "links": report.default_links},
        "Denied": asdict(report.deny),
        "Allowed": asdict(report.allow),
    }
    for title, lists in groups.items():
        if any(lists.values()):
            terminal.heading(title)
        for name, patterns in lists.items():
            if patterns:
                terminal.line("  ", Span(name, "dim"))
                terminal.paragraph(", ".join(patterns), indent=4)
    terminal.heading("Budget")
    terminal.line(
        f"  {count(report.budget_steps, 'step')} and {duration(report.budget_seconds * 1000)} a call"
    )
