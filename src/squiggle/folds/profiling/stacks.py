"""JavaScript stacks as V8 and Hermes write them, and the source behind a place in a bundle."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from squiggle.folds.profiling.sourcemaps import Place, SourceMap
from squiggle.model.profiling import Frame

_FRAME = re.compile(r"(?:^|\s)at (?:async )?(?:(?P<name>[^(]*?) ?\((?P<inside>.*)\)|(?P<bare>\S+:\d+:\d+))$")
_POSITION = re.compile(r"(?P<address>address at )?(?P<file>.*):(?P<line>\d{1,10}):(?P<column>\d{1,10})")
_BUNDLE = re.compile(r"https?://[^/]+(/[^?]*?)\.bundle(?:\?|//&)(.*)")
_LONGEST_LINE = 4000


class RawFrame(NamedTuple):
    name: str | None
    file: str
    line: int | None = None
    # From 0.
    column: int | None = None


def parse_stack(text: str) -> list[RawFrame]:
    frames = []
    for row in text.splitlines():
        if len(row) > _LONGEST_LINE or not (found := _FRAME.search(row.rstrip())):
            continue
        place = found["inside"] or found["bare"] or ""
        if at := _POSITION.fullmatch(place):
            # A bytecode address counts from 0, and a column from 1.
            column = max(0, int(at["column"]) - (not at["address"]))
            frames.append(RawFrame(found["name"] or None, at["file"], int(at["line"]), column))
        elif place in ("native", "<anonymous>"):
            frames.append(RawFrame(found["name"], place))
    return frames


def map_path(url: str) -> str | None:
    """Where a Metro serves the map of this bundle. The host is dropped: only the app's own Metro is asked."""
    found = _BUNDLE.fullmatch(url)
    return f"{found[1]}.map?{found[2]}" if found else None


def is_development(url: str) -> bool:
    return "dev=true" in url and "minify=true" not in url


class Sources:
    """The maps of bundles by URL. `fallback` is for any other bundle."""

    def __init__(
        self, root: Path, maps: Mapping[str, SourceMap] | None = None, fallback: SourceMap | None = None
    ) -> None:
        self._root = PurePosixPath(root)
        self._maps = maps or {}
        self._fallback = fallback

    def find(self, url: str, line: int, column: int | None) -> Place | None:
        source_map = self._maps.get(url, self._fallback)
        # Hermes's own JavaScript is in no bundle.
        if source_map is None or url.endswith("InternalBytecode.js"):
            return None
        place = source_map.part_for(url).find(line, column)
        if place is None or not (path := PurePosixPath(place.file)).is_relative_to(self._root):
            return place
        return place._replace(file=str(path.relative_to(self._root)))

    def resolve(self, frame: RawFrame) -> Frame:
        if frame.line is None or frame.column is None:
            return Frame(function=frame.name, file=frame.file)
        place = self.find(frame.file, frame.line, frame.column)
        if place is None or not _could_be(frame, place):
            return Frame(function=frame.name, file=frame.file, line=frame.line, column=frame.column + 1)
        name = frame.name if frame.name and is_development(frame.file) else place.function or frame.name
        return Frame(function=name, file=place.file, line=place.line, column=place.column + 1, resolved=True)


def _could_be(frame: RawFrame, place: Place) -> bool:
    """A development bundle keeps its functions' names, which gives away the map of another build."""
    name = re.split(r"[. ]", (frame.name or "").partition(" [")[0])[-1]
    made_up = name in ("anonymous", "global", "eval") or not re.fullmatch(r"[A-Za-z]\w+", name)
    return made_up or place.text is None or not is_development(frame.file) or name in place.text
