"""CPU profiles of V8 and Hermes, read into one shape."""

import json
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from msgspec import Struct, field

from squiggle.model.profiling import Engine, unreadable

Json = dict[str, Any]

# The URL of the samples that are added for a pause.
_PAUSE = "[pause]"
_MOST_MICROS = 1e17
_PLACED_NAME = re.compile(r"(.*?)\((.*):\d+:\d+\)", re.DOTALL)


class Call(Struct):
    """A node of the call tree. Lines count from 1 and columns from 0."""

    name: str
    url: str
    # Its place in the list of calls, which is before this one's. A root has none.
    parent: int | None
    defined: tuple[int, int] | None = None
    # Hermes says where each sample was, and V8 how many fell on each line.
    sampled: tuple[int, int] | None = None
    ticks: list[tuple[int, int]] = field(default_factory=list)


class Samples(Struct):
    engine: Engine
    calls: list[Call]
    # For each sample, its call and how many microseconds it stands for.
    hits: list[int]
    micros: list[float]

    @property
    def taken(self) -> int:
        return sum(self.calls[hit].url != _PAUSE for hit in self.hits)

    def last(self, seconds: float) -> "Samples":
        kept = sum(1 for total in accumulate(reversed(self.micros)) if total <= seconds * 1e6)
        start = len(self.hits) - kept
        return Samples(self.engine, self.calls, self.hits[start:], self.micros[start:])


def join(parts: Sequence[Samples]) -> Samples:
    whole = Samples(parts[0].engine, [], [], [])
    for part in parts:
        shift = len(whole.calls)
        for call in part.calls:
            parent = None if call.parent is None else call.parent + shift
            whole.calls.append(Call(call.name, call.url, parent, call.defined, call.sampled, call.ticks))
        whole.hits += (hit + shift for hit in part.hits)
        whole.micros += part.micros
    return whole


def read_profile(content: bytes | Json, name: object) -> Samples:
    try:
        profile = json.loads(content) if isinstance(content, bytes) else content
        if "stackFrames" in profile:
            return _from_trace(profile)
        if "nodes" not in profile or "samples" not in profile or "snapshot" in profile:
            raise ValueError("it is neither a .cpuprofile nor a Hermes sampling trace")
        return _from_cdp(profile)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        why = error if isinstance(error, ValueError) else "its samples and its call tree do not fit together"
        raise unreadable(name, "a CPU profile", why) from error


def _from_cdp(profile: Json) -> Samples:
    nodes = {node["id"]: node for node in profile["nodes"]}
    parents = {each: node.get("parent") for each, node in nodes.items()}
    parents |= {child: each for each, node in nodes.items() for child in node.get("children", ())}
    hermes = any(node["callFrame"]["functionName"] == "[root]" for node in nodes.values())
    places, calls = _top_down(parents), []
    for each in places:
        frame = nodes[each]["callFrame"]
        call = Call(str(frame["functionName"]), str(frame.get("url", "")), places.get(parents[each]))
        line, column = int(frame.get("lineNumber", -1)), int(frame.get("columnNumber", 0))
        if hermes and call.url.startswith("["):
            call.url = ""
        elif hermes and line > 0:
            call.sampled = line, max(0, column - 1)
        elif not hermes and line >= 0:
            call.defined = line + 1, max(0, column)
            call.ticks = [(int(t["line"]), int(t["ticks"])) for t in nodes[each].get("positionTicks", ())]
        calls.append(call)
    times = list(accumulate(map(float, profile["timeDeltas"])))
    timed = zip(times, (places[each] for each in profile["samples"]), strict=True)
    end = float(profile["endTime"]) - float(profile["startTime"])
    return _timed("Hermes" if hermes else "V8", calls, list(timed), end)


def _from_trace(trace: Json) -> Samples:
    frames = trace["stackFrames"]
    parents = {each: str(frame["parent"]) if "parent" in frame else None for each, frame in frames.items()}
    places, calls = _top_down(parents), []
    for each in places:
        frame = frames[each]
        call = Call(str(frame["name"]), "", places.get(parents[each]))
        if "funcVirtAddr" in frame:
            start = int(frame["funcVirtAddr"])
            call.url, call.sampled = "bytecode", (1, start + int(frame["offset"]))
        elif "line" in frame and (placed := _PLACED_NAME.fullmatch(call.name)):
            call.name, call.url = placed.groups()
            call.sampled = int(frame["line"]), max(0, int(frame["column"]) - 1)
            if "funcLine" in frame:
                call.defined = int(frame["funcLine"]), max(0, int(frame["funcColumn"]) - 1)
        calls.append(call)
    timed = [(float(sample["ts"]), places[str(sample["sf"])]) for sample in trace["samples"]]
    return _timed("Hermes", calls, timed, None)


def _top_down(parents: dict[Any, Any]) -> dict[Any, int]:
    children: dict[Any, list[Any]] = {}
    for each, parent in parents.items():
        children.setdefault(parent, []).append(each)
    order = children.pop(None, [])
    for each in order:
        order.extend(children.pop(each, ()))
    if len(order) != len(parents):
        raise ValueError("its calls do not form a tree")
    return {each: place for place, each in enumerate(order)}


def _timed(engine: Engine, calls: list[Call], timed: list[tuple[float, int]], end: float | None) -> Samples:
    """A sample lasts until the next, and the last as long as most do, but not past the end."""
    if not all(abs(time) < _MOST_MICROS for time, _ in timed):
        raise ValueError("a sample has an impossible time")
    timed.sort(key=lambda sample: sample[0])
    micros = [later[0] - sample[0] for sample, later in pairwise(timed)]
    usual = sorted(micros)[len(micros) // 2] if micros else 0
    if engine == "Hermes":
        # Old versions take no sample while no JavaScript runs, and that pause is no function's.
        calls.append(Call("(idle)", _PAUSE, None))
        for index, span in enumerate(micros):
            if span > max(10 * usual, 50_000):
                timed.append((timed[index][0] + usual, len(calls) - 1))
        timed.sort(key=lambda sample: sample[0])
        micros = [later[0] - sample[0] for sample, later in pairwise(timed)]
    if timed:
        micros.append(usual if end is None else max(0, min(usual, end - timed[-1][0])))
    return Samples(engine, calls, [call for _, call in timed], micros)
