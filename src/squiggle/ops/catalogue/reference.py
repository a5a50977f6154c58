"""What Squiggle can say about itself, with no app and no device."""

from typing import Annotated, Any, Literal

from squiggle.model.base import Record
from squiggle.ops.operation import Input, Operation, argument


class Explain(Input, kw_only=True):
    """Say what an error code or an exit code means, and what to try.

    Example: squiggle explain E_DEVICE_BUSY
    """

    code: Annotated[str | None, argument("An error code or an exit code. Default: list them all.")] = None


class Explanation(Record, kw_only=True):
    # Null for an exit code.
    code: str | None
    exit_code: int
    summary: str
    detail: str
    fixes: list[str]


class Explanations(Record, kw_only=True):
    # What was asked for. Null when nothing was.
    explanation: Explanation | None
    # The errors that end in the exit code that was asked for, or else every code.
    related: list[Explanation]


class PrintSchema(Input, kw_only=True):
    """Print the JSON Schema of a kind of file, for editors and agents.

    Example: squiggle agent schema flow
    """

    kind: Annotated[Literal["flow", "intent", "config", "agent"], argument("The kind of file.")]


OPERATIONS = (
    Operation(
        name="explain",
        input=Explain,
        result=Explanations,
        run="squiggle.ops.reference.explain:explain",
        view="reference:show_explanations",
    ),
    Operation(
        name="agent schema",
        input=PrintSchema,
        result=dict[str, Any],
        run="squiggle.ops.reference.schema:schema",
        view="reference:show_schema",
    ),
)
