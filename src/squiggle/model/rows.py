"""The tables of perf.db. A field is a column, and docs/perf.md describes each.

Times are milliseconds since 1970, and flags are 0 or 1. Kept summaries are read with these types, so a new
field needs a default.
"""

from typing import Literal

from msgspec import Struct, field

# "watched" is a recording of runs that have recordings of their own.
SessionKind = Literal["people", "automated", "watched"]


class Session(Struct, omit_defaults=True):
    id: int
    name: str
    run_id: str | None = None
    kind: SessionKind = "people"
    # "done", "live", "cut" (its writer died) or "summary" (the recording was removed).
    state: str = "done"
    flow: str | None = None
    status: str | None = None
    started_at: float | None = None
    ms: float = 0
    platform: str | None = None
    build: str | None = None
    viewport: str | None = None
    flags: str | None = None
    app_version: str | None = None
    user: str | None = None
    events: int = 0


class Row(Struct, omit_defaults=True, gc=False):
    session: int


class StepRow(Row):
    at: float
    step: int
    kind: str
    title: str
    file: str
    line: int
    status: str | None = None
    ms: float | None = None
    message: str | None = None
    setup: int = 0


class RenderRow(Row):
    component: str
    source: str | None
    mounts: int = 0
    updates: int = 0
    wasted: int | None = None
    ms: float | None = None
    wasted_ms: float | None = None
    causes: str | None = None
    wasted_causes: str | None = None
    setup: int = 0


class RequestRow(Row):
    at: float
    screen: str | None
    method: str
    url: str
    endpoint: str
    mocked: int
    status: int | None = None
    ms: float | None = None
    error: str | None = None
    setup: int = 0


class SpanRow(Row):
    at: float
    screen: str | None
    name: str
    ms: float
    failed: int
    setup: int = 0


class FramesRow(Row):
    at: float
    screen: str | None
    frames: int
    dropped: int
    longest_ms: float
    setup: int = 0


class MemoryRow(Row):
    at: float
    heap_bytes: int | None
    resident_bytes: int | None


class ErrorRow(Row):
    at: float
    screen: str | None
    driven: int
    kind: str
    message: str
    stack: str | None = None
    setup: int = 0


class RouteRow(Row):
    at: float
    seq: int
    user: str | None
    driven: int
    screen: str
    path: str | None
    previous: str | None
    ms: float = 0
    ready_ms: float | None = None
    backtracked: int = 0
    setup: int = 0


class InteractionRow(Row):
    at: float
    user: str | None
    driven: int
    screen: str | None
    kind: str
    target: str | None = None
    test_id: str | None = None
    source: str | None = None
    dead: int | None = None
    rage: int = 0


class TrackRow(Row):
    at: float
    seq: int
    user: str | None
    driven: int
    screen: str | None
    name: str
    properties: str | None


class IdentityRow(Row):
    at: float
    user: str
    driven: int
    traits: str | None


class ActivityRow(Row):
    """A quarter of an hour in which a user did something. No time zone's midnight falls inside one."""

    user: str
    driven: int
    first_at: float
    last_at: float


class Tables(Struct, omit_defaults=True):
    """All that one recording adds."""

    sessions: list[Session]
    steps: list[StepRow] = field(default_factory=list)
    renders: list[RenderRow] = field(default_factory=list)
    requests: list[RequestRow] = field(default_factory=list)
    spans: list[SpanRow] = field(default_factory=list)
    frames: list[FramesRow] = field(default_factory=list)
    memory: list[MemoryRow] = field(default_factory=list)
    errors: list[ErrorRow] = field(default_factory=list)
    routes: list[RouteRow] = field(default_factory=list)
    interactions: list[InteractionRow] = field(default_factory=list)
    tracks: list[TrackRow] = field(default_factory=list)
    identities: list[IdentityRow] = field(default_factory=list)
    activity: list[ActivityRow] = field(default_factory=list)
