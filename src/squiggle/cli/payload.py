"""JSON for stdout."""

import re

import msgspec

# JSON allows these as they are, but a terminal or a line splitter would act on them.
_UNSAFE = re.compile(r"[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def to_json(value: object, *, indent: bool = False) -> str:
    encoded = msgspec.json.encode(value)
    text = (msgspec.json.format(encoded) if indent else encoded).decode()
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
