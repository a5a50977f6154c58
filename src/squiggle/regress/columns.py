"""The numbers of runs, side by side. Pure."""

import statistics
from collections.abc import Collection, Mapping, Sequence

from squiggle.model.speed import Change, Sample
from squiggle.regress import noise

MAIN = "flowMs"


def medians(runs: Sequence[Sample], keys: Collection[str]) -> dict[str, float | None]:
    measured = _columns(runs, keys)
    return {key: round(statistics.median(measured[key]), 1) if measured[key] else None for key in keys}


def changes(
    before: Sequence[Sample],
    after: Sequence[Sample],
    shown: tuple[Mapping[str, float | None], Mapping[str, float | None]],
    *,
    level: float = noise.FALSE_ALARMS,
) -> dict[str, Change]:
    """`shown` holds the figures that stand for each side, and so decides the columns."""
    old, new = shown
    found = noise.differences(_columns(before, new), _columns(after, new), MAIN, level=level)
    compared = {key: Change(before=old.get(key, 0), after=new[key]) for key in new}
    for key, (shift, interval) in found.items():
        compared[key].shift = shift
        compared[key].interval = interval and (round(interval[0], 2), round(interval[1], 2))
    return compared


def _columns(runs: Sequence[Sample], keys: Collection[str]) -> dict[str, list[float]]:
    passed = [run.numbers() for run in runs if run.status == "pass"]
    # Only a phase can be missing, which means that the run spent no time in it.
    return {key: [value for run in passed if (value := run.get(key, 0)) is not None] for key in keys}
