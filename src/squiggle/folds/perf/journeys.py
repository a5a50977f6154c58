"""How far users get, and whether they come back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from squiggle.model.product import Cohort


def furthest(
    moments: Iterable[tuple[float, Sequence[int]]], length: int, within_ms: float
) -> tuple[float, ...]:
    """The times at which one actor took the steps, on the first attempt that got furthest.

    A moment is a time and the steps that it can be, the last first, so that it serves as only one of them.
    """
    # For each step, the attempt that reached it and began last, which has the most time left.
    attempts: list[tuple[float, ...]] = [()] * length
    best: tuple[float, ...] = ()
    for at, steps in moments:
        for step in steps:
            before = attempts[step - 1] if step else ()
            if step and (not before or at - before[0] > within_ms):
                continue
            attempt = attempts[step] = (*before, at)
            if step == len(best):
                best = attempt
    return best


def cohorts(activity: Iterable[tuple[str, date]], days: int, periods: int, today: date) -> list[Cohort]:
    """Users by the period of `days` in which they were first active, oldest first. Weeks begin on Monday."""

    def period_of(day: date) -> int:
        return (day.toordinal() - 1) // days

    active: defaultdict[str, set[int]] = defaultdict(set)
    for user, day in activity:
        active[user].add(period_of(day))
    returns: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for seen in active.values():
        first = min(seen)
        returns[first].update(period - first for period in seen)
    now = period_of(today)
    return [
        Cohort(
            start=(date.min + timedelta(first * days)).isoformat(),
            users=counts[0],
            active=[
                counts[later] if first + later <= now or counts[later] else None
                for later in range(periods + 1)
            ],
        )
        for first, counts in sorted(returns.items())
    ]
