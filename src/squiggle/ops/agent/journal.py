"""`squiggle agent journal`, `watch` and `stats`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from statistics import median

from squiggle.agent.journal.file import Journal
from squiggle.model.agent import JournalEntry
from squiggle.model.durations import parse_duration
from squiggle.model.errors import SquiggleError
from squiggle.ops.catalogue.agent import (
    AgentStats,
    Journalled,
    JournalPage,
    ShowJournal,
    ShowStats,
    WatchedJournal,
    WatchJournal,
)
from squiggle.ops.context import Context

_LOOK_AGAIN_SECONDS = 0.05


def entry_numbered(entries: Sequence[JournalEntry], number: int) -> JournalEntry:
    return _first_numbered(reversed(entries), number)


def _first_numbered(entries: Iterable[JournalEntry | None], number: int) -> JournalEntry:
    if entry := next((each for each in entries if each and each.id == number), None):
        return entry
    raise SquiggleError(f"The journal has no entry {number}.", "`squiggle agent journal` lists them.")


def page(context: Context, given: ShowJournal) -> JournalPage:
    entries = Journal(context.project(given)).newest_first()
    if given.entry is not None:
        return JournalPage(entries=[_first_numbered(entries, given.entry)], in_full=True)
    found = JournalPage(entries=[])
    for each in entries:
        if each is None:
            found.damaged += 1
        elif given.session in (None, each.session) and given.outcome in (None, each.outcome):
            if len(found.entries) == given.limit:
                found.has_older = True
                break
            found.entries.append(each)
    found.entries.reverse()
    return found


async def watch(context: Context, given: WatchJournal) -> WatchedJournal:
    import asyncio

    journal, shown = Journal(context.project(given)), 0
    offset = journal.end()
    context.report("Waiting for an agent. Ctrl-C ends this")
    # Ctrl-C is how watching is meant to end.
    with suppress(asyncio.CancelledError):
        while shown != given.count:
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            reading = journal.read(offset)
            offset = reading.offset
            for entry in reading.entries:
                if given.session in (None, entry.session) and shown != given.count:
                    context.emit(Journalled(entry=entry))
                    shown += 1
    return WatchedJournal(entries=shown)


def stats(context: Context, given: ShowStats) -> AgentStats:
    reading = Journal(context.project(given)).read()
    entries = [each for each in reading.entries if given.session in (None, each.session)]
    if given.since is not None:
        start = max(0, datetime.now(UTC).timestamp() - parse_duration(given.since))
        earliest = datetime.fromtimestamp(start, UTC).isoformat(timespec="milliseconds")
        entries = [each for each in entries if each.at >= earliest]
    steps = [step for each in entries for step in each.steps if step.status != "skipped"]
    times = [each.duration_ms for each in entries if each.duration_ms is not None]
    tokens = [each.tokens for each in entries if each.tokens is not None]
    costs = [each.cost_usd for each in entries if each.cost_usd is not None]
    return AgentStats(
        turns=len(entries),
        sessions=len({each.session for each in entries}),
        steps=len(steps),
        outcomes=dict(Counter(each.outcome for each in entries).most_common()),
        escalations=dict(Counter(each.escalation.kind for each in entries if each.escalation).most_common()),
        heals=sum(step.healed is not None for step in steps),
        handled=sum(len(each.handled) for each in entries),
        median_turn_ms=median(times) if times else None,
        tokens=sum(tokens) if tokens else None,
        turns_with_tokens=len(tokens),
        cost_usd=round(sum(costs), 6) if costs else None,
        turns_with_cost=len(costs),
        damaged=reading.damaged,
    )
