"""The options that may stand before or after any command."""

from typing import Annotated

from squiggle.cli.parameters import Parameter, parameters_of
from squiggle.ops.operation import ProjectInput, option


class Shared(ProjectInput, kw_only=True):
    json: Annotated[bool, option("Print the result as JSON. All else goes to stderr.")] = False
    no_color: Annotated[bool, option("Print no colour.")] = False
    no_unicode: Annotated[bool, option("Draw with ASCII only.")] = False
    events: Annotated[bool, option("Print each update of a run as a line of JSON.")] = False


def shared_parameters() -> list[Parameter]:
    return parameters_of(Shared)
