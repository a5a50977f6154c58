"""A command that ran flows, as it is remembered."""

from typing import Any

from squiggle.model.base import Record


class PastRun(Record, kw_only=True):
    id: str = ""
    # The id of the flow's run or of the suite.
    run_id: str | None = None
    # UTC, in ISO 8601.
    started_at: str
    command: str
    # The flow or the paths that it ran.
    subject: str
    # Relative to the app's folder.
    cwd: str
    # The command's input, without its defaults and without the variables in `withheld`.
    input: dict[str, Any]
    # The --env variables whose values may be secret, and are not stored.
    withheld: list[str] = []
    # "unfinished" while it runs, and if it was stopped.
    status: str = "unfinished"
    duration_ms: float | None = None
