"""Intent programs: a run, a validation, and branches."""

from squiggle.cli.terminal import Mark, Terminal
from squiggle.cli.text import Span, Style, count, duration
from squiggle.cli.views import run, screen
from squiggle.model.agent import Escalation, Outcome
from squiggle.ops.catalogue.agent import Branches, IntentResult, Validation

OUTCOMES: dict[Outcome, tuple[Mark, str, Style]] = {
    "pass": ("pass", "passed", "good"),
    "unverified": ("needs-agent", "unverified", "warn"),
    "escalated": ("fail", "escalated", "bad"),
    "denied": ("fail", "denied", "bad"),
    "error": ("warn", "error", "warn"),
}
follow = run.follow


def show_escalation(terminal: Terminal, stop: Escalation) -> None:
    terminal.line()
    terminal.status("fail", Span(stop.step, "strong"), "  ", terminal.details(stop.kind, stop.route))
    terminal.block(stop.message, prefix="  ")
    tried = [each for each in stop.tried if not each.startswith(stop.message)]
    near = [f"{each.description}  {each.source or ''}" for each in stop.nearest]
    for label, values in (("tried", tried), ("nearest", near)):
        terminal.fields([(f"{'' if row else label:8}", value) for row, value in enumerate(values)])
    if stop.screen:
        terminal.line()
        screen.show(terminal, stop.screen)


def _show_verdict(terminal: Terminal, result: IntentResult) -> None:
    mark, word, style = OUTCOMES[result.status]
    facts = terminal.details(
        duration(result.run.duration_ms),
        f"{count(len(result.handled), 'interruption')} handled" if result.handled else None,
        f"entry {result.entry}",
        f"run {result.run.run_id}",
    )
    terminal.status(mark, Span(result.intent, "strong"), Span(f" {word}  ", style), facts)
    if result.status == "unverified":
        terminal.line("  Every step ran. Add `expect` to say what success is.")
    for note in result.run.notes:
        terminal.status("info", note, indent=2)


def show(terminal: Terminal, result: IntentResult) -> None:
    if result.escalation:
        show_escalation(terminal, result.escalation)
    terminal.line()
    _show_verdict(terminal, result)


def show_validation(terminal: Terminal, result: Validation) -> None:
    for remark in result.remarks:
        terminal.status("fail" if remark.severity == "error" else "warn", remark.message)
        if remark.remedy:
            terminal.line("  ", Span(remark.remedy, "dim"))
    if result.status != "fail":
        terminal.status("ok", Span(result.intent or "", "strong"), " can be run")


def show_branches(terminal: Terminal, result: Branches) -> None:
    for stop in filter(None, (*(each.escalation for each in result.branches), result.diverged)):
        show_escalation(terminal, stop)
    terminal.line()
    steps = count(result.replayed_steps, "step")
    if result.diverged:
        terminal.status("fail", f"Replaying {steps} did not lead back to entry {result.entry}")
    else:
        terminal.status("ok", f"Returned to entry {result.entry} in {steps}")
    for each in result.branches:
        _show_verdict(terminal, each)
