"""`product funnel`."""

import sqlite3
from collections import defaultdict
from difflib import get_close_matches
from itertools import groupby
from operator import itemgetter

import msgspec

from squiggle.folds.perf.journeys import furthest
from squiggle.model.durations import parse_duration
from squiggle.model.errors import SquiggleError
from squiggle.model.product import Counted, FunnelInfo, FunnelRun, Funnels, FunnelStep
from squiggle.ops.catalogue.product import DefineFunnel, DeleteFunnel, ListFunnels, RunFunnel
from squiggle.ops.context import Context
from squiggle.ops.perf.sessions import check_name, unknown
from squiggle.ops.product.population import analyse, counted, median, share
from squiggle.project.app import Project
from squiggle.project.config import CONFIG_FILE, MOST_FUNNEL_STEPS, Funnel


def list_all(context: Context, given: ListFunnels) -> Funnels:
    project = context.project(given)
    return Funnels(action="list", funnels=[_find(project, name) for name in project.config.funnels])


def define(context: Context, given: DefineFunnel) -> Funnels:
    project = context.project(given)
    if check_name(given.name, "funnel") in project.config.funnels and not given.force:
        raise SquiggleError(f"A funnel named {given.name} exists.", "Replace it with --force.")
    if not 2 <= len(given.steps) <= MOST_FUNNEL_STEPS or not all(map(str.strip, given.steps)):
        raise SquiggleError(
            f"A funnel has from 2 to {MOST_FUNNEL_STEPS} steps, and none is empty.",
            "`squiggle product screens` and `squiggle product usage` show the names to use.",
        )
    if given.within is not None:
        parse_duration(given.within)
    funnel = Funnel(steps=given.steps, by=given.by, within=given.within)
    _write(project, given.name, msgspec.to_builtins(funnel))
    return Funnels(action="define", funnels=[_info(given.name, funnel)])


def delete(context: Context, given: DeleteFunnel) -> Funnels:
    project = context.project(given)
    funnel = _find(project, given.name)
    _write(project, given.name, None)
    return Funnels(action="delete", funnels=[funnel])


def run(context: Context, given: RunFunnel) -> FunnelRun:
    funnel = _find(context.project(given), given.name)
    within_ms = float("inf") if funnel.within is None else parse_duration(funnel.within) * 1000

    def count(db: sqlite3.Connection, chosen: Counted) -> FunnelRun:
        journeys, happened = _journeys(db, funnel, within_ms)
        steps: list[FunnelStep] = []
        for position, step in enumerate(funnel.steps):
            reached = [times for times in journeys if len(times) > position]
            gaps = [times[position] - times[position - 1] for times in reached] if position else []
            steps.append(
                FunnelStep(
                    step=step,
                    count=len(reached),
                    share=share(len(reached), len(journeys)),
                    share_of_previous=share(len(reached), steps[-1].count) if steps else None,
                    median_ms=median(gaps),
                    similar=[] if position in happened else _similar(db, step),
                )
            )
        return FunnelRun(counted=chosen, funnel=funnel, steps=steps)

    return analyse(context, given, count)


def _journeys(
    db: sqlite3.Connection, funnel: FunnelInfo, within_ms: float
) -> tuple[list[tuple[float, ...]], set[int]]:
    """Each actor's furthest attempt, and the steps that happened in any order."""
    wanted: dict[str, defaultdict[str, int]] = {"screen": defaultdict(int), "event": defaultdict(int)}
    for position, step in enumerate(funnel.steps):
        kind, colon, name = step.partition(":")
        for each, text in [(kind, name)] if colon and kind in wanted else [("screen", step), ("event", step)]:
            wanted[each][text] |= 1 << position
    db.execute("CREATE TEMP TABLE wanted (kind, name TEXT, steps, PRIMARY KEY (kind, name))")
    rows = [(kind, name, steps) for kind, names in wanted.items() for name, steps in names.items()]
    db.executemany("INSERT INTO wanted VALUES (?, ?, ?)", rows)
    # Within one recording its order is the truth. Across them only the clock can tell.
    actor, order = ("r.session", "seq") if funnel.by == "session" else ("r.user", "at, seq")
    query = f"""
        SELECT actor, at, steps FROM (
          SELECT {actor} AS actor, at, seq, steps FROM {counted("tracks")}
          CROSS JOIN wanted w ON w.kind = 'event' AND w.name = r.name
          UNION ALL
          SELECT {actor}, at, seq, coalesce(w.steps, 0) | coalesce(p.steps, 0) FROM {counted("routes")}
          LEFT JOIN wanted w ON w.kind = 'screen' AND w.name = r.screen
          LEFT JOIN wanted p ON p.kind = 'screen' AND p.name = r.path
        ) WHERE steps AND actor IS NOT NULL ORDER BY actor, {order}
    """
    length = len(funnel.steps)
    positions: dict[int, list[int]] = {}

    def positions_of(steps: int) -> list[int]:
        positions[steps] = [position for position in reversed(range(length)) if steps >> position & 1]
        return positions[steps]

    journeys = [
        furthest(
            ((at, positions.get(steps) or positions_of(steps)) for _, at, steps in moments), length, within_ms
        )
        for _, moments in groupby(db.execute(query), itemgetter(0))
    ]
    return [times for times in journeys if times], {each for found in positions.values() for each in found}


def _similar(db: sqlite3.Connection, step: str) -> list[str]:
    query = (
        f"SELECT DISTINCT name FROM {counted('tracks')} UNION SELECT DISTINCT screen FROM {counted('routes')}"
    )
    names = [name for (name,) in db.execute(query) if name != step]
    return get_close_matches(step.removeprefix("screen:").removeprefix("event:"), names, cutoff=0.75)


def _find(project: Project, name: str) -> FunnelInfo:
    funnels = project.config.funnels
    if name not in funnels:
        raise unknown(
            "funnel", name, list(funnels), f"Add it: squiggle product funnel define {name} STEP STEP"
        )
    return _info(name, funnels[name])


def _info(name: str, funnel: Funnel) -> FunnelInfo:
    return FunnelInfo(name=name, steps=funnel.steps, by=funnel.by, within=funnel.within)


def _write(project: Project, name: str, funnel: object) -> None:
    # Only writing needs the parser, which is slow to import.
    from squiggle.project.config_edit import set_entry

    set_entry(project.dir / CONFIG_FILE, "funnels", name, funnel)
