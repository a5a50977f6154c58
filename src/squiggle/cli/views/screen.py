"""The current screen as a tree."""

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Part, Span, count, width_of
from squiggle.model.screen import Screen, ScreenItem

_LONGEST_TEXT = 60
# They line up at these columns at the latest, so that one long text does not push them all away.
_SELECTOR_COLUMN = 48
_SOURCE_COLUMN = 76


def show(terminal: Terminal, screen: Screen) -> None:
    if screen.route or screen.path:
        path = screen.path if screen.route and screen.path != screen.route else None
        terminal.line(Span(screen.route or screen.path or "", "strong"), "  ", terminal.details(path))
    if not screen.items:
        terminal.empty("No text or control is in view.", "squiggle doctor")

    rows = [_label(terminal, item) for item in screen.items]
    _add_column(rows, [Span(item.selector or "", "accent") for item in screen.items], _SELECTOR_COLUMN)
    _add_column(rows, [Span(item.source or "", "dim") for item in screen.items], _SOURCE_COLUMN)
    for row in rows:
        terminal.line("  ", row)

    texts = (text for item in screen.items for text in (item.text, item.value) if text)
    if cut := sum(width_of(text) > _LONGEST_TEXT for text in texts):
        terminal.truncated(f"{count(cut, 'long text')} shortened", "--json has every word.")
    if screen.out_of_view:
        terminal.truncated(f"{screen.out_of_view:,} more out of view", "Scroll to see the rest.")


def _label(terminal: Terminal, item: ScreenItem) -> list[Part]:
    parts: list[Part] = [
        Span(f"{terminal.mark('rail').text} " * item.depth, "dim"),
        Span(item.kind, "dim" if item.kind in ("text", "view") else "strong"),
    ]
    if item.text:
        parts.append(f' "{terminal.shorten(item.text, _LONGEST_TEXT)}"')
    if item.value is not None:
        parts += [Span(" = ", "dim"), f'"{terminal.shorten(item.value, _LONGEST_TEXT)}"']
    if item.states:
        parts.append(Span(f" [{', '.join(item.states)}]", "warn"))
    return parts


def _add_column(rows: list[list[Part]], cells: list[Span], latest: int) -> None:
    filled = [(row, cell, width_of(row)) for row, cell in zip(rows, cells, strict=True) if cell.text]
    column = min(max((width for _, _, width in filled), default=0), latest)
    for row, cell, width in filled:
        row += [" " * (max(0, column - width) + 2), cell]
