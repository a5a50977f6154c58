"""`lint` and `import maestro`."""

from squiggle.cli.terminal import Mark, Terminal
from squiggle.cli.text import Span, count
from squiggle.ops.catalogue.flow_files import Imported, Linted


def show(terminal: Terminal, result: Linted) -> None:
    _report(terminal, result, f"Checked {count(result.files, 'file')}")


def show_import(terminal: Terminal, result: Imported) -> None:
    for path in result.written:
        terminal.status("ok", path)
    if result.written:
        terminal.line()
    unchanged = f"{len(result.unchanged):,} there already" if result.unchanged else None
    _report(terminal, result, f"Wrote {count(len(result.written), 'file')}", unchanged)


def _report(terminal: Terminal, result: Linted, summary: str, *facts: str | None) -> None:
    for problem in result.problems:
        place = Span(f"{problem.file}:{problem.line}", "accent")
        terminal.status(
            "fail" if problem.severity == "error" else "warn", place, "  ", Span(problem.rule, "dim")
        )
        terminal.paragraph(problem.message, indent=2)
    if result.problems:
        terminal.line()
    errors = sum(problem.severity == "error" for problem in result.problems)
    warnings = len(result.problems) - errors
    mark: Mark = "fail" if errors else "warn" if warnings else "ok"
    details = terminal.details(*facts, count(errors, "error"), count(warnings, "warning"))
    terminal.status(mark, Span(summary, "strong"), "  ", details)
