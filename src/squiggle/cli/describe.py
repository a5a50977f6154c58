"""The whole command tree as data."""

from typing import Any

from squiggle import __version__
from squiggle.cli.parameters import parameters_of
from squiggle.cli.shared import shared_parameters
from squiggle.model.explanations import ERRORS, EXITS
from squiggle.ops.catalogue import operations


def describe_commands() -> dict[str, Any]:
    return {
        "name": "squiggle",
        "version": __version__,
        "options": shared_parameters(),
        "commands": [
            {
                "name": operation.name,
                "summary": operation.summary,
                "help": operation.help,
                "live": operation.live,
                "parameters": parameters_of(operation.input),
            }
            for operation in operations().values()
        ],
        "exitCodes": {entry.exit_code.value: entry.summary for entry in EXITS},
        "errors": {code: entry.summary for code, entry in ERRORS.items()},
    }
