"""Judging one recording against many. docs/recordings.md explains the margin."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, median

from squiggle.folds.diff import TIME_MS, TIME_SHARE, why_more
from squiggle.folds.summary import Key, Summary, comparable_numbers
from squiggle.model.comparison import Outlier

MIN_RUNS = 5
# Below this, a count that varies only now and then may not have been seen to.
ADVISED_RUNS = 20
# The share of unchanged runs that all the varying numbers together may put outside.
FALSE_ALARMS = 0.05


def outliers(subject: Summary, cohort: Sequence[Summary]) -> list[Outlier]:
    """The subject's numbers that lie outside every run of the cohort, biggest change first."""
    own, *others = comparable_numbers([subject, *cohort])
    columns = {key: _column(key, others) for key in set(own).union(*others)}
    varying = sum(len(set(column)) > 1 for column in columns.values())
    found = []
    for key, column in sorted(columns.items()):
        value = own.get(key, None if key.unit == "ms" else 0)
        # A span that is missing on either side shows in its count.
        if value is None or len(column) < MIN_RUNS:
            continue
        low, high = _limits(key, column, varying)
        if low <= value <= high:
            continue
        found.append(
            Outlier(
                category=key.category,
                name=key.name,
                unit=key.unit,
                value=value,
                min=min(column),
                max=max(column),
                median=median(column),
                count=len(column),
                limit=round(high if value > high else low, 2),
                source=next(filter(None, (each.sources.get(key) for each in (subject, *cohort))), None),
                why=why_more(key, cohort, subject) if value > high else [],
            )
        )
    return sorted(found, key=lambda each: -abs(each.value - each.median))


def _column(key: Key, runs: Sequence[dict[Key, float]]) -> list[float]:
    if key.unit != "ms":
        return [run.get(key, 0) for run in runs]
    return [run[key] for run in runs if key in run]


def _limits(key: Key, column: list[float], varying: int) -> tuple[float, float]:
    least, most = min(column), max(column)
    if key.unit != "ms":
        margin = _margin(column, varying)
        return least - margin, most + margin
    margin = _margin(column, varying)
    return least - max(margin, least * TIME_SHARE, TIME_MS), most + max(margin, most * TIME_SHARE, TIME_MS)


def _margin(column: list[float], varying: int) -> float:
    mean = fmean(column)
    freedom = len(column) - 1
    deviation = math.sqrt(sum((value - mean) ** 2 for value in column) / freedom)
    return deviation * _student(1 - FALSE_ALARMS / (2 * max(varying, 1)), freedom)


def _student(probability: float, freedom: int) -> float:
    """A quantile of Student's t, from the normal one by a closed-form approximation."""
    normal = NormalDist().inv_cdf(probability)
    return math.sqrt(freedom * math.expm1(normal**2 * (freedom - 1.5) / (freedom - 1) ** 2))
