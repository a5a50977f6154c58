"""Text on its way to a terminal. Every string is made harmless here, and none is read as markup."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

Style = Literal["plain", "strong", "dim", "good", "bad", "warn", "accent"]

# Controls, the marks that reorder or break a line, and surrogates.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NAMED = {"\n": r"\n", "\r": r"\r", "\t": "    "}


class Span(NamedTuple):
    text: str
    style: Style = "plain"


Part = str | Span
# What a table's cell or a field's value may be.
Text = Part | list[Part]


def harmless(text: str) -> str:
    """One line, with whatever a terminal would obey spelled out."""
    return _UNSAFE.sub(lambda found: _NAMED.get(found[0]) or ascii(found[0])[1:-1], text)


def spans(parts: Sequence[Text]) -> list[Span]:
    flat = (each for part in parts for each in (part if isinstance(part, list) else [part]))
    return [
        Span(harmless(part)) if isinstance(part, str) else Span(harmless(part.text), part.style)
        for part in flat
    ]


def cells(text: str) -> int:
    """How many columns it takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def width_of(*parts: Text) -> int:
    return sum(cells(span.text) for span in spans(parts))


def shorten(text: str, width: int, ellipsis: str) -> str:
    text = harmless(text)
    if cells(text) <= width:
        return text
    from rich.cells import set_cell_size

    return set_cell_size(text, max(0, width - len(ellipsis))).rstrip() + ellipsis


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return "-"
    if round(milliseconds) < 1000:
        return f"{milliseconds:.0f} ms"
    if milliseconds < 59_950:
        return f"{milliseconds / 1000:.1f} s"
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    return f"{minutes} m {seconds:02} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 100_000 else f"{size / 1e3:,.0f} kB"


def size(amount: int, sign: str = "") -> str:
    text = f"{abs(amount):,} B" if abs(amount) < 1000 else megabytes(abs(amount))
    return ("-" if amount < 0 else sign) + text


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
