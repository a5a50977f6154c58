"""A profile's time by source function and line, and the same profile for DevTools."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from squiggle.folds.profiling.cpu import Call, Samples
from squiggle.folds.profiling.stacks import Sources, is_development
from squiggle.model.profiling import HotFunction, HotLine, Origin

_ROOTS = ("(root)", "[root]")
# Hermes charges the root when no JavaScript runs.
_IDLE = ("(idle)", "[idle]", *_ROOTS)
_ANONYMOUS = ("", "(anonymous)", "anonymous", "<anonymous>")
_MOST_LINES = 5


class _Function(NamedTuple):
    name: str
    origin: Origin
    file: str | None
    line: int | None
    column: int = 0


class Attribution:
    def __init__(self, samples: Samples, sources: Sources) -> None:
        self._samples = samples
        self._sources = sources
        known: dict[object, _Function] = {}
        self._functions = []
        for call in samples.calls:
            key = call.name, call.url, call.defined or call.sampled
            self._functions.append(known.get(key) or known.setdefault(key, self._function_of(call)))
        self._own = [0.0] * len(samples.calls)
        for hit, micros in zip(samples.hits, samples.micros, strict=True):
            self._own[hit] += micros / 1000
        self.ms = sum(self._own)
        self.idle_ms = sum(
            ms for ms, call in zip(self._own, samples.calls, strict=True) if call.name in _IDLE
        )

    def _function_of(self, call: Call) -> _Function:
        position, anonymous = call.defined or call.sampled, call.name in _ANONYMOUS
        name = "(anonymous)" if anonymous else call.name
        if position is None:
            return _Function(name, "engine", None, None)
        if place := self._sources.find(call.url, *position):
            if (anonymous or not is_development(call.url)) and place.function not in (None, *_ANONYMOUS):
                name, anonymous = str(place.function), False
            file, origin, position = place.file, _origin(place.file), (place.line, place.column)
        else:
            # A page's query may hold anything.
            file, origin = call.url.partition("?")[0].partition("//&")[0].partition("#")[0], "bundle"
        # With no definition to go by, a name tells one function from another, or else only a line does.
        line, column = position if call.defined else (position[0] if anonymous else None, 0)
        return _Function(name, origin, file or None, line, column)

    def functions(self) -> list[HotFunction]:
        """The most self time first."""
        calls, below = self._samples.calls, list(self._own)
        children: dict[int | None, list[int]] = defaultdict(list)
        for index in reversed(range(len(calls))):
            children[parent := calls[index].parent].append(index)
            if parent is not None:
                below[parent] += below[index]
        own: dict[_Function, float] = defaultdict(float)
        total: dict[_Function, float] = defaultdict(float)
        lines: dict[_Function, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        # A recursive function's time counts once, at its outermost call.
        depth: dict[_Function, int] = defaultdict(int)
        pending = [(root, True) for root in children[None]]
        while pending:
            index, entering = pending.pop()
            function = self._functions[index]
            depth[function] += 1 if entering else -1
            if not entering:
                continue
            own[function] += self._own[index]
            total[function] += below[index] if depth[function] == 1 else 0
            for line, share in self._lines_of(calls[index], function) if self._own[index] else ():
                lines[function][line] += self._own[index] * share
            pending += [(index, False), *((child, True) for child in children[index])]
        found = [
            HotFunction(
                name=function.name,
                origin=function.origin,
                file=function.file,
                line=function.line,
                self_ms=round(own[function], 2),
                total_ms=round(ms, 2),
                lines=[
                    HotLine(line=line, ms=round(spent, 2))
                    for line, spent in sorted(lines[function].items(), key=lambda x: -x[1])[:_MOST_LINES]
                ],
            )
            for function, ms in total.items()
            if ms and function.name not in _IDLE
        ]
        return sorted(found, key=lambda each: (-each.self_ms, -each.total_ms, each.name))

    def _lines_of(self, call: Call, function: _Function) -> list[tuple[int, float]]:
        ticks = sum(count for _, count in call.ticks) or 1
        spots: list[tuple[int, int | None, float]] = [(line, None, n / ticks) for line, n in call.ticks]
        if call.sampled:
            spots = [(*call.sampled, 1)]
        if function.origin == "bundle":
            return [(line, share) for line, _, share in spots]
        # V8 gives no column, and a minified line holds a whole module.
        if not call.sampled and not is_development(call.url):
            return []
        places = ((self._sources.find(call.url, line, column), share) for line, column, share in spots)
        return [(place.line, share) for place, share in places if place and place.file == function.file]

    def for_devtools(self, root: Path) -> dict[str, Any]:
        """A .cpuprofile in V8's conventions that names source files, so it needs no Metro to be read."""
        top = {"functionName": "(root)", "scriptId": "0", "url": "", "lineNumber": -1, "columnNumber": -1}
        nodes: list[dict[str, Any]] = [{"id": 1, "callFrame": top, "hitCount": 0, "children": []}]
        ids: dict[tuple[int, _Function], int] = {}
        scripts: dict[str | None, int] = {None: 0}

        def node(parent: int, function: _Function) -> int:
            if (parent, function) not in ids:
                made = ids[parent, function] = len(nodes) + 1
                file = function.file or ""
                frame = {
                    "functionName": function.name,
                    "scriptId": str(scripts.setdefault(function.file, len(scripts))),
                    "url": file if function.origin in ("bundle", "engine") else (root / file).as_uri(),
                    "lineNumber": (function.line or 0) - 1,
                    "columnNumber": function.column if function.line else -1,
                }
                nodes.append({"id": made, "callFrame": frame, "hitCount": 0, "children": []})
                nodes[parent - 1]["children"].append(made)
            return ids[parent, function]

        placed: list[int] = []
        for call, function in zip(self._samples.calls, self._functions, strict=True):
            parent = 1 if call.parent is None else placed[call.parent]
            placed.append(1 if call.name in _ROOTS else node(parent, function))
        idle = _Function("(idle)", "engine", None, None)
        hits = [node(1, idle) if placed[hit] == 1 else placed[hit] for hit in self._samples.hits]
        for hit in hits:
            nodes[hit - 1]["hitCount"] += 1
        deltas = [0, *map(round, self._samples.micros)]
        end = sum(deltas)
        return {"nodes": nodes, "startTime": 0, "endTime": end, "samples": hits, "timeDeltas": deltas[:-1]}


def _origin(file: str) -> Origin:
    if "node_modules/squiggle-rn/" in file:
        return "squiggle"
    # Metro makes up modules of its own, such as the list of a router's screens.
    generated = file.startswith(("\0", "__")) or "?ctx=" in file
    return "library" if generated or "node_modules/" in file else "app"
