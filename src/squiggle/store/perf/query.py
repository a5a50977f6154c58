"""Running SQL that a user wrote."""

import sqlite3
import time
from typing import Any

from squiggle.model.errors import ExitCode, SquiggleError
from squiggle.store.perf.database import is_damage

_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
# Their argument names what to describe, and sets nothing.
_DESCRIBING = {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo"}
_WITHOUT_VALUE = {
    "page_count",
    "page_size",
    "user_version",
    "journal_mode",
    "function_list",
    "compile_options",
}
_LONGEST_VALUE = 10_000_000
_MOST_CHARACTERS = 100_000_000
_STEPS_PER_CHECK = 1000


def run_query(
    db: sqlite3.Connection, sql: str, limit: int, seconds: float
) -> tuple[list[str], list[dict[str, Any]], bool]:
    """The columns, the rows, and whether there were more. `db` is read-only, and is spent afterwards."""
    refused = False
    deadline = time.monotonic() + seconds

    def authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
        nonlocal refused
        if action == sqlite3.SQLITE_PRAGMA:
            name = (first or "").lower()
            allowed = name in _DESCRIBING or (name in _WITHOUT_VALUE and second is None)
        else:
            # SQLite asks this as it sets up json_each and its like. The file itself is opened read-only.
            allowed = action in _READS or (action == sqlite3.SQLITE_UPDATE and first == "sqlite_master")
        refused |= not allowed
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    db.text_factory = lambda data: data.decode(errors="replace")
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
    db.set_authorizer(authorize)
    db.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_PER_CHECK)
    try:
        return _fetch(db.execute(sql), limit)
    except sqlite3.Error as error:
        if is_damage(error):
            raise
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise _stopped(seconds) if time.monotonic() > deadline else KeyboardInterrupt from None
        if refused:
            raise _read_only() from None
        raise SquiggleError(
            f"SQLite refused the query: {str(error).rstrip('.')}.",
            "Give one SELECT. `squiggle perf saved tables` lists the tables and their columns.",
        ) from None


def _fetch(cursor: sqlite3.Cursor, limit: int) -> tuple[list[str], list[dict[str, Any]], bool]:
    if cursor.description is None:
        raise SquiggleError("That is not a query.", "Give one SELECT, such as: select * from sessions")
    columns: list[str] = []
    for name, *_ in cursor.description:
        # A row is a JSON object, so a repeated name would hide a column.
        while name in columns:
            name += "_"
        columns.append(name)
    rows: list[dict[str, Any]] = []
    room = _MOST_CHARACTERS
    for row in cursor:
        if len(rows) == limit or room < 0:
            return columns, rows, True
        values = [value.hex() if isinstance(value, bytes) else value for value in row]
        room -= sum(len(value) for value in values if isinstance(value, str))
        rows.append(dict(zip(columns, values, strict=True)))
    return columns, rows, False


def _stopped(seconds: float) -> SquiggleError:
    return SquiggleError(
        f"The query was stopped after {seconds:g} s.",
        "Narrow it, or raise --time-limit.",
        code="E_TIMEOUT",
        exit_code=ExitCode.TIMEOUT,
    )


def _read_only() -> SquiggleError:
    return SquiggleError(
        "perf.db is read-only: a query cannot write, attach a file or change a setting.",
        "Give one SELECT. `squiggle perf gc` removes old runs.",
    )
