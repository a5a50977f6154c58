"""What a recording shows, moment by moment."""

from typing import Literal

from squiggle.model.base import Record

MomentKind = Literal[
    "app", "run", "step", "action", "route", "request", "response", "store", "query", "renders", "span",
    "track", "log", "error",
]  # fmt: skip


class LastLayouts:
    """Among the kinds of event that a reader wants: of the layouts, only those that a stretch ends on."""


class Moment(Record, kw_only=True):
    # Since the recording began.
    at_ms: float
    kind: MomentKind
    text: str
    failed: bool = False


class CheckedAssert(Record, kw_only=True):
    title: str
    file: str
    line: int
    # "unknown": the recording does not hold what it needs, which is no pass.
    status: Literal["pass", "fail", "unknown", "skipped"]
    judged: Literal["any time", "end"]
    first_held_ms: float | None = None
    message: str | None = None
