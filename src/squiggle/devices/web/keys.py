"""What a US keyboard sends for each key."""

import string
import sys
from typing import NamedTuple

from squiggle.model.errors import SquiggleError


class Key(NamedTuple):
    key: str
    code: str = ""
    key_code: int = 0
    text: str = ""
    shift: bool = False

    @property
    def commands(self) -> list[str]:
        return [_MAC_COMMANDS[self.key]] if sys.platform == "darwin" and self.key in _MAC_COMMANDS else []


# On a Mac the system, not the browser, turns these keys into edits, and it never sees ours.
_MAC_COMMANDS = {
    "Backspace": "deleteBackward",
    "Delete": "deleteForward",
    **{f"Arrow{side}": f"move{side}" for side in ("Left", "Right", "Up", "Down")},
}
_NAMED_CODES = {
    **{"Backspace": 8, "Tab": 9, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36},
    **{"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46},
}
_NAMED = {name: Key(name, name, code) for name, code in _NAMED_CODES.items()} | {
    "Enter": Key("Enter", "Enter", 13, "\r"),
    "Space": Key(" ", "Space", 32, " "),
}
# The character, the one with Shift, `code` and `keyCode`.
_PRINTING = [
    *(
        (letter, letter.upper(), f"Key{letter.upper()}", ord(letter.upper()))
        for letter in string.ascii_lowercase
    ),
    *((digit, ")!@#$%^&*("[int(digit)], f"Digit{digit}", ord(digit)) for digit in string.digits),
    (";", ":", "Semicolon", 186),
    ("=", "+", "Equal", 187),
    (",", "<", "Comma", 188),
    ("-", "_", "Minus", 189),
    (".", ">", "Period", 190),
    ("/", "?", "Slash", 191),
    ("`", "~", "Backquote", 192),
    ("[", "{", "BracketLeft", 219),
    ("\\", "|", "Backslash", 220),
    ("]", "}", "BracketRight", 221),
    ("'", '"', "Quote", 222),
]
_KEYS = {
    **_NAMED,
    **{" ": _NAMED["Space"], "\n": _NAMED["Enter"], "\r": _NAMED["Enter"], "\t": _NAMED["Tab"]},
    **{lower: Key(lower, code, number, lower) for lower, _, code, number in _PRINTING},
    **{upper: Key(upper, code, number, upper, shift=True) for _, upper, code, number in _PRINTING},
}


def describe_key(name: str) -> Key:
    if name in _KEYS:
        return _KEYS[name]
    if len(name) == 1:
        return Key(name, text=name)
    raise SquiggleError(
        f"There is no key called {name!r}.", f"Give one character, or one of {', '.join(_NAMED)}."
    )
