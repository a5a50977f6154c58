"""Masking secrets in events that were sent before they were known, as the SDK would have."""

import re
from itertools import takewhile
from operator import eq
from typing import Any

from msgspec.structs import replace

from squiggle.model import events
from squiggle.model.secrets import MASK, SHOWN, Secrets
from squiggle.model.wire import ELIDED, REDACTED, Learned

_SHORTEST_INSIDE_WORDS = 4
# A beginning of this length is masked even inside a word.
_TELLING = 12
_MOST_LEARNED = 1000
_WORD = re.compile(r"[A-Za-z0-9]")
# The fields that can hold the app's text.
_FIELDS: dict[type, tuple[str, ...]] = {
    events.Patch: ("nodes",),
    events.Node: ("test_id", "text", "label", "placeholder", "value"),
    events.Route: ("path", "params"),
    events.Request: ("url", "body"),
    events.Response: ("error",),
    events.StoreChange: ("changes",),
    events.Query: ("key", "changes"),
    events.Change: ("path", "value"),
    events.Span: ("name",),
    events.Track: ("name", "properties"),
    events.Identify: ("user", "traits"),
    events.Log: ("text",),
    events.Crash: ("message", "stack"),
}


class LearnedSecrets:
    """What the SDK has said that it masks. It lives in memory only."""

    def __init__(self) -> None:
        # By their shortest masked beginning, so that a feed of signed links cannot push a password out.
        self.groups: dict[int, dict[str, None]] = {}

    def add(self, learned: Learned) -> None:
        group = self.groups.setdefault(learned.shortest, {})
        group.update(dict.fromkeys(filter(None, learned.texts)))
        while len(group) > _MOST_LEARNED:
            del group[next(iter(group))]


class Masker:
    def __init__(self, secrets: Secrets, learned: LearnedSecrets) -> None:
        self._secrets = secrets
        # Each secret with its place in the run's list, and the shortest beginning that is masked.
        self._known: list[tuple[str, int | None, int]] = [
            *((text, index, _SHORTEST_INSIDE_WORDS) for index, text in enumerate(secrets.texts)),
            *((text, None, shortest) for shortest, texts in learned.groups.items() for text in texts),
        ]
        # Text that holds none of these needs no masking.
        self.heads = {text[:shortest] for text, _, shortest in self._known}
        self._pattern: re.Pattern[str] | None = None

    def masked(self, value: Any) -> Any:
        """An event, or any part of one. The original is left as it is."""
        match value:
            case str():
                return self._text(value)
            case int() | float() if len(str(value)) >= _SHORTEST_INSIDE_WORDS and type(value) is not bool:
                return REDACTED if str(value) in self._secrets.texts else value
            case list() | tuple():
                return type(value)(map(self.masked, value))
            case dict():
                return {self._text(key): self.masked(item) for key, item in value.items()}
            case events.StepStarted():
                return replace(value, title=self._secrets.scrub(value.title))
            case events.StepEnded(message=str(message)):
                return replace(value, message=self._secrets.scrub(message))
        if fields := _FIELDS.get(type(value)):
            return replace(value, **{name: self.masked(getattr(value, name)) for name in fields})
        return value

    def _text(self, text: str) -> str:
        if self._pattern is None:
            masks = "|".join((MASK.pattern, SHOWN, REDACTED, ELIDED))
            self._pattern = re.compile("|".join((f"(?P<mask>{masks})", *map(re.escape, self.heads))))
        parts, copied, at = [], 0, 0
        while found := self._pattern.search(text, at):
            if found["mask"]:
                at = found.end()
                continue
            start = found.start()
            length, index = max(
                ((_length_at(text, start, secret, least), index) for secret, index, least in self._known),
                key=lambda each: each[0],
            )
            if length:
                # JavaScript counts UTF-16 units.
                units = len(text[start : start + length].encode("utf-16-le")) // 2
                parts += [text[copied:start], REDACTED if index is None else f"‹secret {index}:{units}›"]
                copied = start + length
            at = start + max(length, 1)
        return "".join([*parts, text[copied:]])


def _length_at(text: str, at: int, secret: str, shortest: int) -> int:
    """How much of `secret` stands there, or 0 where that is only a piece of some other word."""
    length = sum(takewhile(bool, map(eq, secret, text[at : at + len(secret)])))
    whole = length == len(secret)
    if whole and length >= _SHORTEST_INSIDE_WORDS:
        return length
    apart = not _WORD.search(text[max(at - 1, 0) : at] + text[at + length : at + length + 1])
    return length if (whole or length >= shortest) and (apart or length >= _TELLING) else 0
