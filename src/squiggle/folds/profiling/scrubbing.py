"""Taking secrets out of a heap snapshot."""

import json
import re
from collections.abc import Collection
from itertools import takewhile
from operator import eq

from squiggle.folds.profiling.heap import read_strings
from squiggle.model.profiling import unreadable
from squiggle.model.secrets import SHOWN

# The shortest secret that is looked for inside other text, and the shortest beginning that is masked.
_SHORT = 4
# A piece of this length gives a secret away. V8 cuts long strings, and apps split tokens.
_PIECE = 8
# A beginning of this length is masked even inside a word.
_BEGINNING = 12


def scrub_snapshot(data: bytes, secrets: Collection[str], whole: Collection[str] = ()) -> tuple[bytes, int]:
    """The snapshot and how many strings changed. Those in `whole` are masked only as whole strings."""
    try:
        strings, start, rest = read_strings(data)
    except ValueError as error:
        raise unreadable("What the app sent", "a heap snapshot", error) from error
    known = {form for secret in secrets if secret for form in _forms(secret)}
    exact = {*whole, *known} - {""}
    pieces = {each[at : at + _PIECE] for each in known for at in range(len(each) - _PIECE + 1)}
    joined = "\0".join(known)
    heads = re.compile(
        "|".join({re.escape(each[:_SHORT]) for each in known if len(each) >= _SHORT}) or "(?!)"
    )

    def masked(text: str) -> str:
        parts, done, start = [], 0, 0
        while found := heads.search(text, start):
            at = found.start()
            start = at + 1
            if length := max(_length_at(text, at, each) for each in known if each.startswith(found[0])):
                parts += [text[done:at], SHOWN]
                done = start = at + length
        return "".join([*parts, text[done:]])

    changed = 0
    for index, text in enumerate(strings):
        if text in exact or (text[:_PIECE] in pieces and text in joined):
            strings[index] = SHOWN
        elif heads.search(text):
            strings[index] = masked(text)
        changed += strings[index] != text
    table = json.dumps(strings, separators=(",\n", ":"))
    return b"".join([memoryview(data)[:start], table.encode(), rest.encode()]), changed


def _length_at(text: str, at: int, secret: str) -> int:
    """How much of the secret stands there, or 0 where that is only a part of some other word."""
    length = sum(takewhile(bool, map(eq, secret, text[at : at + len(secret)])))
    apart = not text[at - 1 : at].isalnum() and not text[at + length : at + length + 1].isalnum()
    return length if apart or length >= min(len(secret), _BEGINNING) else 0


def _forms(secret: str) -> set[str]:
    # Some versions of V8 write a character beyond 16 bits as question marks.
    forms = {secret, *(re.sub(r"[^\0-\uffff]", "?" * marks, secret) for marks in (1, 2, 4))}
    # The SDK looks for secrets with a pattern that spells out the first UTF-16 units of each.
    units = secret.encode("utf-16-le", "surrogatepass")[: 2 * _SHORT]
    head = "".join(map(chr, memoryview(units).cast("H")))
    spelled = re.sub(r"\W", lambda unit: f"\\u{ord(unit[0]):04x}", head, flags=re.ASCII)
    return forms if spelled == head else {*forms, spelled}
