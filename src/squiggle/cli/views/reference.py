"""Explanations and schemas."""

from typing import Any

from squiggle.cli.payload import to_json
from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span
from squiggle.ops.catalogue.reference import Explanation, Explanations


def show_explanations(terminal: Terminal, result: Explanations) -> None:
    asked = result.explanation
    if asked is None:
        _list(terminal, result.related)
        terminal.line()
        terminal.suggest("squiggle explain CODE")
        return

    exit_code = Span(f"  (exit {asked.exit_code})" if asked.code else "", "dim")
    terminal.line(Span(_name(asked), "accent"), "  ", Span(asked.summary, "strong"), exit_code)
    terminal.line()
    terminal.paragraph(asked.detail, indent=2)
    if result.related:
        terminal.heading("Errors that end this way")
        _list(terminal, result.related)
    if asked.fixes:
        terminal.heading("Try")
        for command in asked.fixes:
            terminal.suggest(command)


def show_schema(terminal: Terminal, schema: dict[str, Any]) -> None:
    terminal.document(to_json(schema, indent=True))


def _name(explanation: Explanation) -> str:
    return explanation.code or f"exit {explanation.exit_code}"


def _list(terminal: Terminal, explanations: list[Explanation]) -> None:
    terminal.table([[Span(_name(each), "accent"), each.summary] for each in explanations])
