"""`product friction`."""

import sqlite3

from squiggle.model.durations import parse_duration
from squiggle.model.product import Counted, Friction, Snag
from squiggle.ops.catalogue.product import ShowFriction
from squiggle.ops.context import Context
from squiggle.ops.product.population import analyse, capped, counted

_TARGET = "coalesce(target, 'something unnamed')"


def friction(context: Context, given: ShowFriction) -> Friction:
    slow_ms = parse_duration(given.slow) * 1000

    def sum_up(db: sqlite3.Connection, chosen: Counted) -> Friction:
        def snags(table: str, name: str, condition: str, **more: str) -> list[Snag]:
            columns = {"name": name, "screen": "screen", "count": "count(*)", **more}
            columns["sessions"] = "count(DISTINCT session)"
            group = "1, 2, test_id" if "test_id" in more else "1, 2"
            query = f"""
                SELECT {", ".join(columns.values())} FROM {counted(table)} WHERE {condition}
                GROUP BY {group} ORDER BY 3 DESC, 1, 2
            """
            return [
                Snag(**dict(zip(columns, row, strict=True))) for row in db.execute(query, {"slow": slow_ms})
            ]

        control = {"test_id": "test_id", "source": "max(source)"}
        found = capped(
            given.limit,
            rage_taps=snags("interactions", _TARGET, "rage", **control),
            dead_taps=snags("interactions", _TARGET, "dead", **control),
            backtracks=snags("routes", "previous", "backtracked"),
            errors=snags("errors", "message", "1"),
            slow_screens=snags("routes", "screen", "ready_ms >= :slow", worst_ms="max(ready_ms)"),
        )
        return Friction(counted=chosen, **found)

    return analyse(context, given, sum_up)
