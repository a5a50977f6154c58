"""Taking secrets out of a heap snapshot."""

import json
import re
from collections.abc import Collection
from os.path import commonprefix

from squiggle.folds.profiling.heap import read_strings
from squiggle.model.profiling import unreadable
from squiggle.model.secrets import SHOWN

# The shortest secret that is looked for inside other text, and the shortest beginning that is masked alone.
_SHORT = 4
# A piece of this length gives a secret away. V8 cuts long strings, and apps split tokens.
_PIECE = 8
_BEGINNING = 12


def scrub_snapshot(data: bytes, secrets: Collection[str], whole: Collection[str] = ()) -> tuple[bytes, int]:
    """The snapshot and how many strings changed. Those in `whole` are masked only as whole strings."""
    try:
        strings, start, rest = read_strings(data)
    except ValueError as error:
        raise unreadable("What the app sent", "a heap snapshot", error) from error
    known = {form for secret in secrets if secret for form in _forms(secret)}
    exact = {*whole, *known, *(each[:size] for each in known for size in range(_SHORT, _PIECE))} - {""}
    pieces = {each[at : at + _PIECE] for each in known for at in range(len(each) - _PIECE + 1)}
    joined = "\0".join(known)
    heads = {each[:_BEGINNING] for each in known if len(each) >= _SHORT}
    pattern = re.compile("|".join(map(re.escape, heads)) or "(?!)")

    def masked(text: str) -> str:
        parts, done = [], 0
        while found := pattern.search(text, done):
            at = found.start()
            parts += [text[done:at], SHOWN]
            done = at + max(len(commonprefix([each, text[at : at + len(each)]])) for each in known)
        return "".join([*parts, text[done:]])

    changed = 0
    for index, text in enumerate(strings):
        if text in exact or (text[:_PIECE] in pieces and text in joined):
            strings[index] = SHOWN
        elif pattern.search(text):
            strings[index] = masked(text)
        else:
            continue
        changed += 1
    table = json.dumps(strings, separators=(",\n", ":"))
    return b"".join([memoryview(data)[:start], table.encode(), rest.encode()]), changed


def _forms(secret: str) -> set[str]:
    """Some versions of V8 write a character beyond 16 bits as question marks."""
    return {secret, *(re.sub(r"[^\0-\uffff]", "?" * marks, secret) for marks in (1, 2, 4))}
