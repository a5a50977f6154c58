"""A screen in few characters, for a model to read."""

import json
from collections import Counter

from squiggle.model.screen import Screen, ScreenItem

_LONGEST_TEXT = 120


def quoted(text: str, longest: int = _LONGEST_TEXT) -> str:
    """On one line, so that the app's text cannot pass for a line of ours."""
    shown = text if len(text) <= longest else f"{text[:longest]}…"
    return json.dumps(shown, ensure_ascii=not shown.isprintable())


def item_line(item: ScreenItem) -> str:
    parts = (
        None if item.kind == "text" and item.text else item.kind,
        item.text and quoted(item.text),
        item.value and f"= {quoted(item.value)}",
        f"[{', '.join(item.states)}]" if item.states else None,
        item.selector if item.selector != item.text else None,
    )
    return " ".join(filter(None, parts))


def place_of(screen: Screen) -> str:
    return " ".join(dict.fromkeys(filter(None, (screen.route, screen.path)))) or "(no route)"


def screen_text(screen: Screen) -> str:
    lines = [f"Screen: {place_of(screen)}", *(" " * item.depth + item_line(item) for item in screen.items)]
    if not screen.items:
        lines.append("(nothing in view)")
    if screen.out_of_view:
        lines.append(f"({screen.out_of_view} more out of view)")
    return "\n".join(lines)


def changes(before: Screen | None, after: Screen) -> list[str] | None:
    """The lines that went and came. None where the whole screen is as short, or the order has changed."""
    if before is None or (before.route, before.path) != (after.route, after.path):
        return None
    old, new = ([item_line(item) for item in screen.items] for screen in (before, after))
    (went, stayed), (came, kept) = _split(old, new), _split(new, old)
    if stayed != kept or len(went) + len(came) > max(len(new), 1):
        return None
    return [*(f"- {line}" for line in went), *(f"+ {line}" for line in came)]


def _split(lines: list[str], others: list[str]) -> tuple[list[str], list[str]]:
    """Those that `others` lacks, and the rest."""
    left = Counter(others)
    alone, shared = list[str](), list[str]()
    for line in lines:
        left[line] -= 1
        (alone if left[line] < 0 else shared).append(line)
    return alone, shared
