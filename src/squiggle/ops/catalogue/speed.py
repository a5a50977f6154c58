"""Timing a flow: against its past, against other branches, and along a history."""

from typing import Annotated

from msgspec import Meta

from squiggle.model.errors import SquiggleError
from squiggle.model.results import Update
from squiggle.model.speed import BakeoffResult, BenchResult, BisectResult, Sample, Trend, Trial
from squiggle.ops.catalogue.options import TimedInput
from squiggle.ops.operation import Input, Operation, ProjectInput, argument, option

_RUNS = Meta(ge=1, le=200)


class ShowTrend(ProjectInput, kw_only=True):
    """List the recent benchmarks of a flow, or of all flows.

    Example: squiggle trend login
    """

    flow: Annotated[str, argument("A flow's name or path.")] = ""
    limit: Annotated[int, Meta(ge=1), option("How many benchmarks to list.", metavar="N")] = 20


class Bench(TimedInput, kw_only=True):
    """Time a flow, and compare it with its last passing benchmark on the same device and flags.

    With ten runs on both sides, a real change is told from noise.

    Example: squiggle bench login --runs 10
    """

    flow: Annotated[str, argument("A flow's name or path.")]
    runs: Annotated[int, _RUNS, option("Run it this often, and record the median run.", metavar="N")] = 1
    history: Annotated[bool, option("Run nothing, and list the flow's benchmarks as `trend` does.")] = False

    def stands_for(self) -> tuple[Operation, Input] | None:
        if not self.history:
            return None
        if self.runs != 1:
            raise SquiggleError("--history runs nothing, so it takes no --runs.", "Give one of them.")
        return TREND, ShowTrend(app_dir=self.app_dir, profile=self.profile, flow=self.flow)


class Bakeoff(TimedInput, kw_only=True):
    """Time a flow on the checkout and on other branches in turns, and print a Markdown table.

    Example: squiggle bakeoff browse --against flat-list flash-list
    """

    flow: Annotated[str, argument("A flow's name or path.")]
    against: Annotated[list[str], option("The branches to compare with.", metavar="BRANCH", variadic=True)]
    runs: Annotated[int, _RUNS, option("How often each one runs.", metavar="N")] = 10


class Bisect(TimedInput, kw_only=True):
    """Find the commit that broke a flow or slowed it down.

    Commits are served from a temporary folder, so the checkout and its Metro are left alone.

    Example: squiggle bisect login --good main~8 --budget-ms 3000 --hunks
    """

    flow: Annotated[str, argument("A flow's name or path, in the checkout.")]
    good: Annotated[str, option("A commit on which the flow was fine.", metavar="REF")]
    bad: Annotated[str, option("A later commit on which it is not.", metavar="REF")] = "HEAD"
    budget_ms: Annotated[
        Annotated[int, Meta(ge=1)] | None, option("A slower run counts as bad.", metavar="MS")
    ] = None
    runs: Annotated[int, _RUNS, option("Judge a commit by the median of this many runs.", metavar="N")] = 1
    hunks: Annotated[bool, option("Then revert each change of the culprit by itself.")] = False


class Started(Update, tag="speed.start", kw_only=True):
    title: str


class RunTimed(Update, tag="speed.run", kw_only=True):
    # None for `bench`.
    revision: str | None
    number: int
    of: int
    sample: Sample


class CommitJudged(Update, tag="bisect.commit", kw_only=True):
    trial: Trial


TREND = Operation(
    name="trend", input=ShowTrend, result=Trend, run="squiggle.ops.speed.trend:trend", view="bench:show_trend"
)

# To launch the app on the checkout's code again, and to remove the worktrees.
_HAND_BACK_SECONDS = 90

OPERATIONS = (
    TREND,
    Operation(
        name="bench",
        input=Bench,
        result=BenchResult,
        run="squiggle.ops.speed.timing:bench",
        view="bench:show",
        live=True,
    ),
    Operation(
        name="bakeoff",
        input=Bakeoff,
        result=BakeoffResult,
        run="squiggle.ops.speed.timing:bakeoff",
        view="revisions:show_bakeoff",
        live=True,
        wind_up_seconds=_HAND_BACK_SECONDS,
    ),
    Operation(
        name="bisect",
        input=Bisect,
        result=BisectResult,
        run="squiggle.ops.speed.timing:bisect",
        view="revisions:show_bisect",
        live=True,
        wind_up_seconds=_HAND_BACK_SECONDS,
    ),
)
