"""What the `perf` commands and `reproject` report."""

from typing import Any, Literal

from msgspec import field

from squiggle.model.base import Record
from squiggle.model.results import Update
from squiggle.model.rows import SessionKind


class SessionInfo(Record, kw_only=True):
    name: str
    run_id: str | None
    kind: SessionKind
    state: str
    flow: str | None
    status: str | None
    started_at: float | None
    ms: float
    platform: str | None
    build: str | None
    viewport: str | None
    flags: str | None
    app_version: str | None
    user: str | None


class Rows(Record, kw_only=True):
    columns: list[str]
    rows: list[dict[str, Any]]
    # There were more rows than these.
    truncated: bool
    # Whether anything at all has been recorded.
    has_sessions: bool


class SavedQuery(Record, kw_only=True):
    name: str
    about: str
    sql: str
    built_in: bool


class Saved(Rows, kw_only=True):
    action: Literal["list", "run", "save", "delete"]
    queries: list[SavedQuery]


FindingKind = Literal["error", "wasted-renders", "slow-screen", "repeated-request", "long-frames"]


class Finding(Record, kw_only=True):
    kind: FindingKind
    # The component, screen, request or message.
    name: str
    count: int
    ms: float | None = None
    source: str | None = None
    # For wasted renders: "parent" or "prop NAME", and how often.
    causes: dict[str, int] = field(default_factory=dict)
    detail: str
    advice: str | None = None


class Measure(Record, kw_only=True):
    category: Literal["run", "renders", "wasted", "screens", "requests", "spans"]
    name: str
    unit: Literal["count", "ms"]
    value: float
    source: str | None = None


class Totals(Record, kw_only=True):
    renders: int
    wasted_renders: int | None
    requests: int
    errors: int
    frames: int | None
    dropped_frames: int | None
    peak_heap_bytes: int | None


class Report(Record, kw_only=True):
    session: SessionInfo | None
    findings: list[Finding] = field(default_factory=list)
    # How many more findings of each kind there are than --limit allows.
    omitted: dict[str, int] = field(default_factory=dict)
    totals: Totals | None = None
    measures: list[Measure] = field(default_factory=list)


class Baseline(Record, kw_only=True):
    name: str
    session: SessionInfo
    # The steps that ran, the prerequisite's left out.
    steps: list[str]
    measures: list[Measure]


class Snapshot(Record, kw_only=True):
    file: str
    baseline: Baseline


class Mismatch(Record, kw_only=True):
    what: Literal["device", "build", "flags", "journey", "outcome"]
    baseline: str
    run: str


class Delta(Record, kw_only=True):
    category: str
    name: str
    unit: Literal["count", "ms"]
    before: float
    after: float
    worse: bool
    source: str | None


class Reading(Update, tag="perf.reading", kw_only=True):
    """What the app did since the last reading. `number` counts from 1."""

    number: int
    screen: str | None
    fps: float | None
    dropped_frames: int | None
    longest_frame_ms: float | None
    renders: int
    wasted_renders: int
    busiest: str | None
    requests: int
    errors: int
    heap_bytes: int | None


class Readings(Record, kw_only=True):
    count: int
    # The last minute's.
    readings: list[Reading]


class Exported(Record, kw_only=True):
    session: SessionInfo
    file: str
    events: int


class Collected(Record, kw_only=True):
    dry_run: bool
    # Run ids, oldest first.
    removed: list[str]
    freed_bytes: int
    remaining_bytes: int
    # How many runs each protection spared.
    spared: dict[str, int]


class Disagreement(Record, kw_only=True):
    session: str
    table: str
    # "missing" from perf.db, or "extra" in it.
    problem: Literal["missing", "extra"]
    row: dict[str, Any]


class Reprojected(Record, kw_only=True):
    status: Literal["ok", "fail"]
    repaired: bool
    sessions: int
    rows: int
    disagreement_count: int
    disagreements: list[Disagreement]
    # Why perf.db could not be compared at all.
    damage: str | None
    unreadable: list[str]
