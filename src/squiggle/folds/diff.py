"""What differs between two recordings."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from squiggle.folds.summary import Key, Summary, comparable_numbers
from squiggle.model.comparison import Category, Cause, Difference

# A time must differ by more than this share, and by more than a timer can resolve.
TIME_SHARE = 0.05
TIME_MS = 1.0


def differences(before: Summary, after: Summary) -> dict[Category, list[Difference]]:
    """By category, biggest change first. A count that one side lacks is 0 there."""
    old, new = comparable_numbers([before, after])
    found: dict[Category, list[Difference]] = {}
    for key in sorted(old.keys() | new.keys()):
        was, now = old.get(key, 0), new.get(key, 0)
        delta = round(now - was, 2)
        # A span that is missing on one side has no time there, and shows in its count.
        if key.unit == "ms" and not (
            key in old and key in new and abs(delta) > max(was * TIME_SHARE, TIME_MS)
        ):
            continue
        if delta:
            found.setdefault(key.category, []).append(
                Difference(
                    name=key.name,
                    unit=key.unit,
                    before=was,
                    after=now,
                    delta=delta,
                    source=after.sources.get(key) or before.sources.get(key),
                    why=why_more(key, [before], after) if delta > 0 else [],
                )
            )
    return {category: sorted(rows, key=lambda row: -abs(row.delta)) for category, rows in found.items()}


def why_more(key: Key, usual: Sequence[Summary], subject: Summary) -> list[Cause]:
    """The causes of a component's renders that came more often than usual, most first."""
    grown = (
        Cause(cause=cause, more=count - median(each.causes.get(key, Counter())[cause] for each in usual))
        for cause, count in subject.causes.get(key, {}).items()
    )
    return sorted((each for each in grown if each.more > 0), key=lambda each: (-each.more, each.cause))
