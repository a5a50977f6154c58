"""The SQL that makes perf.db's tables from `model.rows`, and fills them."""

import sqlite3
from collections.abc import Sequence
from functools import cache
from typing import Any, get_args

from msgspec.structs import astuple, fields

from squiggle.model.rows import Tables

# Raise it when a recording would now fold to other rows. A changed table is noticed by itself.
VERSION = 1
TABLES: tuple[str, ...] = Tables.__struct_fields__

_SQL_TYPES = {int: "INTEGER", float: "REAL"}
_OTHERS = (
    # Each recording or summary as it was when it was read. A session has its file's id.
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, problem TEXT)",
    # The columns of `model.profiling.Crash`, from the reports that `perf crashes` kept.
    "CREATE TABLE crashes (incident TEXT PRIMARY KEY, at REAL, app TEXT, bundle_id TEXT, app_version TEXT,"
    " simulator TEXT, exception TEXT, signal TEXT, reason TEXT, summary TEXT, file TEXT)",
    "CREATE TABLE crash_files (name TEXT PRIMARY KEY, stamp TEXT)",
    "CREATE INDEX sessions_by_start ON sessions (started_at)",
    "CREATE VIEW latest AS SELECT * FROM sessions ORDER BY started_at DESC LIMIT 1",
    "CREATE VIEW recent AS SELECT * FROM sessions ORDER BY started_at DESC LIMIT 100",
)


@cache
def row_type(table: str) -> Any:
    return get_args(Tables.__annotations__[table])[0]


def key_of(table: str) -> str:
    return "id" if table == "sessions" else "session"


@cache
def statements() -> tuple[str, ...]:
    made = []
    for table in TABLES:
        columns = [f"{field.name} {_sql_type(field.type)}" for field in fields(row_type(table))]
        if table == "sessions":
            columns[0] += " PRIMARY KEY"
        made.append(f"CREATE TABLE {table} ({', '.join(columns)})")
        if table != "sessions":
            made.append(f"CREATE INDEX {table}_by_session ON {table} (session)")
    return (*made, *_OTHERS)


def _sql_type(annotation: Any) -> str:
    return _SQL_TYPES.get((get_args(annotation) or (annotation,))[0], "TEXT")


def is_current(db: sqlite3.Connection) -> bool:
    present = {sql for (sql,) in db.execute("SELECT sql FROM sqlite_master")}
    return db.execute("PRAGMA user_version").fetchone() == (VERSION,) and present.issuperset(statements())


def create(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA journal_mode = WAL")
    db.executescript(";".join(["BEGIN", *statements(), f"PRAGMA user_version = {VERSION}", "COMMIT"]))


def insert(db: sqlite3.Connection, tables: Tables) -> None:
    for table, rows in zip(TABLES, astuple(tables), strict=True):
        if rows:
            db.executemany(_insertion(table), map(astuple, rows))


@cache
def _insertion(table: str) -> str:
    return f"INSERT INTO {table} VALUES ({', '.join('?' for _ in row_type(table).__struct_fields__)})"


def delete(db: sqlite3.Connection, ids: Sequence[int]) -> None:
    if ids:
        for table, key in (("files", "id"), *((table, key_of(table)) for table in TABLES)):
            db.executemany(f"DELETE FROM {table} WHERE {key} = ?", zip(ids))
