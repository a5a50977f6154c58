"""Past runs."""

from typing import Annotated

from msgspec import Meta

from squiggle.model.base import Record
from squiggle.model.history import PastRun
from squiggle.ops.operation import Operation, ProjectInput, argument, option


class ListHistory(ProjectInput, kw_only=True):
    """List the recent runs of flows and suites, whichever surface started them.

    Example: squiggle history --limit 5
    """

    limit: Annotated[int, Meta(ge=1), option("How many runs to list.", metavar="N")] = 20


class PastRuns(Record, kw_only=True):
    # Newest first.
    runs: list[PastRun]
    total: int


class Rerun(ProjectInput, kw_only=True):
    """Run a command of the history again, with its options and from its folder.

    The result is that command's. Secret variables were not stored, and come from the environment.

    Example: squiggle history rerun last
    """

    id: Annotated[str, argument("An id that `history` lists, a run id, or `last`.")]
    env: Annotated[list[str], option("Set a variable anew.", short="-e", metavar="NAME=VALUE")] = []


OPERATIONS = (
    Operation(
        name="history",
        input=ListHistory,
        result=PastRuns,
        run="squiggle.ops.history:list_history",
        view="history:show",
    ),
    Operation(
        name="history rerun",
        input=Rerun,
        result=dict,
        run="squiggle.ops.history:recall",
        view="run:show",
        live=True,
        redirects=True,
    ),
)
