"""Lengths of time as people type them."""

import re

from squiggle.model.errors import SquiggleError

_SECONDS_IN = {"ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0, "d": 86400.0}
_PART = r"([0-9]{1,9}(?:\.[0-9]+)?|\.[0-9]+) *(ms|s|m|h|d) *"


def parse_duration(text: str) -> float:
    """Seconds in `500ms`, `90s` or `1m30s`. A bare number is refused: tools disagree on its unit."""
    cleaned = text.strip().lower()
    if not re.fullmatch(f"(?:{_PART})+", cleaned):
        raise SquiggleError(
            f'"{text}" is not a length of time.',
            "Give a number and a unit (ms, s, m, h or d), such as 90s, 5m or 1m30s.",
        )
    return sum(float(amount) * _SECONDS_IN[unit] for amount, unit in re.findall(_PART, cleaned))
