"""Writing a flow by using the app."""

from typing import Annotated

from squiggle.model.base import Record
from squiggle.ops.catalogue.options import DeviceInput
from squiggle.ops.operation import Operation, argument, option


class CaptureFlow(DeviceInput, kw_only=True):
    """Use the app by hand, and get a flow that does the same.

    It ends at Ctrl-C, or when you close the browser. `squiggle flow --capture NAME` does this too.

    Example: squiggle capture my-order
    """

    name: Annotated[str, argument("The new flow's name.")]
    duration: Annotated[str | None, option("Stop after this long, such as 90s.", metavar="TIME")] = None
    force: Annotated[bool, option("Replace the flow of this name.")] = False


class Captured(Record, kw_only=True):
    file: str
    steps: int
    # The secrets that the flow takes from --env or the environment.
    variables: list[str]
    # Where each control is written that was used and has nothing to be selected by.
    missed: list[str]


OPERATIONS = (
    Operation(
        name="capture",
        input=CaptureFlow,
        result=Captured,
        run="squiggle.ops.recordings.capture:capture",
        view="capture:show",
        live=True,
    ),
)
