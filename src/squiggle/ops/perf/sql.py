"""`perf sql`."""

import sqlite3

from squiggle.model.durations import parse_duration
from squiggle.model.perf import Rows
from squiggle.ops.catalogue.perf import QueryInput, RunSql
from squiggle.ops.context import Context
from squiggle.ops.perf.sessions import read
from squiggle.store.perf.query import run_query


def run_sql(context: Context, given: RunSql) -> Rows:
    return query_rows(context, given, given.query)


def query_rows(context: Context, given: QueryInput, sql: str) -> Rows:
    seconds = parse_duration(given.time_limit)

    def query(db: sqlite3.Connection) -> Rows:
        has_sessions = db.execute("SELECT 1 FROM sessions LIMIT 1").fetchone() is not None
        columns, rows, truncated = run_query(db, sql, given.limit, seconds)
        return Rows(columns=columns, rows=rows, truncated=truncated, has_sessions=has_sessions)

    return read(context, context.project(given), query)
