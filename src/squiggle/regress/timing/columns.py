"""The numbers of runs, side by side. Pure."""

import statistics
from collections.abc import Collection, Mapping, Sequence

from squiggle.model.speed import Change, Sample
from squiggle.regress.timing import noise

MAIN = "flowMs"
_FRAME_MS = 1000 / 60

Figures = tuple[Mapping[str, float | None], Mapping[str, float | None]]


def medians(runs: Sequence[Sample], keys: Collection[str]) -> dict[str, float | None]:
    measured = _columns(runs, keys)
    return {key: round(statistics.median(measured[key]), 1) if measured[key] else None for key in keys}


def changes(
    before: Sequence[Sample],
    after: Sequence[Sample],
    shown: Figures,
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


def changes_since(
    before: Sequence[Sample], after: Sequence[Sample], shown: Figures
) -> tuple[dict[str, Change], float | None]:
    """For sides that did not take turns. Also returns the change in the machine's pace."""
    old, new = ([run.machine_ms for run in side if run.machine_ms] for side in (before, after))
    pace, compared = noise.change_of_pace(old, new), changes(before, after, shown)
    flow_ms = statistics.median(run.flow_ms for run in before)
    for key, change in compared.items():
        if change.interval:
            # A small phase, or a few frames, drift with the whole flow and not with their own size.
            timed = key.endswith("Ms") or key.startswith("phase:")
            scale = (
                flow_ms if timed else flow_ms / _FRAME_MS if key == "droppedFrames" else change.before or 0
            )
            change.shift = noise.despite_drift(change.shift, change.interval, noise.DRIFT * scale, pace)
    return compared, pace


def _columns(runs: Sequence[Sample], keys: Collection[str]) -> dict[str, list[float]]:
    passed = [run.numbers() for run in runs if run.status == "pass"]
    # Only a phase can be missing, which means that the run spent no time in it.
    return {key: [value for run in passed if (value := run.get(key, 0)) is not None] for key in keys}
