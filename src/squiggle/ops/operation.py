"""What an operation is. Declarations stay light, so that listing them imports no implementation."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from squiggle.model.base import Record
from squiggle.model.errors import ExitCode


def option(description: str, **hints: Any) -> Meta:
    """Describe an input field. Hints for the command line: `flag`, `short`, `metavar`."""
    return Meta(description=description, extra=hints)


def argument(description: str, **hints: Any) -> Meta:
    return Meta(description=description, extra={"positional": True, **hints})


class Input(Record, kw_only=True, forbid_unknown_fields=True):
    """An operation's input. Its docstring is the help: a summary line, then details and an example."""


class ProjectInput(Input, kw_only=True):
    app_dir: Annotated[str | None, option("The app's folder. Default: the nearest one with .squiggle/.")] = (
        None
    )
    profile: Annotated[str | None, option("A profile of .squiggle/config.jsonc to apply.")] = None


class Operation(Struct, frozen=True, kw_only=True):
    # The words of the command, such as "agent schema".
    name: str
    input: type[Input]
    result: type
    # "module:function" of `def run(context, input) -> result`, which may be async.
    run: str
    # "module:function" under `squiggle.cli.views` of `def show(terminal, result) -> None`.
    view: str
    # It drives a device, so it runs in the relay when one is up.
    live: bool = False


class Verdict(Record, kw_only=True):
    """A result that decides the exit code. Any other result with a `status` is judged by that."""

    def exit_code(self) -> ExitCode:
        raise NotImplementedError
