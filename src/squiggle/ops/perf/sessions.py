"""The way into perf.db for every reader, and finding one session in it."""

import re
import sqlite3
import unicodedata
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from squiggle.model.errors import SquiggleError
from squiggle.model.perf import SessionInfo
from squiggle.model.results import Notice
from squiggle.ops.context import Context
from squiggle.project.app import Project
from squiggle.store.perf import schema
from squiggle.store.perf.database import PerfDb
from squiggle.store.perf.sources import read_source
from squiggle.store.recording_format import SUFFIX

T = TypeVar("T")

_FIELDS = SessionInfo.__struct_fields__


def read(context: Context, project: Project, reader: Callable[[sqlite3.Connection], T]) -> T:
    def with_notice(db: sqlite3.Connection) -> T:
        count, first = db.execute("SELECT count(problem), min(problem) FROM files").fetchone()
        if count:
            more = f" So are {count - 1} more: `squiggle reproject` lists them." if count > 1 else ""
            context.emit(Notice(message=f"{first} It is left out.{more}"))
        return reader(db)

    return PerfDb(project.dir, context.report).read(with_notice)


def read_session(
    context: Context,
    project: Project,
    wanted: str | None,
    reader: Callable[[sqlite3.Connection, int, SessionInfo], T],
    *,
    flow: str | None = None,
) -> T | None:
    """With nothing `wanted`, the latest session, of `flow` if one is given. None if there is none."""

    def find_and_read(db: sqlite3.Connection) -> T | None:
        found = _latest(db, ":x IS NULL OR flow = :x", flow) if wanted is None else _find(db, wanted)
        return reader(db, *found) if found else None

    if wanted is not None and wanted.endswith(SUFFIX) and (context.cwd / wanted).is_file():
        with closing(sqlite3.connect(":memory:")) as db:
            schema.create(db)
            path = context.cwd / wanted
            schema.insert(db, read_source(path, 1))
            found = _latest(db, "name = :x", path.stem)
            return reader(db, *found) if found else None
    return read(context, project, find_and_read)


def nothing_recorded() -> SquiggleError:
    return SquiggleError("Nothing has been recorded yet.", "Run `squiggle flow FLOW` first.")


def check_name(name: str, what: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", name):
        raise SquiggleError(
            f"{name!r} cannot name a {what}.",
            "Use up to 100 of A-Z, a-z, 0-9 and . _ -, and start with a letter or a digit.",
        )
    return name


def unknown(what: str, name: str, names: list[str], otherwise: str) -> SquiggleError:
    from difflib import get_close_matches

    similar = get_close_matches(name[:200], names)
    remedy = f"Did you mean {' or '.join(similar)}?" if similar else otherwise
    return SquiggleError(f"There is no {what} {name}.", remedy)


def _find(db: sqlite3.Connection, wanted: str) -> tuple[int, SessionInfo]:
    bare = unicodedata.normalize("NFC", wanted).removesuffix(SUFFIX)
    for column, value in (("name", bare), ("run_id", bare), ("flow", wanted)):
        if found := _latest(db, f"{column} = :x", value):
            return found
    names = db.execute("SELECT flow FROM sessions UNION SELECT name FROM sessions WHERE name IS NOT run_id")
    known = [name for (name,) in names if name]
    raise unknown("run", wanted, known, "`squiggle perf saved runs` lists them.")


def _latest(db: sqlite3.Connection, condition: str, value: str | None) -> tuple[int, SessionInfo] | None:
    query = (
        f"SELECT id, {', '.join(_FIELDS)} FROM sessions WHERE {condition} ORDER BY started_at DESC LIMIT 1"
    )
    row = db.execute(query, {"x": value}).fetchone()
    return (row[0], SessionInfo(**dict(zip(_FIELDS, row[1:], strict=True)))) if row else None
