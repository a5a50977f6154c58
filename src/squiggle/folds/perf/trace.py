"""A session as the events of a Chrome trace."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from squiggle.model.events import Commit
from squiggle.model.rows import Tables

_MOST_NAMED = 3
# Room for a track's lanes among the thread ids.
_LANES = 10_000


class Slice(NamedTuple):
    at: float
    ms: float
    name: str
    args: dict[str, Any]


def trace_events(tables: Tables, commits: Iterable[Commit]) -> list[dict[str, Any]]:
    session = tables.sessions[0]
    tracks: dict[str, Iterable[Slice]] = {
        "Steps": (
            Slice(row.at, row.ms or 0, row.title, {"status": row.status, "source": f"{row.file}:{row.line}"})
            for row in tables.steps
        ),
        "Screens": (
            Slice(row.at, row.ms, row.screen, {"path": row.path, "readyMs": row.ready_ms})
            for row in tables.routes
        ),
        "Renders": map(_commit, commits),
        "Requests": (
            Slice(row.at, row.ms or 0, row.endpoint, {"url": row.url, "status": row.status})
            for row in tables.requests
        ),
        "Spans": (Slice(row.at, row.ms, row.name, {"failed": bool(row.failed)}) for row in tables.spans),
        "Frames": _frames(tables),
        "Errors": (Slice(row.at, 0, row.message, {"kind": row.kind}) for row in tables.errors),
    }
    ordered = {name: sorted(slices, key=lambda each: each.at) for name, slices in tracks.items()}
    origin = min([session.started_at or 0, *(slices[0].at for slices in ordered.values() if slices)])
    found = [_metadata("process_name", 0, name=session.flow or session.name)]
    for position, (track, slices) in enumerate(ordered.items(), 1):
        found += _track(track, position * _LANES, slices, origin)
    found += (
        {
            "ph": "C",
            "name": "Heap",
            "pid": 1,
            "ts": _micros(row.at - origin),
            "args": {"bytes": row.heap_bytes},
        }
        for row in tables.memory
        if row.heap_bytes is not None
    )
    return found


def _track(track: str, first_thread: int, slices: list[Slice], origin: float) -> Iterator[dict[str, Any]]:
    """Slices of one thread must nest, so those that overlap get lanes of their own."""
    lane_ends: list[int] = []
    for each in slices:
        start, length = _micros(each.at - origin), _micros(each.ms)
        lane = next((lane for lane, end in enumerate(lane_ends) if end <= start), len(lane_ends))
        thread = first_thread + lane
        if lane == len(lane_ends):
            lane_ends.append(0)
            yield _metadata("thread_name", thread, name=f"{track} {lane + 1}" if lane else track)
            yield _metadata("thread_sort_index", thread, sort_index=thread)
        lane_ends[lane] = start + length
        shape = {"ph": "X", "dur": length} if length else {"ph": "I", "s": "t"}
        place = {"pid": 1, "tid": thread, "ts": start}
        yield {"name": each.name, "cat": track.lower(), "args": each.args, **shape, **place}


def _commit(commit: Commit) -> Slice:
    """It is known to have ended at its time, after at least its components' own times."""
    ms = sum(each.ms or 0 for each in commit.renders)
    named = [each for each in commit.renders if each.source] or commit.renders
    counts = {each.name: each.mounts + each.updates for each in named}
    return Slice(commit.t - ms, ms, ", ".join(list(counts)[:_MOST_NAMED]), counts)


def _frames(tables: Tables) -> Iterator[Slice]:
    """Frames are reported in batches, each reaching back to the one before."""
    previous = tables.sessions[0].started_at or 0
    for row in tables.frames:
        name = f"{row.dropped} dropped" if row.dropped else "smooth"
        args = {"frames": row.frames, "dropped": row.dropped, "longestMs": row.longest_ms}
        start = max(previous, row.at - row.frames * row.longest_ms)
        yield Slice(start, max(row.at - start, 0), name, args)
        previous = row.at


def _metadata(kind: str, thread: int, **args: Any) -> dict[str, Any]:
    return {"ph": "M", "name": kind, "pid": 1, "tid": thread, "args": args}


def _micros(ms: float) -> int:
    # Times have one decimal, and rounding to it keeps neighbours from overlapping by a microsecond.
    return round(ms * 10) * 100
