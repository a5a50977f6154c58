"""Running one flow, and looking at the screen."""

from typing import Annotated

from squiggle.model.results import RunResult
from squiggle.model.screen import Screen
from squiggle.ops.catalogue.options import DeviceInput, RunInput
from squiggle.ops.operation import Operation, argument, option


class RunFlow(RunInput, kw_only=True):
    """Run one flow, starting wherever the app is.

    Example: squiggle flow checkout --env EMAIL=ada@example.com
    """

    flow: Annotated[str, argument("A flow's name or path.")]
    record: Annotated[str | None, option("Keep the run's recording under this name.", metavar="NAME")] = None
    force: Annotated[bool, option("Replace the recording that has the name given to --record.")] = False


class Inspect(DeviceInput, kw_only=True):
    """Show the current screen as a tree, with the best selector for each control.

    Example: squiggle inspect
    """


OPERATIONS = (
    Operation(
        name="flow",
        input=RunFlow,
        result=RunResult,
        run="squiggle.ops.flow:run_flow",
        view="run:show",
        live=True,
    ),
    Operation(
        name="inspect",
        input=Inspect,
        result=Screen,
        run="squiggle.ops.inspect:inspect",
        view="screen:show",
        live=True,
    ),
)
