"""What the app's source says about a control."""

import re
from functools import lru_cache
from pathlib import Path
from zlib import crc32

_HANDLER = re.compile(r"on[A-Z]\w*|href|to")
# A component that passes on what it was given says nothing of what its control does.
_PASSED_ON = re.compile(r"\w+=\{(props\.)?on[A-Z]\w*\}")
_LARGEST_FILE = 1 << 20


class AppCode:
    """Each file is read once, so one of these serves one run."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._files: dict[str, str] = {}

    def handlers(self, place: str) -> tuple[str, ...]:
        file, _, position = place.rpartition(":")
        file, _, line = file.rpartition(":")
        return _handlers(self._text(file)).get(f"{line}:{position}", ())

    def count(self, text: str, files: tuple[str, ...]) -> int:
        literal = re.compile(rf"""["'`>]\s*{re.escape(text)}\s*["'`<]""")
        return sum(len(literal.findall(self._text(file))) for file in files)

    def _text(self, file: str) -> str:
        if file not in self._files:
            try:
                with (self._root / file).open(encoding="utf-8-sig", errors="replace") as source:
                    self._files[file] = source.read(_LARGEST_FILE)
            except (OSError, ValueError):
                self._files[file] = ""
        return self._files[file]


@lru_cache(maxsize=64)
def _handlers(source: str) -> dict[str, tuple[str, ...]]:
    """By each element's "line:column", as the Babel plugin counts them."""
    from squiggle.project.syntax import parse, text_of, walk

    data, found = source.encode(), {}
    for node in walk(parse(data)):
        if node.type not in ("jsx_opening_element", "jsx_self_closing_element"):
            continue
        attributes = (each for each in node.named_children if each.type == "jsx_attribute")
        written = [
            re.sub(r"\s+", "", text_of(each)).replace('"', "'")
            for each in attributes
            if _HANDLER.fullmatch(text_of(each.child(0)))
        ]
        row, column = node.start_point
        lead = data[node.start_byte - column : node.start_byte].decode(errors="replace")
        place = f"{row + 1}:{len(lead.encode('utf-16-le')) // 2 + 1}"
        found[place] = tuple(sorted(_brief(each) for each in written if not _PASSED_ON.fullmatch(each)))
    return found


def _brief(handler: str) -> str:
    """Long code is kept as its checksum."""
    return handler if len(handler) <= 60 else f"{handler[:48]}…{crc32(handler.encode()):08x}"
