"""When a difference between timings is more than noise. Pure.

Timings are skewed and have outliers, so only their order is used: Mann and Whitney's exact test, and the
Hodges-Lehmann interval that goes with it. Ties only make both more careful.
"""

import math
import statistics
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, takewhile

from squiggle.model.speed import Shift

# The chance that equal code is called different, over all columns together.
FALSE_ALARMS = 0.01
# The flow's time scatters most. A count that really changed seldom overlaps its old values at all.
_MAIN = 0.9
# Runs that do not take turns also differ by the moment: this much on an even machine.
DRIFT = 0.05
# A machine whose own pace changed by more than this factor is not the same machine.
_SAME_PACE = 1.1
# How far from a budget one run must be to need no other.
_CLEAR_OF_BUDGET = 0.15

Columns = Mapping[str, Sequence[float]]
Difference = tuple[Shift, tuple[float, float] | None]


def differences(
    before: Columns, after: Columns, main: str, *, level: float = FALSE_ALARMS
) -> dict[str, Difference]:
    """For each column that both sides measured. `main` gets most of `level`, and others share the rest."""
    shared = [name for name in after if after[name] and before.get(name)]
    others = max(1, len(shared) - (main in shared))
    return {
        name: difference(before[name], after[name], level * (_MAIN if name == main else (1 - _MAIN) / others))
        for name in shared
    }


def difference(before: Sequence[float], after: Sequence[float], level: float) -> Difference:
    """With too few runs for `level`, the interval is the widest that they allow and nothing is marked."""
    if min(len(before), len(after)) < 2:
        return "unknown", None
    gaps = sorted(new - old for new in after for old in before)
    rank = _critical_rank(len(before), len(after), level)
    if rank == 0:
        return "unknown", (gaps[0], gaps[-1])
    low, high = gaps[rank - 1], gaps[-rank]
    return "higher" if low > 0 else "lower" if high < 0 else "noise", (low, high)


def despite_drift(shift: Shift, interval: tuple[float, float], drift: float, pace: float | None) -> Shift:
    """For runs from two moments. The interval must clear `drift`, and the machine must not explain it."""
    if shift not in ("higher", "lower"):
        return shift
    if min(map(abs, interval)) <= drift:
        return "noise"
    return "unknown" if pace and (pace > 1) == (shift == "higher") else shift


def change_of_pace(before: Sequence[float], after: Sequence[float]) -> float | None:
    """From timings of a fixed job: how many times slower the machine has become, if it has changed."""
    if not (before and after):
        return None
    ratio = statistics.median(after) / statistics.median(before)
    return None if 1 / _SAME_PACE <= ratio <= _SAME_PACE else round(ratio, 2)


def is_close(times: Sequence[float], budget: float) -> bool:
    """Whether more runs might put the median on the budget's other side."""
    spread = statistics.stdev(times) if len(times) > 1 else 0
    margin = max(_CLEAR_OF_BUDGET * budget, 2 * spread) / math.sqrt(len(times))
    return abs(statistics.median(times) - budget) <= margin


def _critical_rank(some: int, others: int, level: float) -> int:
    """How many of the lowest values of U are, together with their mirror images, no likelier than `level`."""
    most = level / 2 * math.comb(some + others, some)
    return sum(1 for _ in takewhile(lambda ways: ways <= most, accumulate(_orderings(some, others))))


@cache
def _orderings(some: int, others: int) -> list[int]:
    """In how many orders of the runs U takes each value of its lower half: a Gaussian binomial's terms."""
    ways = [1] + [0] * (some * others // 2)
    for step in range(1, some + 1):
        shift = others + step
        ways[shift:] = [own - earlier for own, earlier in zip(ways[shift:], ways, strict=False)]
        for start in range(step):
            ways[start::step] = accumulate(ways[start::step])
    return ways
