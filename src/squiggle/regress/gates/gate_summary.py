"""A gate's verdict as Markdown, for a job summary or a comment."""

from collections.abc import Sequence

from squiggle.model.gate import COLUMNS, Compared
from squiggle.store.github import cell

_MARKS = {"pass": "✅", "warn": "⚠️", "fail": "❌"}
_MOST_ROWS = 200


def summary(status: str, headline: str, numbers: Sequence[Compared], notes: Sequence[str]) -> str:
    lines = [f"### {_MARKS[status]} Squiggle: {headline}", ""]
    lines += [line for note in notes for line in (cell(note), "")]
    shown = [each for each in numbers if each.outcome != "same" or each.quantity == "bundleBytes"][
        :_MOST_ROWS
    ]
    if shown:
        lines += [f"| | {' | '.join(COLUMNS)} |", "|---|---|---|--:|--:|--:|--:|"]
        for each in shown:
            verdict = f"❌ {each.outcome}" if each.fails else each.outcome
            lines.append(f"| {' | '.join((verdict, cell(each.subject), *each.cells()))} |")
        lines.append("")
    if left_out := len(numbers) - len(shown):
        lines += [f"{left_out} more {'are left out' if len(shown) == _MOST_ROWS else 'did not change'}.", ""]
    return "\n".join(lines)
