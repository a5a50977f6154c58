"""Checking and importing flow files, with no device."""

from typing import Annotated, Literal

from squiggle.model.base import Record
from squiggle.model.errors import ExitCode
from squiggle.ops.operation import Operation, ProjectInput, Verdict, argument, option


class Lint(ProjectInput, kw_only=True):
    """Check flows, ours or Maestro's, with no device.

    Exits with 1 if there is an error. Warnings do not count.

    Example: squiggle lint .maestro --device ios
    """

    paths: Annotated[list[str], argument("Files or folders. Default: the app's flows.", metavar="PATH")] = []
    env: Annotated[list[str], option("Set a variable of the flows.", short="-e", metavar="NAME=VALUE")] = []
    device: Annotated[
        Literal["web", "ios", "android"] | None,
        option("Name the steps that this cannot run. Default: the config's `device`, or else ios."),
    ] = None


class Problem(Record, kw_only=True):
    file: str
    line: int
    severity: Literal["error", "warning"]
    rule: str
    message: str


class Linted(Verdict, kw_only=True):
    # How many were checked.
    files: int
    problems: list[Problem]

    def exit_code(self) -> ExitCode:
        failed = any(problem.severity == "error" for problem in self.problems)
        return ExitCode.FAILED if failed else ExitCode.OK


class ImportMaestro(ProjectInput, kw_only=True):
    """Write a folder of Maestro flows as Squiggle flows.

    Comments and the folder's layout are kept, and no file is ever overwritten. Importing is a choice:
    Maestro flows also run as they are.

    Example: squiggle import maestro .maestro
    """

    source: Annotated[str, argument("A folder of Maestro flows, or one flow.", metavar="DIR")]
    out: Annotated[str | None, option("Where to write. Default: the app's flows.", metavar="DIR")] = None


class Imported(Linted, kw_only=True):
    written: list[str]
    # They were there already, with the same content.
    unchanged: list[str]


OPERATIONS = (
    Operation(
        name="lint", input=Lint, result=Linted, run="squiggle.ops.flow_files.lint:lint", view="lint:show"
    ),
    Operation(
        name="import maestro",
        input=ImportMaestro,
        result=Imported,
        run="squiggle.ops.flow_files.import_maestro:import_maestro",
        view="lint:show_import",
    ),
)
