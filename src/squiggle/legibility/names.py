"""What a name in one file stands for: a part of the app, or a library's component."""

import posixpath
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from squiggle.legibility.module import DEFAULT, Module, Part
from squiggle.legibility.props import KNOWN_LIBRARIES

_MOST_HOPS = 50


class Foreign(NamedTuple):
    package: str
    name: str


# More than one part, where a file has a variant for each platform.
Meaning = Sequence[Part] | Foreign


class Names:
    """Imports are matched to files by their ends, which covers path aliases with no config to read."""

    def __init__(self, modules: Sequence[Module], packages: Collection[str]) -> None:
        self._packages = {*packages, *KNOWN_LIBRARIES, "react"}
        self._by_path: dict[str, list[Module]] = {}
        self._by_ending: dict[str, list[Module]] = {}
        self._by_name: dict[str, list[tuple[Module, str]]] = {}
        self._known: dict[tuple[str, str], Meaning] = {}
        for module in modules:
            for path in {module.key, module.key.removesuffix("/index")}:
                self._by_path.setdefault(path, []).append(module)
                segments = path.split("/")
                for start in range(len(segments)):
                    self._by_ending.setdefault("/".join(segments[start:]), []).append(module)
            for exported, local in module.exports.items():
                stem = posixpath.basename(module.key.removesuffix("/index"))
                for name in {local, stem} if exported == DEFAULT else {exported}:
                    self._by_name.setdefault(name, []).append((module, local))

    def meaning(self, module: Module, name: str, inside: Part | None = None) -> Meaning:
        if local := module.named.get(name):
            # Two components of one file may each have a `renderRow`.
            top = inside.top if inside else None
            near = [part for part in local if part.outer and part.top is top]
            if found := near or [part for part in local if not part.outer]:
                return found
        return self._follow(module, name, _MOST_HOPS)

    def _follow(self, module: Module, name: str, hops: int) -> Meaning:
        key = module.file, name
        if key not in self._known:
            # Files that pass a name round in a circle find this, and stop.
            self._known[key] = ()
            self._known[key] = self._look_up(module, name, hops)
        return self._known[key]

    def _look_up(self, module: Module, name: str, hops: int) -> Meaning:
        if parts := [part for part in module.named.get(name, ()) if not part.outer]:
            return parts
        if hops and name in module.aliases:
            return self._follow(module, module.aliases[name], hops - 1)
        first, dot, rest = name.partition(".")
        if not hops or first not in module.imports:
            return ()
        origin, exported = module.imports[first]
        package = "/".join(origin.split("/")[: 2 if origin.startswith("@") else 1])
        if package in self._packages:
            return Foreign(origin, rest or (first if exported == DEFAULT else exported))
        found = [
            self._follow(other, local, hops - 1)
            for other, local in self._exporters(module, origin, rest if dot else exported, first)
        ]
        foreign = next((each for each in found if isinstance(each, Foreign)), None)
        ours = dict.fromkeys(part for each in found if not isinstance(each, Foreign) for part in each)
        return list(ours) or foreign or ()

    def _exporters(self, module: Module, origin: str, exported: str, local: str) -> list[tuple[Module, str]]:
        origin = re.sub(r"(/index)?\.[jt]sx?$|/$", "", origin)
        if origin.startswith("."):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(module.file), origin))
            files = self._by_path.get(path, [])
        else:
            path = re.sub(r"^[@~#$]/?", "", origin)
            files = self._by_ending.get(path) or self._by_ending.get(path.partition("/")[2], [])
        if direct := [(each, each.exports[exported]) for each in files if exported in each.exports]:
            return direct
        namesakes = self._by_name.get(local if exported == DEFAULT else exported, [])
        return [each for each in namesakes if f"/{path}/" in f"/{each[0].key}/"] or namesakes
