"""Which sessions a product report counts."""

import sqlite3
import time
from collections.abc import Callable
from datetime import date, datetime, tzinfo
from functools import cache
from typing import Any, TypeVar

from squiggle.model.durations import parse_duration
from squiggle.model.errors import SquiggleError
from squiggle.model.product import Counted
from squiggle.ops.catalogue.product import Population
from squiggle.ops.context import Context
from squiggle.ops.perf.sessions import read

T = TypeVar("T")

_QUARTER_MS = 15 * 60_000
# A copy of a recording has its original's run id.
_ELIGIBLE = """
    CREATE TEMP TABLE counted (id INTEGER PRIMARY KEY, driven INTEGER);
    INSERT INTO counted SELECT min(id), kind = 'automated' FROM sessions
    WHERE kind != 'watched' AND platform IS NOT NULL AND started_at >= :since
      AND (:release IS NULL OR app_version = :release)
    GROUP BY coalesce(run_id, id)
"""


def counted(table: str) -> str:
    """The counted rows of a table, as `r`. What a run did during a person's recording is left out."""
    return f"counted c CROSS JOIN {table} r ON r.session = c.id AND r.driven = c.driven"


def start_of(given: Population) -> float:
    return 0 if given.since is None else (time.time() - parse_duration(given.since)) * 1000


def analyse(
    context: Context,
    given: Population,
    reader: Callable[[sqlite3.Connection, Counted], T],
    *,
    whole_history: bool = False,
) -> T:
    """`reader` finds the sessions' ids in the table `counted`."""
    filters = {"since": 0 if whole_history else start_of(given), "release": given.release}

    def choose_and_read(db: sqlite3.Connection) -> T:
        db.execute("PRAGMA temp_store = MEMORY")
        create, fill = _ELIGIBLE.split(";")
        db.execute(create)
        db.execute(fill, filters)
        total, automated = db.execute("SELECT count(*), coalesce(sum(driven), 0) FROM counted").fetchone()
        who = given.who or ("automated" if automated == total > 0 else "people")
        others = 0
        if who != "all":
            others = db.execute("DELETE FROM counted WHERE driven = ?", (who == "people",)).rowcount
        chosen = Counted(
            who=who, sessions=total - others, others=others, since=given.since, release=given.release
        )
        return reader(db, chosen)

    return read(context, context.project(given), choose_and_read)


def capped(limit: int, **lists: list[Any]) -> dict[str, Any]:
    """The lists cut to `limit`, with `omitted`, as a result's fields."""
    omitted = {_camel(name): len(found) - limit for name, found in lists.items() if len(found) > limit}
    return {"omitted": omitted, **{name: found[:limit] for name, found in lists.items()}}


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))


def calendar(zone_name: str | None) -> Callable[[float], date]:
    """A function from a time to its day."""
    zone = None if zone_name is None else _zone(zone_name)

    @cache
    def day_of_quarter(quarter: float) -> date:
        return datetime.fromtimestamp(quarter * _QUARTER_MS / 1000, zone).date()

    return lambda at: day_of_quarter(at // _QUARTER_MS)


def _zone(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise SquiggleError(
            f"{name!r} is not a time zone.", "Give a name such as UTC, Europe/Paris or America/New_York."
        ) from None


def median(values: list[float]) -> float | None:
    values.sort()
    return round((values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2, 1) if values else None


def share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None
